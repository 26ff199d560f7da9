import {
  ackArn,
  all,
  bySpec,
  defineKind,
  erases,
  flag,
  into,
  noField,
  type Rules,
  type Step,
  toolOnly,
} from '../../mapping/index.js';
import { attributeRules, NAME_IN_ARN, READ_TAGS, UNTIL_DISCOVERED, withAlbAlias } from './common.js';
import { BALANCER_CONTROLLER } from './writers.js';

const DESCRIBE = 'elbv2 describe-load-balancers --names {name}';
const OWN_ARN: Step = { call: DESCRIBE, each: 'LoadBalancers[].LoadBalancerArn', as: 'arn' };

function logRules(block: string): Rules {
  const members = ['bucket', 'enabled', 'prefix'].map((member) => [`${block}.${member}`, `${block}.s3.${member}`]);
  return attributeRules(Object.fromEntries(members));
}

export default defineKind('LoadBalancer', {
  facts: {
    name: { spec: 'name', partOf: { arn: NAME_IN_ARN } },
    arn: ackArn({ live: 'LoadBalancerArn' }),
    fullName: { partOf: { arn: /(?<=:loadbalancer\/).+/ } },
    dnsName: { status: 'dnsName', live: 'DNSName' },
    zoneId: { status: 'canonicalHostedZoneID', live: 'CanonicalHostedZoneId' },
  },
  identity: bySpec('name'),
  fields: {
    securityGroups: {
      ifOmitted: erases('detach the security groups that are not listed'),
      refersTo: 'ec2/SecurityGroup',
      writtenBy: [BALANCER_CONTROLLER],
    },
    ipAddressType: 'rewritten',
    attributes: { ifOmitted: 'kept', writtenBy: [BALANCER_CONTROLLER] },
    tags: { writtenBy: [BALANCER_CONTROLLER] },
    customerOwnedIPv4Pool: 'ignored',
    enablePrefixForIPv6SourceNAT: 'ignored',
    scheme: 'ignored',
    subnetMappings: { ifOmitted: 'ignored', members: { subnetID: { refersTo: 'ec2/Subnet' } } },
    subnets: { ifOmitted: 'ignored', refersTo: 'ec2/Subnet' },
    type: 'ignored',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: withAlbAlias({
      type: 'aws_lb',
      attributes: {
        id: 'arn',
        arn: 'arn',
        name: 'name',
        arn_suffix: 'fullName',
        dns_name: 'dnsName',
        zone_id: 'zoneId',
      },
      rules: {
        load_balancer_type: 'type',
        internal: flag('scheme', 'internal', 'internet-facing'),
        ...attributeRules({
          client_keep_alive: 'client_keep_alive.seconds',
          desync_mitigation_mode: 'routing.http.desync_mitigation_mode',
          dns_record_client_routing_policy: 'dns_record.client_routing_policy',
          drop_invalid_header_fields: 'routing.http.drop_invalid_header_fields.enabled',
          enable_cross_zone_load_balancing: 'load_balancing.cross_zone.enabled',
          enable_deletion_protection: 'deletion_protection.enabled',
          enable_http2: 'routing.http2.enabled',
          enable_tls_version_and_cipher_suite_headers: 'routing.http.x_amzn_tls_version_and_cipher_suite.enabled',
          enable_waf_fail_open: 'waf.fail_open.enabled',
          enable_xff_client_port: 'routing.http.xff_client_port.enabled',
          enable_zonal_shift: 'zonal_shift.config.enabled',
          idle_timeout: 'idle_timeout.timeout_seconds',
          preserve_host_header: 'routing.http.preserve_host_header.enabled',
          secondary_ips_auto_assigned_per_subnet: 'secondary_ips.auto_assigned.per_subnet',
          xff_header_processing_mode: 'routing.http.xff_header_processing.mode',
        }),
        ...logRules('access_logs'),
        ...logRules('connection_logs'),
        ...logRules('health_check_logs'),
        ...all(
          [
            'enforce_security_group_inbound_rules_on_private_link_traffic',
            'ipam_pools',
            'minimum_load_balancer_capacity',
          ],
          noField(),
        ),
      },
    }),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElasticLoadBalancingV2::LoadBalancer',
        attributes: {
          Ref: 'arn',
          LoadBalancerArn: 'arn',
          LoadBalancerName: 'name',
          LoadBalancerFullName: 'fullName',
          DNSName: 'dnsName',
          CanonicalHostedZoneID: 'zoneId',
        },
        rules: {
          LoadBalancerAttributes: 'attributes',
          SubnetMappings: into('subnetMappings', { SourceNatIpv6Prefix: noField() }),
          ...all(
            ['EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic', 'Ipv4IpamPoolId', 'MinimumLoadBalancerCapacity'],
            noField(),
          ),
          EnableCapacityReservationProvisionStabilize: toolOnly('It says how long CloudFormation waits.'),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'elbv2 describe-load-balancers', each: 'LoadBalancers[].LoadBalancerName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'LoadBalancers[0]', absent: ['LoadBalancerNotFound'] },
      {
        as: 'Attributes',
        call: 'elbv2 describe-load-balancer-attributes --load-balancer-arn {arn}',
        pick: 'Attributes',
        using: OWN_ARN,
      },
      { ...READ_TAGS, using: OWN_ARN },
    ],
    rules: { LoadBalancerName: 'name' },
    match: ['securityGroups'],
  },
});
