import { describe, expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { role, roleInAws, roleInState, state } from '../plan/support.js';
import { typescript } from '../pulumi/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const WHERE = { trustSource: true, account: '123456789012', region: 'eu-west-1' };

async function run(files, options = {}) {
  const { plan } = await compile({ directory: project(files), ...WHERE, ...options });
  return {
    verdict: plan.objects[0].verdict,
    reasons: plan.objects[0].findings.map(({ message }) => message).join(' '),
    problems: plan.diagnostics
      .filter(({ severity }) => severity !== 'note')
      .map(({ severity, code }) => `${severity} ${code}`),
    diagnostics: plan.diagnostics,
  };
}

const given = (name: string, value: string) => ({ variables: [{ name, value }] });
const terraform = (variable = 'default = "dev"', more = '') => ({
  'main.tf': `variable "stage" {\n${variable}\n}\nresource "aws_sqs_queue" "q" {\n name = "\${var.stage}-q"\n ${more}\n}`,
});
const template = (Stage: object) => ({
  'stack.json': {
    Parameters: { Stage: { Type: 'String', ...Stage } },
    Resources: {
      Q: {
        Type: 'AWS::SQS::Queue',
        Properties: {
          QueueName: Stage.Type?.includes('List') ? { 'Fn::Join': ['-', { Ref: 'Stage' }] } : { Ref: 'Stage' },
          MaximumMessageSize: 2048,
        },
      },
    },
  },
});

describe('a name that nothing takes', () => {
  it('is reported with its line in a variable file, and holds nothing', async () => {
    const { verdict, diagnostics } = await run({ ...terraform(), 'terraform.tfvars': '\nowner = "CANARY"' });
    expect(verdict).toBe('ready');
    expect(diagnostics).toMatchObject([
      { severity: 'warning', code: 'unused-variable', at: { file: 'terraform.tfvars', line: 2 } },
    ]);
    expect(JSON.stringify(diagnostics)).not.toContain('CANARY');
  });

  it.each([
    ['terraform.tfvars', { ...terraform(), 'terraform.tfvars': 'stgae = "prod"' }, {}],
    ['a --var-file', { ...terraform(), 'p.tfvars': 'STAGE = "prod"', 'ack-adopt.yaml': 'varFiles: [p.tfvars]' }, {}],
    ['a Terragrunt unit', { ...terraform(), 'terragrunt.hcl': '', 'terraform.tfvars': 'stag = "prod"' }, {}],
    ['a --var', terraform(), given('stages', 'prod')],
    ['a --var for a template', template({ Default: 'dev' }), given('stage', 'prod')],
    [
      'a parameter file',
      { ...template({ Default: 'dev' }), 'p.json': ['Stge=prod'], 'ack-adopt.yaml': 'parameters: [p.json]' },
      {},
    ],
    [
      'a --var for Pulumi',
      typescript('new aws.sqs.Queue("q", { name: new pulumi.Config().get("stage") ?? "dev" });'),
      given('stag', 'prod'),
    ],
  ])('holds the deployment if it nearly names a variable left at its default: %s', async (_, files, options) => {
    const { verdict, reasons, problems } = await run(files, options);
    expect(verdict).toBe('observe');
    expect(reasons).toMatch(/looks meant for "stage"/i);
    expect(problems).toContain('error mistyped-variable');
  });

  it('holds nothing if that variable is given too', async () => {
    const files = { ...terraform(), 'terraform.tfvars': 'stage = "prod"\nstages = 2' };
    expect(await run(files)).toMatchObject({ verdict: 'ready', problems: ['warning unused-variable'] });
  });

  it('is not one that another root takes from the same file', async () => {
    const files = {
      'a/main.tf': terraform()['main.tf'],
      'b/main.tf': 'variable "stages" {}\nresource "aws_sqs_queue" "r" { name = var.stages }',
      'all.tfvars': 'stages = "x"',
      'ack-adopt.yaml': 'varFiles: [all.tfvars]',
    };
    expect(await run(files)).toMatchObject({ verdict: 'ready', problems: [] });
  });
});

describe("a parameter's constraints", () => {
  it.each([
    [{ AllowedValues: ['dev', 'prod'] }, 'prod', 'Prod'],
    [{ AllowedPattern: '[a-z]+' }, 'prod', 'prod1'],
    [{ MinLength: 3 }, 'abc', 'ab'],
    [{ MaxLength: '3' }, 'abc', 'abcd'],
    [{ Type: 'Number' }, '12', 'abc'],
    [{ Type: 'Number', MinValue: 5 }, '5', '4'],
    [{ Type: 'Number', MaxValue: 5 }, '5', '6'],
    [{ AllowedValues: [true, 7] }, 'true', '8'],
    [{ Type: 'CommaDelimitedList', AllowedValues: ['a', 'b'] }, 'a, b', 'a,c'],
  ])('%j take %s and refuse %s', async (constraint, good, bad) => {
    expect(await run(template(constraint), given('Stage', good))).toMatchObject({ verdict: 'ready', problems: [] });
    expect(await run(template(constraint), given('Stage', bad))).toMatchObject({
      verdict: 'needs-discovery',
      problems: ['error invalid-parameter-value'],
    });
  });

  it('refuse a default too, with a warning', async () => {
    expect(await run(template({ Default: 'CHANGE_ME', AllowedPattern: '[a-z]+' }))).toMatchObject({
      verdict: 'needs-discovery',
      problems: ['warning invalid-parameter-value'],
    });
  });

  it.each(['(?!aws)[a-z]+', '[[a-c][d-z]]+'])(
    'hold nothing with a pattern that only Java reads: %s',
    async (AllowedPattern) => {
      expect(await run(template({ AllowedPattern }), given('Stage', 'prod'))).toMatchObject({ verdict: 'ready' });
    },
  );
});

describe("a variable's validation", () => {
  const validated = (condition: string, more = '') =>
    terraform(`${more}\nvalidation {\n condition = ${condition}\n error_message = "No."\n}`);

  it.each(['contains(["dev", "prod"], var.stage)', 'can(regex("^(dev|prod)$", var.stage))'])(
    '%s refuses a value',
    async (condition) => {
      expect(await run(validated(condition), given('stage', 'prod'))).toMatchObject({ verdict: 'ready', problems: [] });
      const { verdict, diagnostics } = await run(validated(condition), given('stage', 'test'));
      expect(verdict).toBe('needs-discovery');
      expect(diagnostics).toMatchObject([
        { severity: 'error', message: expect.stringContaining('validation at main.tf:3') },
      ]);
    },
  );

  it('makes a default that it refuses count as no value', async () => {
    const { reasons, problems } = await run(validated('var.stage != ""', 'default = ""'));
    expect(reasons).toContain('var.stage has no value');
    expect(problems).toEqual([]);
  });

  it("refuses a module's input", async () => {
    const files = {
      'main.tf': 'module "m" {\n source = "./m"\n stage = "test"\n}',
      'm/main.tf': validated('length(var.stage) < 4')['main.tf'],
    };
    expect(await run(files)).toMatchObject({ verdict: 'needs-discovery', problems: ['error invalid-expression'] });
  });

  it.each(['can(local.stages[var.stage])', 'var.stage == var.other', 'tonumber(var.stage) > 1'])(
    'holds nothing if undecidable: %s',
    async (condition) => {
      expect(await run(validated(condition), given('stage', 'prod'))).toMatchObject({ verdict: 'ready', problems: [] });
    },
  );
});

it.each([
  ['visibility_timeout_seconds = "abc"', 'visibilityTimeout is not a whole number'],
  ['delay_seconds = 1.5', 'delaySeconds is not a whole number'],
  ['sqs_managed_sse_enabled = "maybe"', 'sqsManagedSSEEnabled is not'],
])('%s is held, although the CRD would take it as text', async (argument, reason) => {
  expect(await run(terraform(undefined, argument))).toMatchObject({
    verdict: 'observe',
    reasons: expect.stringContaining(reason),
  });
});

describe('an identifier that is given by hand', () => {
  const identifiers = (entries: object) => ({ 'ack-adopt.yaml': JSON.stringify({ identifiers: entries }) });
  const queueAt = (url: string) => ({ ...terraform(), ...identifiers({ 'aws_sqs_queue.q': url }) });

  it.each([
    ['https://sqs.eu-west-1.amazonaws.com/123456789012/prod-q', 'gives the name prod-q, but the source has dev-q'],
    ['https://sqs.eu-west-1.amazonaws.com/999999999999/dev-q', 'is in the account 999999999999'],
    ['https://sqs.us-east-1.amazonaws.com/123456789012/dev-q', 'is in the region us-east-1'],
  ])('is held as %s', async (url, reason) => {
    expect(await run(queueAt(url))).toMatchObject({ verdict: 'observe', reasons: expect.stringContaining(reason) });
  });

  it.each([
    ['arn:aws:sns:eu-west-1:999999999999:news', 'is in the account'],
    ['arn:aws:sns:eu-west-1:123456789012:news2', 'the name news'],
  ])('is held as %s', async (arn, reason) => {
    const files = {
      'main.tf': 'resource "aws_sns_topic" "t" {\n name = "news"\n policy = "{}"\n}',
      ...identifiers({ 'aws_sns_topic.t': arn }),
    };
    expect(await run(files)).toMatchObject({ verdict: 'observe', reasons: expect.stringContaining(reason) });
  });

  it('is ready if it agrees with the source', async () => {
    expect((await run(queueAt('https://sqs.eu-west-1.amazonaws.com/123456789012/dev-q'))).verdict).toBe('ready');
  });

  it('is ready against the source once discovery or state confirms it', async () => {
    const files = { 'main.tf': role('web'), ...identifiers({ 'aws_iam_role.web': 'old' }) };
    expect((await run(files)).verdict).toBe('observe');
    expect((await run(files, { discovered: discovered(roleInAws('old')) })).verdict).toBe('ready');
    const stored = (name: string) => ({
      ...files,
      'terraform.tfstate': state({ 'aws_iam_role.web': roleInState(name) }),
    });
    expect((await run(stored('old'))).verdict).toBe('ready');
    expect((await run(stored('web'))).reasons).toContain('what is deployed has web');
  });
});

it('state of another account than the given one is reported', async () => {
  const files = { 'main.tf': role('web'), 'terraform.tfstate': state({ 'aws_iam_role.web': roleInState('web') }) };
  expect((await run(files)).problems).toEqual([]);
  expect((await run(files, { account: '999999999999' })).problems).toEqual(['warning state-of-another-account']);
});
