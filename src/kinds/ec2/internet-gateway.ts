import { byAdoptionFields, convert, defineKind, erases, toolOnly } from '../../mapping/index.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const gateways = listing('describe-internet-gateways', 'InternetGateways[]', 'InternetGatewayId');

export default defineKind('InternetGateway', {
  facts: { id: { status: 'internetGatewayID' }, arn: ec2Arn('internet-gateway') },
  identity: byAdoptionFields({ internetGatewayID: 'id' }),
  fields: {
    vpc: { ifOmitted: erases('detach the gateway from its VPC'), refersTo: 'ec2/VPC' },
    // Tables that merely route to the gateway do not belong here.
    routeTables: { ifOmitted: erases("remove the gateway's edge association"), refersTo: 'ec2/RouteTable' },
  },

  terraform: {
    sources: [{ type: 'aws_internet_gateway', attributes: { id: 'id', arn: 'arn' }, rules: { vpc_id: 'vpc' } }],
    folds: {
      ...TAG_FOLD,
      aws_internet_gateway_attachment: { parent: 'internet_gateway_id', rules: { vpc_id: 'vpc' } },
      aws_route_table_association: {
        parent: 'gateway_id',
        rules: { route_table_id: 'routeTables', subnet_id: toolOnly('It names a subnet instead of a gateway.') },
      },
    },
  },

  cloudformation: {
    sources: [{ type: 'AWS::EC2::InternetGateway', attributes: { Ref: 'id', InternetGatewayId: 'id' } }],
    folds: {
      'AWS::EC2::VPCGatewayAttachment': {
        parent: 'InternetGatewayId',
        rules: { VpcId: 'vpc', VpnGatewayId: toolOnly('It names a VPN gateway instead.') },
      },
      'AWS::EC2::GatewayRouteTableAssociation': { parent: 'GatewayId', rules: { RouteTableId: 'routeTables' } },
    },
  },

  live: {
    find: gateways.find,
    reads: [
      gateways.read,
      {
        as: 'EdgeAssociation',
        call: 'ec2 describe-route-tables',
        pick: "RouteTables[].Associations[] | [?AssociationState.State=='associated']",
        where: { GatewayId: '{id}' },
      },
    ],
    rules: {
      Attachments: convert('vpc', (attachments) =>
        attachments
          .items()
          .find((attachment) => !attachment.get('State').string()?.startsWith('detach'))
          ?.get('VpcId'),
      ),
      'EdgeAssociation.RouteTableId': 'routeTables',
    },
    match: ['vpc'],
    lookups: [
      'ec2 describe-internet-gateways --filters Name=attachment.vpc-id,Values={vpc}',
      'ec2 describe-internet-gateways --filters Name=tag:Name,Values={tag:Name}',
    ],
  },
});
