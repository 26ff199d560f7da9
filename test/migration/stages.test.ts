import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ackAdopt, filesIn } from '../support/cli.js';
import { project } from '../support/project.js';
import { migration, observed, queue, summed, TRUSTED, TWO_MODULES, WHERE } from './support.js';

const GATED = [...TRUSTED, '--gated'];

describe('release', () => {
  it('lets the source change and the team edit the file, but not drop a policy or misfit the CRD', () => {
    const { generate, command, edit, text, out } = migration({ 'a.tf': queue('a'), 'b.tf': queue('b') });
    generate(...TRUSTED);
    expect(summed(command('release', '--only', 'aws_sqs_queue.a'))).toEqual({ released: ['aws_sqs_queue.a'] });
    const manifest = text('sqs-queue-a.yaml');
    const failed = (content) => {
      writeFileSync(path.join(out, 'sqs-queue-a.yaml'), content);
      return command('audit').criteria.flatMap(({ number, status }) => (status === 'failed' ? number : []));
    };

    edit('a.tf', '');
    expect(failed(manifest.replace('name: a\n', 'name: renamed\n').replace(/.*adoption-fields.*\n/, ''))).toEqual([]);
    expect(failed(manifest.replace('retain', 'delete'))).toEqual([2]);
    expect(failed(manifest.replace('delaySeconds', 'delay'))).toEqual([6]);
    edit('b.tf', '');
    expect(failed(manifest)).toEqual([7]);
  });

  it('refuses what is not promoted, unless forced, and part of an instance in any case', () => {
    const { generate, command } = migration(TWO_MODULES);
    generate(...GATED);
    expect(command('release', '--only', 'orders')).toMatchObject({ status: 1, changes: { released: [] } });
    const part = command('release', '--only', 'module.orders.aws_sqs_queue.jobs', '--force');
    expect(part.refused).toMatchObject([{ reason: expect.stringContaining('Release all of module.orders') }]);
    expect(command('release', '--only', 'orders', '--force').notes.join()).toContain(
      'Nothing manages 2 read-only objects',
    );
  });

  it('takes what it released out of the gate, even if the cluster lacks it', async () => {
    const { generate, command, out } = migration(TWO_MODULES);
    generate(...TRUSTED);
    const { objects, logs } = await observed(out, project({}), { without: ['orders-jobs', 'orders-dead'] });
    const verify = (...flags) =>
      command('verify', '--objects', objects, '--logs', logs[0], '--before', 'promote', ...flags).passed;
    expect([verify(), verify('--only', 'billing')]).toEqual([false, true]);
    command('release', '--only', 'orders');
    expect(verify()).toBe(true);
  });
});

describe('forget', () => {
  it('drops an instance, and its graph with the last one, and says what a cluster does', async () => {
    const { generate, command, writable, out } = migration({ ...TWO_MODULES, 'a.tf': queue('a') });
    generate(...TRUSTED);
    expect(command('forget', '--only', 'module.orders.aws_sqs_queue.jobs').status).toBe(1);
    expect(command('forget', '--only', 'orders').notes[0]).toMatch(/prunes.*retain/);
    expect(Object.keys(await writable())).toEqual(['billing-jobs', 'billing-dead', 'a']);
    command('forget', '--only', 'billing');
    expect(Object.keys(filesIn(out)).filter((file) => file.endsWith('.yaml'))).toEqual([
      'kustomization.yaml',
      'sqs-queue-a.yaml',
    ]);
    expect(command('audit').passed).toBe(true);
  });

  it('deletes an edited file only when forced', () => {
    const { generate, command, out } = migration(TWO_MODULES);
    generate(...TRUSTED);
    appendFileSync(path.join(out, 'instance-orders.yaml'), '# mine\n');
    expect(command('forget', '--only', '.')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('instance-orders.yaml'),
    });
    command('forget', '--only', '.', '--force');
    expect(Object.keys(filesIn(out)).filter((file) => file.endsWith('.yaml'))).toEqual(['kustomization.yaml']);
  });

  it('is the remedy for a released file that has moved elsewhere', () => {
    const { generate, command, out } = migration({ 'main.tf': queue('a') + queue('b') });
    generate(...TRUSTED);
    command('release', '--only', 'aws_sqs_queue.a');
    rmSync(path.join(out, 'sqs-queue-a.yaml'));
    expect(command('audit').criteria[0].problems).toMatchObject([
      { message: expect.stringContaining('ack-adopt forget') },
    ]);
    command('forget', '--only', 'aws_sqs_queue.a');
    expect(command('audit').passed).toBe(true);
  });
});

it.each([
  [['release'], /Say which objects/],
  [['forget', '--only', 'module.odrers'], /No object .* matches the scope.*module.orders/],
  [['promote'], /--objects FILE and --logs FILE/],
])('refuses %j and changes nothing', ([name, ...flags], message) => {
  const { generate, command, out } = migration(TWO_MODULES);
  generate(...TRUSTED);
  const before = filesIn(out);
  expect(command(name, ...flags)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(filesIn(out)).toEqual(before);
});

it("gives a second wave the IAM policy and kro's role of both, since they replace the first's", () => {
  const { generate, text } = migration({
    ...TWO_MODULES,
    'logs.tf': 'resource "aws_s3_bucket" "logs" { bucket = "logs" }',
  });
  generate(...GATED, '--only', 'orders');
  generate(...GATED, '--only', 'aws_s3_bucket.logs');
  expect(text('ADOPTION_REPORT.md')).toMatch(/"Sid":"s3".*"Sid":"sqs".*resources: \[svcs, svcs\/status\]/s);
});

it("keeps a flat report's steps from another workspace that its scope also fits", () => {
  const { generate, command, text } = migration({ 'main.tf': queue('a', { name: 'a-${terraform.workspace}' }) });
  for (const workspace of ['dev', 'prod']) generate(...TRUSTED, '--workspace', workspace, '--only', 'aws_sqs_queue.a');
  const [, flags] = /cluster.sh verify (.*)/.exec(text('ADOPTION_REPORT.md'));
  const { changes } = command('promote', '--undo', ...flags.split(' '));
  expect(changes.madeReadOnly.map(({ deployment }) => deployment)).toEqual(['@prod']);
});

describe('the generate that status prints for a folder that is not gated', () => {
  const nextIn = (cwd) => JSON.parse(ackAdopt(['status', '.', '--json'], { cwd }).stdout).deployments[0].next;
  /** Those that write the decommission steps. */
  function commandsIn(cwd) {
    const { stdout } = ackAdopt(['status', '.', '--json'], { cwd });
    const commands = Array.from(stdout.matchAll(/`ack-adopt (generate .*?)`/g), ([, words]) => words.split(' '));
    expect(commands).not.toEqual([]);
    return commands;
  }

  it('leaves out what the last one excluded', async () => {
    const { generate, writable, directory } = migration({ 'main.tf': queue('a') + queue('b') });
    generate(...TRUSTED, '--exclude', 'aws_sqs_queue.b');
    const [, flags] = /`ack-adopt (.*?)`/.exec(nextIn(directory).why);
    expect(ackAdopt(flags.split(' '), { cwd: directory }).status).toBe(0);
    expect(await writable()).toEqual({ a: true });
  });

  it.each([
    ['--observe', '--only', 'aws_sqs_queue.b'],
    ['--observe', '--exclude', 'aws_sqs_queue.a', '--exclude', 'aws_sqs_queue.c'],
  ])('leaves read-only what a later run made so with %s %s', async (...later) => {
    const { generate, writable, directory } = migration({ 'main.tf': queue('a') + queue('b') + queue('c') });
    generate(...TRUSTED);
    generate(...TRUSTED, ...later);
    for (const command of commandsIn(directory)) expect(ackAdopt(command, { cwd: directory }).status).toBe(0);
    expect(await writable()).toEqual({ a: true, b: false, c: true });
  });

  it('leaves read-only another deployment that a later run observed', async () => {
    const { generate, writable, directory } = migration({
      'dev/main.tf': queue('a', { name: 'dev' }),
      'prod/main.tf': queue('a', { name: 'prod' }),
    });
    generate(...TRUSTED);
    generate(...TRUSTED, '--observe', '--only', 'prod');
    const [command] = commandsIn(directory);
    expect(nextIn(directory).why).toContain('so generate has --gated');
    ackAdopt(command, { cwd: directory });
    expect(Object.values(await writable())).toEqual([true, false]);
  });

  it('starts the next wave in one root, though another has a resource of that address', () => {
    const { generate, directory } = migration({
      'dev/main.tf': queue('a', { name: 'dev' }),
      'prod/main.tf': queue('a', { name: 'prod' }),
    });
    generate(...TRUSTED, '--observe', '--only', 'prod');
    const { deployments } = JSON.parse(ackAdopt(['status', '.', '--json'], { cwd: directory }).stdout);
    expect(deployments.find(({ root }) => root === 'dev').next.command).toMatch(/ --only dev::aws_sqs_queue\.a$/);
  });

  it('makes nothing writable that a later run excluded, and leaves out what ack-adopt.yaml does', async () => {
    const kept = ['a', 'b', 'c', 'd'].map((label) => queue(label)).join('');
    const files = { 'main.tf': kept + queue('banned'), 'ack-adopt.yaml': 'exclude: aws_sqs_queue.banned\n' };
    const { generate, edit, writable, directory } = migration(files);
    generate(...TRUSTED);
    edit('new.tf', queue('new'));
    generate(...TRUSTED, ...['a', 'banned', 'new'].flatMap((label) => ['--exclude', `aws_sqs_queue.${label}`]));
    for (const command of commandsIn(directory)) expect(ackAdopt(command, { cwd: directory }).status).toBe(0);
    expect(await writable()).toEqual({ a: true, b: true, c: true, d: true, new: false });
  });

  it('does not outrank an exclusion that ack-adopt.yaml has gained since', async () => {
    const kept = ['a', 'b', 'c', 'd'].map((label) => queue(label)).join('');
    const { generate, edit, writable, directory } = migration({ 'main.tf': kept });
    generate(...TRUSTED);
    generate(...TRUSTED, '--observe', '--only', 'aws_sqs_queue.b');
    edit('main.tf', kept + queue('banned'));
    edit('ack-adopt.yaml', 'exclude: aws_sqs_queue.banned\n');
    for (const command of commandsIn(directory)) expect(ackAdopt(command, { cwd: directory }).status).toBe(0);
    expect(await writable()).toEqual({ a: true, b: false, c: true, d: true });
  });

  it('still writes the patch of what is promoted, with a rename since', () => {
    const { generate, edit, text, directory } = migration({ 'main.tf': queue('a') + queue('b') + queue('c') });
    generate(...TRUSTED);
    generate(...TRUSTED, '--observe', '--only', 'aws_sqs_queue.c');
    const moved = 'moved {\n  from = aws_sqs_queue.a\n  to = aws_sqs_queue.d\n}\n';
    edit('main.tf', queue('d', { name: 'a' }) + queue('b') + queue('c') + moved);
    ackAdopt(commandsIn(directory)[0], { cwd: directory });
    const forgotten = Array.from(
      text('decommission/root.patch').matchAll(/^\+\s+from\s+= aws_sqs_queue\.(\w)/gm),
      ([, name]) => name,
    );
    expect(forgotten).toEqual(expect.arrayContaining(['b', 'd']));
    expect(forgotten).not.toContain('c');
  });

  it('adds no gate where no later run has held anything back', () => {
    const files = { 'main.tf': queue('a') + queue('b') + queue('c'), 'ack-adopt.yaml': 'exclude: aws_sqs_queue.c\n' };
    const { generate, directory } = migration(files);
    generate(...TRUSTED);
    generate(...TRUSTED, '--only', 'aws_sqs_queue.a');
    expect(commandsIn(directory).flat()).not.toContain('--gated');
  });

  it('starts no wave for what ack-adopt.yaml excludes, for as long as it does', () => {
    const files = { 'main.tf': queue('a') + queue('b'), 'ack-adopt.yaml': 'exclude: aws_sqs_queue.b\n' };
    const { generate, command, edit, directory } = migration(files);
    generate(...TRUSTED);
    command('release', '--only', 'aws_sqs_queue.a');
    expect(nextIn(directory)).toBeUndefined();
    edit('ack-adopt.yaml', '{}');
    generate(...TRUSTED, '--only', 'aws_sqs_queue.a');
    expect(nextIn(directory).command).toMatch(/ --only aws_sqs_queue\.b$/);
  });

  it('does not outrank what ack-adopt.yaml excludes', () => {
    const files = { 'main.tf': queue('a') + queue('b'), 'ack-adopt.yaml': 'exclude: aws_sqs_queue.b\n' };
    const { generate, directory } = migration(files);
    generate(...WHERE);
    expect(nextIn(directory).command).toMatch(/--discovered (?!.*--exclude)/);
  });

  it('keeps --observe for discovery, and says so when it lifts it', () => {
    const { generate, directory } = migration({ 'main.tf': queue('a') });
    generate(...WHERE, '--observe');
    expect(nextIn(directory).command).toMatch(/--discovered .*--observe/);
    generate(...TRUSTED, '--observe');
    const { why, command } = nextIn(directory);
    expect(why).toContain('leaves out --observe, so it writes the ready objects writable');
    expect(command).not.toContain('--observe');
  });
});

it('status counts the stages, and names the next command at each', async () => {
  const { generate, command, promote, directory } = migration(TWO_MODULES);
  const status = () => JSON.parse(ackAdopt(['status', '.', '--json'], { cwd: directory }).stdout).deployments[0];
  const follow = () => ackAdopt(status().next.command.split(' ').slice(1), { cwd: directory }).status;

  generate(...WHERE, '--gated', '--only', 'orders');
  expect(status()).toMatchObject({
    stages: { observing: 2, promoted: 0, released: 0 },
    outOfScope: 2,
    blocker: { objects: 2, reason: expect.stringContaining('No evidence') },
    next: {
      command: expect.stringMatching(
        /discover.sh .* && ack-adopt generate \. .*--discovered ack-adoption\/ack-discovery .*--only orders$/,
      ),
    },
  });
  generate(...TRUSTED, '--only', 'orders');
  expect(status().next.command).toMatch(/^ack-adopt promote ack-adoption --objects/);
  await promote();
  expect([follow(), status().stages]).toEqual([0, { observing: 0, promoted: 0, released: 2 }]);
  expect([follow(), status().stages]).toEqual([0, { observing: 2, promoted: 0, released: 2 }]);
  await promote();
  command('release', '--only', '.');
  expect(status().next).toBeUndefined();
});
