import { byAdoptionFields, defineKind, toolOnly, unless, untilDiscovered } from '../../mapping/index.js';
import { ON_CREATE } from '../common-rules.js';

export default defineKind('HealthCheck', {
  facts: { id: { status: 'id' }, arn: { built: 'arn:{partition}:route53:::healthcheck/{id}' } },
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  awsOwned: { live: 'LinkedService' },
  fields: {
    healthCheckConfig: 'rewritten',
  },
  // Any difference, even in the tags, sends the whole configuration again.
  needsAckTagsFirst: true,
  holds: [
    untilDiscovered('AWS fills in settings that the source leaves out, and ACK updates a check that lacks them.'),
  ],

  terraform: {
    sources: [
      {
        type: 'aws_route53_health_check',
        attributes: { id: 'id', arn: 'arn' },
        rules: {
          type: 'healthCheckConfig.type',
          child_health_threshold: unless(0, 'healthCheckConfig.healthThreshold'),
          child_healthchecks: 'healthCheckConfig.childHealthChecks',
          cloudwatch_alarm_name: 'healthCheckConfig.alarmIdentifier.name',
          cloudwatch_alarm_region: 'healthCheckConfig.alarmIdentifier.region',
          disabled: 'healthCheckConfig.disabled',
          enable_sni: 'healthCheckConfig.enableSNI',
          failure_threshold: unless(0, 'healthCheckConfig.failureThreshold'),
          fqdn: 'healthCheckConfig.fullyQualifiedDomainName',
          insufficient_data_health_status: 'healthCheckConfig.insufficientDataHealthStatus',
          invert_healthcheck: 'healthCheckConfig.inverted',
          ip_address: 'healthCheckConfig.ipAddress',
          measure_latency: 'healthCheckConfig.measureLatency',
          port: unless(0, 'healthCheckConfig.port'),
          regions: 'healthCheckConfig.regions',
          request_interval: unless(0, 'healthCheckConfig.requestInterval'),
          resource_path: 'healthCheckConfig.resourcePath',
          routing_control_arn: 'healthCheckConfig.routingControlARN',
          search_string: 'healthCheckConfig.searchString',
          reference_name: ON_CREATE,
          triggers: toolOnly('It steers Terraform only.'),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      { type: 'AWS::Route53::HealthCheck', attributes: { Ref: 'id', HealthCheckId: 'id' }, tags: 'HealthCheckTags' },
    ],
  },

  live: {
    find: [{ call: 'route53 list-health-checks', each: 'HealthChecks[].Id', as: 'id' }],
    reads: [
      { call: 'route53 list-health-checks', pick: 'HealthChecks', where: { Id: '{id}' } },
      {
        as: 'Tags',
        call: 'route53 list-tags-for-resource --resource-type healthcheck --resource-id {id}',
        pick: 'ResourceTagSet.Tags',
      },
    ],
    match: ['healthCheckConfig'],
  },
});
