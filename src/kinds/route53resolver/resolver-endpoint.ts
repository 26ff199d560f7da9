import { all, byAdoptionFields, defineKind, erases, into, noField, toolOnly } from '../../mapping/index.js';
import { FIXED } from '../common-rules.js';
import { idAndArn, NOT_FOUND, OPTIONAL_NAME, readTags } from './common.js';

const ENDPOINT = '--resolver-endpoint-id {id}';

export default defineKind('ResolverEndpoint', {
  facts: { ...idAndArn('resolver-endpoint'), vpcId: { status: 'hostVPCID', live: 'HostVPCId', ofAnother: true } },
  identity: byAdoptionFields({ id: 'id' }),
  needsAckTagsFirst: true,
  fields: {
    ipAddresses: {
      ifOmitted: erases('remove its addresses from the subnets that are not listed'),
      // They are compared in AWS's order, with the addresses that it chose.
      evidence: 'discovery',
      members: { subnetID: { refersTo: 'ec2/Subnet' } },
    },
    name: OPTIONAL_NAME,
    resolverEndpointType: { ifOmitted: 'rewritten', default: 'IPV4' },
    direction: FIXED,
    securityGroupIDs: { ...FIXED, refersTo: 'ec2/SecurityGroup' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_route53_resolver_endpoint',
        attributes: { id: 'id', arn: 'arn', host_vpc_id: 'vpcId' },
        rules: {
          ip_address: into('ipAddresses', { ip_id: toolOnly('AWS assigns it.') }),
          ...all(['protocols', 'rni_enhanced_metrics_enabled', 'target_name_server_metrics_enabled'], noField()),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Route53Resolver::ResolverEndpoint',
        attributes: { Ref: 'id', ResolverEndpointId: 'id', Arn: 'arn', HostVPCId: 'vpcId' },
        rules: {
          ...all(['Protocols', 'Dns64Enabled', 'Ipv6InternetAccessEnabled'], noField()),
          ...all(['OutpostArn', 'PreferredInstanceType'], noField()),
          ...all(['RniEnhancedMetricsEnabled', 'TargetNameServerMetricsEnabled'], noField()),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'route53resolver list-resolver-endpoints', each: 'ResolverEndpoints[].Id', as: 'id' }],
    reads: [
      { call: `route53resolver get-resolver-endpoint ${ENDPOINT}`, pick: 'ResolverEndpoint', absent: NOT_FOUND },
      {
        as: 'IpAddresses',
        call: `route53resolver list-resolver-endpoint-ip-addresses ${ENDPOINT}`,
        pick: 'IpAddresses',
      },
      readTags('resolver-endpoint'),
    ],
    match: ['name', 'direction', 'securityGroupIDs', 'ipAddresses.subnetID'],
  },
});
