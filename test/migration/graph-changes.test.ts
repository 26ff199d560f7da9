import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ackAdopt } from '../support/cli.js';
import {
  applied,
  call,
  FORMAT_1,
  firstRelease,
  migration,
  OPTIONAL,
  SVC,
  TRUSTED,
  TWO_MODULES,
  WHERE,
} from './support.js';

const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const graphsOf = ({ yaml }) => yaml('kustomization.yaml').resources.filter((file) => file.startsWith('rgd-'));
const kindsIn = async (out) => Object.fromEntries((await applied(out)).map(({ name, graphKind }) => [name, graphKind]));
const isSuspended = (text) => parse(text).metadata.annotations?.['kro.run/reconcile'] === 'suspended';

describe('one graph serves all the instances of a module', () => {
  it.each([
    ['orders', 'billing'],
    ['billing', 'orders'],
  ])('when %s is generated before %s, and only orders has the third member', async (first, second) => {
    const svc = OPTIONAL.replace(/length\(.*/, 'var.name == "orders" ? 1 : 0');
    const { generate, text, out } = migration({ ...TWO_MODULES, 'svc/main.tf': svc });
    generate(...TRUSTED, '--only', first);
    const before = text(`instance-${first}.yaml`);
    const run = generate(...TRUSTED, '--only', second);

    expect([run.status, graphsOf(run), text(`instance-${first}.yaml`)]).toEqual([0, ['rgd-svc.yaml'], before]);
    const names = Object.keys(await kindsIn(out)).sort();
    expect(names).toEqual([
      'billing-dead',
      'billing-jobs',
      'orders-dead',
      expect.stringMatching(/^orders-extra/),
      'orders-jobs',
    ]);
    expect(generate(...TRUSTED, '--only', second, '--check').stale).toEqual([]);
  });

  it.each([
    ['is not ready', [...TRUSTED, '--observe'], 1],
    ['is ready, and so must have its exact text', TRUSTED, 2],
  ])("when a released wave had a policy's keys in another order, and the next %s", (_, flags, graphs) => {
    const svc = (policy: object) =>
      SVC.replace(
        '-dead" }',
        `-dead" }\nresource "aws_iam_role" "it" {\n name = var.name\n assume_role_policy = ${JSON.stringify(JSON.stringify(policy))}\n}`,
      );
    const { generate, command, edit } = migration({
      ...TWO_MODULES,
      'svc/main.tf': svc({ Version: '2012-10-17', Statement: [] }),
    });
    generate(...TRUSTED, '--only', 'orders');
    expect(command('release', '--only', 'orders').status).toBe(0);
    edit('svc/main.tf', svc({ Statement: [], Version: '2012-10-17' }));
    const run = generate(...flags, '--only', 'billing');
    expect([run.status, graphsOf(run).length]).toEqual([0, graphs]);
  });

  it('and keeps, but refuses, a field that the module no longer has', () => {
    const { generate, edit } = migration(TWO_MODULES);
    generate(...TRUSTED);
    edit('svc/main.tf', SVC.replace('var.timeout', '30').replace(/variable "timeout".*/, ''));
    edit('main.tf', TWO_MODULES['main.tf'].replace(/.*timeout.*\n/g, ''));
    const run = generate(...TRUSTED);
    expect([run.status, graphsOf(run)]).toEqual([0, ['rgd-svc.yaml']]);
    expect(run.yaml('rgd-svc.yaml').spec.schema.spec.timeout).toMatch(/^integer \| validation="false"/);
    expect(generate(...TRUSTED, '--check').stale).toEqual([]);
  });
});

describe('a graph is not updated', () => {
  const outdated = (run) => run.diagnostics.find(({ code }) => code === 'graph-outdated')?.message;

  it('if a field changes its type', () => {
    const { generate, edit, text } = migration(TWO_MODULES);
    generate(...TRUSTED);
    const before = text('rgd-svc.yaml');
    edit('svc/main.tf', SVC.replace('default = 30', 'type = string'));
    expect(outdated(generate(...TRUSTED))).toContain('kro refuses the new type of spec.timeout');
    expect(text('rgd-svc.yaml')).toBe(before);
  });

  it('if the old instances would give it other names for a moment', () => {
    const { generate, edit } = migration(TWO_MODULES);
    generate(...TRUSTED);
    edit('svc/main.tf', SVC.replaceAll('}-', '}'));
    edit('main.tf', call('orders', { name: 'orders-' }) + call('billing', { name: 'billing-' }));
    expect(outdated(generate(...TRUSTED))).toContain('between applying the graph and its instance');
  });
});

it("keeps a member's recorded name under adopt, and gives the next instance the short one in the same graph", () => {
  const svc = (name: string) => SVC.replace('"dead" {', `"${name}" {`);
  const { generate, edit } = migration({ 'main.tf': call('orders'), 'svc/main.tf': svc('old') });
  generate(...TRUSTED);
  edit('svc/main.tf', svc('dead'));
  generate(...TRUSTED, '--move', 'orders');
  generate(...TRUSTED, '--moved', 'orders');
  edit('main.tf', call('orders') + call('billing'));
  const run = generate(...TRUSTED);
  const entries = ['orders', 'billing'].map((name) => run.yaml(`instance-${name}.yaml`).spec.adopt.dead);
  expect([run.status, graphsOf(run).length]).toEqual([0, 1]);
  expect(entries).toEqual([{ objectName: 'orders-old', readOnly: false }, { readOnly: false }]);
});

it('leaves a graph out of the kustomization while no instance can be applied', () => {
  const { generate } = migration({ ...TWO_MODULES, 'svc/main.tf': `${SVC}resource "aws_sqs_queue" "unnamed" {}` });
  const run = generate(...TRUSTED);
  expect([run.status, graphsOf(run), existsSync(path.join(run.out, 'rgd-svc.yaml'))]).toEqual([0, [], true]);
});

describe('a graph of the first release', () => {
  it('stays for its instances, and a new one gets another name and Kind', async () => {
    const { rerun, edit, text, out, writable } = firstRelease();
    edit('more.tf', 'module "audit" {\n  source = "./svc"\n  label = "audit"\n}\n');
    const run = rerun();
    expect([run.status, codesOf(run)]).toEqual([0, ['graph-outdated']]);
    for (const file of ['rgd-svc.yaml', 'instance-orders.yaml'])
      expect(text(file)).toBe(FORMAT_1[`ack-adoption/${file}`]);
    expect(await kindsIn(out)).toMatchObject({ 'orders-jobs': 'Svc', 'audit-jobs': 'SvcV2' });
    expect(await writable()).toMatchObject({ 'orders-jobs': true });
    expect(rerun('--check').stale).toEqual([]);
  });

  it('makes a member read-only whose spec it can no longer give', async () => {
    const { rerun, edit, writable } = firstRelease();
    const [reply] = Object.entries(FORMAT_1).filter(([, text]) => /orders-jobs"[^$]*VisibilityTimeout/.test(text));
    edit(reply[0], reply[1].replace(/(VisibilityTimeout": ?)"30"/, '$1"45"'));
    rerun();
    expect(await writable()).toMatchObject({ 'orders-jobs': false, 'orders-dead': true });
  });

  it('is left in two steps, and stays in the kustomization until the last is done', async () => {
    const { rerun, text, out } = firstRelease();
    const specs = async () =>
      Object.fromEntries((await applied(out)).map(({ name, json, isWritable }) => [name, [json.spec, isWritable]]));
    const before = await specs();

    const first = rerun('--move', 'orders');
    expect([first.status, codesOf(first).sort()]).toEqual([0, ['graph-outdated', 'instance-moving']]);
    expect(await kindsIn(out)).toMatchObject({ 'orders-jobs': 'SvcV2', 'billing-jobs': 'Svc' });
    rerun('--move', 'instance-billing.yaml');
    const between = rerun('--moved', 'orders');
    expect([between.status, graphsOf(between)]).toEqual([0, ['rgd-svc-v2.yaml', 'rgd-svc.yaml']]);
    expect(['orders', 'billing'].map((name) => isSuspended(text(`instance-${name}.yaml`)))).toEqual([false, true]);
    expect(rerun('--check').stale).toEqual([]);

    const last = rerun('--moved', 'billing');
    expect([last.status, codesOf(last), graphsOf(last)]).toEqual([0, [], ['rgd-svc-v2.yaml']]);
    expect(existsSync(path.join(out, 'rgd-svc.yaml'))).toBe(false);
    expect(await specs()).toEqual(before);
  });

  it('says when a scope moves nothing', () => {
    const { rerun, directory } = firstRelease();
    expect(codesOf(rerun('--only', 'billing', '--move', 'orders'))).toContain('not-moved');
    expect(ackAdopt(['generate', directory, '--move', 'ordres'])).toMatchObject({ status: 2 });
  });
});

describe('an instance that waits for discovery and is out of scope', () => {
  // CEL lacks `md5`, so a graph takes only the names of its own instances.
  const svc = `${SVC}resource "aws_sqs_queue" "unnamed" { tags = { Hash = md5(var.name) } }`;

  it('is not refused by the schema that another run writes', () => {
    const { generate } = migration({ ...TWO_MODULES, 'svc/main.tf': svc });
    const runs = ['orders', 'billing'].map((scope) => generate(...TRUSTED, '--only', scope));
    expect(runs.map(({ status }) => status)).toEqual([0, 0]);
    const { stale } = generate(...TRUSTED, '--only', 'orders', '--check');
    expect(stale.filter((file) => file.endsWith('.yaml'))).toEqual([]);
  });

  it('keeps the member that only it has', () => {
    const optional = OPTIONAL.replace(/length\(.*/, 'var.name == "orders" ? 1 : 0');
    const { generate } = migration({
      ...TWO_MODULES,
      'svc/main.tf': `${optional}resource "aws_sqs_queue" "unnamed" {}`,
    });
    generate(...TRUSTED, '--only', 'orders');
    const run = generate(...TRUSTED, '--only', 'billing');
    expect([run.status, run.yaml('rgd-svc.yaml').spec.resources.map(({ id }) => id)]).toEqual([
      0,
      expect.arrayContaining(['extra']),
    ]);
  });
});

describe('the run that makes a graph take fewer instances says so', () => {
  const narrowed = (run) => run.diagnostics.find(({ code }) => code === 'graph-narrowed')?.message;
  const withTag = (value: string) => SVC.replace('visibility', `tags = { A = ${value} }\nvisibility`);
  const calls = TWO_MODULES['main.tf'];

  it.each([
    ['it refuses spec.timeout', SVC.replace('var.timeout', '30'), calls],
    [
      'it needs spec.team',
      `${withTag('var.team')}variable "team" {}`,
      calls.replaceAll('timeout', 'team = "a"\ntimeout'),
    ],
    ['spec.timeout must pass `self == 30`', withTag('md5(var.timeout)'), calls],
    ['it refuses `create`, because ', withTag('md5(var.name)'), calls],
  ])('once: %s', (clause, svc, root) => {
    const { generate, edit } = migration(TWO_MODULES);
    generate(...WHERE);
    edit('svc/main.tf', svc);
    edit('main.tf', root);
    expect(narrowed(generate(...WHERE))).toContain(clause);
    const again = generate(...WHERE, '--check');
    expect([narrowed(again), again.stale]).toEqual([undefined, []]);
  });

  it('but not for a new input with a default', () => {
    const { generate, edit } = migration(TWO_MODULES);
    generate(...WHERE);
    edit('svc/main.tf', `${withTag('var.team')}variable "team" { default = "a" }`);
    expect(codesOf(generate(...WHERE))).toEqual([]);
  });
});

it('warns when the earlier graph is not there to compare with', () => {
  const { generate, out } = migration(TWO_MODULES);
  generate(...TRUSTED);
  rmSync(path.join(out, 'rgd-svc.yaml'));
  expect(codesOf(generate(...TRUSTED))).toEqual(['graph-uncompared']);
});

it('offers the whole scope before a move, where that would update the graph', () => {
  const { generate, edit } = migration(TWO_MODULES);
  generate(...TRUSTED);
  edit('svc/main.tf', SVC.replace('visibility', 'delay_seconds = 5\nvisibility'));
  const { remedy } = generate(...TRUSTED, '--only', 'orders').diagnostics.find(({ code }) => code === 'graph-outdated');
  expect(remedy).toMatch(/^To update it, generate with all its instances in scope/);
  expect(codesOf(generate(...TRUSTED))).toEqual([]);
});

describe('a move', () => {
  const idle = (run) => run.diagnostics.find(({ code }) => code === 'not-moved')?.message;

  it('is not begun for a graph that is up to date, nor finished before it is begun', () => {
    const { generate } = migration(TWO_MODULES);
    generate(...TRUSTED);
    expect(idle(generate(...TRUSTED, '--move', 'orders'))).toContain('its graph is not outdated');
    expect(idle(firstRelease().rerun('--move', 'orders', '--moved', 'orders'))).toContain('no earlier run has begun');
  });

  it('is the next step of status and the report until it is finished', () => {
    const { rerun, command, text } = firstRelease();
    rerun('--move', 'orders');
    expect(command('status').deployments[0].next.command).toMatch(
      /^ack-adopt generate .* --moved instance-orders.yaml$/,
    );
    expect(text('ADOPTION_REPORT.md')).toContain('**Next step:** Finish the move of instance-orders.yaml');
    rerun('--moved', 'orders');
    expect(command('status').deployments[0].next.command).not.toContain('--moved');
  });

  it('of a released instance ends when the user removes the annotation', () => {
    const { rerun, command, text, edit } = firstRelease();
    rerun('--move', 'orders', '--move', 'billing');
    command('release', '--only', 'orders', '--force');
    const { remedy } = rerun('--moved', 'billing').diagnostics.find(({ code }) => code === 'instance-moving');
    expect(remedy).toContain('Remove the annotation kro.run/reconcile from instance-orders.yaml');
    edit(
      'ack-adoption/instance-orders.yaml',
      text('instance-orders.yaml').replace(/.*annotations:\n.*suspended\n/, ''),
    );
    const last = rerun();
    expect([last.status, codesOf(last), graphsOf(last)]).toEqual([0, ['released-still-declared'], ['rgd-svc-v2.yaml']]);
  });

  it('must be finished before a release', () => {
    const { rerun, command } = firstRelease();
    rerun('--move', 'orders');
    const refusal = command('release', '--only', 'orders');
    expect([refusal.status, refusal.refused[0].reason]).toEqual([
      1,
      expect.stringContaining('--moved instance-orders.yaml'),
    ]);
    rerun('--moved', 'orders');
    expect(command('release', '--only', 'orders').status).toBe(0);
  });
});
