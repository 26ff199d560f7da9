import type { Writer } from '../../mapping/index.js';
import { A_CLUSTER, anyPipeline, links, neighbour, tagged, through } from '../common-writers.js';

const ROUTES = ['prod_traffic_route', 'test_traffic_route'];
const CODE_DEPLOY_LISTENERS = links({
  aws_codedeploy_deployment_group: ROUTES.map(
    (route) => `load_balancer_info.target_group_pair_info.${route}.listener_arns`,
  ),
  'AWS::CodeDeploy::DeploymentGroup': ['Prod', 'Test'].map(
    (route) => `LoadBalancerInfo.TargetGroupPairInfoList.${route}TrafficRoute.ListenerArns`,
  ),
});
/** A Network Load Balancer has no rules, so there these name the listener. */
const ECS_TRAFFIC_SHIFT = neighbour(
  'ECS',
  links({
    aws_ecs_service: ['production', 'test'].map((use) => `load_balancer.advanced_configuration.${use}_listener_rule`),
    'AWS::ECS::Service': ['Production', 'Test'].map((use) => `LoadBalancers.AdvancedConfiguration.${use}ListenerRule`),
  }),
);

/** The AWS Load Balancer Controller takes over whatever has its tags. */
export const BALANCER_CONTROLLER = tagged(
  'A Kubernetes cluster',
  /^(elbv2\.k8s\.aws\/cluster|(ingress|service)\.(k8s\.aws|eks\.amazonaws\.com)\/stack)$/,
);

export const LISTENER_SWITCHERS = [
  neighbour('CodeDeploy', CODE_DEPLOY_LISTENERS),
  ECS_TRAFFIC_SHIFT,
  BALANCER_CONTROLLER,
  anyPipeline((spec) =>
    spec
      .get('defaultActions')
      .items()
      .some((action) => action.get('type').string() === 'forward'),
  ),
];

export const RULE_SWITCHERS: readonly Writer[] = [
  // CodeDeploy is given the listener, and also switches its rules.
  (spec, { neighbours }) => {
    const [group] = CODE_DEPLOY_LISTENERS.flatMap((link) => neighbours(link, spec.get('listenerARN')));
    const forwards = (): boolean =>
      spec
        .get('actions')
        .items()
        .some((action) => action.get('type').string() === 'forward');
    return group && forwards() ? through('CodeDeploy', group) : undefined;
  },
  ECS_TRAFFIC_SHIFT,
  BALANCER_CONTROLLER,
];

export const ATTACHMENTS = ['aws_lb_target_group_attachment', 'aws_alb_target_group_attachment'];

export const REGISTRARS: readonly Writer[] = [
  neighbour(
    'An Auto Scaling group',
    links({
      aws_autoscaling_attachment: ['lb_target_group_arn', 'alb_target_group_arn'],
      aws_autoscaling_group: ['target_group_arns', 'traffic_source.identifier'],
      aws_autoscaling_traffic_source_attachment: ['traffic_source.identifier'],
      'AWS::AutoScaling::AutoScalingGroup': ['TargetGroupARNs', 'TrafficSources.Identifier'],
    }),
  ),
  neighbour(
    'ECS',
    links({
      aws_ecs_service: [
        'load_balancer.target_group_arn',
        'load_balancer.advanced_configuration.alternate_target_group_arn',
      ],
      aws_ecs_task_set: ['load_balancer.target_group_arn'],
      'AWS::ECS::Service': [
        'LoadBalancers.TargetGroupArn',
        'LoadBalancers.AdvancedConfiguration.AlternateTargetGroupArn',
      ],
      'AWS::ECS::TaskSet': ['LoadBalancers.TargetGroupArn'],
    }),
  ),
  neighbour(
    'CodeDeploy',
    links({
      aws_codedeploy_deployment_group: [
        'load_balancer_info.target_group_info.name',
        'load_balancer_info.target_group_pair_info.target_group.name',
      ],
      'AWS::CodeDeploy::DeploymentGroup': [
        'LoadBalancerInfo.TargetGroupInfoList.Name',
        'LoadBalancerInfo.TargetGroupPairInfoList.TargetGroups.Name',
      ],
    }),
  ),
  neighbour(
    'A Spot Fleet',
    links({
      aws_spot_fleet_request: ['target_group_arns'],
      'AWS::EC2::SpotFleet': ['SpotFleetRequestConfigData.LoadBalancersConfig.TargetGroupsConfig.TargetGroups.Arn'],
    }),
  ),
  A_CLUSTER,
  tagged('A Kubernetes cluster', /^kubernetes\.io\//),
  (_, { attributes, childTypes }) =>
    attributes.has('Targets') || ATTACHMENTS.some((type) => childTypes.includes(type))
      ? undefined
      : 'The source lists no targets, so something else',
];
