import { byAdoptionFields, defineKind } from '../../mapping/index.js';
import { NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

export default defineKind('VPCLink', {
  facts: { id: { status: 'id' }, name: { spec: 'name' } },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    description: 'rewritten',
    name: 'rewritten',
    targetARNs: { ifOmitted: 'rewritten', refersTo: 'elbv2/LoadBalancer' },
  },
  holds: [UNTIL_DISCOVERED],
  terraform: { sources: [{ type: 'aws_api_gateway_vpc_link', attributes: { id: 'id', name: 'name' } }] },
  cloudformation: { sources: [{ type: 'AWS::ApiGateway::VpcLink', attributes: { Ref: 'id', VpcLinkId: 'id' } }] },
  live: {
    find: [{ call: 'apigateway get-vpc-links', each: 'items[].id', as: 'id' }],
    reads: [{ call: 'apigateway get-vpc-link --vpc-link-id {id}', absent: NOT_FOUND }],
    tags: 'tags',
  },
});
