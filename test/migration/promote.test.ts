import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ackAdopt, filesIn } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import {
  ACCOUNT,
  applied,
  call,
  migration,
  OPTIONAL,
  observed,
  queue,
  REGION,
  SVC,
  summed,
  TRUSTED,
  TWO_MODULES,
  WHERE,
} from './support.js';

const GATED = [...TRUSTED, '--gated'];
const SHARDS = `${SVC}resource "aws_sqs_queue" "shard" {\n for_each = toset(["x", "y"])\n name = "\${var.name}-\${each.key}"\n}\n`;

/** What discover.sh saves of the queue `a`. */
function discoveryWithDelay(delay) {
  const url = `https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/a`;
  const Attributes = {
    QueueArn: `arn:aws:sqs:${REGION}:${ACCOUNT}:a`,
    DelaySeconds: String(delay),
    VisibilityTimeout: '30',
  };
  return discovered({
    'sqs get-queue-url --queue-name a': { QueueUrl: url },
    [`sqs get-queue-attributes --queue-url ${url} --attribute-names All`]: { Attributes },
    [`sqs list-queue-tags --queue-url ${url}`]: {},
  });
}

describe('a gated folder', () => {
  it('stays gated without the flag, and fails the audit if an object is made writable by hand', async () => {
    const { generate, writable, text, out } = migration({ 'main.tf': queue('a') });
    expect(generate(...GATED).resources).toMatchObject([{ verdict: 'ready', stage: 'observing' }]);
    generate(...TRUSTED);
    expect(await writable()).toEqual({ a: false });

    writeFileSync(path.join(out, 'sqs-queue-a.yaml'), text('sqs-queue-a.yaml').replace(/.*read-only.*\n/, ''));
    expect(ackAdopt(['audit', out])).toMatchObject({ status: 1, stdout: expect.stringContaining('is not promoted') });
  });

  it('changes a promoted object for discovery, and not for the source alone', async () => {
    const { generate, promote, edit, writable } = migration({ 'main.tf': queue('a') });
    generate(...GATED);
    await promote();
    edit('main.tf', queue('a', { delay: 5 }));
    const fromSource = generate(...TRUSTED);
    expect(fromSource.yaml('sqs-queue-a.yaml').spec.delaySeconds).toBe('0');
    expect(fromSource.diagnostics).toMatchObject([{ code: 'kept-without-evidence' }]);
    expect(summed(generate(...WHERE))).toEqual({ kept: ['aws_sqs_queue.a'] });

    const fromAws = generate(...WHERE, '--discovered', discoveryWithDelay(7));
    expect([fromAws.yaml('sqs-queue-a.yaml').spec.delaySeconds, await writable()]).toEqual(['7', { a: true }]);
    expect(summed(generate(...WHERE, '--observe')).madeReadOnly).toEqual(['aws_sqs_queue.a']);
  });
});

it.each([[[]], [['--ignore-drift']]])(
  'demotes a promoted object that gets another writer, with %j and no evidence',
  async (flags) => {
    const { generate, promote, edit, writable } = migration({ 'main.tf': queue('a') });
    generate(...GATED);
    await promote();
    edit('main.tf', queue('a').replace('}', 'lifecycle { ignore_changes = [delay_seconds] }\n}'));
    generate(...TRUSTED, ...flags);
    expect(await writable()).toEqual({ a: false });
  },
);

it('prints commands that mean one root, and the kept object rather than its replacement', () => {
  const source = (name) => call('orders', { name, source: '../svc' }) + queue('a', { name });
  const { generate, command, edit, directory } = migration({
    'prod/main.tf': source('p'),
    'stage/main.tf': source('s'),
    'svc/main.tf': SVC,
  });
  const scopesIn = (text) => text.match(/--only \S*[^\s.]/g).flatMap((flag) => flag.replaceAll("'", '').split(' '));
  generate(...TRUSTED);
  const [prod] = JSON.parse(ackAdopt(['status', directory, '--json']).stdout).deployments;
  const released = command('release', '--preview', ...scopesIn(prod.next.command)).changes.released;
  expect(released.map(({ root }) => root)).toEqual(['prod', 'prod', 'prod']);

  edit('prod/main.tf', source('p').replace(/name = "p"\n {2}delay/, 'name = "q"\n delay'));
  const [{ remedy }] = generate(...TRUSTED).diagnostics;
  expect(command('forget', ...scopesIn(remedy)).changes.removed).toMatchObject([{ name: 'prod-a' }]);
});

describe('promote', () => {
  it.each([[[]], [['--sync-waves']], [['--flat']]])(
    'gives the files that an ungated run with %j writes',
    async (flags) => {
      const files = { 'main.tf': call('orders') + queue('a'), 'svc/main.tf': SHARDS };
      const manifests = ({ out }) => Object.entries(filesIn(out)).filter(([file]) => file.endsWith('.yaml'));
      const [gated, ungated] = [migration(files), migration(files)];
      ungated.generate(...TRUSTED, ...flags);
      gated.generate(...GATED, ...flags);
      const observing = manifests(gated);

      expect((await gated.promote()).status).toBe(0);
      expect(manifests(gated)).toEqual(manifests(ungated));
      // Only a run reads the source, which the release patch needs.
      expect(gated.generate(...GATED, ...flags, '--check').stale).toEqual([
        'decommission/root.patch',
        'decommission/release.sh',
        'ADOPTION_REPORT.md',
      ]);
      gated.command('promote', '--undo');
      expect(manifests(gated)).toEqual(observing);
    },
  );

  it('takes only what is in scope, ready and read, down to one item of a list, and says why not the others', async () => {
    const { generate, command, writable, out } = migration({
      'main.tf': call('orders') + queue('a') + queue('b'),
      'svc/main.tf': SHARDS,
    });
    generate(...GATED);
    generate(...WHERE, '--only', 'aws_sqs_queue.a');
    const { objects, logs } = await observed(out, project({}), { without: ['orders-shard-x'] });
    const flags = ['--objects', objects, '--logs', logs[0], '--only', 'orders', '--only', 'aws_sqs_queue.a'];

    const before = filesIn(out);
    const preview = command('promote', ...flags, '--preview');
    expect(filesIn(out)).toEqual(before);
    const result = command('promote', ...flags);
    expect([result.status, result.changes]).toEqual([1, preview.changes]);
    expect(result.refused).toMatchObject([
      { name: 'a', reason: expect.stringContaining('not ready') },
      { name: 'orders-shard-x', reason: expect.stringContaining('not among the saved objects') },
    ]);
    expect(await writable()).toEqual({
      a: false,
      b: false,
      'orders-jobs': true,
      'orders-dead': true,
      'orders-shard-x': false,
      'orders-shard-y': true,
    });
  });

  it("is undone for a member that only some instances have, as in terraform-aws-modules' queues", async () => {
    const module = `variable "name" {}
      variable "timeout" {}
      resource "aws_sqs_queue" "main" { name = var.name }
      resource "aws_sqs_queue" "dlq" {
        count = var.timeout > 30 ? 1 : 0
        name  = "\${var.name}-dlq"
      }
      resource "aws_sqs_queue" "retry" {
        count          = var.timeout > 30 ? 1 : 0
        name           = "\${var.name}-retry"
        redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dlq[0].arn, maxReceiveCount = 3 })
      }`;
    const { generate, command, text, out } = migration({
      'main.tf': call('orders', { timeout: 60 }) + call('billing'),
      'svc/main.tf': module,
    });
    generate(...TRUSTED);
    const rgd = text('rgd-svc.yaml').replace(
      /\$\{(string\(schema.spec.\?adopt.\?dlq.\?readOnly.*)\}/,
      '${cel.bind(perItem, name, $1)}',
    );
    expect(rgd).toContain('cel.bind(perItem, name, string(schema.spec.?adopt.?dlq.?readOnly');
    writeFileSync(path.join(out, 'rgd-svc.yaml'), rgd);
    expect(command('promote', '--undo').changes.madeReadOnly).toHaveLength(4);
    expect(text('instance-orders.yaml')).not.toContain('readOnly: false');
  });

  it("lets a new instance share a promoted one's graph, and changes none of its objects", async () => {
    const { generate, promote, out } = migration({ ...TWO_MODULES, 'svc/main.tf': OPTIONAL });
    generate(...GATED, '--only', 'billing');
    await promote();
    const before = await applied(out);
    expect(generate(...GATED).status).toBe(0);
    const after = await applied(out);
    expect(after.filter(({ name }) => name.startsWith('billing'))).toEqual(before);
    expect(after.map(({ graphKind }) => graphKind)).toEqual(Array(5).fill('Svc'));
  });

  it('promotes nothing on an empty log, and changes no edited file', async () => {
    const { generate, command, promote, writable, out } = migration({ 'main.tf': queue('a') });
    generate(...GATED);
    const { objects, logs } = await observed(out, project({}));
    writeFileSync(logs[0], '');
    expect(command('promote', '--objects', objects, '--logs', logs[0], '--force').refused).toHaveLength(1);
    appendFileSync(path.join(out, 'sqs-queue-a.yaml'), '# mine\n');
    expect(await promote()).toMatchObject({ status: 2, stderr: expect.stringContaining('were edited') });
    expect(await writable()).toEqual({ a: false });
  });

  it('wants a whole new reading of an object whose promotion was undone, although ACK has adopted it', async () => {
    const { generate, command, promote, out } = migration({ 'main.tf': queue('a') });
    generate(...GATED);
    await promote();
    command('promote', '--undo');
    const { objects, logs } = await observed(out, project({}));
    const saved = JSON.parse(readFileSync(objects, 'utf8'));
    saved.items[0].metadata.finalizers = ['finalizers.sqs.services.k8s.aws/Queue'];
    saved.items[0].metadata.annotations['services.k8s.aws/adopted'] = 'true';
    writeFileSync(objects, JSON.stringify(saved));
    const emptyLog = path.join(project({ 'empty.log': '' }), 'empty.log');

    expect(command('promote', '--objects', objects, '--logs', emptyLog).passed).toBe(false);
    expect(command('promote', '--objects', objects, '--logs', logs[0]).passed).toBe(true);
  });

  it('gates a folder in which it is undone, so that the next run does not undo that', async () => {
    const { generate, command, writable } = migration({ 'main.tf': queue('a') + queue('b') });
    generate(...TRUSTED);
    expect(command('promote', '--undo', '--only', 'aws_sqs_queue.a').notes[0]).toContain('now gated');
    generate(...TRUSTED);
    expect(await writable()).toEqual({ a: false, b: true });
  });
});
