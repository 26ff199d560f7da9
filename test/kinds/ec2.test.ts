import { describe, expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { state } from '../terraform/support.js';
import { expectDialectsToAgree, terraformOf } from './deployed.js';
import { network, repliesFor } from './ec2-replies.js';
import { fixture, heldFor, planOf, READY, stateOf, template, WHERE } from './support.js';

const TRUSTED = { trustSource: true };
const ALLOW_ALL = [{ ipProtocol: '-1', ipRanges: [{ cidrIP: '0.0.0.0/0' }] }];

/** Each object's Kind and spec, without the names that references point to, which differ by dialect. */
function specsOf({ plan }) {
  const anonymous = (key, value) => (key === 'from' && value.name ? {} : value);
  return plan.objects.map(({ kind, spec }) => `${kind.name} ${JSON.stringify(spec, anonymous)}`).sort();
}

function byHand(identifiers) {
  return { 'ack-adopt.yaml': JSON.stringify({ identifiers }) };
}

test.each(['ec2', 'ec2-extras'])('%s: Terraform and CloudFormation give the same specs', async (name) => {
  const terraform = await planOf(fixture(name, 'terraform'), TRUSTED);
  const cloudFormation = await planOf(fixture(name, 'cloudformation'), TRUSTED);
  expect([...terraform.unrecognised, ...cloudFormation.unrecognised]).toEqual([]);
  expect(specsOf(terraform)).toEqual(specsOf(cloudFormation));
  expect(terraform.plan.entries.filter(({ verdict }) => verdict === 'skipped')).toEqual([]);
});

describe('a VPC', () => {
  test('is never applied without its id, and spells out what the controller would reset', async () => {
    const { object } = await planOf(fixture('ec2', 'terraform'), TRUSTED);
    expect(object('aws_vpc.main').verdict).toBe('needs-discovery');
    expect(object('aws_vpc.main').spec).toEqual({
      cidrBlocks: ['10.20.0.0/16', '10.21.0.0/16'],
      enableDNSHostnames: true,
      enableDNSSupport: true,
      enableNetworkAddressUsageMetrics: false,
      tags: [{ key: 'Name', value: 'shop' }],
    });
    expect(object('aws_subnet.private').spec).toMatchObject({
      routeTableRefs: [{ from: { name: 'private' } }],
      mapPublicIPOnLaunch: false,
      hostnameType: 'ip-name',
      tags: [{ key: 'kubernetes.io/role/internal-elb', value: '1' }],
    });
    expect(object('aws_internet_gateway.main').spec).toEqual({ vpcRef: { from: { name: 'main' } } });
  });

  test('takes the tags that aws_ec2_tag puts on it', async () => {
    const tag = 'resource "aws_ec2_tag" "a" {\n resource_id = aws_vpc.main.id\n key = "Shared"\n value = ""\n}';
    const { object, entry } = await planOf({ ...fixture('ec2', 'terraform'), 'tag.tf': tag });
    expect(entry('aws_ec2_tag.a').parents).toEqual([object('aws_vpc.main')]);
    expect(object('aws_vpc.main').spec.tags).toEqual([
      { key: 'Name', value: 'shop' },
      { key: 'Shared', value: '' },
    ]);
  });

  test('lists its primary range first when state is the witness', async () => {
    const deployed = state(
      ['aws_vpc.main', { id: 'vpc-1', cidr_block: '10.20.0.0/16' }],
      ['aws_vpc_ipv4_cidr_block_association.pods', { vpc_id: 'vpc-1', cidr_block: '10.21.0.0/16' }],
    );
    const { object } = await planOf({ ...fixture('ec2', 'terraform'), 'terraform.tfstate': deployed });
    expect(object('aws_vpc.main').spec.cidrBlocks).toEqual(['10.20.0.0/16', '10.21.0.0/16']);
  });

  test('with a range from IPAM does not list its other ranges as if they were all', async () => {
    const source = `
      resource "aws_vpc" "main" { ipv4_ipam_pool_id = "ipam-pool-1" }
      resource "aws_vpc_ipv4_cidr_block_association" "more" {
        vpc_id     = aws_vpc.main.id
        cidr_block = "10.1.0.0/16"
      }`;
    const { object } = await planOf({ 'main.tf': source, ...byHand({ 'aws_vpc.main': 'vpc-1' }) }, TRUSTED);
    expect(object('aws_vpc.main').verdict).toBe('needs-discovery');
    expect(object('aws_vpc.main').spec).not.toHaveProperty('cidrBlocks');
  });

  test('is held by a range that is on its way out', async () => {
    const lists = network();
    lists.Vpcs[1].CidrBlockAssociationSet[1].CidrBlockState.State = 'disassociated';
    const { object } = await planOf(fixture('ec2', 'terraform'), { discovered: discovered(repliesFor(lists)) });
    expect(object('aws_vpc.main').verdict).toBe('observe');
  });
});

describe('a security group', () => {
  test('is held when its name is given for its id', async () => {
    const files = template({
      Web: ['AWS::EC2::SecurityGroup', { GroupDescription: 'Web servers', GroupName: 'web', VpcId: 'vpc-1' }],
    });
    const entryWith = async (id) => (await planOf({ ...files, ...byHand({ Web: id }) }, TRUSTED)).entry('Web');
    expect(await entryWith('web')).toMatchObject(heldFor("web is the group's name, not its id"));
    expect(await entryWith('sg-1')).toMatchObject(READY);
  });

  test('has one entry for each protocol and port range, and keeps references while ids are unknown', async () => {
    const { object } = await planOf(fixture('ec2', 'terraform'));
    expect(object('aws_security_group.web').spec).toMatchObject({
      ingressRules: [
        {
          ipProtocol: 'tcp',
          fromPort: 443,
          toPort: 443,
          ipRanges: [{ cidrIP: '192.0.2.0/24', description: 'Office' }, { cidrIP: '198.51.100.0/24' }],
        },
      ],
    });
    expect(object('aws_security_group.web').spec.egressRules).toEqual(ALLOW_ALL);
    const userIDGroupPairs = ['web', 'database'].map((name) => ({
      groupRef: { from: { name } },
      userID: WHERE.account,
    }));
    expect(object('aws_security_group.database').spec.ingressRules).toEqual([
      { ipProtocol: 'tcp', fromPort: 5432, toPort: 5432, userIDGroupPairs },
    ]);
  });

  test("keeps AWS's egress rule in CloudFormation until a child declares one, and has none in Terraform", async () => {
    const { object } = await planOf(fixture('ec2', 'cloudformation'));
    expect(object('WebGroup').spec.egressRules).toEqual(ALLOW_ALL);
    expect(object('DatabaseGroup').spec.egressRules).toEqual([
      { ipProtocol: 'tcp', fromPort: 443, toPort: 443, ipRanges: [{ cidrIP: '10.20.0.0/16' }] },
    ]);
    const terraform = await planOf({ 'main.tf': 'resource "aws_security_group" "a" { name = "a" }' }, TRUSTED);
    expect(terraform.object('aws_security_group.a').spec).toEqual({ name: 'a', description: 'Managed by Terraform' });
  });

  test('takes a rule that names it by GroupName', async () => {
    const Resources = {
      Group: { Type: 'AWS::EC2::SecurityGroup', Properties: { GroupDescription: 'Old' } },
      Rule: {
        Type: 'AWS::EC2::SecurityGroupIngress',
        Properties: { GroupName: { Ref: 'Group' }, IpProtocol: '-1', CidrIp: '0.0.0.0/0' },
      },
    };
    const { object, unrecognised } = await planOf({ 'template.json': JSON.stringify({ Resources }) });
    expect(object('Group').spec.ingressRules).toEqual(ALLOW_ALL);
    expect(unrecognised).toEqual([]);
  });

  test.each([
    ['stale', []],
    [
      'refreshed',
      [
        {
          protocol: 'tcp',
          from_port: 22,
          to_port: 22,
          description: '',
          self: true,
          security_groups: ['210987654321/sg-2'],
        },
      ],
    ],
  ])('has each rule once when its entry in state is %s', async (_, ingress) => {
    const rule = {
      type: 'ingress',
      security_group_id: 'sg-1',
      protocol: 'tcp',
      from_port: 22,
      to_port: 22,
      description: '',
    };
    const files = {
      'main.tf': `
        resource "aws_security_group" "a" {}
        resource "aws_security_group_rule" "self" { security_group_id = aws_security_group.a.id }
        resource "aws_security_group_rule" "peer" { security_group_id = aws_security_group.a.id }`,
      'terraform.tfstate': state(
        ['aws_security_group.a', { id: 'sg-1', name: 'a', description: 'A', vpc_id: 'vpc-1', ingress, egress: [] }],
        ['aws_security_group_rule.self', { ...rule, self: true }],
        ['aws_security_group_rule.peer', { ...rule, self: false, source_security_group_id: '210987654321/sg-2' }],
      ),
    };
    const group = (await planOf(files)).object('aws_security_group.a');
    const userIDGroupPairs = [
      { groupID: 'sg-1', userID: WHERE.account },
      { groupID: 'sg-2', userID: '210987654321' },
    ];
    expect(group.spec.ingressRules).toEqual([{ ipProtocol: 'tcp', fromPort: 22, toPort: 22, userIDGroupPairs }]);
    expect(group).toMatchObject({ verdict: 'observe', adoptionFields: { id: 'sg-1' } });
  });
});

test('folds a rule that names its group by joining a list of one', async () => {
  const { object, entry } = await planOf({
    'main.tf': `resource "aws_security_group" "a" { count = 1 }
      resource "aws_security_group_rule" "ssh" {
        security_group_id = join("", aws_security_group.a[*].id)
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 22
        to_port           = 22
        cidr_blocks       = ["10.0.0.0/8"]
      }`,
  });
  expect(entry('aws_security_group_rule.ssh').verdict).toBe('folded');
  expect(object('aws_security_group.a[0]').spec.ingressRules).toMatchObject([{ fromPort: 22 }]);
});

describe('a route table', () => {
  async function tableWith(route: string) {
    const source = `resource "aws_route_table" "a" {\n vpc_id = "vpc-1"\n route {\n cidr_block = "0.0.0.0/0"\n ${route}\n}\n}`;
    const files = { 'main.tf': source, ...byHand({ 'aws_route_table.a': 'rtb-1' }) };
    return (await planOf(files, TRUSTED)).object('aws_route_table.a');
  }

  test('names a NAT gateway in the field that AWS reports it in', async () => {
    const table = await tableWith('gateway_id = "nat-1"');
    expect(table.verdict).toBe('ready');
    expect(table.spec.routes).toEqual([{ destinationCIDRBlock: '0.0.0.0/0', natGatewayID: 'nat-1' }]);
  });

  test('waits for discovery when a route may lead to an instance', async () => {
    expect((await tableWith('network_interface_id = "eni-1"')).verdict).toBe('observe');
  });
});

test('a network ACL with an IPv6 entry waits for discovery to show the entries that AWS adds', async () => {
  async function entryWith(range, options) {
    const source = `resource "aws_network_acl" "a" {
      vpc_id = "vpc-1"
      ingress {
        rule_no = 100
        action = "allow"
        protocol = "-1"
        from_port = 0
        to_port = 0
        ${range}
      }
    }`;
    const files = { 'main.tf': source, ...byHand({ 'aws_network_acl.a': 'acl-1' }) };
    return (await planOf(files, options)).entry('aws_network_acl.a');
  }
  const ipv6 = 'ipv6_cidr_block = "::/0"';
  expect(await entryWith(ipv6, TRUSTED)).toMatchObject(heldFor('the entries that AWS adds for IPv6'));
  expect(await entryWith('cidr_block = "0.0.0.0/0"', TRUSTED)).toMatchObject(READY);

  const allow = { RuleNumber: 100, RuleAction: 'allow', Egress: false, Protocol: '-1', Ipv6CidrBlock: '::/0' };
  const Entries = [allow, { ...allow, RuleNumber: 32768, RuleAction: 'deny' }];
  const NetworkAcls = [{ NetworkAclId: 'acl-1', VpcId: 'vpc-1', IsDefault: false, Entries, Associations: [] }];
  expect(await entryWith(ipv6, { discovered: discovered(repliesFor({ NetworkAcls })) })).toMatchObject({
    ...READY,
    object: { spec: { entries: [{ ruleNumber: 100 }, { ruleNumber: 32768 }] } },
  });
});

test('a NAT gateway is not ready while it points to an address that will not be applied', async () => {
  const ids = { 'aws_nat_gateway.main': 'nat-1', 'aws_subnet.public': 'subnet-1' };
  const verdictWith = async (more) =>
    (await planOf({ ...fixture('ec2', 'terraform'), ...byHand({ ...ids, ...more }) }, TRUSTED)).object(
      'aws_nat_gateway.main',
    ).verdict;
  expect(await verdictWith({})).toBe('observe');
  expect(await verdictWith({ 'aws_eip.nat': 'eipalloc-1' })).toBe('ready');
});

describe('the other Kinds', () => {
  test("carry their important values in AWS's form", async () => {
    const { object } = await planOf(fixture('ec2-extras', 'terraform'), TRUSTED);
    expect(object('aws_network_acl.hub').spec.entries).toEqual([
      {
        egress: false,
        ruleNumber: 100,
        ruleAction: 'allow',
        protocol: '6',
        cidrBlock: '10.0.0.0/8',
        portRange: { from: 443, to: 443 },
      },
      { egress: true, ruleNumber: 100, ruleAction: 'allow', protocol: '-1', cidrBlock: '0.0.0.0/0' },
    ]);
    expect(object('aws_vpc_endpoint.s3').spec).toMatchObject({
      vpcEndpointType: 'Gateway',
      routeTableRefs: [{ from: { name: 'hub' } }],
    });
    expect(object('aws_vpc_peering_connection.spoke').spec.acceptRequest).toBe(true);
    expect(object('aws_flow_log.hub').spec).toMatchObject({
      resourceType: 'VPC',
      logDestination: 'arn:aws:s3:::hub-flow-logs',
    });
    expect(object('aws_vpc_dhcp_options.hub').spec).toEqual({
      dhcpConfigurations: [
        { key: 'domain-name', values: ['hub.internal'] },
        { key: 'domain-name-servers', values: ['10.30.0.2', '10.30.0.3'] },
      ],
      vpcRefs: [{ from: { name: 'hub' } }],
    });
    expect(object('aws_ec2_transit_gateway.core').spec.options).toEqual({ amazonSideASN: 64600 });
    expect(object('aws_ec2_transit_gateway_vpc_attachment.hub').spec.options).toEqual({
      applianceModeSupport: 'disable',
      dnsSupport: 'enable',
      ipv6Support: 'disable',
      securityGroupReferencingSupport: 'enable',
    });
    expect(object('aws_instance.bastion').spec).not.toHaveProperty('userData');
  });

  test("stay read-only on the source's word where AWS fills in what the controller compares", async () => {
    const ids = { 'aws_vpc.hub': 'vpc-1', 'aws_subnet.hub': 'subnet-1', 'aws_route_table.hub': 'rtb-1' };
    const held = {
      'aws_vpc_endpoint.s3': 'vpce-1',
      'aws_launch_template.worker': 'lt-1',
      'aws_instance.bastion': 'i-1',
    };
    const { object } = await planOf({ ...fixture('ec2-extras', 'terraform'), ...byHand({ ...ids, ...held }) }, TRUSTED);
    expect(Object.keys(ids).map((address) => object(address).verdict)).toEqual(['ready', 'ready', 'ready']);
    expect(Object.keys(held).map((address) => object(address).verdict)).toEqual(['observe', 'observe', 'observe']);
  });
});

describe("a subnet whose table is also the main one, or a gateway's", () => {
  const SUBNET = { SubnetId: 'subnet-1', VpcId: 'vpc-1', CidrBlock: '10.0.0.0/24' };
  const source = (table: string, rest = '') => ({
    'main.tf': `
      resource "aws_vpc" "v" { cidr_block = "10.0.0.0/16" }
      resource "aws_route_table" "t" { vpc_id = aws_vpc.v.id }
      resource "aws_subnet" "s" {
        vpc_id     = aws_vpc.v.id
        cidr_block = "10.0.0.0/24"
      }
      resource "aws_route_table_association" "s" {
        subnet_id      = aws_subnet.s.id
        route_table_id = ${table}
      }
      ${rest}`,
  });
  const deployed = (route_table_id: string) =>
    stateOf({
      'aws_vpc.v': { id: 'vpc-1', cidr_block: '10.0.0.0/16', main_route_table_id: 'rtb-main' },
      'aws_route_table.t': { id: 'rtb-1', vpc_id: 'vpc-1' },
      'aws_subnet.s': { id: 'subnet-1', vpc_id: 'vpc-1', cidr_block: '10.0.0.0/24' },
      'aws_route_table_association.s': { id: 'rtbassoc-1', subnet_id: 'subnet-1', gateway_id: '', route_table_id },
    });
  const ofTable = (type: string, more = '') =>
    `resource "${type}" "x" {\n route_table_id = aws_route_table.t.id\n ${more}\n}`;

  test.each([
    ['aws_vpc.v.main_route_table_id', 'rtb-main', '', heldFor('panics')],
    ['"rtb-elsewhere"', 'rtb-elsewhere', '', heldFor('panics')],
    ['aws_route_table.t.id', 'rtb-1', ofTable('aws_main_route_table_association'), heldFor('panics')],
    [
      'aws_route_table.t.id',
      'rtb-1',
      ofTable('aws_route_table_association', 'gateway_id = "igw-1"'),
      heldFor('panics'),
    ],
    ['aws_route_table.t.id', 'rtb-1', '', READY],
  ])('is told without discovery: %s (%#)', async (table, id, rest, expected) => {
    const { entry } = await planOf({ ...source(table, rest), ...deployed(id) }, { trustSource: true });
    expect(entry('aws_subnet.s')).toMatchObject(expected);
  });

  test.each([
    [{ Main: true }, heldFor('panics')],
    [{ Main: false, GatewayId: 'igw-1' }, heldFor('panics')],
    [{ Main: false, SubnetId: 'subnet-2' }, READY],
  ])('is told by discovery: %j', async (other, expected) => {
    const Associations = [other, { Main: false, SubnetId: 'subnet-1' }].map((one) => ({
      ...one,
      RouteTableId: 'rtb-1',
    }));
    const replies = {
      'ec2 describe-subnets': { Subnets: [SUBNET] },
      'ec2 describe-route-tables': { RouteTables: [{ RouteTableId: 'rtb-1', Associations }] },
    };
    const { entry } = await planOf({ ...source('"rtb-1"'), ...deployed('rtb-1') }, { discovered: discovered(replies) });
    expect(entry('aws_subnet.s')).toMatchObject(expected);
  });
});

const SHARING = 'ec2-sharing';
const [OFFICES, ORDERS] = ['aws_ec2_managed_prefix_list.offices', 'aws_vpc_endpoint_service.orders'];

test('a prefix list and an endpoint service are the same in both dialects, with their children', async () => {
  const { terraform } = await expectDialectsToAgree(SHARING, { [OFFICES]: 'Offices', [ORDERS]: 'Orders' });
  expect(terraform.object(OFFICES).spec.entries).toEqual([
    { cidr: '192.0.2.0/24', description: 'Leeds' },
    { cidr: '198.51.100.0/24' },
  ]);
  expect(terraform.object(ORDERS).spec.allowedPrincipals).toEqual(['arn:aws:iam::210987654321:root']);
});

describe('ManagedPrefixList', () => {
  const identifiers = { [OFFICES]: 'pl-0a' };
  const ranges = (length: number) => Array.from({ length }, (_, n) => ({ Cidr: `10.${length - n}.0.0/16` }));

  function found({ Entries = ranges(2), ...more }, options = { identifiers }) {
    const list = { PrefixListId: 'pl-0a', PrefixListName: 'offices', AddressFamily: 'IPv4', MaxEntries: 200 };
    const Tags = [{ Key: 'Team', Value: 'network' }];
    const replies = {
      'ec2 describe-managed-prefix-lists': { PrefixLists: [{ ...list, OwnerId: WHERE.account, Tags, ...more }] },
      'ec2 get-managed-prefix-list-entries --prefix-list-id pl-0a': { Entries },
    };
    return planOf(terraformOf(SHARING), { ...options, discovered: discovered(replies) });
  }

  test("is found by its name, and has its entries in AWS's order", async () => {
    expect((await found({}, {})).object(OFFICES)).toMatchObject({
      ...READY,
      spec: { maxEntries: 200, entries: [{ cidr: '10.2.0.0/16' }, { cidr: '10.1.0.0/16' }] },
    });
  });

  test("is not ready on the source's word", async () => {
    const { entry } = await planOf(terraformOf(SHARING), { ...TRUSTED, identifiers });
    expect(entry(OFFICES)).toMatchObject(heldFor('current value of: entries'));
  });

  test.each([
    ['100 entries', { Entries: ranges(100) }, READY],
    ['101 entries', { Entries: ranges(101) }, heldFor('only the first 100 entries')],
    ['a resolver', { IpamPrefixListResolverTargetId: 'ipam-0a' }, heldFor("IPAM's prefix list resolver")],
    ['another owner', { OwnerId: '210987654321' }, { verdict: 'skipped' }],
  ])('with %s', async (_, more, expected) => {
    expect((await found(more)).entry(OFFICES)).toMatchObject(expected);
  });
});

test('an endpoint service is found by its load balancer, with every principal and only the active regions', async () => {
  const balancer = 'arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/orders/0a';
  const service = (ServiceId: string, arn: string) => ({
    ServiceId,
    AcceptanceRequired: true,
    NetworkLoadBalancerArns: [arn],
    PrivateDnsName: 'orders.example.com',
    SupportedRegions: [
      { Region: 'eu-west-1', ServiceState: 'Available' },
      { Region: 'us-east-1', ServiceState: 'Closed' },
    ],
    Tags: [{ Key: 'Team', Value: 'shop' }],
  });
  const AllowedPrincipals = ['arn:aws:iam::210987654321:root', '*'].map((Principal) => ({ Principal }));
  const replies = {
    'ec2 describe-vpc-endpoint-service-configurations': {
      ServiceConfigurations: [service('vpce-svc-0a', `${balancer}b`), service('vpce-svc-0b', balancer)],
    },
    'ec2 describe-vpc-endpoint-service-permissions --service-id vpce-svc-0b': { AllowedPrincipals },
  };
  const { verdict, facts, spec } = (await planOf(terraformOf(SHARING), { discovered: discovered(replies) })).object(
    ORDERS,
  );
  expect([verdict, facts.get('id')]).toEqual(['ready', 'vpce-svc-0b']);
  expect([spec.supportedRegions, spec.allowedPrincipals]).toEqual([
    ['eu-west-1'],
    ['arn:aws:iam::210987654321:root', '*'],
  ]);
});
