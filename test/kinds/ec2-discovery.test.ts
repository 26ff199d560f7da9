import { describe, expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { network, repliesFor, table, tags, vpc } from './ec2-replies.js';
import { fixture, planOf } from './support.js';

const SHOP = ['10.20.0.0/16', '10.21.0.0/16'];
const WHOLE_NETWORK = [
  'vpc-shop',
  'subnet-public',
  'subnet-private',
  'igw-shop',
  'eipalloc-nat',
  'nat-shop',
  'rtb-public',
  'rtb-private',
  'sg-web',
  'sg-database',
];

function planWith(files, lists, options = {}) {
  return planOf(files, { discovered: discovered(repliesFor(lists)), ...options });
}

const idOf = ({ adoptionFields }) => Object.values(adoptionFields ?? {})[0];
const idsIn = ({ plan }) => plan.objects.flatMap((object) => idOf(object) ?? []).sort();
const stackTags = (stack: string, logicalId: string) => ({
  'aws:cloudformation:stack-name': stack,
  'aws:cloudformation:logical-id': logicalId,
});

describe('without state', () => {
  test('one run identifies a whole VPC, and all of it is ready', async () => {
    const result = await planWith(fixture('ec2', 'terraform'), network());
    expect(idsIn(result)).toEqual(WHOLE_NETWORK.toSorted());
    expect(result.plan.objects.flatMap(({ findings }) => findings)).toEqual([]);
    expect(result.plan.objects.flatMap(({ drift }) => drift)).toEqual([]);
    expect(result.object('aws_subnet.private').spec).toMatchObject({
      vpcID: 'vpc-shop',
      routeTables: ['rtb-private'],
      hostnameType: 'ip-name',
    });
    expect(result.object('aws_route_table.private').spec.routes).toEqual([
      { destinationCIDRBlock: '0.0.0.0/0', natGatewayID: 'nat-shop' },
    ]);
  });

  test('two VPCs that both fit are offered, and nothing inside either is taken', async () => {
    const lists = network();
    lists.Vpcs.push(vpc('vpc-twin', SHOP, tags({ Name: 'shop' })));
    const result = await planWith(fixture('ec2', 'terraform'), lists);
    expect(idsIn(result)).toEqual([]);
    expect(result.object('aws_vpc.main').candidates.map((key) => key.get('id'))).toEqual(['vpc-shop', 'vpc-twin']);
  });

  test.each([
    ["a stack's", 'tags = { Name = "shop" }', { Name: 'shop', ...stackTags('shop', 'Vpc') }],
    ['named, when ours is not', '', { Name: 'billing' }],
    ['named, when our name is unknown', 'tags = { Name = var.name }', { Name: 'billing' }],
  ])('the only VPC with the range is not taken if it is %s', async (_, declared, deployed) => {
    const source = `variable "name" {}\nresource "aws_vpc" "main" {\n cidr_block = "${SHOP[0]}"\n ${declared}\n}`;
    const lists = { ...network(), Vpcs: [vpc('vpc-shop', SHOP, tags(deployed))] };
    expect(idsIn(await planWith({ 'main.tf': source }, lists))).toEqual([]);
  });

  test.each([
    ['its own stack', stackTags('shop', 'Vpc'), 'shop', 'vpc-shop'],
    ['another stack', stackTags('shop-test', 'Vpc'), 'shop', undefined],
    ['a stack, when the name of ours is unknown', stackTags('shop', 'Vpc'), undefined, undefined],
    ['no stack', {}, 'shop', undefined],
  ])("a template's VPC, and one that is tagged by %s", async (_, owner, stack, expected) => {
    const lists = { ...network(), Vpcs: [vpc('vpc-shop', SHOP, tags({ Name: 'shop', ...owner }))] };
    const { object } = await planWith(fixture('ec2', 'cloudformation'), lists, { stack });
    expect(idOf(object('Vpc'))).toBe(expected);
  });

  test("a stack's address is found from its IP", async () => {
    const files = {
      ...fixture('ec2', 'cloudformation'),
      'ack-adopt.yaml': 'identifiers: { NatAddress: { publicIP: 203.0.113.2 } }',
    };
    expect((await planWith(files, network())).object('NatAddress').adoptionFields).toEqual({
      allocationID: 'eipalloc-nat',
    });
  });

  test('spare addresses and empty tables cannot be told apart, and the main table is no candidate', async () => {
    const spares = `
      resource "aws_eip" "spare" {}
      resource "aws_route_table" "spare" { vpc_id = aws_vpc.main.id }`;
    const files = { ...fixture('ec2', 'terraform'), 'spare.tf': spares };
    const alone = await planWith(files, network());
    expect(idsIn(alone)).toEqual(WHOLE_NETWORK.toSorted());

    const lists = network();
    lists.RouteTables.push(table('rtb-a', undefined), table('rtb-b', undefined));
    const { object } = await planWith(files, lists);
    expect(object('aws_route_table.spare').candidates.map((key) => key.get('id'))).toEqual(['rtb-a', 'rtb-b']);
    expect(object('aws_route_table.spare').verdict).toBe('needs-discovery');
  });

  test("a VPC's own table, ACL and group are found through it, and take their children", async () => {
    const defaults = `
      resource "aws_default_route_table" "main" { default_route_table_id = aws_vpc.main.default_route_table_id }
      resource "aws_default_network_acl" "main" { default_network_acl_id = aws_vpc.main.default_network_acl_id }
      resource "aws_default_security_group" "main" { vpc_id = aws_vpc.main.id }
      resource "aws_route" "main" {
        route_table_id         = aws_vpc.main.main_route_table_id
        destination_cidr_block = "10.99.0.0/16"
        gateway_id             = "vgw-1"
      }`;
    const { object, entry } = await planWith({ ...fixture('ec2', 'terraform'), 'defaults.tf': defaults }, network());
    const found = ['route_table', 'network_acl', 'security_group'].map((type) => object(`aws_default_${type}.main`));
    expect(found.map(idOf)).toEqual(['rtb-main', 'acl-default', 'sg-default']);
    expect(found.map(({ verdict }) => verdict)).toEqual(['ready', 'observe', 'ready']);
    expect(found[1].findings.map(({ fields }) => fields)).toEqual([['associations']]);
    expect(entry('aws_route.main').parents).toEqual([found[0]]);
  });
});

describe('what AWS shows', () => {
  test('a rule that someone else added is kept, and reported', async () => {
    const lists = network();
    lists.SecurityGroups[1].IpPermissions.push({
      IpProtocol: 'udp',
      FromPort: 53,
      ToPort: 53,
      IpRanges: [{ CidrIp: '10.0.0.0/8', Description: '' }],
    });
    const web = (await planWith(fixture('ec2', 'terraform'), lists)).object('aws_security_group.web');
    const added = {
      ipProtocol: 'udp',
      fromPort: 53,
      toPort: 53,
      ipRanges: [{ cidrIP: '10.0.0.0/8', description: '' }],
    };
    expect(web.spec.ingressRules).toContainEqual(added);
    expect(web.drift).toMatchObject([{ path: 'ingressRules', deployed: added }]);
  });

  test("an endpoint's route is written as the controller reads it, and propagated routes hold the table", async () => {
    const lists = network();
    lists.RouteTables[1].Routes.push({ DestinationPrefixListId: 'pl-1', GatewayId: 'vpce-1' });
    lists.RouteTables[2].PropagatingVgws = [{ GatewayId: 'vgw-1' }];
    const { object } = await planWith(fixture('ec2', 'terraform'), lists);
    expect(object('aws_route_table.public').spec.routes).toContainEqual({
      destinationPrefixListID: 'pl-1',
      vpcEndpointID: 'vpce-1',
    });
    expect(object('aws_route_table.private').verdict).toBe('observe');
  });

  test("a flow log's annotation has the three keys that the controller insists on", async () => {
    const source = 'resource "aws_flow_log" "main" {\n vpc_id = "vpc-shop"\n traffic_type = "ALL"\n}';
    const FlowLogs = ['REJECT', 'ALL'].map((type) => ({
      FlowLogId: `fl-${type}`,
      ResourceId: 'vpc-shop',
      TrafficType: type,
    }));
    const { object } = await planWith({ 'main.tf': source }, { FlowLogs });
    expect(object('aws_flow_log.main').adoptionFields).toEqual({
      flowLogID: 'fl-ALL',
      resourceID: 'vpc-shop',
      resourceType: 'VPC',
    });
  });

  test.each([
    // The digest is `printf ZWNobyBoaQ== | sha256sum`.
    ['states it', 'echo hi', 'ready', 'ZWNobyBoaQ=='],
    ['differs', 'echo bye', 'observe', undefined],
  ])("a launch template's user data, when the source %s", async (_, script, verdict, userData) => {
    const source = `resource "aws_launch_template" "web" {\n name = "web"\n user_data = base64encode("${script}")\n}`;
    const LaunchTemplateData = {
      InstanceType: 't3.small',
      UserData: 'sha256:a89c7c0e9a77a779ab3dc131865a743edcdc4056df50098e60801dfc6cdd4bcf',
    };
    const replies = {
      ...repliesFor({
        LaunchTemplates: [{ LaunchTemplateId: 'lt-1', LaunchTemplateName: 'web', DefaultVersionNumber: 2 }],
      }),
      'ec2 describe-launch-template-versions --launch-template-id lt-1 --versions $Latest': {
        LaunchTemplateVersions: [{ VersionNumber: 3, LaunchTemplateData }],
      },
    };
    const template = (await planOf({ 'main.tf': source }, { discovered: discovered(replies) })).object(
      'aws_launch_template.web',
    );
    expect(template.verdict).toBe(verdict);
    expect(template.spec).toEqual({ name: 'web', defaultVersion: 2, data: { instanceType: 't3.small', userData } });
  });
});
