import {
  ackArn,
  all,
  bySpec,
  convert,
  defineKind,
  into,
  noField,
  type Rules,
  together,
  toolOnly,
  unless,
  withheld,
} from '../../mapping/index.js';

const PROPAGATION = noField(
  'The controller leaves it as it is, until it changes the tag: then the tag stops propagating.',
);
const ON_APPLY = toolOnly('It steers how Terraform changes or deletes the group.');
const UNMANAGED = 'ACK neither reads nor changes it. It stays on the group, unmanaged.';

/** The CRD takes a launch template by name only. */
function templateName(idAttribute: string, nameAttribute: string): Rules {
  return {
    [`${idAttribute} + ${nameAttribute}`]: together('launchTemplateName', (template, { factOf }) => {
      const id = template.get(idAttribute);
      id.take();
      if (template.has(nameAttribute)) return template.get(nameAttribute);
      return factOf(id, 'name') ?? id.refuse('names the launch template by id, and the CRD takes only its name');
    }),
  };
}

const SUBNETS = convert(
  'vpcZoneIdentifier',
  (subnets) =>
    subnets
      .items()
      .map((subnet) => subnet.string())
      .sort()
      .join(',') || undefined,
);

const TERRAFORM_TEMPLATE = into(
  'launchTemplateSpecification',
  templateName('launch_template_id', 'launch_template_name'),
);
const API_TEMPLATE = templateName('LaunchTemplateId', 'LaunchTemplateName');

const API_RULES: Rules = {
  AutoScalingGroupName: 'name',
  LaunchTemplate: into('launchTemplate', API_TEMPLATE),
  MixedInstancesPolicy: into('mixedInstancesPolicy', {
    LaunchTemplate: into('launchTemplate', {
      LaunchTemplateSpecification: into('launchTemplateSpecification', API_TEMPLATE),
      Overrides: into('overrides', { LaunchTemplateSpecification: into('launchTemplateSpecification', API_TEMPLATE) }),
    }),
  }),
};

export default defineKind('AutoScalingGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: /(?<=autoScalingGroupName\/).+/ } },
    arn: ackArn({ live: 'AutoScalingGroupARN' }),
  },
  identity: bySpec('name'),
  fields: {
    availabilityZoneDistribution: 'rewritten',
    availabilityZoneImpairmentPolicy: 'rewritten',
    availabilityZones: 'rewritten',
    capacityRebalance: 'rewritten',
    capacityReservationSpecification: 'rewritten',
    defaultCooldown: 'rewritten',
    defaultInstanceWarmup: 'rewritten',
    desiredCapacityType: 'rewritten',
    healthCheckGracePeriod: 'rewritten',
    healthCheckType: 'rewritten',
    instanceLifecyclePolicy: 'rewritten',
    instanceMaintenancePolicy: 'rewritten',
    launchConfigurationName: 'rewritten',
    launchTemplate: { ifOmitted: 'rewritten', evidence: 'discovery' },
    loadBalancerNames: 'rewritten',
    maxInstanceLifetime: 'rewritten',
    maxSize: { ifOmitted: 'rewritten', evidence: 'discovery' },
    minSize: { ifOmitted: 'rewritten', evidence: 'discovery' },
    mixedInstancesPolicy: { ifOmitted: 'rewritten', evidence: 'discovery' },
    newInstancesProtectedFromScaleIn: 'rewritten',
    placementGroup: 'rewritten',
    serviceLinkedRoleARN: 'rewritten',
    targetGroupARNs: { ifOmitted: 'rewritten', refersTo: 'elbv2/TargetGroup' },
    terminationPolicies: 'rewritten',
    trafficSources: 'rewritten',
    vpcZoneIdentifier: 'rewritten',
    instanceID: 'ignored',
    lifecycleHookSpecificationList: 'ignored',
    skipZonalShiftValidation: 'ignored',
    desiredCapacity: withheld('ACK would hold the group at that size, and undo all scaling.'),
  },
  holds: [
    () =>
      'With a desired capacity ACK would undo all scaling, and without one it would update the group at every pass.',
  ],

  terraform: {
    sources: [
      {
        type: 'aws_autoscaling_group',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        tags: 'tag',
        rules: {
          tag: into('tags', { propagate_at_launch: PROPAGATION }),
          launch_configuration: 'launchConfigurationName',
          launch_template: into('launchTemplate', templateName('id', 'name')),
          mixed_instances_policy: into('mixedInstancesPolicy', {
            launch_template: into('launchTemplate', {
              launch_template_specification: TERRAFORM_TEMPLATE,
              override: into('overrides', { launch_template_specification: TERRAFORM_TEMPLATE }),
            }),
          }),
          initial_lifecycle_hook: into('lifecycleHookSpecificationList', { name: 'lifecycleHookName' }),
          load_balancers: 'loadBalancerNames',
          max_instance_lifetime: unless(0, 'maxInstanceLifetime'),
          protect_from_scale_in: 'newInstancesProtectedFromScaleIn',
          vpc_zone_identifier: SUBNETS,
          ...all(['context', 'enabled_metrics', 'metrics_granularity', 'suspended_processes', 'warm_pool'], noField()),
          ...all(
            [
              'force_delete',
              'force_delete_warm_pool',
              'ignore_failed_scaling_activities',
              'instance_refresh',
              'min_elb_capacity',
              'wait_for_capacity_timeout',
              'wait_for_elb_capacity',
            ],
            ON_APPLY,
          ),
        },
      },
    ],
    folds: {
      aws_autoscaling_attachment: {
        parent: 'autoscaling_group_name',
        rules: { elb: 'loadBalancerNames', lb_target_group_arn: 'targetGroupARNs' },
      },
      aws_autoscaling_group_tag: {
        parent: 'autoscaling_group_name',
        rules: { tag: into('tags', { propagate_at_launch: PROPAGATION }) },
      },
      aws_autoscaling_traffic_source_attachment: {
        parent: 'autoscaling_group_name',
        rules: { traffic_source: 'trafficSources' },
      },
    },
    leavesAlone: {
      aws_autoscaling_lifecycle_hook: UNMANAGED,
      aws_autoscaling_notification: UNMANAGED,
      aws_autoscaling_policy: UNMANAGED,
      aws_autoscaling_schedule: UNMANAGED,
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::AutoScaling::AutoScalingGroup',
        attributes: { Ref: 'name', AutoScalingGroupARN: 'arn' },
        rules: {
          ...API_RULES,
          Cooldown: 'defaultCooldown',
          Tags: into('tags', { PropagateAtLaunch: PROPAGATION }),
          VPCZoneIdentifier: SUBNETS,
          ...all(
            [
              'AvailabilityZoneIds',
              'Context',
              'DeletionProtection',
              'MetricsCollection',
              'NotificationConfiguration',
              'NotificationConfigurations',
            ],
            noField(),
          ),
        },
      },
    ],
    leavesAlone: {
      'AWS::AutoScaling::LifecycleHook': UNMANAGED,
      'AWS::AutoScaling::ScalingPolicy': UNMANAGED,
      'AWS::AutoScaling::ScheduledAction': UNMANAGED,
      'AWS::AutoScaling::WarmPool': UNMANAGED,
    },
  },

  live: {
    find: [
      {
        call: 'autoscaling describe-auto-scaling-groups',
        each: 'AutoScalingGroups[].AutoScalingGroupName',
        as: 'name',
      },
    ],
    reads: [
      {
        call: 'autoscaling describe-auto-scaling-groups --auto-scaling-group-names {name}',
        pick: 'AutoScalingGroups[0]',
      },
    ],
    rules: API_RULES,
  },
});
