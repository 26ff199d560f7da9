import {
  all,
  byAdoptionFields,
  type CheckContext,
  chosenByAws,
  defineKind,
  erases,
  type Input,
  noField,
  type Read,
  type RuleContext,
  type RuleResult,
  type Rules,
  together,
  unless,
  withheld,
} from '../../mapping/index.js';
import { printableText } from '../../model/value.js';
import { ON_DELETE } from '../common-rules.js';
import { ec2Arn, isGiven, listing, TAG_FOLD } from './common.js';

const vpcs = listing('describe-vpcs', 'Vpcs[]', 'VpcId');

/** A range that IPAM allocates is in the VPC although the source does not name it. */
function rangeRules(range: string, ipamPool: string): Rules {
  return {
    [`${range} + ${ipamPool}`]: together('cidrBlocks', (owner) => {
      if (isGiven(owner.get(range))) return owner.get(range);
      return isGiven(owner.get(ipamPool)) ? chosenByAws() : undefined;
    }),
  };
}

function vpcAttribute(name: string): Read {
  const attribute = name.replace(/^E/, 'e');
  return { as: name, call: `ec2 describe-vpc-attribute --vpc-id {id} --attribute ${attribute}`, pick: `${name}.Value` };
}

/** The controller takes the first range for the primary one, and state lists the children's ranges before it. */
function primaryFirst(ranges: Input, _: Input, { layer, text }: RuleContext): RuleResult {
  const primary = layer === 'state' ? printableText(text('{cidrBlock}')) : undefined;
  if (primary === undefined) return ranges;
  return [primary, ...ranges.items().filter((range) => printableText(range.value) !== primary)];
}

function changingRange(_: Input, { live }: CheckContext): string | undefined {
  const ranges = live?.get('CidrBlockAssociationSet').items() ?? [];
  if (ranges.every((range) => range.get('CidrBlockState.State').string() === 'associated')) return undefined;
  return 'AWS still lists an address range that is not associated, and ACK would later add it back.';
}

const FURTHER_RANGE = noField('The CRD cannot say how a further range was allocated; the controller leaves it alone.');

const TERRAFORM_ATTRIBUTES = {
  id: 'id',
  arn: 'arn',
  cidr_block: 'cidrBlock',
  ipv6_cidr_block: 'ipv6CIDRBlock',
  owner_id: 'ownerID',
  default_route_table_id: 'mainRouteTableID',
  main_route_table_id: 'mainRouteTableID',
  default_network_acl_id: 'defaultNetworkACLID',
  default_security_group_id: 'defaultSecurityGroupID',
};

const TERRAFORM_IPV6: Rules = {
  assign_generated_ipv6_cidr_block: unless(false, 'amazonProvidedIPv6CIDRBlock'),
  ipv6_netmask_length: unless(0, 'ipv6NetmaskLength'),
};

export default defineKind('VPC', {
  facts: {
    id: { status: 'vpcID' },
    arn: ec2Arn('vpc'),
    cidrBlock: { spec: 'cidrBlocks.0', live: 'CidrBlock' },
    ipv6CIDRBlock: { live: 'Ipv6CidrBlockAssociationSet.0.Ipv6CidrBlock' },
    ownerID: { status: 'ownerID', live: 'OwnerId' },
    mainRouteTableID: { live: 'MainRouteTable.RouteTableId', ofAnother: true },
    defaultNetworkACLID: { live: 'DefaultNetworkAcl.NetworkAclId', ofAnother: true },
    defaultSecurityGroupID: { live: 'DefaultSecurityGroup.GroupId', ofAnother: true },
  },
  identity: byAdoptionFields({ vpcID: 'id' }),
  changedOnlyBy: /^(aws_vpc_|AWS::EC2::VPC)/,
  fields: {
    cidrBlocks: {
      ifOmitted: erases('disassociate the address ranges that are not listed'),
      // A VPC's entry in state shows its first range only.
      evidence: 'discovery-or-trust',
      normalise: primaryFirst,
    },
    enableDNSHostnames: { ifOmitted: erases('turn DNS hostnames off'), default: false },
    enableDNSSupport: { ifOmitted: 'rewritten', default: true },
    enableNetworkAddressUsageMetrics: { ifOmitted: 'rewritten', default: false },
    amazonProvidedIPv6CIDRBlock: 'ignored',
    instanceTenancy: 'ignored',
    ipv4IPAMPoolID: 'ignored',
    ipv4NetmaskLength: 'ignored',
    ipv6CIDRBlock: 'ignored',
    ipv6CIDRBlockNetworkBorderGroup: 'ignored',
    ipv6IPAMPoolID: 'ignored',
    ipv6NetmaskLength: 'ignored',
    ipv6Pool: 'ignored',
    disallowSecurityGroupDefaultRules: withheld("It revokes the rules of the VPC's default security group."),
  },
  holds: [changingRange],

  terraform: {
    sources: [
      {
        type: 'aws_vpc',
        attributes: TERRAFORM_ATTRIBUTES,
        rules: {
          ...rangeRules('cidr_block', 'ipv4_ipam_pool_id'),
          ...TERRAFORM_IPV6,
          ipv4_ipam_pool_id: 'ipv4IPAMPoolID',
          ipv4_netmask_length: unless(0, 'ipv4NetmaskLength'),
        },
        defaults: { enableDNSSupport: true },
      },
      {
        type: 'aws_default_vpc',
        attributes: TERRAFORM_ATTRIBUTES,
        rules: { ...TERRAFORM_IPV6, cidr_block: 'cidrBlocks', force_destroy: ON_DELETE },
        // AWS gives every default VPC this range.
        defaults: { cidrBlocks: ['172.31.0.0/16'], enableDNSSupport: true, enableDNSHostnames: true },
      },
    ],
    folds: {
      ...TAG_FOLD,
      aws_vpc_ipv4_cidr_block_association: {
        parent: 'vpc_id',
        rules: {
          ...rangeRules('cidr_block', 'ipv4_ipam_pool_id'),
          ...all(['ipv4_ipam_pool_id', 'ipv4_netmask_length'], FURTHER_RANGE),
        },
      },
    },
    leavesAlone: {
      aws_vpc_ipv6_cidr_block_association: "The controller never changes a VPC's IPv6 ranges.",
      aws_main_route_table_association: 'The controller never changes which route table is the main one.',
      aws_vpc_block_public_access_exclusion: 'The controller does not read Block Public Access settings.',
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::VPC',
        attributes: {
          Ref: 'id',
          VpcId: 'id',
          CidrBlock: 'cidrBlock',
          DefaultNetworkAcl: 'defaultNetworkACLID',
          DefaultSecurityGroup: 'defaultSecurityGroupID',
        },
        rules: {
          ...rangeRules('CidrBlock', 'Ipv4IpamPoolId'),
          Ipv4IpamPoolId: 'ipv4IPAMPoolID',
          VpcEncryptionControl: noField(),
        },
      },
    ],
    folds: {
      'AWS::EC2::VPCCidrBlock': {
        parent: 'VpcId',
        rules: {
          ...rangeRules('CidrBlock', 'Ipv4IpamPoolId'),
          ...all(['Ipv4IpamPoolId', 'Ipv4NetmaskLength', 'Ipv6IpamPoolId', 'Ipv6NetmaskLength'], FURTHER_RANGE),
          ...all(['Ipv6CidrBlock', 'Ipv6CidrBlockNetworkBorderGroup', 'Ipv6Pool'], FURTHER_RANGE),
          AmazonProvidedIpv6CidrBlock: unless(false, 'amazonProvidedIPv6CIDRBlock'),
        },
      },
    },
  },

  live: {
    find: vpcs.find,
    reads: [
      vpcs.read,
      vpcAttribute('EnableDnsSupport'),
      vpcAttribute('EnableDnsHostnames'),
      vpcAttribute('EnableNetworkAddressUsageMetrics'),
      {
        as: 'MainRouteTable',
        call: 'ec2 describe-route-tables',
        pick: 'RouteTables[?Associations[?Main]]',
        where: { VpcId: '{id}' },
      },
      {
        as: 'DefaultNetworkAcl',
        call: 'ec2 describe-network-acls',
        pick: 'NetworkAcls[?IsDefault]',
        where: { VpcId: '{id}' },
      },
      {
        as: 'DefaultSecurityGroup',
        call: 'ec2 describe-security-groups',
        pick: "SecurityGroups[?GroupName=='default']",
        where: { VpcId: '{id}' },
      },
    ],
    rules: {
      'CidrBlock + CidrBlockAssociationSet': together('cidrBlocks', (vpc) => {
        const ranges = vpc.get('CidrBlockAssociationSet').items();
        return [...new Set([vpc, ...ranges].map((range) => range.get('CidrBlock').string()))];
      }),
    },
    match: ['cidrBlocks'],
    taggedByStacks: true,
    lookups: [
      'ec2 describe-vpcs --filters Name=cidr,Values={cidrBlock} Name=tag:Name,Values={tag:Name}',
      'ec2 describe-vpcs --filters Name=cidr,Values={cidrBlock}',
    ],
  },
});
