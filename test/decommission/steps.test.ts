import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { decommissionSection } from '../../src/decommission/index.js';
import { GUIDE } from '../../src/decommission/terraform/guide.js';
import { prepare } from '../../src/generate.js';
import { WHERE } from '../kinds/support.js';
import { project } from '../support/project.js';

const user = (label: string, name: string, more = '') =>
  `resource "aws_iam_user" "${label}" {\n name = ${name}\n ${more}\n}\n`;
const call = (label: string, more: string) => `module "${label}" {\n source = "./m"\n ${more}\n}\n`;
const MODULE = `variable "name" {}\n${user('this', 'var.name')}`;
const STAYS = 'resource "terraform_data" "stays" { input = "arn is ${aws_iam_user.this.arn}" }\n';

async function stepsFor(files, options = {}) {
  const { plan, handovers } = await prepare({ directory: project(files), flat: true, ...WHERE, ...options });
  const written = Object.fromEntries(
    handovers
      .flatMap(({ files }) => files)
      .filter(({ path }) => path.endsWith('.txt'))
      .map(({ path, content }) => [path, content]),
  );
  const [text = ''] = Object.values(written);
  return {
    written,
    text,
    removed: Array.from(text.matchAll(/removed \{\n {2}from = (.*)/g), ([, from]) => from),
    moved: Array.from(text.matchAll(/from = (.*)\n {2}to {3}= (.*)/g), ([, from, to]) => [from, to]),
    section: decommissionSection(plan, handovers),
  };
}

test('folded resources go with their parent, and what needs discovery stays with its children', async () => {
  const attach = (label: string) =>
    `resource "aws_iam_user_policy_attachment" "${label}" {\n user = aws_iam_user.${label}.name\n policy_arn = "arn:aws:iam::aws:policy/X"\n}\n`;
  const main = `variable "unset" {}\n${user('a', '"a"')}${attach('a')}${user('b', 'var.unset')}${attach('b')}`;
  const { removed, written, section } = await stepsFor({ 'main.tf': main });
  expect(Object.keys(written)).toEqual(['decommission/root.tf.txt']);
  expect(removed).toEqual(['aws_iam_user.a', 'aws_iam_user_policy_attachment.a']);
  expect(section).toContain('| `.` | 2 | 2 | **1** |');
  expect(section).toContain('key_prefixes = ["services.k8s.aws/"]');
});

test('a module that goes whole takes one block, whatever its keys hold', async () => {
  const main = call('m', 'for_each = { "a.b[0]" = "x", "q\\"]" = "y" }\n name = each.value');
  expect(await stepsFor({ 'main.tf': main, 'm/main.tf': MODULE })).toMatchObject({ removed: ['module.m'], moved: [] });
});

test('the last instances of a count need no renumbering', async () => {
  const main = user('u', '"u${count.index}"', 'count = 3');
  const { text, moved, removed } = await stepsFor({ 'main.tf': main }, { only: ['aws_iam_user.u[2]'] });
  expect(text).toContain('# EDIT main.tf:1: lower the count');
  expect(moved).toEqual([['aws_iam_user.u[2]', removed[0]]]);
});

test('a shared module must be copied unless every call releases the same', async () => {
  const files = { 'main.tf': call('a', 'name = "a"') + call('b', 'name = "b"'), 'm/main.tf': MODULE + STAYS };
  const one = await stepsFor(files, { only: ['module.a'] });
  expect(one.removed).toEqual(['module.a.aws_iam_user.this']);
  expect(one.text).toContain('other calls use this module');
  expect((await stepsFor(files)).text).not.toContain('other calls use this module');
});

test('and always if another root calls it, since that plan is not checked', async () => {
  const root = (name: string) => `module "m" {\n source = "../m"\n name = "${name}"\n}\n`;
  const { written } = await stepsFor({ 'a/main.tf': root('a'), 'b/main.tf': root('b'), 'm/main.tf': MODULE + STAYS });
  expect(written['decommission/a.tf.txt']).toContain('other calls use this module');
});

test("and if it lies outside the root's folder, since a caller may be unreadable", async () => {
  const root = (name: string) => `module "m" {\n source = "../m"\n name = "${name}"\n}\n`;
  const { text } = await stepsFor({
    'a/main.tf': root('a'),
    'b/main.tf': `${root('b')}{`,
    'm/main.tf': MODULE + STAYS,
  });
  expect(text).toContain('# EDIT: others may use this module');
});

test("a Terragrunt unit edits a copy of its module's file", async () => {
  const unit = 'terraform { source = "../../m" }\ninputs = { name = "a" }\n';
  const { text } = await stepsFor({ 'live/a/terragrunt.hcl': unit, 'm/main.tf': MODULE });
  expect(text).toContain("released.tf in the unit's folder");
  expect(text).toMatch(/Copy m\/main.tf into live\/a, and edit only that copy.*\n# EDIT m\/main.tf:2: delete/);
});

test('the call of a module with a provider block stays', async () => {
  const { removed } = await stepsFor({
    'main.tf': call('m', 'name = "a"'),
    'm/main.tf': `provider "aws" {}\n${MODULE}`,
  });
  expect(removed).toEqual(['module.m.aws_iam_user.this']);
});

test('what stays and refers to something released is named', async () => {
  const { section } = await stepsFor({ 'main.tf': user('this', '"a"') + STAYS });
  expect(section).toContain('| `terraform_data.stays` | `main.tf:5` | `aws_iam_user.this` |');
});

test('so are outputs, locals and data sources, but not those of a module that goes whole', async () => {
  const main = `output "arn" { value = module.m.arn }
    locals { names = [for one in [aws_iam_user.own] : one.name] }
    data "aws_iam_user" "again" { user_name = aws_iam_user.own.name }
    output "plain" { value = 1 }
    ${user('own', '"a"')}${call('m', 'name = "b"')}`;
  const module = `${MODULE}output "arn" { value = aws_iam_user.this.arn }`;
  const { section } = await stepsFor({ 'main.tf': main, 'm/main.tf': module });
  expect(section.match(/^\| `.*main\.tf:.*/gm)).toEqual([
    '| `local.names` | `main.tf:2` | `aws_iam_user.own` |',
    '| `data.aws_iam_user.again` | `main.tf:3` | `aws_iam_user.own` |',
    '| `output.arn` | `main.tf:1` | `module.m.aws_iam_user.this` |',
  ]);
});

test.each(['!Ref User', '!GetAtt User.Arn', '!Sub "is ${User.Arn}"'])('so is a stack output of %s', async (value) => {
  const resources = 'Resources:\n  User: { Type: AWS::IAM::User, Properties: { UserName: a } }';
  const { section } = await stepsFor({ 't.yaml': `${resources}\nOutputs:\n  Who: { Value: ${value} }` });
  expect(section).toContain('| `Outputs.Who` | `t.yaml:4` | `User` |');
});

test('roots whose names differ only in punctuation get a file each', async () => {
  const { written } = await stepsFor({ 'a/b/main.tf': user('u', '"x"'), 'a-b/main.tf': user('u', '"y"') });
  expect(Object.keys(written).sort()).toEqual(['decommission/a-b-2.tf.txt', 'decommission/a-b.tf.txt']);
});

test('every logical id that lacks Retain is listed: nested, skipped and generated ones too', async () => {
  const retained = { DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' };
  const { text } = await stepsFor({
    'top.json': {
      Transform: 'AWS::Serverless-2016-10-31',
      Resources: {
        Kept: { Type: 'AWS::IAM::User', Properties: { UserName: 'kept' }, ...retained },
        Half: { Type: 'AWS::IAM::User', Properties: { UserName: 'half' }, DeletionPolicy: 'Retain' },
        Fn: { Type: 'AWS::Serverless::Function', Properties: { InlineCode: 'x', Handler: 'h', Runtime: 'python3.12' } },
        Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'child.json' } },
      },
    },
    'child.json': {
      Resources: { Emptier: { Type: 'Custom::S3AutoDeleteObjects', Properties: { ServiceToken: 'x' } } },
    },
  });
  expect(Array.from(text.matchAll(/^\w+/gm), ([id]) => id).sort()).toEqual(['Emptier', 'Fn', 'FnRole', 'Half']);
  expect(text).toContain('# child.json, as the nested stack Child\nEmptier');
  expect(text).toMatch(/FnRole .* set them on Fn /);
});

test('Pulumi resources are listed by URN', async () => {
  const files = {
    'Pulumi.yaml': 'name: shop\nruntime: nodejs\n',
    'index.ts': 'import * as aws from "@pulumi/aws";\nnew aws.iam.User("ci", { name: "ci" });\n',
  };
  const { text, section } = await stepsFor(files, { stack: 'prod' });
  expect(text).toContain('urn:pulumi:prod::shop::aws:iam/user:User::ci  # index.ts:2');
  expect(section).toContain('retainOnDelete');
});

test.skipIf(process.platform === 'win32')("saves each workspace's backup where git ignores it", () => {
  const backup = /```sh\n([^`]*state pull[^`]*)```/.exec(GUIDE)?.[1];
  const script = `terraform() { [ $1 = state ] && echo "state of $w" || echo $w; }
git init -q
for w in dev prod; do ${backup} done
git status --porcelain
cat .ack-adopt/saved/{dev,prod}.before-ack.tfstate`;
  const printed = execFileSync('bash', ['-ec', script], { cwd: project({}), encoding: 'utf8' });
  expect(printed).toBe('state of dev\nstate of prod\n');
});
