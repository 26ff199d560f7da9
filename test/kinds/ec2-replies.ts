/** What AWS answers for the network in fixtures/ec2, beside a default VPC. Shapes follow the EC2 API reference. */
const ACCOUNT = '123456789012';

export function tags(values: Record<string, string>) {
  return Object.entries(values).map(([Key, Value]) => ({ Key, Value }));
}

export function vpc(VpcId: string, ranges: string[], Tags = []) {
  const CidrBlockAssociationSet = ranges.map((CidrBlock) => ({ CidrBlock, CidrBlockState: { State: 'associated' } }));
  return { VpcId, OwnerId: ACCOUNT, CidrBlock: ranges[0], CidrBlockAssociationSet, InstanceTenancy: 'default', Tags };
}

function subnet(SubnetId: string, CidrBlock: string, AvailabilityZone: string, more = {}) {
  return {
    SubnetId,
    VpcId: 'vpc-shop',
    CidrBlock,
    AvailabilityZone,
    MapPublicIpOnLaunch: false,
    AssignIpv6AddressOnCreation: false,
    EnableDns64: false,
    Ipv6Native: false,
    PrivateDnsNameOptionsOnLaunch: {
      HostnameType: 'ip-name',
      EnableResourceNameDnsARecord: false,
      EnableResourceNameDnsAAAARecord: false,
    },
    ...more,
  };
}

export function table(RouteTableId: string, association, ...routes) {
  const local = { DestinationCidrBlock: '10.20.0.0/16', GatewayId: 'local', Origin: 'CreateRouteTable' };
  const Associations = association
    ? [{ RouteTableId, Main: false, AssociationState: { State: 'associated' }, ...association }]
    : [];
  return { RouteTableId, VpcId: 'vpc-shop', Associations, Routes: [local, ...routes], PropagatingVgws: [], Tags: [] };
}

function group(GroupId: string, GroupName: string, Description: string, IpPermissions, IpPermissionsEgress) {
  return { GroupId, GroupName, Description, VpcId: 'vpc-shop', IpPermissions, IpPermissionsEgress };
}

function tcp(port: number, grants) {
  const none = { IpRanges: [], Ipv6Ranges: [], PrefixListIds: [], UserIdGroupPairs: [] };
  return { IpProtocol: 'tcp', FromPort: port, ToPort: port, ...none, ...grants };
}

function nat(NatGatewayId: string, State: string, AllocationId: string) {
  const NatGatewayAddresses = [{ AllocationId, IsPrimary: true }];
  return { NatGatewayId, State, SubnetId: 'subnet-public', VpcId: 'vpc-shop', NatGatewayAddresses };
}

export function network() {
  const everywhere = { DestinationCidrBlock: '0.0.0.0/0', Origin: 'CreateRoute', State: 'active' };
  const office = [{ CidrIp: '198.51.100.0/24' }, { CidrIp: '192.0.2.0/24', Description: 'Office' }];
  const peers = ['sg-web', 'sg-database'].map((GroupId) => ({ GroupId, UserId: ACCOUNT }));
  return {
    Vpcs: [
      vpc('vpc-default', ['172.31.0.0/16']),
      vpc('vpc-shop', ['10.20.0.0/16', '10.21.0.0/16'], tags({ Name: 'shop' })),
    ],
    Subnets: [
      subnet('subnet-elsewhere', '10.20.0.0/24', 'eu-west-1a', { VpcId: 'vpc-other' }),
      subnet('subnet-public', '10.20.0.0/24', 'eu-west-1a', { MapPublicIpOnLaunch: true }),
      subnet('subnet-private', '10.20.1.0/24', 'eu-west-1b', {
        Tags: tags({ 'kubernetes.io/role/internal-elb': '1' }),
      }),
    ],
    RouteTables: [
      table('rtb-main', { Main: true }),
      table('rtb-public', { SubnetId: 'subnet-public' }, { ...everywhere, GatewayId: 'igw-shop' }),
      table('rtb-private', { SubnetId: 'subnet-private' }, { ...everywhere, NatGatewayId: 'nat-shop' }),
    ],
    InternetGateways: ['default', 'shop'].map((name) => ({
      InternetGatewayId: `igw-${name}`,
      Attachments: [{ State: 'available', VpcId: `vpc-${name}` }],
    })),
    NatGateways: [nat('nat-replaced', 'deleted', 'eipalloc-spare'), nat('nat-shop', 'available', 'eipalloc-nat')],
    Addresses: [
      { AllocationId: 'eipalloc-spare', PublicIp: '203.0.113.1' },
      { AllocationId: 'eipalloc-nat', PublicIp: '203.0.113.2' },
    ],
    NetworkAcls: [{ NetworkAclId: 'acl-default', VpcId: 'vpc-shop', IsDefault: true, Entries: [], Associations: [] }],
    SecurityGroups: [
      group('sg-default', 'default', 'default VPC security group', [], []),
      group(
        'sg-web',
        'web',
        'Web servers',
        [tcp(443, { IpRanges: office })],
        [{ IpProtocol: '-1', IpRanges: [{ CidrIp: '0.0.0.0/0' }] }],
      ),
      group(
        'sg-database',
        'database',
        'Database',
        [tcp(5432, { UserIdGroupPairs: peers })],
        [tcp(443, { IpRanges: [{ CidrIp: '10.20.0.0/16' }] })],
      ),
    ],
  };
}

/** The replies to each listing (`RouteTables` answers `describe-route-tables`), and to each VPC's attributes. */
export function repliesFor(lists) {
  const replies = {};
  for (const [list, items] of Object.entries(lists)) {
    replies[`ec2 describe${list.replace(/[A-Z]/g, '-$&').toLowerCase()}`] = { [list]: items };
  }
  const attributes = { DnsSupport: true, DnsHostnames: true, NetworkAddressUsageMetrics: false };
  for (const { VpcId } of lists.Vpcs ?? []) {
    for (const [name, Value] of Object.entries(attributes)) {
      const call = `ec2 describe-vpc-attribute --vpc-id ${VpcId} --attribute enable${name}`;
      replies[call] = { VpcId, [`Enable${name}`]: { Value } };
    }
  }
  return replies;
}
