import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { checkPreview } from '../../src/decommission/pulumi/check-preview.js';
import { prepare } from '../../src/generate.js';
import type { AdoptionRecord } from '../../src/record/record.js';
import { WHERE } from '../kinds/support.js';
import { project } from '../support/project.js';

const IMPORTS = 'import * as aws from "@pulumi/aws";\nimport * as pulumi from "@pulumi/pulumi";\n';
const queue = (name: string, options = '{}') => `new aws.sqs.Queue("${name}", { name: "${name}" }, ${options});\n`;

function run(program: string, options = {}, config = '') {
  const files = {
    'Pulumi.yaml': 'name: shop\nruntime: nodejs\n',
    'Pulumi.prod.yaml': `config:\n  aws:region: eu-west-1\n${config}`,
    'index.ts': IMPORTS + program,
  };
  return prepare({
    directory: project(files),
    flat: true,
    trustSource: true,
    ...WHERE,
    region: 'eu-west-1',
    ...options,
  });
}

describe('the steps', () => {
  const stepsOf = async (...args: Parameters<typeof run>) => (await run(...args)).handovers[0].steps;
  const KRO = '"app.kubernetes.io/managed-by","kro.run/kro-version"';

  test("add ACK's and kro's tags to those that the default provider ignores", async () => {
    const steps = await stepsOf(queue('a'), {}, '  aws:ignoreTags: { keyPrefixes: [karpenter.sh/], keys: [Cost] }\n');
    const value = `{"keyPrefixes":["karpenter.sh/","services.k8s.aws/"],"keys":["Cost",${KRO}]}`;
    expect(steps).toContain(`pulumi config set --stack prod --plaintext aws:ignoreTags '${value}'`);
  });

  test.skipIf(process.platform === 'win32')("save the stack's backup where git ignores it", async () => {
    const backup = /```sh\n([^`]*pulumi stack export[^`]*)```/.exec(await stepsOf(queue('a')))?.[1];
    const cwd = project({});
    const script = `pulumi() { echo "$*"; }\ngit init -q\n${backup}\ngit status --porcelain\nls .ack-adopt/saved/*`;
    const printed = execFileSync('bash', ['-ec', script], { cwd, encoding: 'utf8' });
    expect(printed).toMatch(/^\.ack-adopt\/saved\/\S*prod\.before-ack\.json\n$/);
    expect(readFileSync(`${cwd}/${printed.trim()}`, 'utf8')).toBe('stack export --stack prod\n');
  });

  test('say nothing of tags that are ignored already', async () => {
    const config = `  aws:ignoreTags: { keyPrefixes: [services.k8s.aws/], keys: [${KRO}] }\n`;
    expect(await stepsOf(queue('a'), {}, config)).not.toContain('ignoreTags');
  });

  test('name each explicit provider, and overwrite no setting that is not known', async () => {
    const provider = (name: string, more: string) =>
      queue(name, `{ provider: new aws.Provider("${name}", { region: "us-east-1", ${more} }) }`);
    const steps = await stepsOf(provider('east', '') + provider('vague', 'ignoreTags: { keys: [process.env.K] }'));
    expect(steps).toMatch(
      /Give the provider `east`.*\n.*Add .* the provider `vague`, whose present value is not known/,
    );
    expect(steps).not.toContain('config set');
  });

  test('tell a component that goes whole from one that stays in part', async () => {
    const component = (name: string, body: string) =>
      `class ${name} extends pulumi.ComponentResource { constructor() { super("x:y:${name}", "one"); ${body} } }\nnew ${name}();\n`;
    const member = (name: string) => queue(name, '{ parent: this }');
    const stays = 'new aws.glue.Job("job", {}, { parent: this });';
    const steps = await stepsOf(component('Whole', member('a')) + component('Part', member('b') + stays));
    expect(steps).toMatch(/go whole[^\n]*`Whole::Whole`\.\n[^\n]*members that stay: `Part::Part`\./);
  });
});

// The shapes are those of PreviewDigest and ResourceV3 in Pulumi's source.
describe('check-preview', () => {
  const urn = (name: string, type = 'aws:sqs/queue:Queue', stack = 'prod') =>
    `urn:pulumi:${stack}::shop::${type}::${name}`;
  const step = (op: string, id: string, state = {}) => ({ op, urn: id, oldState: { custom: true, ...state } });
  const forget = (id: string, state = {}) => step('delete', id, { retainOnDelete: true, ...state });
  const preview = (steps, more = {}) => ({
    steps: [step('same', urn('shop-prod', 'pulumi:pulumi:Stack'), { custom: false }), ...steps],
    changeSummary: { same: 1, delete: steps.filter(({ op }) => op === 'delete').length },
    ...more,
  });
  const codes = (findings) => findings.map(({ code }) => code);
  const [A, B] = [forget(urn('a')), forget(urn('b'))];
  const JOB = urn('job', 'aws:glue/job:Job');

  let record: AdoptionRecord;
  beforeEach(async () => {
    ({ record } = await run(`${queue('a')}${queue('b')}new aws.glue.Job("job", {});`));
  });

  test('passes when the promoted resources are retained, whatever components and providers go with them', () => {
    const harmless = [
      step('same', JOB),
      step('delete', urn('one', 'x:y:Whole'), { custom: false }),
      step('delete', urn('east', 'x:y:Whole$pulumi:providers:aws')),
      forget(urn('suffix', 'random:index/randomId:RandomId')),
    ];
    const check = checkPreview(record, preview([A, B, ...harmless]));
    expect([check.passed, check.forgotten, codes(check.warnings)]).toEqual([true, 2, ['unmanaged']]);
  });

  test.each([
    ['the option was never deployed', preview([A, step('delete', urn('b'))]), ['destroyed']],
    ['the code of a neighbour went too', preview([A, B, step('delete', JOB)]), ['destroyed']],
    ['a neighbour is replaced', preview([A, B, step('replace', JOB)]), ['destroyed']],
    ['a neighbour is updated', preview([A, B, step('update', JOB)]), ['changed']],
    ['an operation that is new', preview([A, B, step('migrate', JOB)]), ['changed']],
    ['a neighbour is forgotten', preview([A, B, forget(JOB)]), ['not-released']],
    ['protect is still on', preview([A, forget(urn('b'), { protect: true })]), ['protected']],
    ['one stays', preview([A, step('same', urn('b'))]), ['still-managed']],
    ['no --show-sames', preview([A]), ['not-in-preview']],
    [
      'another stack',
      preview([forget(urn('a', undefined, 'dev'))]),
      ['not-released', 'not-in-preview', 'not-in-preview'],
    ],
    ['the program failed', preview([A, B], { diagnostics: [{ severity: 'error' }] }), ['incomplete-preview']],
    ['it was cancelled', preview([A, B], { changeSummary: undefined }), ['incomplete-preview']],
    ['a deletion is not shown', preview([A, B], { changeSummary: { delete: 3 } }), ['incomplete-preview']],
  ])('catches a mistake: %s', (_, json, expected) => {
    const { passed, problems } = checkPreview(record, json);
    expect([passed, codes(problems)]).toEqual([false, expected]);
  });

  test('fails while the objects are read-only', async () => {
    const observing = await run(queue('a'), { observe: true });
    expect(codes(checkPreview(observing.record, preview([A])).problems)).toEqual(['not-released', 'nothing-promoted']);
  });

  test('refuses anything else than a preview, and a deployment that the record lacks', () => {
    expect(() => checkPreview(record, { version: 3, deployment: {} })).toThrow('no Pulumi preview');
    expect(() => checkPreview(record, preview([A, B]), 'other')).toThrow('--root');
  });
});
