import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { verifyAdoption } from '../../src/verify/index.js';
import { ackAdopt } from '../support/cli.js';
import { project } from '../support/project.js';
import { CONTROLS, edited, generated, MODULES, recording } from './support.js';

const DEPLOYED_VPC = JSON.parse(
  recording('observing').item('main').metadata.annotations['services.k8s.aws/adoption-fields'],
).vpcId;
const SOURCE = {
  ...CONTROLS,
  'ack-adopt.yaml': `roots:\n  template.yaml:\n    identifiers:\n      Main: ${DEPLOYED_VPC}\n`,
};

async function filesFor({ objects, log }, options = {}, source = SOURCE) {
  const { folder } = await generated(source, { trustSource: true, ...options });
  const saved = project({ 'objects.json': objects, 'controllers.log': log });
  return { directory: folder, objects: path.join(saved, 'objects.json'), logs: [path.join(saved, 'controllers.log')] };
}

async function verified(saved, { before = undefined, ...options } = {}, source = SOURCE) {
  const result = verifyAdoption({ ...(await filesFor(saved, options, source)), before });
  return { ...result, of: (name) => result.objects.find((object) => object.name === name) };
}

function withLines(saved, keep: (line: string) => boolean) {
  return { ...saved, log: edited(saved.log, (lines) => lines.split('\n').filter(keep).join('\n')) };
}

function only(saved, ...names: string[]) {
  return { ...saved, objects: { items: names.map(saved.item) } };
}

describe('while observing', () => {
  test('each object has its outcome', async () => {
    const { of, passed } = await verified(recording('observing'));
    expect(of('jobs')).toMatchObject({ outcome: 'no-difference', differences: [], fails: false });
    expect(of('main')).toMatchObject({ outcome: 'not-found', fails: false });
    expect(of('worker')).toMatchObject({
      outcome: 'differs',
      differences: [{ field: 'inlinePolicies', writes: true }],
      fails: true,
    });
    expect(of('reports').differences).toContainEqual({ field: 'publicAccessBlock.blockPublicACLs', writes: true });
    expect(of('web')).toMatchObject({ outcome: 'differs', fails: false });
    expect(of('web').differences).toContainEqual({ field: 'registryID', writes: false });
    expect(passed).toBe(false);
  });

  test('a difference fails only a ready object', async () => {
    const { of, passed } = await verified(recording('observing'), { trustSource: false });
    expect([of('worker').outcome, passed]).toEqual(['differs', true]);
  });

  test('an object that is missing, or in another namespace, is not applied', async () => {
    const saved = recording('observing');
    saved.item('jobs').metadata.namespace = 'other';
    const { totals, passed } = await verified(only(saved, 'jobs'));
    expect([totals['not-applied'], passed]).toEqual([7, true]);
  });

  test('promotion needs every ready object to have been seen', async () => {
    const { of } = await verified(
      withLines(only(recording('observing'), 'jobs', 'main', 'orders'), (line) => !line.includes('ack-eventbridge')),
      { before: 'promote' },
    );
    expect(['jobs', 'main', 'orders', 'web'].map((name) => [of(name).outcome, of(name).fails])).toEqual([
      ['no-difference', false],
      ['not-found', true],
      ['difference-unknown', true],
      ['not-applied', true],
    ]);
  });

  test('an object whose Synced condition has no time was read all the same', async () => {
    const saved = recording('observing');
    const synced = saved.item('orders').status.conditions.find(({ type }) => type === 'ACK.ResourceSynced');
    delete synced.lastTransitionTime;
    expect((await verified(saved)).of('orders').outcome).toBe('no-difference');
  });

  test('removing read-only leaves it waiting for a restart', async () => {
    expect((await verified(recording('annotated'))).of('jobs')).toMatchObject({
      outcome: 'awaiting-restart',
      fails: false,
    });
  });
});

describe('a difference is unknown', () => {
  const edits = {
    'without a log': () => '',
    'when the log may end before the reconcile': (log) => log.replace(/^saved at .*/m, ''),
    'when the log was saved before the reconcile': (log) => log.replace(/^saved at \d+/m, 'saved at 2020'),
    'when the start of the log is lost': (log) => edited(log, (lines) => lines.replace(/.*"Starting .*\n/g, '')),
    "with only other controllers' logs": (log) => edited(log, (lines) => lines.replace(/.*ack-eventbridge.*\n/g, '')),
    'when a difference in the log is cut short': (log) => log.replace(/("diff":.{20}).*/, '$1'),
  };
  test.each(Object.entries(edits))('%s', async (_, edit) => {
    const saved = recording('observing');
    const { of } = await verified({ ...saved, log: edit(saved.log) });
    expect(of('orders').outcome).toBe('difference-unknown');
    expect(of('orders').differences).toBeUndefined();
  });

  test('when the logged one is of an earlier spec', async () => {
    const saved = recording('observing');
    saved.item('worker').metadata.generation = 2;
    expect((await verified(saved)).of('worker').outcome).toBe('difference-unknown');
  });

  test('and so is the reason for an object without conditions', async () => {
    expect((await verified({ ...recording('observing'), log: '' })).of('main').outcome).toBe('not-read');
  });
});

test('a log is read without prefixes, among other lines, and as UTF-16', async () => {
  const saved = recording('observing');
  const bare = edited(saved.log, (lines) =>
    lines.replace(/^\[.*?\] /gm, '').replaceAll('\n', '\r\npanic: {not json\r\n'),
  );
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const { objects } = await verified({ objects: utf16(JSON.stringify(saved.objects)), log: utf16(bare) });
  expect(objects).toEqual((await verified(saved)).objects);
});

describe('after promotion', () => {
  test('each object has its outcome', async () => {
    const saved = recording('promoted');
    const { of } = await verified(saved);
    expect(of('jobs')).toMatchObject({ outcome: 'adopted', fails: false });
    expect(of('orders')).toMatchObject({ outcome: 'awaiting-restart', fails: false });
    expect(of('worker')).toMatchObject({ outcome: 'adopted', differences: [{ field: 'inlinePolicies' }], fails: true });
    expect(of('main')).toMatchObject({ outcome: 'created', duplicate: saved.item('main').status.vpcID, fails: true });
    expect(of('main').duplicate).not.toBe(DEPLOYED_VPC);
    expect(of('mail')).toMatchObject({
      outcome: 'failed',
      explanation: expect.stringContaining('CreateQueue'),
      remedy: expect.stringContaining('adoption-fields'),
      fails: true,
    });
  });

  test('an attempt to create, caught half way, is no duplicate', async () => {
    const saved = recording('promoted');
    saved.item('mail').metadata.finalizers = saved.item('jobs').metadata.finalizers;
    expect((await verified(saved)).of('mail').outcome).toBe('failed');
  });

  test('waiting for an update is no error, and hides no write', async () => {
    const saved = recording('promoted');
    const message = "cluster has started asynchronously updating, cannot be modified until 'Active'";
    for (const name of ['jobs', 'worker']) {
      saved.item(name).status.conditions.push({ type: 'ACK.Recoverable', status: 'True', message });
    }
    const { of } = await verified(saved);
    expect(of('jobs')).toMatchObject({ outcome: 'adopted', fails: false });
    expect(of('worker')).toMatchObject({ outcome: 'adopted', differences: [{ field: 'inlinePolicies' }], fails: true });
  });

  test("members of a graph are adopted, whatever tags kro's labels add", async () => {
    const { totals, passed, of } = await verified(recording('graph'), {}, MODULES);
    expect([totals.adopted, passed]).toEqual([7, true]);
    expect(of('orders-consumer-billing').instance).toBe('instance-orders.yaml');
  });

  test('a read-only object that was adopted points to the gate', async () => {
    const saved = recording('promoted');
    saved.item('jobs').metadata.annotations['services.k8s.aws/read-only'] = 'true';
    const { of } = await verified(saved, { trustSource: false });
    expect(of('jobs')).toMatchObject({ outcome: 'failed', explanation: expect.stringContaining('ReadOnlyResources') });
  });

  test('another account is a failure', async () => {
    const { of } = await verified(recording('promoted'), { account: '210987654321' });
    expect(of('jobs')).toMatchObject({ outcome: 'failed', explanation: expect.stringContaining('another account') });
  });

  test('only a missing retain stands in the way of deleting', async () => {
    const saved = recording('promoted');
    expect((await verified(saved, { before: 'delete' })).passed).toBe(true);
    delete saved.item('jobs').metadata.annotations['services.k8s.aws/deletion-policy'];
    const { objects } = await verified(saved, { before: 'delete' });
    expect(objects.filter(({ fails }) => fails).map(({ name }) => name)).toEqual(['jobs']);
  });
});

describe('the command', () => {
  const run = ({ directory, objects, logs }, ...flags) =>
    ackAdopt(['verify', directory, '--objects', objects, '--logs', logs[0], ...flags]);

  test('exits with 1 on a failure, and prints no value from the files', async () => {
    const saved = recording('promoted');
    expect(saved.log).toContain('never-printed');
    for (const condition of saved.item('mail').status.conditions) condition.message += ' never-printed';
    const files = await filesFor(saved);
    for (const { status, output } of [run(files), run(files, '--json')]) {
      expect([status, output]).toEqual([1, expect.stringContaining(saved.item('main').status.vpcID)]);
      expect(output).not.toContain('never-printed');
    }
  });

  test('exits with 0 otherwise', async () => {
    const { status, stdout } = run(await filesFor(only(recording('promoted'), 'jobs')));
    expect([status, stdout]).toEqual([0, expect.stringContaining('6 not applied; 1 adopted')]);
  });

  test('exits with 2 on a file that it cannot use, without quoting it', async () => {
    const { status, output } = run(await filesFor({ objects: 'items: [never-printed]', log: '' }));
    expect([status, output]).toEqual([2, expect.stringContaining('objects.json is not valid JSON')]);
    expect(output).not.toContain('never-printed');
  });
});

test('nothing outside the allowed folders is read', async () => {
  const files = await filesFor(recording('promoted'));
  expect(() => verifyAdoption({ ...files, allowedFolders: [files.directory] })).toThrow('outside the allowed folders');
  expect(() => verifyAdoption({ ...files, allowedFolders: [path.dirname(files.objects)] })).toThrow(
    'outside the allowed',
  );
});
