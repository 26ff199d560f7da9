import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { prepare, write } from '../../src/generate.js';
import { UsageError } from '../../src/model/diagnostic.js';
import { forget } from '../../src/stages/forget.js';
import { promote, undoPromotion } from '../../src/stages/promote.js';
import { release } from '../../src/stages/release.js';
import { filesIn } from '../support/cli.js';
import { ACCOUNT, applied, call, OPTIONAL, observed, queue, REGION, removed, SVC, save } from './support.js';

const SEED = Number(process.env.ACK_ADOPT_SEED ?? 16);
const RUNS = Number(process.env.ACK_ADOPT_SEQUENCES ?? 40);

// Two scanned folders share one output folder. Labels repeat across roots, so names collide; names in AWS never do.
const ROOTS = ['a/app', 'a/edge', 'b/app'];
const MODULES = ['orders', 'billing'];
const QUEUES = ['jobs', 'orders_dead'];
const BODIES = [
  SVC,
  SVC.replace('-dead" }', '-dead"\n delay_seconds = 5\n}').replace('{ name', '{\n name'),
  SVC.replace(/resource "aws_sqs_queue" "dead".*/, ''),
  `${SVC}resource "aws_sqs_queue" "shard" {\n for_each = toset(["x", "y"])\n name = "\${var.name}-\${each.key}"\n}\n`,
  `${SVC}resource "aws_sqs_queue" "unnamed" {}\n`,
  OPTIONAL,
];

const root = fc.constantFrom(...ROOTS, ROOTS[0], ROOTS[0]);
const label = fc.constantFrom(...MODULES, ...QUEUES);
const scope = fc.constantFrom(
  ...MODULES.map((name) => `module.${name}`),
  ...QUEUES.map((name) => `aws_sqs_queue.${name}`),
  'module.orders.aws_sqs_queue.dead',
  'app',
  'edge',
  '.',
);
const often = fc.constantFrom(true, true, true, false);
const seldom = fc.constantFrom(false, false, false, false, false, false, true);
const step = (is, parts, weight) => ({ weight, arbitrary: fc.record({ is: fc.constant(is), ...parts }) });
const STEP = fc.oneof(
  step(
    'generate',
    {
      folder: fc.constantFrom('a', 'a', 'a', 'b'),
      only: fc.oneof(fc.constant([]), fc.array(scope, { maxLength: 2 })),
      trustSource: often,
      hasAccount: often,
      flat: seldom,
      observe: seldom,
      gated: seldom,
      syncWaves: seldom,
      namespace: fc.constantFrom(undefined, undefined, undefined, 'infra'),
    },
    12,
  ),
  step('declare', { root, label, as: fc.constantFrom('present', 'absent', 'removed') }, 3),
  step('tune', { root, label }, 1),
  step('replace', { root, label }, 1),
  step('relabel', { root }, 1),
  step('rewrite module', { root, body: fc.constantFrom(...BODIES) }, 2),
  step('second module folder', { root }, 1),
  step('break', { root, isBroken: fc.boolean() }, 2),
  step('root', { root, isThere: fc.boolean() }, 1),
  step('promote', { only: fc.array(scope, { maxLength: 1 }) }, 3),
  step('undo', { only: fc.array(scope, { maxLength: 1 }) }, 1),
  step('release', { only: fc.tuple(scope), force: seldom }, 2),
  step('forget', { only: fc.tuple(scope) }, 1),
);

/** The source, as the steps edit it. */
function estate(base) {
  const roots = new Map(
    ROOTS.map((name) => {
      const declarations = [...MODULES, ...QUEUES].map((one) => [one, { as: 'present', version: 0, setting: 30 }]);
      return [name, { isThere: true, body: SVC, ...Object.fromEntries(declarations) }];
    }),
  );

  function store(name) {
    const state = roots.get(name);
    rmSync(path.join(base, name), { recursive: true, force: true });
    save(path.join(base, name, '../README'), '');
    if (!state.isThere) return;
    const blocks = [...MODULES, ...QUEUES].map((one) => {
      const { as, version, setting } = state[one];
      const written = state.isRelabelled && ['orders', 'jobs'].includes(one) ? `${one}_new` : one;
      const inAws = `${name.replace('/', '-')}-${one.replace('_', '')}-v${version}`;
      const isModule = MODULES.includes(one);
      if (as === 'removed') return removed(`${isModule ? 'module' : 'aws_sqs_queue'}.${written}`);
      if (as === 'absent') return '';
      const source = state.hasSecond && one === 'billing' ? './vendor/svc' : './svc';
      return isModule
        ? call(written, { name: inAws, source, timeout: setting })
        : queue(written, { name: inAws, delay: setting });
    });
    const calls = (source) => blocks.some((block) => block.includes(`"${source}"`));
    save(path.join(base, name, 'main.tf'), `terraform {}\n${blocks.join('')}${state.isBroken ? '{' : ''}`);
    if (calls('./svc')) save(path.join(base, name, 'svc/main.tf'), state.body);
    if (calls('./vendor/svc')) save(path.join(base, name, 'vendor/svc/main.tf'), SVC);
  }

  ROOTS.forEach(store);
  return ({ is, root: name, label: one, ...parts }) => {
    const state = roots.get(name);
    if (is === 'declare') state[one].as = parts.as;
    else if (is === 'tune') state[one].setting += 1;
    else if (is === 'replace') state[one].version += 1;
    else if (is === 'relabel') state.isRelabelled = !state.isRelabelled;
    else if (is === 'second module folder') state.hasSecond = !state.hasSecond;
    else Object.assign(state, parts);
    store(name);
  };
}

async function play(steps, isGatedAtFirst, base) {
  const out = path.join(base, 'out');
  const edit = estate(base);
  const resourceOf = ({ json }) => json.spec.queueName;
  const onceWritable = new Set();
  const holders = new Map();
  const released = new Map();
  let isGated = false;
  let before = [];

  async function generate({ folder, hasAccount, gated, is: _, ...options }) {
    const account = hasAccount ? ACCOUNT : undefined;
    const request = { directory: path.join(base, folder), out, account, region: REGION, ...options };
    request.gated = gated || isGatedAtFirst;
    const { prepared, audit } = await write(await prepare(request), request, false);
    isGated ||= request.gated;
    const problems = audit.criteria.filter(({ number }) => number !== 7).flatMap((one) => one.problems);
    if (audit.objects > 0) expect(problems).toEqual([]);
    const files = filesIn(out);
    await write(await prepare(request), request, false);
    expect(filesIn(out), 'repeating a run changes nothing').toEqual(files);
    return prepared;
  }

  const COMMANDS = {
    generate,
    promote: async (parts) => promote({ directory: out, ...parts, ...(await observed(out, path.join(base, 'saved'))) }),
    undo: (parts) => undoPromotion({ directory: out, ...parts }),
    release: (parts) => release({ directory: out, ...parts }),
    forget: (parts) => forget({ directory: out, ...parts }),
  };

  for (const one of steps) {
    if (!COMMANDS[one.is]) {
      edit(one);
      continue;
    }
    const result = await COMMANDS[one.is](one).catch((error) => {
      if (
        !(error instanceof UsageError) ||
        !/matches the scope|^No CloudFormation|no folder|holds no/.test(error.message)
      )
        throw error;
    });
    const after = await applied(out);
    const named = (changes) => before.filter(({ name }) => changes?.some((change) => change.name === name));

    if (one.is === 'forget') {
      for (const object of named(result?.changes.removed)) onceWritable.delete(resourceOf(object));
      for (const { file } of result?.changes.removed ?? []) released.delete(file);
    }
    expect(after.map(resourceOf), 'no once-writable object disappears').toEqual(
      expect.arrayContaining([...onceWritable]),
    );

    for (const object of before.filter((earlier) => onceWritable.has(resourceOf(earlier)))) {
      const names = after.filter((now) => resourceOf(now) === resourceOf(object)).map(({ name }) => name);
      expect(names, 'a once-writable object keeps its name').toContain(object.name);
    }
    for (const object of after) {
      expect(holders.get(object.name) ?? resourceOf(object), 'no name passes on').toBe(resourceOf(object));
      if (!object.isWritable) continue;
      onceWritable.add(resourceOf(object));
      holders.set(object.name, resourceOf(object));
    }
    for (const { graphKind, json } of after.filter((object) => object.graphKind && object.isWritable)) {
      const itsRoot = json.spec.queueName.split('-').slice(0, 2).join('/');
      expect(holders.get(graphKind) ?? itsRoot, "no graph's Kind passes to another module").toBe(itsRoot);
      holders.set(graphKind, itsRoot);
    }

    const stateOf = (file) => [
      readFileSync(path.join(out, file), 'utf8'),
      after.filter((object) => object.file === file),
    ];
    for (const { file } of result?.changes.released ?? []) {
      const objects = before.filter((object) => object.file === file);
      if (!released.has(file)) released.set(file, [stateOf(file)[0], objects]);
    }
    for (const [file, state] of released) expect(stateOf(file), 'a released file never changes').toEqual(state);

    if (one.is === 'undo' && result?.changes.madeReadOnly.length > 0) isGated = true;
    const writable = (objects) => objects.filter(({ isWritable }) => isWritable).map(resourceOf);
    if (isGated && one.is !== 'promote') {
      expect(writable(before), 'only promote makes anything writable').toEqual(expect.arrayContaining(writable(after)));
    }
    if (one.is !== 'generate' && one.is !== 'forget' && result) {
      const files = filesIn(out);
      await COMMANDS[one.is](one);
      expect(filesIn(out), 'repeating a command changes nothing').toEqual(files);
    }
    before = after;
  }
  return { writable: onceWritable.size, released: released.size };
}

it('keeps its promises through any sequence of runs, edits and stages', { timeout: RUNS * 15_000 }, async () => {
  const reached = { writable: 0, released: 0 };
  await fc.assert(
    fc.asyncProperty(
      fc.array(STEP, { minLength: 1, maxLength: 30, size: 'max' }),
      fc.boolean(),
      async (steps, isGated) => {
        const base = mkdtempSync(path.join(tmpdir(), 'ack-adopt-'));
        try {
          const { writable, released } = await play(steps, isGated, base);
          reached.writable += writable;
          reached.released += released;
        } finally {
          rmSync(base, { recursive: true, force: true });
        }
      },
    ),
    { seed: SEED, numRuns: RUNS },
  );
  // Sequences in which nothing became writable would hold every promise.
  expect(Math.min(reached.writable, reached.released)).toBeGreaterThan(RUNS / 4);
});
