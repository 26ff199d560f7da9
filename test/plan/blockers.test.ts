import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { prepare, staleFiles, write } from '../../src/generate.js';
import { blockersIn, nextStep } from '../../src/render/next-step.js';
import { statusOf } from '../../src/stages/status.js';
import { project } from '../support/project.js';

const WHERE = { account: '123456789012', region: 'eu-west-1' };
const queues = (name: string, count: number, text = `"${name}-\${count.index}"`) =>
  `resource "aws_sqs_queue" "${name}" {\n  count = ${count}\n  name = ${text}\n}\n`;
const MISSING_MODULE = 'module "networking" {\n  source = "terraform-aws-modules/vpc/aws"\n}\n';

async function run(directory: string, options = {}) {
  const request = { directory, variables: [], ...WHERE, ...options };
  const { prepared } = await write(await prepare(request), request, false);
  const { plan, record, folder } = prepared;
  return {
    ranking: blockersIn(plan, record).map(({ kind, resources, unread }) => [kind, resources, unread]),
    next: nextStep(plan, record),
    report: readFileSync(path.join(folder, 'ADOPTION_REPORT.md'), 'utf8'),
    status: statusOf({ directory: folder }, directory).deployments,
    stale: staleFiles(await prepare(request)),
  };
}

it('ranks the root causes by what they hold back, and each remedy removes its own', async () => {
  const directory = project({
    'main.tf': `variable "env" {}
      data "aws_ssm_parameter" "p" { name = "p" }
      ${queues('a', 3, '"${var.env}-${count.index}"')}${queues('b', 2)}
      ${queues('c', 1, 'data.aws_ssm_parameter.p.insecure_value')}`,
    'envs/prod.tfvars': 'env = "prod"',
  });
  const first = await run(directory);
  expect(first.ranking).toEqual([
    ['variable', 3, 0],
    ['discovery', 2, 0],
    ['state', 1, 0],
  ]);
  expect(first.next).toMatch(/--var-file .* envs\/prod.tfvars.* var.env has no value. It holds back 3 resources/);
  expect(first.report).toContain(`**Next step:** ${first.next}`);
  expect(first.status[0].next.why).toContain(first.next);
  expect(first.stale).toEqual([]);

  const second = await run(directory, { variables: [{ file: path.join(directory, 'envs/prod.tfvars') }] });
  expect(second.ranking).toEqual([
    ['discovery', 5, 0],
    ['state', 1, 0],
  ]);
  expect(second.status[0].next.command).toContain('discover.sh');
});

it('counts the members of an instance under what holds the instance back', async () => {
  const directory = project({
    'main.tf': 'variable "env" {}\nmodule "m" {\n  source = "./m"\n  env = var.env\n}',
    'm/main.tf': `variable "env" {}\n${queues('a', 1, 'var.env')}${queues('b', 4)}`,
  });
  expect((await run(directory)).ranking).toEqual([['variable', 5, 0]]);
});

it('puts a missing module first, also where it is all that there is, and status knows it', async () => {
  const directory = project({ 'net/main.tf': MISSING_MODULE, 'app/main.tf': queues('a', 9) });
  const { ranking, next, status, stale } = await run(directory);
  expect(ranking).toEqual([
    ['module', 0, 1],
    ['discovery', 9, 0],
  ]);
  expect(next).toMatch(/^Run `terraform get` in net\. Cause: module.networking is not installed/);
  expect(status.find(({ root }) => root === 'net').next.why).toContain(next);
  expect(stale).toEqual([]);
  expect((await run(directory, { only: ['app'] })).ranking).toEqual([['discovery', 9, 0]]);

  writeFileSync(path.join(directory, 'net/main.tf'), queues('n', 1));
  expect((await run(directory)).status.flatMap(({ blockers }) => blockers.map(({ kind }) => kind))).toEqual([
    'discovery',
    'discovery',
  ]);
});

it.each(['networking', 'module.networking', 'module.networking.aws_vpc.this[0]'])(
  'says why the scope %s matches nothing',
  async (scope) => {
    const failure = run(project({ 'main.tf': MISSING_MODULE }), { only: [scope] });
    await expect(failure).rejects.toThrow(/because its code was not read: .* Run `terraform get`/);
  },
);

it.each([
  [
    'encrypted variables',
    { 'main.tf': queues('a', 1), 'terraform.tfvars': Uint8Array.of(0, 0x47, 0xff, 0xc0) },
    /decrypt it first.*terraform.tfvars:1: The file is not/,
  ],
  ['a parse error', { 'main.tf': 'resource "a" "b" {' }, /main.tf:1: The file does not parse/],
  [
    'a missing nested template',
    { 'a.yaml': 'Resources:\n  N:\n    Type: AWS::CloudFormation::Stack\n    Properties: {TemplateURL: b.yaml}' },
    /^Put the template in the scanned folder/,
  ],
  [
    "another root's outputs",
    {
      'main.tf': `data "terraform_remote_state" "net" { backend = "s3" }\n${queues('a', 2, 'data.terraform_remote_state.net.outputs.n[count.index]')}`,
    },
    /terraform_remote_state.net .* 2 resources/,
  ],
  [
    'no Pulumi stack',
    {
      'Pulumi.yaml': 'name: p\nruntime: nodejs',
      'index.ts':
        'import * as aws from "@pulumi/aws"; import * as pulumi from "@pulumi/pulumi";\nnew aws.sqs.Queue("q", { name: pulumi.getStack() });',
    },
    /^Pass --stack/,
  ],
])('gives the cause and its remedy for %s', async (_, files, expected) => {
  expect((await run(project(files))).next).toMatch(expected);
});

it('asks for the region before discovery, and for the account only if nothing else is in the way', async () => {
  const directory = () =>
    project({
      'main.tf': `data "aws_caller_identity" "me" {}\n${queues('a', 1, '"q-${data.aws_caller_identity.me.account_id}"')}`,
    });
  expect((await run(directory(), { region: undefined })).ranking).toEqual([['region', 1, 0]]);
  expect((await run(directory(), { account: undefined })).ranking).toEqual([['discovery', 1, 0]]);
  expect((await run(directory(), { account: undefined, trustSource: true })).next).toMatch(/^Pass --account/);
});

it('does not ask for state that was given', async () => {
  const main = `data "aws_ssm_parameter" "p" { name = "p" }\n${queues('a', 1, 'data.aws_ssm_parameter.p.insecure_value')}`;
  const state = { version: 4, terraform_version: '1.9.0', resources: [] };
  expect((await run(project({ 'main.tf': main }))).ranking).toEqual([['state', 1, 0]]);
  expect((await run(project({ 'main.tf': main, 'terraform.tfstate': state }))).ranking).toEqual([['discovery', 1, 0]]);
});

it("asks for a named deployment's variable in its entry, since a flag would reach the others", async () => {
  const directory = project({
    'app/main.tf': `variable "env" {}\n${queues('a', 1, 'var.env')}`,
    'ack-adopt.yaml': 'deployments: { prod: { root: app, vars: { env: prod } }, staging: { root: app } }',
  });
  const { ranking, next } = await run(directory);
  expect(ranking[0]).toEqual(['variable', 1, 0]);
  expect(next).toMatch(/entry in ack-adopt.yaml, add `vars:`.* Cause in staging: var.env has no value/);
});
