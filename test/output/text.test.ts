import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { shellWord } from '../../src/text/shell.js';
import { yamlText } from '../../src/text/yaml.js';
import { claimed, managed, manifests } from '../crossplane/support.js';
import { state } from '../plan/support.js';
import { generate } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { EMPTY, queue, queueArn, tagged } from '../without-code/support.js';

const SEEDED = { seed: 11, numRuns: 500 };
const LOOKS_LIKE_SOMETHING = [
  'on',
  'No',
  'y',
  'null',
  '~',
  '1_000',
  '0o17',
  '0X1F',
  '1e3',
  '012',
  '1:30',
  '2012-10-17',
  '<<',
  '=',
  '\tx',
  ' a\nb',
  'a\n',
  '#',
  '- a',
];
const awkward = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constantFrom(...LOOKS_LIKE_SOMETHING));

it('keeps any string a string, in YAML 1.1 and 1.2, as a value, a key and under a comment', () => {
  fc.assert(
    fc.property(awkward, awkward, (key, value) => {
      const json = { map: Object.fromEntries([[key, value]]), list: [value, { nested: [value] }] };
      for (const version of ['1.1', '1.2']) expect(parse(yamlText(json, [value]), { version })).toEqual(json);
    }),
    SEEDED,
  );
});

it('keeps any string one word for bash', () => {
  const words = [...fc.sample(awkward, SEEDED), '$(id)', '`id`', "it's", '*', 'a;b', '\\'].filter(
    (word) => !word.includes('\0'),
  );
  const script = `printf '%s\\0' ${words.map(shellWord).join(' ')}`;
  const { stdout } = spawnSync('bash', ['-s'], {
    input: script,
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C.UTF-8' },
  });
  expect(stdout.split('\0').slice(0, -1)).toEqual(words);
  expect(script).not.toContain('\n');
});

it('keeps text from the IaC text in every file', () => {
  const key = 'x"]\n## Injected\nkind: Secret | <img src=x> `tick` $(touch pwned) ]";click w1 call x()';
  const source = `
    resource "aws_vpc" "net" {
      for_each   = toset([${JSON.stringify(key)}])
      cidr_block = "10.0.0.0/16"
      tags       = { Name = each.key, __proto__ = "a", constructor = "b" }
    }
    module "pair" {
      source = "./pair"
      note   = ${JSON.stringify(key)}
    }`;
  const pair = `
    variable "note" {}
    resource "aws_sqs_queue" "a" {
      name = "a"
      tags = { note = "\\"$\${aws:username}\\" \${var.note}", __proto__ = "$\${1 + 1}" }
    }
    resource "aws_sqs_queue" "b" { name = "b" }`;
  const run = generate(
    project({ 'main.tf': source, 'pair/main.tf': pair }),
    '--region',
    'eu-west-1',
    '--account',
    '123456789012',
  );

  // A graph is written only if expanding it gives back the flat objects.
  expect([run.status, run.diagnostics, run.files]).toEqual([0, [], expect.arrayContaining(['rgd-pair.yaml'])]);
  const manifest = run.yaml(run.resources.find(({ kind }) => kind === 'VPC').file);
  expect(manifest.kind).toBe('VPC');
  expect(manifest.spec.tags).toEqual([
    { key: 'Name', value: key },
    { key: '__proto__', value: 'a' },
    { key: 'constructor', value: 'b' },
  ]);

  const report = run.text('ADOPTION_REPORT.md');
  expect(report).not.toMatch(/^## Injected/m);
  expect(/```mermaid[^`]*/.exec(report)[0]).not.toContain('click');
  const prose = report.replace(/^(`{3,}).*?^\1$/gms, '').replace(/(?<![\\`])(`+)[^`].*?(?<!`)\1(?!`)/g, '');
  expect(prose).not.toMatch(/(?<!\\)<img/);
  expect(spawnSync('bash', ['-n', `${run.out}/discover.sh`]).status).toBe(0);
});

it("keeps text from Crossplane's manifests text in every file", () => {
  const key = 'x"]\n## Injected\nkind: Secret | <img src=x> `tick` $(touch pwned) %s ${1 + 1}';
  const tags = Object.fromEntries([
    ['__proto__', 'a'],
    ['on', 'No'],
    ['note', key],
  ]);
  const queue = (name: string) => ({
    name: `${name}${key}`,
    base: managed('sqs/Queue', name, { name }),
    patches: [{ fromFieldPath: 'spec.tags', toFieldPath: 'spec.forProvider.tags' }],
  });
  const schema = { tags: { type: 'object', description: key, additionalProperties: { type: 'string' } } };
  const files = {
    'a.yaml': claimed([queue('a'), queue('b')], schema, { tags }),
    'b.yaml': manifests(managed('sqs/Queue', key, { name: 'c', tags })),
  };
  const run = generate(project(files), '--account', '123456789012', '--trust-source');

  expect([run.status, run.diagnostics, run.files]).toEqual([0, [], expect.arrayContaining(['rgd-app.yaml'])]);
  const { spec } = run.yaml(run.resources.find(({ source }) => source.file === 'b.yaml').file);
  expect(Object.entries(spec.tags)).toEqual(expect.arrayContaining(Object.entries(tags)));
  for (const file of run.files) expect(run.text(file), file).not.toMatch(/^(## Injected|kind: Secret)/m);
  expect(spawnSync('bash', ['-n', `${run.out}/discover.sh`]).status).toBe(0);
});

const MARKUP = 'x"]\n## Injected\nkind: Secret <img src=x> `tick` $(touch pwned) %s ${1 + 1}';

it.each([
  [
    'a state file',
    () => {
      const file = state({ 'aws_sqs_queue.a': { name: 'a', arn: queueArn('a'), tags_all: { note: MARKUP } } });
      Object.assign(file.resources[0].instances[0], { index_key: MARKUP });
      return [project({ 'a.tfstate': file })];
    },
  ],
  [
    'a tag',
    () => {
      const value = '"\'`id`$(id);%s';
      const replies = {
        ...EMPTY,
        ...tagged([queueArn('a')], ['by', value]),
        ...queue('a', { by: value, note: MARKUP }),
      };
      return [project({}), '--tag', `by=${value}`, '--discovered', discovered(replies)];
    },
  ],
  [
    "Terragrunt's inputs",
    () => [
      project({
        'main.tf': 'variable "note" {}\nresource "aws_sqs_queue" "a" {\n name = "a"\n tags = { note = var.note }\n}',
        'terragrunt.hcl': `inputs = { note = ${JSON.stringify(MARKUP).replace('${', () => '$${')} }`,
      }),
    ],
  ],
])('keeps text from %s text in every file', (_, arrange) => {
  const run = generate(...arrange(), '--region', 'eu-west-1', '--account', '123456789012');

  expect([run.status, run.yaml(run.resources[0].file).spec.tags.note]).toEqual([0, MARKUP]);
  for (const file of run.files) expect(run.text(file), file).not.toMatch(/^(## Injected|kind: Secret)/m);
  for (const script of run.files.filter((file) => file.endsWith('.sh'))) {
    expect(spawnSync('bash', ['-n', `${run.out}/${script}`]).status, script).toBe(0);
  }
});
