import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ackAdopt, filesIn } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { applied, call, migration, queue, removed, SVC, summed, TRUSTED, TWO_MODULES, WHERE } from './support.js';

const ORDERS = ['module.orders.aws_sqs_queue.dead', 'module.orders.aws_sqs_queue.jobs'];
const BILLING = ['module.billing.aws_sqs_queue.dead', 'module.billing.aws_sqs_queue.jobs'];
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe('what a run cannot see, it leaves alone', () => {
  it('adds a second wave to the first, on the same graph', async () => {
    const { generate, text, writable, out } = migration(TWO_MODULES);
    generate(...TRUSTED, '--only', 'module.orders');
    const first = text('instance-orders.yaml');
    const second = generate(...TRUSTED, '--only', 'module.billing');

    expect([second.status, summed(second)]).toEqual([0, { added: BILLING, kept: ORDERS }]);
    expect(text('instance-orders.yaml')).toBe(first);
    expect(Object.keys(await writable())).toEqual(['billing-jobs', 'billing-dead', 'orders-jobs', 'orders-dead']);
    expect(Object.keys(filesIn(out)).filter((file) => file.startsWith('rgd-'))).toEqual(['rgd-svc.yaml']);
  });

  it.each([
    ['Terraform', 'main.tf', queue('jobs'), '{'],
    ['a module', 'svc/main.tf', SVC, '{'],
    [
      'CloudFormation',
      'stack.yaml',
      'Resources:\n  Jobs: { Type: "AWS::SQS::Queue", Properties: { QueueName: jobs } }\n',
      '  {',
    ],
  ])('touches nothing while %s does not parse', (_, file, source, typo) => {
    const { generate, edit, out } = migration({ ...TWO_MODULES, [file]: source });
    generate(...TRUSTED);
    const before = filesIn(out);
    edit(file, source + typo);
    const broken = generate(...TRUSTED);
    expect([broken.status, Object.keys(summed(broken))]).toEqual([1, ['kept']]);
    expect(filesIn(out)).toEqual(before);
  });

  it('takes no nested template for a root while the one that nests it does not parse', () => {
    const parent =
      'Resources:\n  Inner: { Type: "AWS::CloudFormation::Stack", Properties: { TemplateURL: inner.yaml } }\n';
    const inner =
      'Resources:\n  Jobs: { Type: "AWS::SQS::Queue", Properties: { QueueName: jobs } }\n  Other: { Type: "AWS::SQS::Queue" }';
    const { generate, edit, out } = migration({ 'parent.yaml': parent, 'inner.yaml': inner });
    generate(...TRUSTED);
    const before = filesIn(out);
    edit('parent.yaml', `${parent} : [`);
    expect([generate(...TRUSTED).status, filesIn(out)]).toEqual([1, before]);
  });

  it("leaves one stack's objects alone in a run for another", () => {
    const properties = '{ QueueName: !Ref "AWS::StackName", MaximumMessageSize: 1024 }';
    const { generate } = migration({
      'stack.yaml': `Resources:\n  Jobs: { Type: "AWS::SQS::Queue", Properties: ${properties} }`,
    });
    generate(...TRUSTED, '--stack', 'dev');
    expect(summed(generate(...TRUSTED, '--stack', 'prod'))).toEqual({ added: ['Jobs'], kept: ['Jobs'] });
  });

  it('goes on with the roots that it can read', async () => {
    const { generate, edit, writable } = migration({ 'a/main.tf': queue('jobs'), 'b/main.tf': queue('mail') });
    generate(...TRUSTED);
    edit('a/main.tf', '{');
    edit('b/main.tf', queue('mail') + queue('jobs', { name: 'other' }));
    expect(generate(...TRUSTED).status).toBe(1);
    expect(await writable()).toMatchObject({ jobs: true, 'b-jobs': expect.any(Boolean) });
  });

  it('adds nothing that rests on a default while a variable file cannot be read', () => {
    const source = `variable "env" { default = "dev" }\n${queue('jobs', { name: 'jobs-${var.env}' })}`;
    const { generate, directory, out } = migration({ 'main.tf': source, 'prod.tfvars': 'env = "prod"' });
    generate(...TRUSTED, '--var-file', path.join(directory, 'prod.tfvars'));
    const before = filesIn(out);
    expect(generate(...TRUSTED, '--var-file', path.join(directory, 'prdo.tfvars')).status).toBe(1);
    expect(filesIn(out)).toEqual(before);
  });

  it('keeps two scanned folders in one output, and lets neither claim what the other has', async () => {
    const base = project({
      'a/main.tf': queue('jobs', { name: 'a' }),
      'b/main.tf': queue('jobs', { name: 'b' }) + queue('twin', { name: 'a' }),
    });
    const out = path.join(base, 'out');
    const run = (folder) =>
      JSON.parse(ackAdopt(['generate', path.join(base, folder), '--out', out, '--json', ...TRUSTED]).stdout);
    run('a');
    const second = run('b');
    expect(second.audit.passed).toBe(true);
    expect(second.resources[1]).toMatchObject({
      verdict: 'skipped',
      reasons: [expect.stringContaining('An earlier run wrote jobs')],
    });
    const names = (await applied(out)).map(({ name, json }) => [json.spec.queueName, name === 'jobs']);
    expect(Object.fromEntries(names)).toEqual({ a: true, b: false });

    appendFileSync(path.join(base, 'a/main.tf'), '# edited\n');
    expect(ackAdopt(['audit', out])).toMatchObject({ status: 1, stdout: expect.stringContaining('../a/main.tf') });
  });

  it('knows a root again from a folder above it, and after its folder is renamed', () => {
    const base = project({ 'infra/app/main.tf': queue('jobs') });
    const run = (folder) =>
      JSON.parse(
        ackAdopt(['generate', path.join(base, folder), '--out', path.join(base, 'out'), '--json', ...TRUSTED]).stdout,
      );
    run('infra/app');
    expect(summed(run('infra'))).toEqual({});
    renameSync(path.join(base, 'infra'), path.join(base, 'terraform'));
    expect(summed(run('terraform'))).toEqual({});
  });
});

describe('a deployment with a module that is not installed', () => {
  const REMOTE = 'module "far" {\n source = "acme/far/aws"\n}\n';

  it('leaves alone what it may merely not see, and says so', async () => {
    const { generate, edit, writable } = migration({ 'main.tf': queue('a') + queue('b') });
    generate(...TRUSTED);
    edit('main.tf', queue('a') + REMOTE);
    expect(codesOf(generate(...TRUSTED))).toContain('kept-unread');
    expect(await writable()).toEqual({ a: true, b: true });
  });

  it('knows that a resource has gone when its address holds another', async () => {
    const { generate, edit, writable } = migration({ 'main.tf': queue('a') });
    generate(...TRUSTED);
    edit('main.tf', queue('a', { name: 'other' }) + REMOTE);
    generate(...TRUSTED);
    expect(await writable()).toMatchObject({ a: false });
  });
});

describe('an object that was writable', () => {
  it('is made read-only when its template is emptied', async () => {
    const template =
      'Resources:\n  Jobs: { Type: "AWS::SQS::Queue", Properties: { QueueName: jobs, MaximumMessageSize: 1024 } }\n';
    const { generate, edit, writable } = migration({ 'stack.yaml': template });
    generate(...TRUSTED, '--stack', 'app');
    expect(await writable()).toEqual({ jobs: true });
    edit('stack.yaml', 'Resources: {}\n');
    generate(...TRUSTED);
    expect(await writable()).toEqual({ jobs: false });
  });

  it("does not pass its instance's name on after forget", () => {
    const { generate, edit, command } = migration(TWO_MODULES);
    generate(...TRUSTED);
    command('forget', '--only', '.');
    edit('main.tf', call('orders', { name: 'other' }) + call('billing'));
    const files = new Set(generate(...TRUSTED).resources.map(({ instance }) => instance));
    expect([files.has('instance-orders.yaml'), files.has('instance-billing.yaml')]).toEqual([false, true]);
  });

  it('is kept read-only once the source lacks it, while one that never was is removed', async () => {
    const { generate, edit, writable } = migration({ 'main.tf': queue('a') + queue('b') + queue('c') });
    generate(...WHERE);
    generate(...TRUSTED, '--only', 'aws_sqs_queue.a');
    edit('main.tf', queue('c'));
    const expected = { kept: ['aws_sqs_queue.a'], madeReadOnly: ['aws_sqs_queue.a'], removed: ['aws_sqs_queue.b'] };

    expect(summed(generate(...WHERE, '--check'))).toEqual(expected);
    expect(await writable()).toEqual({ a: true, b: false, c: false });
    const run = generate(...WHERE);
    expect([run.status, summed(run)]).toEqual([0, expected]);
    expect(run.diagnostics).toMatchObject([
      { code: 'kept-without-source', remedy: expect.stringMatching(/release.*forget/) },
      { code: 'options-differ', message: expect.stringContaining('trustSource') },
    ]);
    expect(await writable()).toEqual({ a: false, c: false });
  });

  it('is kept read-only once AWS lacks it, and is not said to have left the source', async () => {
    const { generate, directory, writable } = migration({ 'main.tf': queue('a') });
    generate(...TRUSTED);
    const url = 'https://sqs.eu-west-1.amazonaws.com/123456789012/a';
    const found = discovered({
      [`sqs get-queue-attributes --queue-url ${url} --attribute-names All`]: 'QueueDoesNotExist',
    });
    const { diagnostics } = generate(...TRUSTED, '--discovered', found);

    const { message, remedy } = diagnostics.find(({ code }) => code === 'kept-without-source');
    expect(message).toMatch(/^aws_sqs_queue.a is still declared.*Discovery did not find it in AWS/);
    expect(remedy).toContain('ack-adopt forget');
    expect(ackAdopt(['status', '.'], { cwd: directory }).stdout).not.toContain('source no longer');
    expect(await writable()).toEqual({ a: false });
  });

  it('no longer says that it is ready', () => {
    const { generate, edit, text } = migration({ 'main.tf': queue('a') + queue('b') });
    expect(generate(...TRUSTED).text('sqs-queue-a.yaml')).toContain('# Verdict: ready;');
    edit('main.tf', queue('b'));
    expect(generate(...TRUSTED).audit.passed).toBe(true);
    expect(text('sqs-queue-a.yaml').match(/^# Verdict.*/gm)).toEqual(['# Verdict: observe; see ADOPTION_REPORT.md.']);
  });

  it('is kept when the last of the source is deleted', async () => {
    const { generate, directory, writable } = migration({ 'main.tf': queue('a') });
    generate(...TRUSTED);
    rmSync(path.join(directory, 'main.tf'));
    expect(generate(...TRUSTED).status).toBe(0);
    expect(await writable()).toEqual({ a: false });
  });

  it('does not pass its name to the resource that replaces it, even once it is forgotten', async () => {
    const { generate, edit, command, out } = migration({ 'main.tf': queue('jobs', { name: 'v1' }) });
    const holders = async () =>
      (await applied(out)).filter(({ name }) => name === 'jobs').map(({ json }) => json.spec.queueName);
    generate(...TRUSTED);
    edit('main.tf', queue('jobs', { name: 'v2' }));
    generate(...TRUSTED);
    expect(await holders()).toEqual(['v1']);

    expect(command('forget', '--only', 'sqs-queue-jobs.yaml').changes.removed).toMatchObject([{ name: 'jobs' }]);
    edit('main.tf', queue('jobs', { name: 'v3' }));
    generate(...TRUSTED);
    expect(await holders()).toEqual([]);
    edit('main.tf', queue('jobs', { name: 'v1' }));
    generate(...TRUSTED);
    expect(await holders()).toEqual(['v1']);
  });

  it('keeps its name and its file through a new address', () => {
    const { generate, edit, out } = migration({ ...TWO_MODULES, 'jobs.tf': queue('jobs') });
    generate(...TRUSTED);
    const before = Object.keys(filesIn(out));
    edit('main.tf', call('shop', { name: 'orders' }) + call('billing'));
    edit('jobs.tf', queue('work', { name: 'jobs' }));
    expect(summed(generate(...TRUSTED))).toEqual({});
    expect(Object.keys(filesIn(out))).toEqual(before);
  });

  it('keeps its identifier and namespace when the next run lacks them, but not its writability once it changes', () => {
    const vpc = (extra) => `resource "aws_vpc" "main" {\n cidr_block = "10.0.0.0/16"\n ${extra}\n}`;
    const { generate, edit, directory } = migration({
      'main.tf': vpc(''),
      'ack-adopt.yaml': 'identifiers: { aws_vpc.main: vpc-0a1b2c3d }',
    });
    const first = generate(...TRUSTED, '--namespace', 'infra').yaml('ec2-vpc-main.yaml');
    rmSync(path.join(directory, 'ack-adopt.yaml'));
    expect(generate('--trust-source').yaml('ec2-vpc-main.yaml')).toEqual(first);

    edit('main.tf', vpc('tags = { Team = "net" }'));
    const changed = generate('--trust-source');
    expect(summed(changed)).toEqual({ changed: ['aws_vpc.main'], madeReadOnly: ['aws_vpc.main'] });
    expect(changed.resources[0]).toMatchObject({
      file: 'ec2-vpc-main.yaml',
      adoptionFields: { vpcID: 'vpc-0a1b2c3d' },
    });
  });

  it('stays a flat manifest when --flat is left out', () => {
    const { generate, text } = migration(TWO_MODULES);
    generate(...TRUSTED, '--flat');
    const before = text('kustomization.yaml');
    expect(summed(generate(...TRUSTED))).toEqual({});
    expect(text('kustomization.yaml')).toBe(before);
  });
});

describe("Terraform's removed block", () => {
  const json = JSON.stringify({ removed: [{ from: 'module.orders', lifecycle: { destroy: false } }] });
  it.each([
    ['for a module', 'released.tf', removed('module.orders')],
    ['in JSON', 'released.tf.json', json],
    [
      'after a move',
      'released.tf',
      `moved {\n from = module.orders\n to = module.spare\n}\n${removed('module.spare')}`,
    ],
  ])('%s releases its objects, for good', (_, file, block) => {
    const { generate, edit, text, directory, out } = migration(TWO_MODULES);
    generate(...TRUSTED);
    const before = text('instance-orders.yaml');
    edit('main.tf', call('billing'));
    edit(file, block);
    const run = generate(...TRUSTED);
    expect([run.status, run.diagnostics, summed(run)]).toEqual([0, [], { kept: ORDERS, released: ORDERS }]);

    rmSync(path.join(directory, file));
    writeFileSync(path.join(out, 'instance-orders.yaml'), before.replace('timeout: 30', 'timeout: 45'));
    expect(generate(...TRUSTED, '--force', '--observe').status).toBe(0);
    expect(text('instance-orders.yaml')).toBe(before.replace('timeout: 30', 'timeout: 45'));
  });

  it.each([removed('aws_sqs_queue.a', true), 'removed {\n from = aws_sqs_queue.a\n}', removed('aws_sqs_queue.ab')])(
    'does not release what it destroys or does not name: %j',
    (block) => {
      const { generate, edit } = migration({ 'main.tf': queue('a') });
      generate(...TRUSTED);
      edit('main.tf', block);
      expect(Object.keys(summed(generate(...TRUSTED)))).toEqual(['madeReadOnly', 'kept']);
    },
  );
});
