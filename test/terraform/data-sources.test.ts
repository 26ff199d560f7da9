import { expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { SEARCHES } from '../../src/eval/data-sources/table.js';
import { KINDS } from '../../src/kinds/index.js';
import { python } from '../pulumi/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { plain, state } from './support.js';

// test/lab/data-sources.test.ts holds the answers against Terraform's. These are the cases that have none.

const named = (Value) => ({ Tags: [{ Key: 'Name', Value }] });
const REPLIES = {
  'ec2 describe-vpcs': {
    Vpcs: [
      { VpcId: 'vpc-1', CidrBlock: '10.1.0.0/16', IsDefault: false, ...named('main') },
      { VpcId: 'vpc-2', CidrBlock: '10.2.0.0/16', IsDefault: true, ...named('main-old') },
    ],
  },
  'ec2 describe-subnets': {
    Subnets: [
      { SubnetId: 'subnet-1', VpcId: 'vpc-1', ...named('a') },
      { SubnetId: 'subnet-2', VpcId: 'vpc-1', ...named('****') },
    ],
  },
  'ec2 describe-security-groups': {
    SecurityGroups: [
      { GroupId: 'sg-1', ...named('a') },
      { GroupId: 'sg-2', Tags: '****' },
    ],
  },
  'ec2 describe-route-tables': null,
  'iam list-roles': 'AccessDenied',
};

async function planOf(files, replies = REPLIES) {
  const options = replies ? { discovered: discovered(replies) } : { region: 'eu-west-1' };
  return (await compile({ directory: project(files), flat: true, ...options })).plan;
}

async function lookUp(type, body, { attribute = 'id', replies = REPLIES, more = '', files = {} } = {}) {
  const code = `data "${type}" "it" {\n${body}\n}\n${more}\nresource "terraform_data" "probe" { input = data.${type}.it.${attribute} }`;
  const { estate } = await planOf({ 'main.tf': code, ...files }, replies);
  return { ...estate, value: estate.resources.find(({ name }) => name === 'probe').attributes.entries.get('input') };
}

const filter = (name, value) => `filter {\nname = "${name}"\nvalues = ["${value}"]\n}\n`;

it.each([
  ['aws_vpc', 'tags = { Name = "main*" }', 'matches 2 resources'],
  ['aws_vpc', 'default = false', 'matches 2 resources'],
  ['aws_vpc', 'tags = { Name = "Main" }', 'matches nothing'],
  ['aws_vpc', 'tags = { Name = "mai?" }', 'because of a ? or \\ in a filter'],
  ['aws_vpc', `tags = { Name = "main" }\n${filter('ipv6-pool', 'x')}`, 'because of its filter ipv6-pool'],
  ['aws_vpc', filter('tag:Name', 'main') + filter('tag:Name', 'x'), 'repeated filter'],
  ['aws_vpc', 'tags = { Name = sensitive("main") }', 'is looked up by a secret'],
  ['aws_subnet', 'ipv6_cidr_block = "::/64"', 'because of its argument ipv6_cidr_block'],
  ['aws_subnet', 'tags = { Name = "a" }', 'a secret that discovery did not save'],
  ['aws_security_group', filter('tag-key', 'Name'), 'a secret that discovery did not save'],
  ['aws_route_table', 'vpc_id = "vpc-1"', 'saved no list'],
  ['aws_iam_role', 'name = "web"', 'failed with AccessDenied'],
])('does not guess %s { %s }', async (type, body, reason) => {
  expect((await lookUp(type, body)).value.why.message).toContain(reason);
});

it.each([
  ['another account', 'allowed_account_ids = ["222222222222"]', /222222222222/],
  ['an unknown account', 'assume_role { role_arn = var.where }', /var\.where has no value/],
  ['an unknown region', 'region = var.where', /var\.where has no value/],
  ['another region', 'region = "us-east-1"', /is looked up in AWS/],
])('does not answer for %s', async (_, setting, reason) => {
  const more = `variable "where" {}\nprovider "aws" {\nalias = "other"\n${setting}\n}`;
  const { value } = await lookUp('aws_vpc', 'provider = aws.other\ndefault = true', { more });
  expect(value.why.message).toMatch(reason);
});

it('asks for all the listings of a chain at once', async () => {
  const more = 'data "aws_vpc" "main" { default = true }';
  const { lookups, value } = await lookUp('aws_subnet', 'vpc_id = data.aws_vpc.main.id', { more, replies: null });
  expect(lookups.map(({ args }) => args.join(' ')).sort()).toEqual(['ec2 describe-subnets', 'ec2 describe-vpcs']);
  expect(value.why.remedy).toMatch(/^Run discover\.sh/);
});

it('says that the order of several ids is an assumption', async () => {
  const { value, assumptions } = await lookUp('aws_subnets', filter('vpc-id', 'vpc-1'), { attribute: 'ids' });
  expect(plain(value)).toEqual(['subnet-1', 'subnet-2']);
  expect(assumptions).toMatchObject([{ message: expect.stringContaining('in the order that discovery listed') }]);
});

it('prefers state, and a stated argument, and then asks for nothing', async () => {
  const files = { 'terraform.tfstate': state(['data.aws_vpc.it', { id: 'vpc-9' }]) };
  expect(await lookUp('aws_vpc', 'default = true', { files })).toMatchObject({
    value: { value: 'vpc-9' },
    lookups: [],
  });
  const role = await lookUp('aws_iam_role', 'name = "web"', { attribute: 'name' });
  expect(role).toMatchObject({ value: { value: 'web' }, lookups: [] });
});

it('finishes a look-up by a resource that only the planner identifies', async () => {
  const code = `
resource "aws_vpc" "old" {
  cidr_block = "10.2.0.0/16"
  tags       = { Name = "main-old" }
}
data "aws_vpc" "it" { id = aws_vpc.old.id }
resource "aws_sqs_queue" "app" {
  name = "app"
  tags = { range = data.aws_vpc.it.cidr_block }
}`;
  const { objects } = await planOf({ 'main.tf': code });
  expect(plain(objects.find(({ name }) => name === 'app').declared.get('tags'))).toEqual({ range: '10.2.0.0/16' });
});

it("answers Pulumi's functions alike", async () => {
  const code = `
vpc = aws.ec2.get_vpc(tags={"Name": "main"})
subnets = aws.ec2.get_subnets_output(filters=[aws.ec2.GetSubnetsFilterArgs(name="vpc-id", values=[vpc.id])])
aws.sqs.Queue("app", tags={"range": vpc.cidr_block, "subnets": subnets.apply(lambda found: ",".join(found.ids))})`;
  const { estate } = await planOf(python(code));
  expect(plain(estate.resources[0].attributes).tags).toEqual({ range: '10.1.0.0/16', subnets: 'subnet-1,subnet-2' });
});

it('does not answer a Python call whose arguments have no names', async () => {
  const replies = { 'iam list-roles': { Roles: [{ RoleName: 'other', Arn: 'arn:aws:iam::123456789012:role/other' }] } };
  const { estate } = await planOf(python('aws.sqs.Queue("app", tags={"role": aws.iam.get_role("web").arn})'), replies);
  expect(plain(estate.resources[0].attributes).tags).toEqual({ role: '?lookup' });
});

it("makes the Kinds' own calls, but where those leave out what a data source may find", () => {
  const shape = (call) => call.replace(/\{\w+\}/g, '{}');
  const ofKinds = new Set(
    [...KINDS.values()].flatMap(({ live }) => [...live.find, ...live.reads].map(({ call }) => shape(call))),
  );
  const others = new Set(Object.values(SEARCHES).flatMap(({ call }) => (ofKinds.has(shape(call)) ? [] : call)));
  expect([...others]).toEqual([
    'ec2 describe-vpc-endpoint-services',
    'iam list-policies',
    'acm list-certificates',
    'cloudfront list-cache-policies',
    'cloudfront list-origin-request-policies',
    'cloudfront list-response-headers-policies',
  ]);
});

it.each([
  ['discovery', 'data.aws_vpc.main.id'],
  ['variable', 'var.vpc'],
  ['outputs', 'data.terraform_remote_state.net.outputs.vpc'],
])('names %s as what a look-up by %s waits for', async (kind, vpc) => {
  const more =
    'variable "vpc" {}\ndata "aws_vpc" "main" {}\ndata "terraform_remote_state" "net" {\nbackend = "local"\nconfig = { path = "other" }\n}';
  const { value } = await lookUp('aws_subnet', `vpc_id = ${vpc}`, { more, replies: null });
  expect(value.why.blocker.kind).toBe(kind);
});
