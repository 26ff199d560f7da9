import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ackAdopt, generate } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const bucket = (name) => `resource "aws_s3_bucket" "${name}" { bucket = "acme-${name}" }\n`;
const ESCAPE = '\x1b[';

describe('wrong usage', () => {
  it.each([
    [['convert', '.'], /no command "convert"/],
    [['generate'], /Name the folder/],
    [['generate', '.', '--kro'], /There is no option --kro/],
    [['generate', '.', '--region', 'Ireland'], /region must be an AWS region/],
    [['generate', '.', '--account', '1234'], /12 digits/],
    [['generate', '.', '--var', 'env'], /name and a value/],
    [['generate', '.', '--only', 'module.nope'], /Nothing matches the scope "module.nope"/],
    [['generate', '.', '--out', 'a', '--out', 'b'], /only once/],
    [['generate', 'missing'], /no folder missing/],
    [['generate', 'main.tf'], /is a file/],
    [['generate', 'main.tf/x'], /no folder main.tf\/x/],
    [['generate', 'docs'], /No CloudFormation, Terraform, Pulumi or Crossplane code.*\n.*--deployed-stack/],
    [['audit', 'missing'], /no folder missing/],
    [['mcp', '--http', 'x'], /port number/],
    [['mcp', '--root', 'main.tf/x'], /no folder/],
  ])('%j exits with 2 and writes nothing', (args, message) => {
    const cwd = project({ 'main.tf': bucket('a'), 'docs/readme.md': '' });
    const { status, stderr } = ackAdopt(args, { cwd });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(existsSync(path.join(cwd, 'ack-adoption'))).toBe(false);
  });
});

it('has help for itself and for each command', () => {
  expect(ackAdopt(['--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/generate[\s\S]*audit[\s\S]*mcp/),
  });
  expect(ackAdopt(['generate', '--help']).stdout).toMatch(/--trust-source +Take the code/);
});

describe('a file that does not parse', () => {
  it('is shown with its line, while the other roots are converted', () => {
    const directory = project({ 'good/main.tf': bucket('a'), 'bad/main.tf': `${bucket('b')}locals { size = = 3 }\n` });
    const { status, stderr } = ackAdopt(['generate', directory]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/error: bad\/main.tf:2: .*\n {2}2 \| locals \{ size = = 3 \}/);
    expect(existsSync(path.join(directory, 'ack-adoption/s3-bucket-a.yaml'))).toBe(true);
  });

  it('does not show a value that may be a secret', () => {
    const directory = project({ 'main.tf': 'variable "key" {\n  sensitive = true\n  default = "hunter2" oops\n}\n' });
    const { output } = ackAdopt(['generate', directory]);
    expect(output).toMatch(/3 \| default = …/);
    expect(output).not.toContain('hunter2');
  });

  it('shows the line of a template, and never that of a file of values', () => {
    const cwd = project({
      'good.yaml':
        'Parameters:\n  DbPass: { Type: String, NoEcho: true }\nResources:\n  Q: { Type: AWS::SQS::Queue }\n',
      'bad.yaml': 'Resources:\n  Q:\n    Type: AWS::SQS::Queue\n    Properties: a: b\n',
      'prod.json': '{\n  "DbPass": "hunter2",,\n}\n',
    });
    const { output } = ackAdopt(['generate', '.', '--parameters', 'prod.json'], { cwd });
    expect(output).toMatch(/4 \| Properties: a: b/);
    expect(output).toMatch(/error: prod.json:2/);
    expect(output).not.toContain('hunter2');
  });
});

it('colours only when asked to, and never with NO_COLOR', () => {
  const args = ['generate', project({ 'main.tf': bucket('a') })];
  expect(ackAdopt(args).stdout).not.toContain(ESCAPE);
  expect(ackAdopt(args, { env: { FORCE_COLOR: '1' } }).stdout).toContain(ESCAPE);
  expect(ackAdopt(args, { env: { FORCE_COLOR: '1', NO_COLOR: '1' } }).stdout).not.toContain(ESCAPE);
});

it('needs one more run, which changes no manifest, when a flag moves into ack-adopt.yaml', () => {
  const directory = project({ 'main.tf': bucket('a') });
  generate(directory, '--observe');
  appendFileSync(path.join(directory, 'ack-adopt.yaml'), 'observe: true');
  expect(generate(directory, '--check').stale).toEqual(['ADOPTION_REPORT.md', 'adoption.json']);
  generate(directory);
  expect(generate(directory, '--check').stale).toEqual([]);
});

it('fails --check while the output is missing or stale, and writes nothing', () => {
  const directory = project({ 'main.tf': bucket('a') });
  expect(generate(directory, '--check').status).toBe(1);
  expect(existsSync(path.join(directory, 'ack-adoption'))).toBe(false);

  generate(directory);
  expect(generate(directory, '--check')).toMatchObject({ status: 0, stale: [] });
  appendFileSync(path.join(directory, 'main.tf'), bucket('b'));
  expect(generate(directory, '--check')).toMatchObject({
    status: 1,
    stale: expect.arrayContaining(['s3-bucket-b.yaml']),
  });
});

it('exits with 1 when the audit fails', () => {
  const directory = project({ 'main.tf': bucket('a') });
  generate(directory);
  expect(ackAdopt(['audit', directory]).status).toBe(0);
  appendFileSync(path.join(directory, 'ack-adoption/s3-bucket-a.yaml'), '  colour: red\n');
  expect(ackAdopt(['audit', directory])).toMatchObject({ status: 1, stdout: expect.stringMatching(/FAILED +6\./) });
});

it('adds Argo CD sync waves in the order of the references', () => {
  const tf = `${bucket('logs')}resource "aws_ssm_parameter" "p" {\n name = "p"\n type = "String"\n value = aws_s3_bucket.logs.id\n}`;
  const run = generate(project({ 'main.tf': tf }), '--sync-waves');
  const waveOf = (file) => run.yaml(file).metadata.annotations['argocd.argoproj.io/sync-wave'];
  expect([waveOf('s3-bucket-logs.yaml'), waveOf('ssm-parameter-p.yaml')]).toEqual(['1', '2']);
});

it('installs the skill, and does not overwrite an edited copy', () => {
  const cwd = project({});
  const skill = path.join(cwd, '.kiro/skills/ack-resource-adoption-from-iac');
  expect(ackAdopt(['install-skill', '--client', 'kiro'], { cwd }).status).toBe(0);
  expect(existsSync(path.join(skill, 'references/adoption-hazards.md'))).toBe(true);

  appendFileSync(path.join(skill, 'SKILL.md'), 'Ours.');
  expect(ackAdopt(['install-skill', '--client', 'kiro'], { cwd }).status).toBe(2);
  expect(readFileSync(path.join(skill, 'SKILL.md'), 'utf8')).toMatch(/Ours\.$/);
});

it('says why the skill cannot be written', () => {
  const { status, stderr } = ackAdopt(['install-skill', 'main.tf'], { cwd: project({ 'main.tf': '' }) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: .* cannot be written \(E\w+\)/)]);
});

describe('ack-adopt.yaml', () => {
  const queue = 'variable "env" {}\nresource "aws_sqs_queue" "q" { name = "jobs-${var.env}" }\n';

  it('gives each root its own options, and keeps an account with a leading zero', () => {
    const config = `
      account: 012345678901
      region: eu-west-1
      vars: { env: dev }
      roots:
        ./prod/: { region: us-east-2, namespace: prod, vars: { env: prod } }`;
    const run = generate(
      project({ 'dev/main.tf': queue, 'prod/main.tf': queue, 'ack-adopt.yaml': config }),
      '--region',
      'eu-north-1',
    );
    expect(run.resources.map(({ adoptionFields, namespace }) => [adoptionFields.queueURL, namespace])).toEqual([
      ['https://sqs.eu-north-1.amazonaws.com/012345678901/jobs-dev', undefined],
      ['https://sqs.us-east-2.amazonaws.com/012345678901/jobs-prod', 'prod'],
    ]);
  });

  it.each([
    ['region: eu-west-1\nregoin: x\n', /ack-adopt.yaml:2: regoin: no such option/],
    ['roots:\n  a:\n    flat: maybe\n', /ack-adopt.yaml:3: roots.a.flat/],
    ['version: 2\n', /upgrade ack-adopt/],
    ['a: [\n', /ack-adopt.yaml:\d: .*Correct the YAML/],
    ['vars:\n  key: >hunter2\n', /ack-adopt.yaml:2: .*Correct the YAML/],
    ['vars:\n  key: !hunter2\n', /ack-adopt.yaml:2: .*Correct the YAML/],
    ['roots:\n  a: { flat: true }\n  ./a/: { observe: true }\n', /names the root a twice/],
  ])('stops on %j', (config, message) => {
    const { status, stderr } = ackAdopt(['generate', project({ 'main.tf': bucket('a'), 'ack-adopt.yaml': config })]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toContain('hunter2');
  });

  it('does not choose between two files', () => {
    const directory = project({ 'main.tf': bucket('a'), 'ack-adopt.yaml': '', 'ack-adopt.yml': 'observe: true' });
    expect(ackAdopt(['generate', directory])).toMatchObject({ status: 2, stderr: expect.stringMatching(/Keep one/) });
  });

  it('reports a root or an address that does not exist', () => {
    const config = 'identifiers: { aws_vpc.mian: vpc-1 }\nroots: { prod: { flat: true } }';
    const { diagnostics } = generate(project({ 'main.tf': bucket('a'), 'ack-adopt.yaml': config }));
    expect(diagnostics.map(({ code }) => code).sort()).toEqual(['unknown-root', 'unused-identifier']);
  });
});

it('names the folder of --discovered as the next to fill, unless discover.sh would refuse it', () => {
  const nextWith = (folder) => {
    const { stdout } = ackAdopt(['generate', project({ 'main.tf': bucket('logs') }), '--discovered', folder]);
    return stdout.match(/^Next: .*`--discovered (.*?)`/m)[1];
  };
  const own = discovered({});
  expect(path.basename(nextWith(own))).toBe(path.basename(own));
  expect(path.basename(nextWith(project({ 'stacks.json': { Stacks: [] } })))).toBe('ack-discovery');
});

it.each([['init'], ['generate', '--check']])(
  '%s prints every warning when it writes no report',
  (command, ...flags) => {
    const apps = Array.from({ length: 12 }, (_, index) => [`app${index}/cdk.json`, { app: 'node app.js' }]);
    const directory = project({ 'main.tf': bucket('logs'), ...Object.fromEntries(apps) });
    const { stderr } = ackAdopt([command, directory, ...flags]);
    expect(stderr.match(/has no cdk.out/g)).toHaveLength(apps.length);
    expect(stderr).not.toContain('The report has');
  },
);

it('names an empty state file that is all there is', () => {
  const { status, stderr } = ackAdopt(['generate', project({ 'terraform.tfstate': '' })]);
  expect(status).toBe(2);
  expect(stderr).toContain('terraform.tfstate is empty.');
});
