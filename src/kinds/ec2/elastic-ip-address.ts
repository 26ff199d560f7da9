import { all, byAdoptionFields, defineKind, noField, toolOnly } from '../../mapping/index.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const addresses = listing('describe-addresses', 'Addresses[]', 'AllocationId');

const ASSOCIATION = 'The controller never changes what an address is associated with.';
const DOMAIN = toolOnly('Every address is for use in a VPC.');

export default defineKind('ElasticIPAddress', {
  facts: {
    id: { status: 'allocationID' },
    arn: ec2Arn('elastic-ip'),
    publicIP: { status: 'publicIP', live: 'PublicIp' },
  },
  identity: byAdoptionFields({ allocationID: 'id' }),
  awsOwned: { live: 'ServiceManaged' },
  fields: {
    address: 'ignored',
    customerOwnedIPv4Pool: 'ignored',
    networkBorderGroup: 'ignored',
    publicIPv4Pool: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_eip',
        attributes: { id: 'id', allocation_id: 'id', arn: 'arn', public_ip: 'publicIP' },
        rules: {
          ...all(['instance', 'network_interface', 'associate_with_private_ip'], noField(ASSOCIATION)),
          ipam_pool_id: noField(),
          domain: DOMAIN,
        },
      },
    ],
    folds: TAG_FOLD,
    leavesAlone: {
      aws_eip_association: ASSOCIATION,
      aws_eip_domain_name: "The controller does not read an address's reverse DNS record.",
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::EIP',
        // The stack knows an address by its IP, so discovery has to find the allocation id.
        attributes: { Ref: 'publicIP', PublicIp: 'publicIP', AllocationId: 'id' },
        physicalId: ['{publicIP}|{id}', '{publicIP}'],
        rules: {
          InstanceId: noField(ASSOCIATION),
          ...all(['IpamPoolId', 'TransferAddress'], noField()),
          Domain: DOMAIN,
        },
      },
    ],
    leavesAlone: { 'AWS::EC2::EIPAssociation': ASSOCIATION },
  },

  live: {
    find: addresses.find,
    reads: [addresses.read],
    lookups: [
      'ec2 describe-addresses --public-ips {publicIP}',
      'ec2 describe-addresses --filters Name=tag:Name,Values={tag:Name}',
    ],
  },
});
