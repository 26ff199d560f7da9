import {
  ackArn,
  all,
  bySpec,
  cannotExpress,
  convert,
  defineKind,
  flag,
  into,
  noField,
  toolOnly,
  unless,
  type Writer,
  withheld,
} from '../../mapping/index.js';
import { anyPipeline, autoScaling, links, neighbour, setting } from '../common-writers.js';
import { eachCluster, UNTIL_DISCOVERED } from './common.js';

const NOT_FOUND = ['ClusterNotFoundException'];

const BLUE_GREEN = cannotExpress('traffic shifting between target groups');
const STRATEGY = cannotExpress(
  'a deployment strategy other than rolling',
  (strategy) => (strategy.string() ?? 'ROLLING') !== 'ROLLING',
);
const OF_STRATEGY = noField('It belongs to the deployment strategy, for which the CRD has no field.');
const HOOKS = cannotExpress('deployment lifecycle hooks');
const NEWER_SETTING = cannotExpress('some of the newer deployment settings');
const UNREAD = 'The controller cannot read it, and sending it would start a deployment.';
const ON_APPLY = toolOnly('It steers how the IaC tool deploys or deletes the service.');

/** A cluster may be given by ARN. Its name is the one spelling that every layer agrees on. */
const CLUSTER_NAME = convert('cluster', (cluster, { factOf }) => {
  if (cluster.value?.is === 'unknown') {
    const name = factOf(cluster, 'name');
    if (!name || name.is === 'unknown') return cluster;
    cluster.take();
    return name;
  }
  const text = cluster.string();
  return text?.startsWith('arn:') ? text.split('/').at(-1) : cluster;
});

const SCALERS: readonly Writer[] = [
  autoScaling(/(?<=^service\/.+\/)[^/]+$/, 'ecs:'),
  (_, { live }) => (live?.get('scalableTargets').isSet() ? 'Auto Scaling' : undefined),
  setting("The cluster's size", (spec) => spec.get('schedulingStrategy').string() === 'DAEMON'),
];
const DEPLOYER = setting(
  'Its deployment controller',
  (spec) => (spec.get('deploymentController.type').string() ?? 'ECS') !== 'ECS',
);
const PIPELINE = neighbour(
  'CodePipeline',
  links({
    aws_codepipeline: ['stage.action.configuration.ServiceName'],
    'AWS::CodePipeline::Pipeline': ['Stages.Actions.Configuration.ServiceName'],
  }),
);

export default defineKind('Service', {
  facts: {
    cluster: { spec: 'cluster', partOf: { arn: /(?<=\/)[^/]+(?=\/[^/]+$)/ }, ofAnother: true },
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ live: 'serviceArn' }),
  },
  identity: bySpec('cluster', 'name'),
  fields: {
    cluster: { refersTo: 'ecs/Cluster' },
    capacityProviderStrategy: { ifOmitted: 'rewritten', writtenBy: [DEPLOYER] },
    deploymentConfiguration: 'rewritten',
    deploymentController: 'rewritten',
    desiredCount: { ifOmitted: 'rewritten', evidence: 'discovery', writtenBy: SCALERS },
    enableECSManagedTags: 'rewritten',
    enableExecuteCommand: 'rewritten',
    healthCheckGracePeriodSeconds: 'rewritten',
    launchType: 'rewritten',
    loadBalancers: {
      ifOmitted: 'rewritten',
      writtenBy: [DEPLOYER],
      members: { targetGroupARN: { refersTo: 'elbv2/TargetGroup' } },
    },
    networkConfiguration: {
      ifOmitted: 'rewritten',
      writtenBy: [DEPLOYER],
      members: {
        'awsVPCConfiguration.securityGroups': { refersTo: 'ec2/SecurityGroup' },
        'awsVPCConfiguration.subnets': { refersTo: 'ec2/Subnet' },
      },
    },
    placementConstraints: 'rewritten',
    placementStrategy: 'rewritten',
    platformVersion: { ifOmitted: 'rewritten', writtenBy: [DEPLOYER] },
    propagateTags: 'rewritten',
    schedulingStrategy: 'rewritten',
    serviceRegistries: 'rewritten',
    taskDefinition: {
      ifOmitted: 'rewritten',
      evidence: 'discovery',
      refersTo: 'ecs/TaskDefinition',
      writtenBy: [DEPLOYER, PIPELINE, anyPipeline()],
    },
    role: { ifOmitted: 'ignored', refersTo: 'iam/Role' },
    serviceConnectConfiguration: withheld(UNREAD),
    volumeConfigurations: withheld(UNREAD),
  },
  needsAckTagsFirst: true,
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_ecs_service',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        physicalId: ['{cluster}/{name}'],
        rules: {
          cluster: CLUSTER_NAME,
          iam_role: 'role',
          alarms: 'deploymentConfiguration.alarms',
          deployment_circuit_breaker: 'deploymentConfiguration.deploymentCircuitBreaker',
          deployment_maximum_percent: 'deploymentConfiguration.maximumPercent',
          deployment_minimum_healthy_percent: 'deploymentConfiguration.minimumHealthyPercent',
          'deployment_configuration.strategy': [STRATEGY, OF_STRATEGY],
          'deployment_configuration.lifecycle_hook': HOOKS,
          'deployment_configuration.bake_time_in_minutes': OF_STRATEGY,
          'deployment_configuration.canary_configuration': OF_STRATEGY,
          'deployment_configuration.linear_configuration': OF_STRATEGY,
          load_balancer: into('loadBalancers', { elb_name: 'loadBalancerName', advanced_configuration: BLUE_GREEN }),
          network_configuration: into('networkConfiguration.awsVPCConfiguration', {
            assign_public_ip: flag('assignPublicIP', 'ENABLED', 'DISABLED'),
          }),
          ordered_placement_strategy: 'placementStrategy',
          service_registries: into('serviceRegistries', {
            port: unless(0, 'port'),
            container_port: unless(0, 'containerPort'),
          }),
          service_connect_configuration: noField(UNREAD),
          volume_configuration: noField(UNREAD),
          ...all(['availability_zone_rebalancing', 'vpc_lattice_configurations'], noField()),
          ...all(
            ['force_delete', 'force_new_deployment', 'sigint_rollback', 'triggers', 'wait_for_steady_state'],
            ON_APPLY,
          ),
        },
        defaults: { cluster: 'default' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ECS::Service',
        attributes: { Ref: 'arn', ServiceArn: 'arn', Name: 'name' },
        rules: {
          ServiceName: 'name',
          Cluster: CLUSTER_NAME,
          PlacementStrategies: 'placementStrategy',
          LoadBalancers: into('loadBalancers', { AdvancedConfiguration: BLUE_GREEN }),
          DeploymentConfiguration: into('deploymentConfiguration', {
            Strategy: [STRATEGY, OF_STRATEGY],
            LifecycleHooks: HOOKS,
            EarlySuccessCriteria: NEWER_SETTING,
            DeploymentCircuitBreaker: into(
              'deploymentCircuitBreaker',
              all(['ResetOnHealthyTask', 'ThresholdConfiguration'], NEWER_SETTING),
            ),
            ...all(['BakeTimeInMinutes', 'CanaryConfiguration', 'LinearConfiguration'], OF_STRATEGY),
          }),
          ...all(
            ['AvailabilityZoneRebalancing', 'GatewayConnectors', 'Monitoring', 'VpcLatticeConfigurations'],
            noField(),
          ),
          ...all(['ServiceConnectConfiguration', 'VolumeConfigurations'], noField(UNREAD)),
          ForceNewDeployment: ON_APPLY,
        },
        defaults: { cluster: 'default' },
      },
    ],
  },

  live: {
    find: [
      ...eachCluster('cluster'),
      { call: 'ecs list-services --cluster {cluster}', each: 'serviceArns', as: 'serviceArn' },
      {
        call: 'ecs describe-services --cluster {cluster} --services {serviceArn}',
        each: 'services[].serviceName',
        as: 'name',
      },
    ],
    reads: [
      {
        call: 'ecs describe-services --cluster {cluster} --services {name} --include TAGS',
        pick: "services[?status!='INACTIVE'] | [0]",
        absent: NOT_FOUND,
      },
      {
        as: 'scalableTargets',
        call:
          'application-autoscaling describe-scalable-targets --service-namespace ecs ' +
          '--resource-ids service/{cluster}/{name}',
        pick: 'ScalableTargets',
      },
    ],
    rules: {
      serviceName: 'name',
      clusterArn: CLUSTER_NAME,
      loadBalancers: into('loadBalancers', { advancedConfiguration: BLUE_GREEN }),
      deploymentConfiguration: into('deploymentConfiguration', { strategy: STRATEGY, lifecycleHooks: HOOKS }),
    },
    tags: 'tags',
    match: ['cluster'],
  },
});
