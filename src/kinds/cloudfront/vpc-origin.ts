import {
  byAdoptionFields,
  type CheckContext,
  defineKind,
  erases,
  type Input,
  into,
  noField,
  toolOnly,
} from '../../mapping/index.js';
import { skipUnlessOurs } from '../common-rules.js';
import { namedFacts } from './common.js';

const OPTIONAL = ['httpPort', 'httpsPort', 'originProtocolPolicy', 'originSSLProtocols'];

function filledInByAws(config: Input): string | undefined {
  const lacking = OPTIONAL.filter((member) => !config.has(member));
  if (lacking.length === 0) return undefined;
  return `AWS filled in ${lacking.join(', ')}, and on any difference ACK replaces the whole configuration.`;
}

/** The source counts after discovery too, since an older AWS CLI drops the setting from the reply. */
function usesIpv6(_: Input, { attributes, live }: CheckContext): string | undefined {
  const path = 'VpcOriginEndpointConfig.IpAddressType';
  const type = live?.get(path).string() ?? attributes.get(path).string() ?? 'ipv4';
  return type === 'ipv4' ? undefined : `ACK cannot express the address type ${type}, and an update would leave it out.`;
}

export default defineKind('VPCOrigin', {
  facts: namedFacts('vpcOriginEndpointConfig', 'vpcorigin'),
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  fields: { vpcOriginEndpointConfig: { ifOmitted: erases('replace the whole configuration'), doubt: filledInByAws } },
  skip: skipUnlessOurs('AccountId'),
  holds: [usesIpv6],

  terraform: {
    sources: [
      {
        type: 'aws_cloudfront_vpc_origin',
        attributes: { id: 'id', arn: 'arn' },
        rules: {
          vpc_origin_endpoint_config: into('vpcOriginEndpointConfig', {
            origin_ssl_protocols: into('originSSLProtocols', {
              quantity: toolOnly('The controller counts the items.'),
            }),
          }),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CloudFront::VpcOrigin',
        attributes: { Ref: 'id', Id: 'id', Arn: 'arn' },
        rules: {
          VpcOriginEndpointConfig: into('vpcOriginEndpointConfig', {
            OriginSSLProtocols: 'originSSLProtocols.items',
            IpAddressType: noField('The CRD has no such field. Any type but ipv4 keeps the object read-only.'),
          }),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'cloudfront list-vpc-origins', each: 'VpcOriginList.Items[].Id', as: 'id' }],
    reads: [
      { call: 'cloudfront get-vpc-origin --id {id}', pick: 'VpcOrigin', absent: ['EntityNotFound'] },
      {
        as: 'Tags',
        call: 'cloudfront list-tags-for-resource --resource arn:{partition}:cloudfront::{account}:vpcorigin/{id}',
        pick: 'Tags.Items',
      },
    ],
    match: ['vpcOriginEndpointConfig.arn'],
  },
});
