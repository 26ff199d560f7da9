import { all, byAdoptionFields, convert, defineKind, noField, toolOnly } from '../../mapping/index.js';
import { listing, TAG_FOLD } from './common.js';

// AWS lists a gateway for a while after it has gone, and the controller would make a new one in its place.
const gateways = listing(
  'describe-nat-gateways',
  "NatGateways[?State=='available' || State=='pending']",
  'NatGatewayId',
);

export default defineKind('NATGateway', {
  facts: { id: { status: 'natGatewayID' }, publicIP: { live: 'NatGatewayAddresses.0.PublicIp' } },
  identity: byAdoptionFields({ natGatewayID: 'id' }),
  fields: {
    allocationID: { ifOmitted: 'ignored', refersTo: 'ec2/ElasticIPAddress' },
    availabilityMode: 'ignored',
    availabilityZoneAddresses: 'ignored',
    connectivityType: 'ignored',
    subnetID: { ifOmitted: 'ignored', refersTo: 'ec2/Subnet' },
    vpcID: { ifOmitted: 'ignored', refersTo: 'ec2/VPC' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_nat_gateway',
        attributes: { id: 'id', public_ip: 'publicIP' },
        rules: {
          availability_zone_address: 'availabilityZoneAddresses',
          ...all(['private_ip', 'secondary_allocation_ids'], noField()),
          ...all(['secondary_private_ip_address_count', 'secondary_private_ip_addresses'], noField()),
        },
      },
    ],
    folds: TAG_FOLD,
    leavesAlone: { aws_nat_gateway_eip_association: "The controller never changes a NAT gateway's addresses." },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::NatGateway',
        attributes: { Ref: 'id', NatGatewayId: 'id' },
        rules: {
          ...all(['PrivateIpAddress', 'SecondaryAllocationIds'], noField()),
          ...all(['SecondaryPrivateIpAddressCount', 'SecondaryPrivateIpAddresses'], noField()),
          MaxDrainDurationSeconds: toolOnly('It affects updates only.'),
        },
      },
    ],
  },

  live: {
    find: gateways.find,
    reads: [gateways.read],
    rules: {
      NatGatewayAddresses: convert('allocationID', (addresses) => {
        const listed = addresses.items();
        const primary = listed.length === 1 ? listed[0] : listed.find((address) => address.get('IsPrimary').boolean());
        return primary?.get('AllocationId');
      }),
    },
    match: ['subnetID', 'vpcID', 'connectivityType'],
    lookups: [
      'ec2 describe-nat-gateways --filter Name=subnet-id,Values={subnetID} Name=state,Values=available',
      'ec2 describe-nat-gateways --filter Name=tag:Name,Values={tag:Name} Name=state,Values=available',
    ],
  },
});
