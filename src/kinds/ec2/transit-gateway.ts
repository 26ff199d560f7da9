import { all, byAdoptionFields, defineKind, noField } from '../../mapping/index.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

// AWS lists a gateway for a while after it has gone, and the controller would make a new one in its place.
const gateways = listing(
  'describe-transit-gateways',
  "TransitGateways[?State!='deleted' && State!='deleting']",
  'TransitGatewayId',
);

export default defineKind('TransitGateway', {
  facts: { id: { status: 'transitGatewayID' }, arn: ec2Arn('transit-gateway') },
  identity: byAdoptionFields({ transitGatewayID: 'id' }),
  fields: {
    description: 'ignored',
    options: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_ec2_transit_gateway',
        attributes: { id: 'id', arn: 'arn' },
        rules: {
          amazon_side_asn: 'options.amazonSideASN',
          auto_accept_shared_attachments: 'options.autoAcceptSharedAttachments',
          default_route_table_association: 'options.defaultRouteTableAssociation',
          default_route_table_propagation: 'options.defaultRouteTablePropagation',
          dns_support: 'options.dnsSupport',
          multicast_support: 'options.multicastSupport',
          transit_gateway_cidr_blocks: 'options.transitGatewayCIDRBlocks',
          vpn_ecmp_support: 'options.vpnECMPSupport',
          ...all(['encryption_support', 'security_group_referencing_support'], noField()),
        },
      },
    ],
    folds: TAG_FOLD,
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::TransitGateway',
        attributes: { Ref: 'id', Id: 'id', TransitGatewayArn: 'arn' },
        rules: {
          AmazonSideAsn: 'options.amazonSideASN',
          AutoAcceptSharedAttachments: 'options.autoAcceptSharedAttachments',
          DefaultRouteTableAssociation: 'options.defaultRouteTableAssociation',
          DefaultRouteTablePropagation: 'options.defaultRouteTablePropagation',
          DnsSupport: 'options.dnsSupport',
          MulticastSupport: 'options.multicastSupport',
          TransitGatewayCidrBlocks: 'options.transitGatewayCIDRBlocks',
          VpnEcmpSupport: 'options.vpnECMPSupport',
          ...all(['AssociationDefaultRouteTableId', 'PropagationDefaultRouteTableId'], noField()),
          ...all(['EncryptionSupport', 'SecurityGroupReferencingSupport'], noField()),
        },
      },
    ],
  },

  live: {
    find: gateways.find,
    reads: [gateways.read],
    match: ['description', 'options.amazonSideASN'],
    taggedByStacks: true,
    lookups: ['ec2 describe-transit-gateways --filters Name=tag:Name,Values={tag:Name}'],
  },
});
