import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { prepare } from '../../src/generate.js';
import { planOf, WHERE } from '../kinds/support.js';
import { ackAdopt, CLI } from '../support/cli.js';
import { project } from '../support/project.js';

const TRUSTED = { trustSource: true };
const QUEUE = 'resource "aws_sqs_queue" "a" { name = "a" }\n';
const TEMPLATE = JSON.stringify(
  { Resources: { Q: { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'q' } } } },
  null,
  2,
);
const codesOf = ({ diagnostics }) => diagnostics.map(({ severity, code }) => `${severity} ${code}`);
const planIn = async (directory: string) => (await compile({ directory, ...WHERE })).plan;

describe('Terraform', () => {
  it('takes `resource.` before a reference, and in depends_on', async () => {
    const { object } = await planOf({
      'main.tf': `${QUEUE}resource "aws_sqs_queue" "b" { name = "\${resource.aws_sqs_queue.a.name}-b" }
        resource "aws_sns_topic" "c" { depends_on = [resource.aws_sqs_queue.b] }`,
    });
    expect([object('aws_sqs_queue.b').spec.queueName, object('aws_sns_topic.c').wave]).toEqual(['a-b', 3]);
  });

  it.each(['auth.role.id', 'auth[0].role[0].id', 'auth.role[0].id'])(
    'reads %s of a lone block as unknown',
    async (steps) => {
      const { entry } = await planOf({
        'main.tf': `resource "vendor_link" "x" {\n auth {\n role {}\n }\n}\nresource "aws_sqs_queue" "a" { name = vendor_link.x.${steps} }`,
      });
      expect(entry('aws_sqs_queue.a').reasons[0]).toContain('known only once deployed');
    },
  );

  it('only warns of an error in an instance that may not exist', async () => {
    const files = (on: string) => ({
      'main.tf': `variable "on" {}\nlocals { opts = null }
        resource "aws_sqs_queue" "a" {\n count = ${on} ? 1 : 0\n name = local.opts.name\n}
        module "m" {\n count = ${on} ? 1 : 0\n source = "./m"\n}`,
      'm/main.tf': 'locals { name = [][0] }\nresource "aws_sqs_queue" "a" { name = local.name }',
    });
    const unsure = codesOf(await planIn(project(files('var.on'))));
    expect(new Set(unsure)).toEqual(new Set(['warning undecidable-count', 'warning invalid-if-created']));
    expect(codesOf(await planIn(project(files('true'))))).toEqual([
      'error invalid-expression',
      'error invalid-expression',
    ]);
  });

  it('asks which workspace', async () => {
    const files = {
      'main.tf':
        'locals { names = { prod = "p" } }\nresource "aws_sqs_queue" "a" { name = local.names[terraform.workspace] }',
    };
    expect((await planOf(files)).object('aws_sqs_queue.a').blockers).toMatchObject([
      { kind: 'workspace', remedy: expect.stringMatching(/--workspace NAME.*`deployments:`/) },
    ]);
    expect((await planOf(files, { workspace: 'prod' })).object('aws_sqs_queue.a').spec.queueName).toBe('p');
  });

  it('gives each instance its item of one splat, and orders it after a long depends_on', async () => {
    const { object } = await planOf({
      'main.tf': `resource "aws_sqs_queue" "a" {\n count = 40\n name = "a\${count.index}"\n}
        resource "aws_sqs_queue" "b" {\n count = 40\n name = "\${element(aws_sqs_queue.a[*].name, count.index)}-b"\n}
        resource "aws_sqs_queue" "c" {\n count = 2\n name = "c\${count.index}"\n depends_on = [aws_sqs_queue.b]\n}`,
    });
    expect(object('aws_sqs_queue.b[39]')).toMatchObject({ wave: 2, spec: { queueName: 'a39-b' } });
    expect(object('aws_sqs_queue.c[0]').wave).toBe(3);
    expect(object('aws_sqs_queue.c[0]').awaits).toBe(object('aws_sqs_queue.c[1]').awaits);
  });
});

describe('nothing is passed over in silence', () => {
  it.each([
    ['a line comment', { 'a.json': `// by a tool\n${TEMPLATE}` }],
    ['a block comment', { 'a.json': `/* by\na tool */\n${TEMPLATE}` }],
    ["another tool's adoption.json", { 'pets/a.json': TEMPLATE, 'pets/adoption.json': { cats: 2 } }],
    [
      'a packaged Serverless service',
      {
        'serverless.yml': 'service: a\nprovider: { name: aws }',
        '.serverless/cloudformation-template-update-stack.json': TEMPLATE,
        '.serverless/cloudformation-template-create-stack.json': TEMPLATE.replace('"Q"', '"Other"'),
      },
    ],
  ])('reads the template with %s', async (_, files) => {
    const plan = await planIn(project(files));
    expect([plan.objects.map(({ spec }) => spec.queueName), codesOf(plan)]).toEqual([['q'], []]);
  });

  it.each([
    [{ 'a.json': `<<<<<<< HEAD\n${TEMPLATE}\n=======\n{}\n>>>>>>> theirs\n` }, 'error merge-conflict'],
    [{ 'serverless.yml': 'service: a\nprovider: { name: aws }' }, 'warning serverless-not-packaged'],
  ])('names %j', async (files, code) => {
    expect(codesOf(await planIn(project(files)))).toEqual([code]);
  });

  it('keeps out of the manifest what `serverless package` may have resolved', async () => {
    const Properties = {
      FunctionName: 'f',
      Role: 'arn:aws:iam::123456789012:role/r',
      Code: { ImageUri: 'i' },
      Environment: { Variables: { DSN: 'from-ssm' } },
    };
    const files = {
      '.serverless/cloudformation-template-update-stack.json': {
        Resources: { F: { Type: 'AWS::Lambda::Function', Properties } },
      },
    };
    const { object, entry } = await planOf(files, TRUSTED);
    expect(JSON.stringify(object('F').spec)).not.toContain('from-ssm');
    expect(entry('F').reasons.join()).toContain('--write-environment');
  });

  it('names a linked folder, unless it is read as a module', async () => {
    const directory = project({ 'main.tf': 'module "m" { source = "./module" }' });
    for (const link of ['module', 'prod']) symlinkSync(project({ 'main.tf': QUEUE }), path.join(directory, link));
    expect((await planIn(directory)).diagnostics).toMatchObject([
      { code: 'linked-folder', message: expect.stringMatching(/^prod /) },
    ]);
  });

  it('reads ack-adopt.YAML', async () => {
    const { object } = await planOf({ 'main.tf': QUEUE, 'ack-adopt.YAML': 'namespace: shop' });
    expect(object('aws_sqs_queue.a').namespace).toBe('shop');
  });
});

it('applies an object on the server side when it is too large for an annotation', async () => {
  const report = async (size: number) => {
    const definition = JSON.stringify({ Comment: 'x'.repeat(size), StartAt: 'a', States: { a: { Type: 'Succeed' } } });
    const main = `resource "aws_sfn_state_machine" "a" {\n name = "a"\n role_arn = "arn:aws:iam::123456789012:role/r"\n definition = ${JSON.stringify(definition)}\n}`;
    const { files } = await prepare({ directory: project({ 'main.tf': main }), ...WHERE, ...TRUSTED });
    return ['ADOPTION_REPORT.md', 'apply.sh'].map((name) => files.find((file) => file.path === name).content).join('');
  };
  expect(await report(322_000)).toMatch(/ServerSideApply=true[\s\S]*kubectl apply --server-side -f - <<</);
  expect(await report(10)).toContain('kubectl apply -f - <<<');
});

describe('the command line', () => {
  it.each([
    [
      ['generate', '.', '--regoin', 'x'],
      'There is no option --regoin. Did you mean --region? --help lists the options.',
    ],
    [['generate', '.', '--zzz'], 'There is no option --zzz. --help lists the options.'],
    [['generate', '.', '--region'], '--region needs a value: --region '],
    [['generate', '.', '--region', '--flat'], '--region needs a value'],
    [['generate', '.', '--flat=yes'], '--flat takes no value.'],
    [['genrate', '.'], 'Did you mean generate?'],
    [['generate', 'infra', '--discovered', 'found'], 'There is no folder found with discovery results.'],
    [['generate', 'infra', '--out', 'notes'], 'The output folder notes is a file'],
    [['generate', 'infra', '--out', 'notes/out'], 'The output folder notes/out is a file, or lies below one'],
  ])('explains %j', (args, message) => {
    const cwd = project({ 'infra/main.tf': QUEUE, notes: '' });
    expect(ackAdopt(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  it('names a broken file once', () => {
    expect(ackAdopt(['generate', project({ 'main.tf': 'a {' })]).stderr).toMatch(
      /^error: main.tf:1: The file does not parse/,
    );
  });

  it('refuses a state that would not fit in memory', () => {
    const state = { version: 4, terraform_version: '1.9.0', resources: [], padding: 'x'.repeat(20_000_000) };
    const directory = project({ 'main.tf': QUEUE, 'terraform.tfstate': state });
    const { status, stderr } = ackAdopt(['generate', directory], { env: { NODE_OPTIONS: '--max-old-space-size=100' } });
    expect([status, stderr]).toEqual([1, expect.stringContaining('--max-old-space-size=1024')]);
  });

  it('refuses resources that would not fit in memory, before it plans them', () => {
    const directory = project({
      'main.tf': 'resource "aws_sqs_queue" "q" {\n count = 7000\n name = "q${count.index}"\n}',
    });
    const { status, stderr } = ackAdopt(['generate', directory], { env: { NODE_OPTIONS: '--max-old-space-size=100' } });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/7,000 resources .*size=1024/)]);
  });

  const inShell = (script: string, cwd: string) =>
    spawnSync('bash', ['-c', script, process.execPath, CLI], { cwd, encoding: 'utf8' });

  it.skipIf(!existsSync('/dev/full'))('says in a line that its output cannot be written', () => {
    const result = inShell('"$0" "$1" generate . --json > /dev/full', project({ 'main.tf': QUEUE }));
    expect(result).toMatchObject({ status: 1, stderr: 'error: Standard output cannot be written (ENOSPC).\n' });
  });

  it.skipIf(process.platform !== 'linux')('reads the rest when Python cannot be parsed under ulimit -v', () => {
    const python = {
      'py/Pulumi.yaml': 'name: p\nruntime: python',
      'py/__main__.py': 'import pulumi_aws as aws\naws.sqs.Queue("q")',
    };
    const cwd = project({ 'main.tf': QUEUE, ...python });
    const { stdout, stderr } = inShell('ulimit -v 8000000; "$0" "$1" generate .', cwd);
    // Newer versions of Node.js make do with less.
    if (!stdout.startsWith('2 resources'))
      expect([stdout, stderr]).toEqual([expect.stringMatching(/^1 resource/), expect.stringContaining('ulimit -v')]);
    expect(inShell('ulimit -v 8000000; "$0" --disable-wasm-trap-handler "$1" generate .', cwd).stdout).toMatch(
      /^2 resources/,
    );
  });
});
