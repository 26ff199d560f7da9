import {
  ackArn,
  bySpec,
  cannotExpress,
  defineKind,
  erases,
  type Fold,
  type Input,
  into,
  noField,
  type RuleResult,
  type Step,
  together,
  toolOnly,
  unless,
} from '../../mapping/index.js';
import { attributeRules, NAME_IN_ARN, READ_TAGS, UNTIL_DISCOVERED, withAlbAlias } from './common.js';
import { ATTACHMENTS, REGISTRARS } from './writers.js';

const DESCRIBE = 'elbv2 describe-target-groups --names {name}';
const OWN_ARN: Step = { call: DESCRIBE, each: 'TargetGroups[].TargetGroupArn', as: 'arn' };

const QUIC = cannotExpress("a target's QUIC server id");

const ATTACHMENT: Fold = {
  parent: 'target_group_arn',
  rules: {
    'target_id + port + availability_zone': together('targets', (child) => ({
      id: child.get('target_id'),
      port: child.get('port').number() || undefined,
      availabilityZone: child.get('availability_zone'),
    })),
    quic_server_id: QUIC,
  },
};

const FAILOVER = 'target_group_health.dns_failover.minimum_healthy_targets';
const ROUTING = 'target_group_health.unhealthy_state_routing.minimum_healthy_targets';

/** Which attribute holds the cookie's settings depends on the type of stickiness. */
function cookieAttributes(group: Input): RuleResult {
  const stickiness = group.get('stickiness');
  const type = stickiness.get('type').string();
  const duration = stickiness.get('cookie_duration').string();
  const name = stickiness.get('cookie_name').string();
  if (!type?.endsWith('_cookie')) return undefined;
  return [
    duration && { key: `stickiness.${type}.duration_seconds`, value: duration },
    name && { key: `stickiness.${type}.cookie_name`, value: name },
  ];
}

export default defineKind('TargetGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: NAME_IN_ARN } },
    arn: ackArn({ live: 'TargetGroupArn' }),
    fullName: { partOf: { arn: /targetgroup\/.+/ } },
  },
  identity: bySpec('name'),
  fields: {
    targets: {
      ifOmitted: erases('deregister the targets that are not listed'),
      evidence: 'discovery',
      writtenBy: REGISTRARS,
    },
    healthCheckEnabled: 'rewritten',
    healthCheckIntervalSeconds: 'rewritten',
    healthCheckPath: 'rewritten',
    healthCheckPort: 'rewritten',
    healthCheckProtocol: 'rewritten',
    healthCheckTimeoutSeconds: 'rewritten',
    healthyThresholdCount: 'rewritten',
    ipAddressType: 'rewritten',
    matcher: 'rewritten',
    port: 'rewritten',
    protocol: 'rewritten',
    protocolVersion: 'rewritten',
    targetType: 'rewritten',
    unhealthyThresholdCount: 'rewritten',
    vpcID: { ifOmitted: 'rewritten', refersTo: 'ec2/VPC' },
    attributes: 'kept',
    tags: 'ignored',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: withAlbAlias({
      type: 'aws_lb_target_group',
      attributes: { id: 'arn', arn: 'arn', name: 'name', arn_suffix: 'fullName' },
      rules: {
        port: unless(0, 'port'),
        health_check: into('', {
          enabled: 'healthCheckEnabled',
          healthy_threshold: 'healthyThresholdCount',
          interval: 'healthCheckIntervalSeconds',
          path: 'healthCheckPath',
          port: 'healthCheckPort',
          protocol: 'healthCheckProtocol',
          timeout: 'healthCheckTimeoutSeconds',
          unhealthy_threshold: 'unhealthyThresholdCount',
          matcher: toolOnly('It is mapped together with protocol_version.'),
        }),
        'health_check.matcher + protocol_version': together('matcher', (group) => {
          const field = group.get('protocol_version').string() === 'GRPC' ? 'grpcCode' : 'httpCode';
          return { [field]: group.get('health_check.matcher') };
        }),
        protocol_version: 'protocolVersion',
        'stickiness.cookie_duration + stickiness.cookie_name': together('attributes', cookieAttributes),
        ...attributeRules({
          connection_termination: 'deregistration_delay.connection_termination.enabled',
          deregistration_delay: 'deregistration_delay.timeout_seconds',
          lambda_multi_value_headers_enabled: 'lambda.multi_value_headers.enabled',
          load_balancing_algorithm_type: 'load_balancing.algorithm.type',
          load_balancing_anomaly_mitigation: 'load_balancing.algorithm.anomaly_mitigation',
          load_balancing_cross_zone_enabled: 'load_balancing.cross_zone.enabled',
          preserve_client_ip: 'preserve_client_ip.enabled',
          proxy_protocol_v2: 'proxy_protocol_v2.enabled',
          slow_start: 'slow_start.duration_seconds',
          'stickiness.enabled': 'stickiness.enabled',
          'stickiness.type': 'stickiness.type',
          'target_failover.on_deregistration': 'target_failover.on_deregistration',
          'target_failover.on_unhealthy': 'target_failover.on_unhealthy',
          [`${FAILOVER}_count`]: `${FAILOVER}.count`,
          [`${FAILOVER}_percentage`]: `${FAILOVER}.percentage`,
          [`${ROUTING}_count`]: `${ROUTING}.count`,
          [`${ROUTING}_percentage`]: `${ROUTING}.percentage`,
          'target_health_state.enable_unhealthy_connection_termination':
            'target_health_state.unhealthy.connection_termination.enabled',
          'target_health_state.unhealthy_draining_interval': 'target_health_state.unhealthy.draining_interval_seconds',
        }),
        target_control_port: noField(),
      },
    }),
    folds: Object.fromEntries(ATTACHMENTS.map((type) => [type, ATTACHMENT])),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElasticLoadBalancingV2::TargetGroup',
        attributes: { Ref: 'arn', TargetGroupArn: 'arn', TargetGroupName: 'name', TargetGroupFullName: 'fullName' },
        rules: {
          TargetGroupAttributes: 'attributes',
          Targets: into('targets', { QuicServerId: QUIC }),
          TargetControlPort: noField(),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'elbv2 describe-target-groups', each: 'TargetGroups[].TargetGroupName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'TargetGroups[0]', absent: ['TargetGroupNotFound'] },
      {
        as: 'Attributes',
        call: 'elbv2 describe-target-group-attributes --target-group-arn {arn}',
        pick: 'Attributes',
        using: OWN_ARN,
      },
      {
        as: 'Targets',
        call: 'elbv2 describe-target-health --target-group-arn {arn}',
        pick: 'TargetHealthDescriptions[].Target',
        using: OWN_ARN,
      },
      { ...READ_TAGS, using: OWN_ARN },
    ],
    rules: { TargetGroupName: 'name' },
    match: ['vpcID', 'port', 'protocol'],
  },
});
