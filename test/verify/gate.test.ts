import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { MINUTE } from '../../src/evidence/age.js';
import { verifyAdoption } from '../../src/verify/index.js';
import { ackAdopt } from '../support/cli.js';
import { project } from '../support/project.js';
import { controller } from './controller.js';
import { condition, observedQueue, type Scene } from './observed-queue.js';
import { edited, generated, MODULES, recording } from './support.js';

const IGNORE = 'services.k8s.aws/ignore-field-drift';

function editedAt({ queue, after }: Scene, milliseconds: number, fieldsV1: object = { 'f:spec': {} }) {
  queue.metadata.creationTimestamp = after(-20_000);
  queue.metadata.managedFields = [{ manager: 'kubectl', time: after(milliseconds), fieldsV1 }];
}

function ignoreDrift(scene: Scene, gates?: string) {
  scene.queue.metadata.annotations[IGNORE] = 'spec.delaySeconds';
  scene.editManifest(({ metadata }) => Object.assign(metadata.annotations, { [IGNORE]: 'spec.delaySeconds' }));
  scene.deployments = gates && [controller('sqs', { env: { FEATURE_GATES: gates } })];
}

const runBy = (changes: object) => (scene: Scene) => (scene.deployments = [controller('sqs', changes)]);
const annotation = (key: string) => ({ 'f:metadata': { 'f:annotations': { [`f:${key}`]: {} } } });
const withoutEnd = (log: string) => log.replace(/^saved at .*\n/m, '');
const same = (lines: string) => lines;

const WAYS_TO_FOOL: Record<string, [why: string, spoil: (scene: Scene) => unknown]> = {
  'the reading is ten hours old': [
    'stale',
    (scene) => (scene.log = edited(scene.log, same, scene.after(600 * MINUTE))),
  ],
  'it is a second too old': [
    'stale',
    (scene) => (scene.log = edited(scene.log, same, scene.after(15 * MINUTE + 1000))),
  ],
  "the user's clock is hours behind the log": [
    'stale',
    (scene) => scene.append({ level: 'info', ts: scene.after(180 * MINUTE), msg: 'other' }),
  ],

  'the log was cut at the end of a line': ['log-not-whole', (scene) => (scene.log = withoutEnd(scene.log))],
  'it was cut, and has its time first': [
    'log-not-whole',
    (scene) => (scene.log = `saved at ${scene.after(MINUTE)}\n${withoutEnd(scene.log)}`),
  ],
  'it was cut after a later line': [
    'log-not-whole',
    (scene) => {
      scene.append({ level: 'info', ts: scene.after(MINUTE), msg: 'other' });
      scene.log = withoutEnd(scene.log);
    },
  ],
  'it was cut after a harmless difference': [
    'log-not-whole',
    (scene) => {
      scene.append({ ...scene.differs('', 2000), diff: [{ Path: { Parts: ['Spec', 'Tags'] }, A: null, B: {} }] });
      scene.log = withoutEnd(scene.log);
    },
  ],
  'it was cut within a line, and closed all the same': [
    'log-not-whole',
    (scene) => (scene.log = edited(scene.log, (lines) => `${lines}[pod/ack-sqs-sqs-chart-0/controller] {"level":"in`)),
  ],
  'the difference was filtered out of it': [
    'log-not-whole',
    (scene) => {
      scene.append(scene.differs('DelaySeconds'));
      scene.log = scene.log.replace(/.*DelaySeconds.*\n/, '');
    },
  ],
  'it has rotated since the reading': [
    'difference-unknown',
    (scene) => {
      scene.log = edited(scene.log, (lines) => lines.replace(/.*ack-sqs.*\n/g, ''));
      scene.append({
        ...scene.differs('DelaySeconds', 10_000),
        name: 'other',
        controllerGroup: 'sqs.services.k8s.aws',
      });
    },
  ],
  'it was saved before the reading': [
    'log-not-whole',
    (scene) => (scene.log = edited(scene.log, same, scene.after(-1000))),
  ],
  'it is empty': ['log-not-whole', (scene) => (scene.log = `saved at ${scene.after(MINUTE)} after 0 lines\n`)],
  'a later reading differs': ['differs', (scene) => scene.append(scene.differs('DelaySeconds', 30_000))],
  'a later reading failed': [
    'failed',
    (scene) => scene.append({ ...scene.differs('', 30_000), level: 'error', msg: 'Reconciler error', diff: undefined }),
  ],
  'the object that it replaced differed five seconds before': [
    'differs',
    (scene) => {
      scene.queue.metadata.creationTimestamp = scene.after(0);
      scene.append(scene.differs('DelaySeconds', -5000));
    },
  ],
  "the API server's clock is ahead of the controller's": [
    'differs',
    (scene) => {
      scene.queue.metadata.creationTimestamp = scene.after(3000);
      scene.append(scene.differs('DelaySeconds'));
    },
  ],

  'the folder was generated again with another value': [
    'other-spec',
    (scene) => scene.editManifest(({ spec }) => Object.assign(spec, { delaySeconds: '99' })),
  ],
  'the manifest has lost a field': [
    'other-spec',
    (scene) => scene.editManifest(({ spec }) => delete spec.delaySeconds),
  ],
  "the cluster's CRD dropped a field": ['other-spec', ({ queue }) => delete queue.spec.delaySeconds],
  'the manifest names another resource': [
    'other-spec',
    (scene) => scene.editManifest(({ metadata }) => delete metadata.annotations['services.k8s.aws/adoption-fields']),
  ],
  'the manifest names another namespace': [
    'other-spec',
    (scene) => scene.editManifest(({ metadata }) => Object.assign(metadata, { namespace: 'other' })),
  ],
  'the manifest is gone': ['other-spec', ({ file }) => rmSync(file)],
  'only the cluster ignores a field': [
    'other-spec',
    ({ queue }) => (queue.metadata.annotations[IGNORE] = 'spec.policy'),
  ],
  'the spec was edited at an unknown time': ['difference-unknown', ({ queue }) => (queue.metadata.generation = 2)],
  'the spec was edited in the second of the reading': [
    'difference-unknown',
    (scene) => {
      scene.queue.metadata.generation = 2;
      editedAt(scene, 0);
    },
  ],
  'an annotation was edited after the reading': [
    'difference-unknown',
    (scene) => editedAt(scene, 5000, annotation('services.k8s.aws/adoption-fields')),
  ],
  'it has lost read-only, and there is no log': [
    'awaiting-restart',
    (scene) => {
      delete scene.queue.metadata.annotations['services.k8s.aws/read-only'];
      scene.log = '';
    },
  ],

  'it was read in another account': [
    'failed',
    ({ queue }) => (queue.status.ackResourceMetadata.ownerAccountID = '210987654321'),
  ],
  'its status names no account': [
    'other-resource',
    ({ queue }) => delete queue.status.ackResourceMetadata.ownerAccountID,
  ],
  'it was read in another region': [
    'other-resource',
    ({ queue }) => (queue.status.ackResourceMetadata.region = 'us-east-1'),
  ],
  'another queue was read': ['other-resource', ({ queue }) => (queue.status.queueURL += '-replica')],

  'the pass stopped before it compared': [
    'difference-unknown',
    ({ queue }) =>
      Object.assign(condition(queue, 'ACK.ResourceSynced'), { status: 'False', message: 'IAM Role is not available' }),
  ],
  'its references were not resolved': [
    'unfinished',
    ({ queue }) => queue.status.conditions.push({ type: 'ACK.ReferencesResolved', status: 'Unknown' }),
  ],

  'IgnoreFieldDrift is off': ['drift-not-ignored', (scene) => ignoreDrift(scene, 'ResourceAdoption=true')],
  'nothing says whether IgnoreFieldDrift is on': ['drift-not-ignored', (scene) => ignoreDrift(scene)],

  'the controller is too old': ['unfit-controller', runBy({ version: '1.1.0' })],
  "the controller's version is unknown": ['unfit-controller', runBy({ version: 'latest' })],
  'ResourceAdoption is off': [
    'unfit-controller',
    runBy({ env: { FEATURE_GATES: 'ResourceAdoption=false,ReadOnlyResources=true' } }),
  ],
  'the controller logs no differences': ['unfit-controller', runBy({ env: { ACK_LOG_LEVEL: 'error' } })],
  'the controller watches another namespace': ['unfit-controller', runBy({ env: { ACK_WATCH_NAMESPACE: 'other' } })],
};

const SOUND: Record<string, (scene: Scene) => unknown> = {
  'as recorded': () => {},
  'read exactly 15 minutes before': (scene) => (scene.log = edited(scene.log, same, scene.after(15 * MINUTE))),
  'with a last line that was written by hand': (scene) => (scene.log = scene.log.replace(/ after \d+ lines/, '')),
  "with the padding of BSD's wc": (scene) => (scene.log = scene.log.replace(' after ', ' after       ')),
  'read after its last edit': (scene) => {
    scene.queue.metadata.generation = 2;
    editedAt(scene, -1000);
  },
  "with another tool's later annotation": (scene) => editedAt(scene, 5000, annotation('example.com/owner')),
  'with a difference that was gone by the last reading': (scene) => scene.append(scene.differs('DelaySeconds', -5001)),
  'with IgnoreFieldDrift on': (scene) =>
    ignoreDrift(scene, 'IgnoreFieldDrift=true,ReadOnlyResources=true,ResourceAdoption=true'),
  'with a fit controller': runBy({}),
  "beside another service's old controller": (scene) => (scene.deployments = [controller('sns', { version: '0.0.1' })]),
};

describe('the gate', () => {
  test.each(Object.entries(WAYS_TO_FOOL))('fails when %s', async (_, [why, spoil]) => {
    const scene = await observedQueue();
    spoil(scene);
    const { fails, refusal, outcome, remedy } = scene.verdict();
    expect([fails, refusal ?? outcome]).toEqual([true, why]);
    expect(remedy).not.toBe('Promote it.');
  });

  test.each(Object.entries(SOUND))('passes an object %s', async (_, change) => {
    const scene = await observedQueue();
    change(scene);
    expect(scene.verdict()).toMatchObject({ outcome: 'no-difference', fails: false, remedy: 'Promote it.' });
  });

  test('fails when the right account is not known', async () => {
    const source = { 'main.tf': 'resource "aws_cloudwatch_event_rule" "orders" { name = "orders" }' };
    const { folder, yaml } = await generated(source, { trustSource: true, account: undefined });
    const saved = recording('observing');
    const rule = { ...saved.item('orders'), spec: yaml('eventbridge-rule-orders.yaml').spec };
    const files = project({ 'objects.json': rule, 'all.log': saved.log });
    const request = { directory: folder, objects: `${files}/objects.json`, logs: [`${files}/all.log`] };
    expect(verifyAdoption({ ...request, before: 'promote' }).objects).toMatchObject([
      { fails: true, refusal: 'other-resource', remedy: expect.stringContaining('--account') },
    ]);
  });

  test('takes another age, and warns of files that were saved long ago', async () => {
    const scene = await observedQueue();
    scene.log = edited(scene.log, same, scene.after(40 * MINUTE));
    const { directory, objects, logs } = scene.request();
    const run = (...flags) =>
      ackAdopt(['verify', directory, '--objects', objects, '--logs', logs[0], '--before', 'promote', ...flags]);
    expect(run().stdout).toContain('it was made 40 minutes before the files were saved, and the limit is 15 minutes');
    expect(run('--max-age', '40').stdout).toContain('Promote it.');
    expect(run('--max-age', '1h').status).toBe(2);

    const shift = (text: string) => text.replaceAll('2026-12-25', '2020-12-25');
    for (const file of [objects, ...logs]) writeFileSync(file, shift(readFileSync(file, 'utf8')));
    expect(run('--max-age', '40').stdout).toMatch(/warning: The files were saved \d+ days ago/);
  });

  test('names a file that it cannot read as it was typed', async () => {
    const { directory, objects } = (await observedQueue()).request();
    const cwd = path.dirname(objects);
    const run = (...args) => ackAdopt([...args, directory], { cwd }).stderr;
    expect(run('verify', '--objects', 'objects.json', '--logs', 'no.log')).toMatch(/(^|\s)no\.log cannot be read/);
    writeFileSync(path.join(cwd, 'deployments.json'), '{');
    expect(run('promote', '--objects', 'objects.json', '--logs', 'controllers.log')).toMatch(
      /(^|\s)deployments\.json /,
    );
  });

  test('a plain verification does not fail on an old reading, but does not say to promote', async () => {
    const scene = await observedQueue();
    scene.log = edited(scene.log, same, scene.after(600 * MINUTE));
    expect(scene.verdict({ before: undefined })).toMatchObject({
      outcome: 'no-difference',
      fails: false,
      remedy: expect.stringContaining('fresh reading'),
    });
  });

  test('passes an adopted object, whatever defaults it has gained, unless the folder would change it', async () => {
    const scene = await observedQueue({}, 'promoted');
    scene.editManifest(({ spec }) => delete spec.delaySeconds);
    expect(scene.verdict()).toMatchObject({ outcome: 'adopted', fails: false });
    scene.queue.spec.tags = { ...scene.queue.spec.tags, Owner: 'billing' };
    scene.editManifest(({ spec }) => delete spec.tags);
    expect(scene.verdict()).toMatchObject({ refusal: 'other-spec', explanation: expect.stringMatching(/ in tags\.$/) });
    scene.editManifest(({ spec }) => Object.assign(spec, { tags: scene.queue.spec.tags, delaySeconds: '99' }));
    expect(scene.verdict()).toMatchObject({ fails: true, explanation: expect.stringMatching(/ in delaySeconds\.$/) });
  });
});

describe("a graph's member", () => {
  async function failing(edit: (folder: string, saved) => void) {
    const saved = recording('graph');
    const { folder } = await generated(MODULES, { trustSource: true });
    edit(folder, saved);
    const files = project({ 'objects.json': saved.objects, 'all.log': saved.log });
    const request = { directory: folder, objects: `${files}/objects.json`, logs: [`${files}/all.log`] };
    return verifyAdoption({ ...request, before: 'promote' }).objects.flatMap(({ name, fails }) => (fails ? name : []));
  }

  test('passes if its instance gives what kro made', async () => {
    expect(await failing(() => {})).toEqual([]);
  });

  test('fails if its instance has changed since', async () => {
    const changed = await failing((folder) => {
      const file = path.join(folder, 'instance-emails.yaml');
      const instance = parse(readFileSync(file, 'utf8'));
      writeFileSync(file, stringify({ ...instance, spec: { ...instance.spec, attempts: 99 } }));
    });
    expect(changed).toEqual(['emails-queue']);
  });

  test('fails if a sibling that it reads was not saved', async () => {
    const missing = await failing((_, { objects, item }) =>
      objects.items.splice(objects.items.indexOf(item('emails-dlq')), 1),
    );
    expect(missing.sort()).toEqual(['emails-dlq', 'emails-queue']);
  });
});
