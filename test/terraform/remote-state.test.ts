import { expect, it } from 'vitest';
import { loadTerraform } from '../../src/frontends/terraform/index.js';
import { deploy } from '../support/deployments.js';
import { plain, read, state } from './support.js';

const backend = (type, settings) => `terraform {\n backend "${type}" {\n${settings}\n}\n}\n`;
const remote = (type, config, more = '') =>
  `data "terraform_remote_state" "net" {\n backend = "${type}"\n config = {\n${config}\n}\n${more}\n}\n`;
const queue = (tags) => `resource "aws_sqs_queue" "app" {\n name = "app"\n tags = { ${tags} }\n}\n`;

const S3 = 'bucket = "states"\nkey = "net.tfstate"';
const AZURE = 'storage_account_name = "a"\ncontainer_name = "c"\nkey = "k"';
const NET = 'data.terraform_remote_state.net.outputs';
const NETWORK = `
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
output "vpc" { value = aws_vpc.main.id }
output "name" { value = "net" }
output "nothing" { value = null }
output "token" {
  value     = "hunter2"
  sensitive = true
}`;

const files = (tags, more = '') => ({
  'app/main.tf': remote('s3', S3, more) + queue(tags),
  'net/main.tf': backend('s3', S3) + NETWORK,
});
const tag = (estate, name) => estate.attribute('aws_sqs_queue.app', 'tags').entries.get(name);
const lastRead = (value) => state(['data.terraform_remote_state.net', { outputs: { value, type: [] } }]);

it('keeps references and secrecy, and fills in defaults', async () => {
  const tags = `vpc = ${NET}.vpc, name = ${NET}.name, token = ${NET}.token, tier = ${NET}.tier, nothing = try(${NET}.nothing, "absent")`;
  const estate = await read(files(tags, 'defaults = { tier = "web", name = "unused" }'));
  expect(estate.declared('aws_sqs_queue.app').tags).toEqual({
    vpc: '?computed',
    name: 'net',
    token: 'SECRET',
    tier: 'web',
    nothing: 'absent',
  });
  expect(tag(estate, 'vpc').refersTo).toEqual({ resource: 'net::aws_vpc.main', attribute: 'id' });
  expect(estate.diagnostics).toEqual([]);
});

it.each([
  ['local', '', 'local', 'path = "../net/terraform.tfstate"'],
  ['local', 'path = "../states/net.json"', 'local', 'path = "${path.module}/../states/net.json"'],
  ['gcs', 'bucket = "b"\nprefix = "net/"', 'gcs', 'bucket = "b"\nprefix = "net"'],
  ['azurerm', AZURE, 'azurerm', AZURE],
  [
    'remote',
    'organization = "o"\nworkspaces { name = "net" }',
    'remote',
    'organization = "o"\nworkspaces = { name = "net" }',
  ],
])('finds a %s backend (%#)', async (type, settings, asked, config) => {
  const app = remote(asked, config) + queue(`name = ${NET}.name`);
  const estate = await read({ 'app/main.tf': app, 'net/main.tf': backend(type, settings) + NETWORK });
  expect(plain(tag(estate, 'name'))).toBe('net');
});

it.each([
  ['another bucket', 'bucket = "other"\nkey = "net.tfstate"', ''],
  ['a bucket left to -backend-config', 'key = "net.tfstate"', ''],
  ['another workspace', S3, 'workspace = "prod"'],
])('does not take %s for the state', async (_, settings, more) => {
  const estate = await read({ ...files(`name = ${NET}.name`, more), 'net/main.tf': backend('s3', settings) + NETWORK });
  expect(tag(estate, 'name').why.message).toMatch(
    /^no scanned deployment is known to keep its state at s3:\/\/states\//,
  );
});

it('blames the variable that the place of the state waits for', async () => {
  const app = `variable "env" {}\n${remote('s3', 'bucket = "states"\nkey = "${var.env}.tfstate"')}${queue(`name = ${NET}.name`)}`;
  expect(tag(await read({ ...files(''), 'app/main.tf': app }), 'name').why.message).toBe('var.env has no value');
});

it('reports two deployments with one state, and picks neither', async () => {
  const estate = await read({ ...files(`name = ${NET}.name`), 'copy/main.tf': backend('s3', S3) + NETWORK });
  expect(plain(tag(estate, 'name'))).toBe('?lookup');
  expect(estate.diagnostics).toMatchObject([
    { code: 'ambiguous-outputs', message: expect.stringContaining('(copy, net)') },
  ]);
});

it('reads nothing from a deployment whose variables cannot be read', async () => {
  const estate = await read({ ...files(`name = ${NET}.name`), 'net/terraform.tfvars': 'a = b' });
  expect(tag(estate, 'name').why.remedy).toBe('Correct the errors of net.');
  expect(estate.deployments.map(({ incomplete }) => incomplete.length)).toEqual([0, 1]);
});

it("prefers the producer's recorded outputs to its code", async () => {
  const outputs = { vpc: { value: 'vpc-1' }, name: { value: 'older' }, gone: { value: 'x', sensitive: true } };
  const estate = await deploy(
    loadTerraform,
    {
      ...files(`vpc = ${NET}.vpc, name = ${NET}.name, gone = ${NET}.gone`),
      's.json': { ...state(['aws_vpc.main', { id: 'vpc-1' }]), outputs },
    },
    [
      { id: 'app', root: 'app' },
      { id: 'net', root: 'net', state: 's.json' },
    ],
  );
  const tags = estate.value('app::aws_sqs_queue.app', 'tags');
  expect(plain(tags)).toEqual({ vpc: 'vpc-1', name: 'older', gone: 'SECRET' });
  expect(tags.entries.get('vpc').refersTo.resource).toBe('net::aws_vpc.main');
});

it("prefers what the reader's state last read, which is a secret if the output is", async () => {
  const estate = await read({
    ...files(`vpc = ${NET}.vpc, name = ${NET}.name, token = ${NET}.token`),
    'app/terraform.tfstate': lastRead({ vpc: 'vpc-1', name: 'older', token: 'hunter1' }),
  });
  expect(estate.declared('aws_sqs_queue.app').tags).toEqual({ vpc: 'vpc-1', name: 'older', token: 'SECRET' });
});

it('lets two deployments read each other, and ends where a value needs itself', async () => {
  const side = (
    own,
    other,
  ) => `${backend('s3', `bucket = "b"\nkey = "${own}"`)}${remote('s3', `bucket = "b"\nkey = "${other}"`)}
locals { loop = ${NET}.loop }
output "name" { value = "${own}" }
output "loop" { value = local.loop }
resource "aws_sqs_queue" "${own}" { tags = { other = ${NET}.name, loop = local.loop } }`;
  const estate = await read({ 'a/main.tf': side('a', 'b'), 'b/main.tf': side('b', 'a') });
  expect(estate.declared('aws_sqs_queue.a').tags).toEqual({ other: 'b', loop: '?lookup' });
  expect(estate.declared('aws_sqs_queue.b').tags).toEqual({ other: 'a', loop: '?lookup' });
  expect(estate.diagnostics).toMatchObject([
    { severity: 'warning', code: 'output-cycle', message: expect.stringContaining('a → b → a') },
  ]);
});

it.each(['app', 'zapp'])('asks for the look-ups of an output, whichever is evaluated first (%s)', async (reader) => {
  const zones =
    'provider "aws" { region = "eu-west-1" }\ndata "aws_availability_zones" "all" {}\noutput "zones" { value = data.aws_availability_zones.all.names }';
  const estate = await read({
    [`${reader}/main.tf`]: remote('s3', S3) + queue(`zone = ${NET}.zones[0]`),
    'net/main.tf': backend('s3', S3) + zones,
  });
  expect(estate.lookups.map(({ args }) => args[1])).toEqual(['describe-availability-zones']);
});

it('reads tfe_outputs from the root whose cloud block names the workspace', async () => {
  const values = 'data.tfe_outputs.net.nonsensitive_values';
  const estate = await read({
    'app/main.tf': `provider "tfe" { organization = "o" }\ndata "tfe_outputs" "net" { workspace = "net-prod" }
${queue(`names = join(",", keys(${values})), name = ${values}.name, token = data.tfe_outputs.net.values.token`)}`,
    'net/main.tf': `terraform {\n cloud {\n organization = "o"\n workspaces { name = "net-prod" }\n}\n}\n${NETWORK}`,
  });
  expect(estate.declared('aws_sqs_queue.app').tags).toEqual({ names: 'name,vpc', name: 'net', token: 'SECRET' });
});

const IN_CLOUD = 'terraform {\n cloud {\n organization = "o"\n workspaces { tags = ["net"] }\n}\n}\n';

it.each([
  ['s3', backend('s3', S3), remote('s3', S3, 'workspace = terraform.workspace')],
  [
    's3, by the whole key',
    backend('s3', S3),
    remote('s3', 'bucket = "states"\nkey = "env:/${terraform.workspace}/net.tfstate"'),
  ],
  ['cloud', IN_CLOUD, remote('remote', 'organization = "o"\nworkspaces = { name = terraform.workspace }')],
])('tells the deployments of one root apart by workspace: %s', async (_, settings, source) => {
  const code = { 'app/main.tf': source + queue(`vpc = ${NET}.vpc`), 'net/main.tf': settings + NETWORK };
  const all = ['app', 'net'].flatMap((root) =>
    ['prod', 'test'].map((workspace) => ({ id: `${root}-${workspace}`, root, workspace })),
  );
  const estate = await deploy(loadTerraform, code, all);
  for (const workspace of ['prod', 'test']) {
    const { refersTo } = estate.value(`app-${workspace}::aws_sqs_queue.app`, 'tags').entries.get('vpc');
    expect(refersTo.resource).toBe(`net-${workspace}::aws_vpc.main`);
  }
});
