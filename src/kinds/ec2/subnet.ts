import {
  all,
  byAdoptionFields,
  chosenByAws,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  noField,
  pointers,
  type RuleResult,
  type Rules,
  sideEffectOf,
  toolOnly,
} from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { ec2Arn, isGiven, listing, TAG_FOLD } from './common.js';
import { mayShareTable, READ_SHARED_TABLE, whyUnreadable } from './subnet-routing.js';

const subnets = listing('describe-subnets', 'Subnets[]', 'SubnetId');

/** An IPv6-only subnet starts with other settings than the rest. */
function unlessIpv6Only(value: RuleResult): (spec: Input) => RuleResult {
  return (spec) => (spec.get('ipv6Native').boolean() ? chosenByAws() : value);
}

const CLUSTERS = pointers({
  aws_eks_cluster: 'vpc_config.subnet_ids',
  'AWS::EKS::Cluster': 'ResourcesVpcConfig.SubnetIds',
});

const TERRAFORM_ATTRIBUTES = {
  id: 'id',
  arn: 'arn',
  cidr_block: 'cidrBlock',
  availability_zone: 'availabilityZone',
  availability_zone_id: 'availabilityZoneID',
};

const TERRAFORM_RULES: Rules = {
  enable_resource_name_dns_a_record_on_launch: 'enableResourceNameDNSARecord',
  enable_resource_name_dns_aaaa_record_on_launch: 'enableResourceNameDNSAAAARecord',
  // Every subnet has one. It is empty in state from before AWS offered a choice.
  private_dns_hostname_type_on_launch: convert('hostnameType', (type) => (isGiven(type) ? type : 'ip-name')),
  map_customer_owned_ip_on_launch: toolOnly('The controller sets it together with the pool.'),
  enable_lni_at_device_index: noField(),
};

const DNS_NAME_OPTIONS = into('', {
  EnableResourceNameDnsARecord: 'enableResourceNameDNSARecord',
  EnableResourceNameDnsAAAARecord: 'enableResourceNameDNSAAAARecord',
  HostnameType: 'hostnameType',
});

export default defineKind('Subnet', {
  facts: {
    id: { status: 'subnetID' },
    arn: ec2Arn('subnet'),
    cidrBlock: { spec: 'cidrBlock' },
    availabilityZone: { spec: 'availabilityZone' },
    availabilityZoneID: { live: 'AvailabilityZoneId' },
    vpcID: { spec: 'vpcID', ofAnother: true },
  },
  identity: byAdoptionFields({ subnetID: 'id' }),
  changedOnlyBy: /^(aws_(ec2_)?subnet_|AWS::EC2::Subnet)/,
  fields: {
    routeTables: {
      ifOmitted: erases("move the subnet to the VPC's main route table"),
      refersTo: 'ec2/RouteTable',
      doubt: mayShareTable,
    },
    mapPublicIPOnLaunch: { ifOmitted: erases('stop giving new instances a public address'), default: false },
    assignIPv6AddressOnCreation: {
      ifOmitted: erases('stop giving new interfaces an IPv6 address'),
      default: unlessIpv6Only(false),
    },
    enableDNS64: { ifOmitted: erases('turn DNS64 off'), default: false },
    customerOwnedIPv4Pool: erases('stop mapping customer-owned addresses'),
    enableResourceNameDNSARecord: { ifOmitted: 'rewritten', default: false },
    enableResourceNameDNSAAAARecord: { ifOmitted: 'rewritten', default: unlessIpv6Only(false) },
    hostnameType: { ifOmitted: 'rewritten', default: unlessIpv6Only('ip-name') },
    vpcID: { ifOmitted: 'rewritten', unwritten: true, refersTo: 'ec2/VPC' },
    availabilityZone: 'ignored',
    availabilityZoneID: 'ignored',
    cidrBlock: 'ignored',
    ipv6CIDRBlock: 'ignored',
    ipv6Native: 'ignored',
    outpostARN: 'ignored',
    tags: { doubt: sideEffectOf(CLUSTERS, 'may have tagged it, as it did up to Kubernetes 1.18') },
  },
  holds: [whyUnreadable],

  terraform: {
    sources: [
      {
        type: 'aws_subnet',
        attributes: TERRAFORM_ATTRIBUTES,
        rules: {
          ...TERRAFORM_RULES,
          ...all(['ipv4_ipam_pool_id', 'ipv4_netmask_length', 'ipv6_ipam_pool_id', 'ipv6_netmask_length'], noField()),
        },
      },
      {
        type: 'aws_default_subnet',
        attributes: { ...TERRAFORM_ATTRIBUTES, vpc_id: 'vpcID' },
        rules: { ...TERRAFORM_RULES, force_destroy: ON_DELETE },
        defaults: { mapPublicIPOnLaunch: true, vpcID: chosenByAws },
      },
    ],
    folds: {
      ...TAG_FOLD,
      aws_route_table_association: {
        parent: 'subnet_id',
        rules: { route_table_id: 'routeTables', gateway_id: toolOnly('It names a gateway instead of a subnet.') },
      },
    },
    leavesAlone: { aws_ec2_subnet_cidr_reservation: "The controller does not read a subnet's reservations." },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::Subnet',
        attributes: {
          Ref: 'id',
          SubnetId: 'id',
          CidrBlock: 'cidrBlock',
          AvailabilityZone: 'availabilityZone',
          AvailabilityZoneId: 'availabilityZoneID',
          VpcId: 'vpcID',
        },
        rules: {
          PrivateDnsNameOptionsOnLaunch: DNS_NAME_OPTIONS,
          ...all(['Ipv4IpamPoolId', 'Ipv4NetmaskLength', 'Ipv6IpamPoolId', 'Ipv6NetmaskLength'], noField()),
          EnableLniAtDeviceIndex: noField(),
        },
      },
    ],
    folds: { 'AWS::EC2::SubnetRouteTableAssociation': { parent: 'SubnetId', rules: { RouteTableId: 'routeTables' } } },
    leavesAlone: { 'AWS::EC2::SubnetCidrBlock': "The controller never changes a subnet's IPv6 range." },
  },

  live: {
    find: subnets.find,
    reads: [
      subnets.read,
      {
        as: 'Association',
        call: 'ec2 describe-route-tables',
        pick: 'RouteTables[].Associations[]',
        where: { SubnetId: '{id}' },
      },
      READ_SHARED_TABLE,
    ],
    rules: { PrivateDnsNameOptionsOnLaunch: DNS_NAME_OPTIONS, 'Association.RouteTableId': 'routeTables' },
    match: ['vpcID', 'cidrBlock'],
    lookups: [
      'ec2 describe-subnets --filters Name=vpc-id,Values={vpcID} Name=cidr-block,Values={cidrBlock}',
      'ec2 describe-subnets --filters Name=cidr-block,Values={cidrBlock}',
    ],
  },
});
