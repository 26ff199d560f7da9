import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compile.js';
import { WHERE } from '../kinds/support.js';
import { role, roleInAws } from '../plan/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const template = (name) => `Resources: { R: { Type: AWS::ECR::Repository, Properties: { RepositoryName: ${name} } } }`;
const terraform = (name) => `resource "aws_ecr_repository" "r" { name = "${name}" }`;
const program = (name) => `import * as aws from "@pulumi/aws";\nnew aws.ecr.Repository("r", { name: "${name}" });`;

const CLOUDFORMATION = { 'app/template.yaml': template('app') };
const TERRAFORM = { 'app/main.tf': terraform('app') };
const PULUMI = { 'app/Pulumi.yaml': 'name: app\nruntime: nodejs', 'app/index.ts': program('app') };
const EXPORT = {
  version: 3,
  deployment: {
    resources: [
      {
        urn: 'urn:pulumi:prod::app::aws:ecr/repository:Repository::r',
        type: 'aws:ecr/repository:Repository',
        custom: true,
        id: 'app',
        outputs: { name: 'app' },
      },
    ],
  },
};
const EMPTY_STATE = { version: 4, resources: [] };

const forApp = (root, options) => ({ 'ack-adopt.yaml': { roots: { [root]: options } } });
const windows1252 = (text) => Buffer.from(text, 'latin1');

async function run(files, options = () => ({})) {
  const directory = project(files);
  const given = options((file) => path.join(directory, file));
  const { plan } = await compile({ directory, flat: true, trustSource: true, ...WHERE, ...given });
  return {
    plan,
    errors: plan.diagnostics.filter(({ severity }) => severity === 'error'),
    ready: plan.objects.filter(({ verdict }) => verdict === 'ready').map(({ spec }) => spec.name),
    incomplete: plan.estate.deployments.filter(({ incomplete }) => incomplete.length > 0).map(({ id }) => id),
  };
}

describe('a deployment is incomplete, and nothing of it is ready, with', () => {
  const other = { 'other/stack.yaml': template('other') };
  const parameters = forApp('app/template.yaml', { parameters: 'p.json' });
  const samconfig = (text) => ({ ...CLOUDFORMATION, 'app/samconfig.toml': `[default.deploy.parameters]\n${text}` });

  test.each([
    ['a missing parameter file', { ...CLOUDFORMATION, ...parameters }, 'unreadable-file'],
    ['a trailing comma in one', { ...CLOUDFORMATION, ...parameters, 'p.json': '[{},]' }, 'invalid-json'],
    [
      'one of another shape',
      { ...CLOUDFORMATION, ...parameters, 'p.json': { Parameters: 'A=1' } },
      'invalid-parameters',
    ],
    ['a samconfig that is not TOML', samconfig('stack_name = '), 'invalid-samconfig'],
    ['overrides that SAM CLI refuses', samconfig('parameter_overrides = "nonsense"'), 'invalid-samconfig'],
    ['overrides in a missing file', samconfig('parameter_overrides = "file://prod.yaml"'), 'unreadable-file'],
    [
      'overrides that include themselves',
      { ...samconfig('parameter_overrides = "file://p.yaml"'), 'app/p.yaml': 'file://p.yaml' },
      'invalid-samconfig',
    ],
    ['a broken CDK manifest', { 'app/App.template.json': template('app'), 'app/manifest.json': '{' }, 'invalid-json'],
    [
      'values for another tool',
      { ...CLOUDFORMATION, ...forApp('app/template.yaml', { varFiles: 'a.tfvars' }), 'a.tfvars': '' },
      'unread-values',
    ],
    [
      'options under a mistyped root',
      { ...TERRAFORM, 'ack-adopt.yaml': { roots: { ap: {}, 'other/stack.yaml': {} } } },
      'unknown-root',
    ],
    ['broken tfvars', { ...TERRAFORM, 'app/terraform.tfvars': 'a = ' }, 'syntax-error'],
    [
      'tfvars in Windows-1252',
      { ...TERRAFORM, 'app/terraform.tfvars': windows1252('a = "María"') },
      'invalid-encoding',
    ],
    ['a cut-off local state', { ...TERRAFORM, 'app/terraform.tfstate': '{"version": 4,' }, 'invalid-json'],
    ['a missing state', { ...TERRAFORM, ...forApp('app', { state: 'prod.tfstate' }) }, 'unreadable-file'],
    [
      'two states',
      { ...TERRAFORM, ...forApp('app', { state: ['a', 'b'] }), a: EMPTY_STATE, b: EMPTY_STATE },
      'unmatched-state',
    ],
    ["another tool's state", { ...TERRAFORM, ...forApp('app', { state: 'a' }), a: EXPORT }, 'unmatched-state'],
    [
      'an unreadable choice of workspace',
      { ...TERRAFORM, 'app/.terraform/environment': windows1252('producción') },
      'invalid-encoding',
    ],
    [
      'Pulumi settings that are no map',
      { ...PULUMI, 'app/Pulumi.prod.yaml': 'version https://git-lfs.example' },
      'invalid-settings',
    ],
    [
      'broken Pulumi settings, despite an export',
      { ...PULUMI, 'app/Pulumi.prod.yaml': 'config: [', ...forApp('app', { state: 'a' }), a: EXPORT },
      'syntax-error',
    ],
    [
      'a broken Pulumi project, despite an export',
      { ...PULUMI, 'app/Pulumi.yaml': 'name: [', ...forApp('app', { state: 'a' }), a: EXPORT },
      'syntax-error',
    ],
    ['a cut-off export', { ...PULUMI, ...forApp('app', { state: 'a' }), a: '{"deployment":' }, 'invalid-json'],
  ])('%s', async (_, files, code) => {
    const { errors, ready, incomplete } = await run({ ...files, ...other });
    expect(errors.map((error) => error.code)).toEqual([code]);
    expect([ready, incomplete]).toEqual([['other'], [expect.stringMatching(/^app/)]]);
  });

  test.each([
    ['is cut off', '{'],
    ['is of no tool', {}],
  ])('a --state that %s, unless it has a state of its own or takes none', async (_, content) => {
    const files = {
      ...other,
      ...PULUMI,
      'net/main.tf': terraform('net'),
      'own/main.tf': terraform('own'),
      ...forApp('own', { state: 'own.tfstate' }),
      'own.tfstate': EMPTY_STATE,
      'state.json': content,
    };
    const { errors, ready, incomplete } = await run(files, (at) => ({ state: [at('state.json')] }));
    expect([errors.length, ready, incomplete]).toEqual([1, ['other'], ['net', 'app/Pulumi.yaml']]);
  });
});

test('no default stands in for the parameters of a file that was not read', async () => {
  const files = { 't.yaml': `Parameters: { Env: { Type: String, Default: dev } }\n${template('!Ref Env')}` };
  const { plan } = await run(files, (at) => ({ parameters: [at('mistyped.json')] }));
  expect(plan.objects).toMatchObject([{ verdict: 'needs-discovery' }]);
  expect(plan.objects[0].spec).not.toHaveProperty('name');
});

test('discovery does not make up for an input that was not read', async () => {
  const options = () => ({ discovered: discovered(roleInAws('app')) });
  expect((await run({ 'main.tf': role('app') }, options)).ready).toEqual(['app']);
  const { plan } = await run({ 'main.tf': role('app'), 'terraform.tfstate': '{' }, options);
  expect(plan.entries).toMatchObject([{ verdict: 'observe', reasons: [expect.stringContaining('not valid JSON')] }]);
});

describe('a file in Windows-1252', () => {
  test.each([
    ['t.yaml', `${template('app')}\n# María`, {}],
    ['main.tf', `${terraform('app')}\n# María`, {}],
    ['app/index.ts', program('María'), PULUMI],
    ['index.ts', program('María'), {}],
  ])('is refused at its line: %s', async (file, text, others) => {
    const { errors, ready } = await run({ ...others, [file]: windows1252(text) });
    expect(errors).toMatchObject([
      { code: 'invalid-encoding', at: { file, line: 2 }, remedy: expect.stringContaining('UTF-8') },
    ]);
    expect(ready).toEqual([]);
  });

  test('is no concern if it is not IaC, and neither is a replacement character that was written', async () => {
    const { errors, ready } = await run({ 't.yaml': `${template('app')} # \uFFFD`, 'es.json': windows1252('"María"') });
    expect([errors, ready]).toEqual([[], ['app']]);
  });
});
