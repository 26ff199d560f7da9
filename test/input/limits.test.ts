import { truncateSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { LIMITS } from '../../src/model/limits.js';
import { claimed, managed, manifests } from '../crossplane/support.js';
import { connect } from '../mcp/support.js';
import { python, typescript } from '../pulumi/support.js';
import { project } from '../support/project.js';

/** Only a guard against a hang: the costliest case takes a few seconds of CPU. */
const PATIENCE = { timeout: 600_000 };
const WHERE = { region: 'eu-west-1', account: '123456789012' };
const GOOD = { 'good/main.tf': 'resource "aws_sqs_queue" "good" { name = "good" }' };
const DEEP = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
const ALIASES = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
const MANY_ALIASES = ['a0: &a0 [x]', ...ALIASES].join('\n');
const TOPIC = 'Resources:\n  Topic:\n    Type: AWS::SNS::Topic\n';

const terraform = (name: string, more = '') => ({
  'main.tf': `resource "aws_sns_topic" "t" {\nname = ${name}\n${more}\n}`,
});
const state = (attributes: string) =>
  `{"version":4,"terraform_version":"1.9.0","resources":[{"mode":"managed","type":"aws_sns_topic","name":"t","instances":[{"attributes":${attributes}}]}]}`;

const MANAGED = manifests(managed('sns/Topic', 't'));
const patched = (...patches: object[]) => ({
  'a.yaml': claimed([{ name: 't', base: managed('sns/Topic', 't'), patches }]),
});
const toStatus = (field: string) => ({
  type: 'ToCompositeFieldPath',
  fromFieldPath: 'spec',
  toFieldPath: `status.${field}`,
});

interface Case {
  files: Record<string, string>;
  /** What the refusal says. */
  says: string | number;
  /** A file that is made this long, with a hole that takes no room on disk. */
  stretch?: [file: string, bytes: number];
}

const CASES: Record<string, Case> = {
  'source size': { files: terraform('"t"'), stretch: ['main.tf', LIMITS.sourceFileBytes + 1], says: '64 MiB' },
  'state size': {
    files: { ...terraform('"t"'), 'terraform.tfstate': state('{}') },
    stretch: ['terraform.tfstate', LIMITS.evidenceFileBytes + 1],
    says: '400 MiB',
  },
  'nesting in HCL': { files: terraform(DEEP), says: LIMITS.syntaxDepth },
  'nesting in Terraform JSON': { files: { 'main.tf.json': `{"locals":{"a":${DEEP}}}` }, says: LIMITS.syntaxDepth },
  'nesting in state': {
    files: { ...terraform('"t"'), 'terraform.tfstate': state(`{"a":${DEEP}}`) },
    says: LIMITS.syntaxDepth,
  },
  'nesting in Terragrunt': {
    files: { ...terraform('"t"'), 'terragrunt.hcl': `inputs = { a = ${DEEP} }` },
    says: LIMITS.syntaxDepth,
  },
  'a Terragrunt file that reads itself': {
    files: {
      ...terraform('var.name'),
      'variables.tf': 'variable "name" {}',
      'terragrunt.hcl': 'inputs = read_terragrunt_config("terragrunt.hcl").inputs',
    },
    says: 'without end',
  },
  'nesting in YAML': { files: { 't.yaml': `${TOPIC}Metadata: ${DEEP}` }, says: 'too deeply' },
  'nesting in a JSON template': {
    files: { 't.json': `{"Resources":{"T":{"Type":"AWS::SNS::Topic","Metadata":${DEEP}}}}` },
    says: LIMITS.syntaxDepth,
  },
  'nesting in TypeScript': { files: typescript(`const a = ${DEEP};`), says: LIMITS.syntaxDepth },
  'nesting in Python': { files: python(`a = ${DEEP}`), says: LIMITS.syntaxDepth },
  count: { files: terraform('"t"', 'count = 1000000000'), says: LIMITS.instancesPerRoot },
  range: { files: terraform('range(1000000000)[0]'), says: 1024 },
  setproduct: {
    files: terraform('length(setproduct(range(999), range(999), range(999)))'),
    says: LIMITS.collectionItems,
  },
  'loop turns': {
    files: terraform('length([for a in range(999) : [for b in range(999) : [for c in range(999) : 1]]])'),
    says: LIMITS.loopTurnsPerRoot,
  },
  'string length': { files: terraform('format("%999999999s", "a")'), says: LIMITS.stringLength },
  'aliases in a template': { files: { 't.yaml': `${TOPIC}${MANY_ALIASES}` }, says: LIMITS.collectionItems },
  'aliases in Pulumi settings': {
    files: typescript('', { 'Pulumi.prod.yaml': MANY_ALIASES }),
    says: LIMITS.collectionItems,
  },
  'aliases in yamldecode': {
    files: terraform(`length(yamldecode(${JSON.stringify(MANY_ALIASES)}))`),
    says: LIMITS.collectionItems,
  },
  'a module that calls itself': {
    files: { 'main.tf': 'module "a" { source = "./a" }', 'a/main.tf': 'module "a" { source = "../a" }' },
    says: LIMITS.unitDepth,
  },
  'a stack that nests itself': {
    files: {
      't.yaml': 'Resources:\n  Again:\n    Type: AWS::CloudFormation::Stack\n    Properties: { TemplateURL: t.yaml }',
    },
    says: 'already inside',
  },
  'a function that calls itself': { files: python('def f():\n  f()\nf()'), says: LIMITS.callDepth },
  'a component that holds itself': {
    files: typescript(
      'class A extends pulumi.ComponentResource { constructor() { super("a:b:A", "a"); new A(); } } new A();',
    ),
    says: LIMITS.unitDepth,
  },
  'pattern length': {
    files: terraform(`regex("${'a'.repeat(LIMITS.regexLength + 1)}", "a")`),
    says: LIMITS.regexLength,
  },
  'a pattern that would backtrack': { files: terraform(`regex("^(a+)+$", "${'a'.repeat(99)}b")[0]`), says: 'match' },
  'nesting in a manifest': { files: { 'a.yaml': `${MANAGED}status: ${DEEP}` }, says: 'too deeply' },
  'aliases in a manifest': { files: { 'a.yaml': MANAGED + MANY_ALIASES }, says: LIMITS.collectionItems },
  'a Composition that composes itself': {
    files: { 'a.yaml': claimed([{ name: 'again', base: { apiVersion: 'example.org/v1', kind: 'XApp' } }]) },
    says: LIMITS.unitDepth,
  },
  'a status that doubles on every pass': {
    files: patched({ fromFieldPath: 'status', toFieldPath: 'spec.copy' }, toStatus('a'), toStatus('b')),
    says: 'larger or deeper',
  },
  'interpreter steps': { files: typescript('while (true) {}'), says: LIMITS.interpreterSteps },
};

it('each limit refuses its own root, and the server goes on', PATIENCE, async () => {
  const base = project(GOOD);
  const { call } = await connect(path.dirname(base));

  for (const [name, { files, says, stretch }] of Object.entries(CASES)) {
    const bad = Object.entries(files).map(([file, text]) => [`bad/${file}`, text]);
    const directory = project({ ...GOOD, ...Object.fromEntries(bad) });
    if (stretch) truncateSync(path.join(directory, 'bad', stretch[0]), stretch[1]);

    const { isError, text, data } = await call('inventory', { path: directory, ...WHERE }, PATIENCE);
    expect.soft(isError, `${name}: ${text}`).toBe(false);
    expect.soft(text, name).toMatch(new RegExp(`error.*bad/.*${says}`, 'i'));
    expect
      .soft(data?.resources, name)
      .toContainEqual(
        expect.objectContaining({ address: 'aws_sqs_queue.good', file: expect.stringMatching(/good.yaml$/) }),
      );
  }
  expect((await call('inventory', { path: base })).data.matching).toBe(1);
});
