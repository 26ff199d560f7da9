import {
  all,
  byAdoptionFields,
  chosenByAws,
  defineKind,
  erases,
  type Input,
  noField,
  type RuleContext,
  type RuleResult,
  together,
} from '../../mapping/index.js';
import { listing, TAG_FOLD } from './common.js';

const attachments = listing(
  'describe-transit-gateway-vpc-attachments',
  "TransitGatewayVpcAttachments[?State!='deleted' && State!='deleting']",
  'TransitGatewayAttachmentId',
);

/** AWS reports all four options, and one that the manifest lacks sends a Modify. */
function everyOption(options: Input, _: Input, { layer }: RuleContext): RuleResult {
  if (layer === 'live') return options;
  return {
    applianceModeSupport: 'disable',
    dnsSupport: 'enable',
    ipv6Support: 'disable',
    // Its default has changed over time.
    securityGroupReferencingSupport: chosenByAws(),
    ...Object.fromEntries(options.entries()),
  };
}

/** What adding and removing leaves behind depends on the stack's earlier updates. */
function changedSubnets(attachment: Input): RuleResult {
  const changes = ['AddSubnetIds', 'RemoveSubnetIds'].map((property) => attachment.get(property).take());
  return changes.some((change) => change !== undefined) ? chosenByAws() : undefined;
}

const ATTRIBUTES = { Ref: 'id', Id: 'id' };

export default defineKind('TransitGatewayVPCAttachment', {
  facts: { id: { status: 'id' } },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    subnetIDs: {
      ifOmitted: erases('take the attachment out of the subnets that are not listed'),
      refersTo: 'ec2/Subnet',
    },
    options: { ifOmitted: 'rewritten', default: chosenByAws, normalise: everyOption },
    transitGatewayID: { ifOmitted: 'rewritten', refersTo: 'ec2/TransitGateway' },
    vpcID: { ifOmitted: 'rewritten', refersTo: 'ec2/VPC' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_ec2_transit_gateway_vpc_attachment',
        attributes: { id: 'id' },
        rules: {
          appliance_mode_support: 'options.applianceModeSupport',
          dns_support: 'options.dnsSupport',
          ipv6_support: 'options.ipv6Support',
          security_group_referencing_support: 'options.securityGroupReferencingSupport',
          ...all(
            ['transit_gateway_default_route_table_association', 'transit_gateway_default_route_table_propagation'],
            noField(),
          ),
        },
      },
    ],
    folds: TAG_FOLD,
  },

  cloudformation: {
    sources: [
      { type: 'AWS::EC2::TransitGatewayAttachment', attributes: ATTRIBUTES },
      {
        type: 'AWS::EC2::TransitGatewayVpcAttachment',
        attributes: ATTRIBUTES,
        rules: { 'AddSubnetIds + RemoveSubnetIds': together('subnetIDs', changedSubnets) },
      },
    ],
  },

  live: {
    find: attachments.find,
    reads: [attachments.read],
    match: ['vpcID', 'transitGatewayID'],
    lookups: ['ec2 describe-transit-gateway-vpc-attachments --filters Name=vpc-id,Values={vpcID}'],
  },
});
