import { byAdoptionFields, defineKind } from '../../mapping/index.js';
import { listing, TAG_FOLD } from './common.js';

const gateways = listing(
  'describe-egress-only-internet-gateways',
  'EgressOnlyInternetGateways[]',
  'EgressOnlyInternetGatewayId',
);

export default defineKind('EgressOnlyInternetGateway', {
  facts: { id: { status: 'id' } },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    vpcID: { ifOmitted: 'rewritten', refersTo: 'ec2/VPC' },
  },

  terraform: { sources: [{ type: 'aws_egress_only_internet_gateway', attributes: { id: 'id' } }], folds: TAG_FOLD },

  cloudformation: { sources: [{ type: 'AWS::EC2::EgressOnlyInternetGateway', attributes: { Ref: 'id', Id: 'id' } }] },

  live: { find: gateways.find, reads: [gateways.read], rules: { 'Attachments.VpcId': 'vpcID' }, match: ['vpcID'] },
});
