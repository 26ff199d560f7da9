import { byAdoptionFields, defineKind } from '../../mapping/index.js';
import { NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

export default defineKind('VPCLink', {
  facts: {
    id: { status: 'vpcLinkID' },
    name: { spec: 'name' },
    arn: { built: 'arn:{partition}:apigateway:{region}::/vpclinks/{id}' },
  },
  identity: byAdoptionFields({ vpcLinkID: 'id' }),
  fields: {
    name: 'rewritten',
    securityGroupIDs: 'rewritten',
    subnetIDs: 'rewritten',
  },
  needsAckTagsFirst: true,
  holds: [UNTIL_DISCOVERED],
  terraform: { sources: [{ type: 'aws_apigatewayv2_vpc_link', attributes: { id: 'id', name: 'name', arn: 'arn' } }] },
  cloudformation: { sources: [{ type: 'AWS::ApiGatewayV2::VpcLink', attributes: { Ref: 'id', VpcLinkId: 'id' } }] },
  live: {
    find: [{ call: 'apigatewayv2 get-vpc-links', each: 'Items[].VpcLinkId', as: 'id' }],
    reads: [{ call: 'apigatewayv2 get-vpc-link --vpc-link-id {id}', absent: NOT_FOUND }],
  },
});
