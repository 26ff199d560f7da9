// Runs before each test file. Fails test/kinds/<service>.test.ts unless its own tests make every hold and skip of that
// service's Kinds give a reason. A hold that several Kinds share must fire for each of them.
import { pathToFileURL } from 'node:url';
import { afterAll, expect } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';

const testFile = pathToFileURL(expect.getState().testPath).href;
const kinds = KINDS.filter(({ service }) => new URL(`${service}.test.ts`, import.meta.url).href === testFile);
const unfired = new Set<string>();

function watched(check, label: string) {
  unfired.add(label);
  return (spec, context) => {
    const reason = check(spec, context);
    if (reason) unfired.delete(label);
    return reason;
  };
}

/** Watches a Kind's checks, and returns what puts them back: the next test file shares the Kind. */
function watch(kind) {
  const { id, holds, skip } = kind;
  kind.holds &&= holds.map((hold, index) => watched(hold, `${id}: holds[${index}] ${hold.name}`.trim()));
  kind.skip &&= watched(skip, `${id}: skip`);
  return () => Object.assign(kind, holds && { holds }, skip && { skip });
}

/** A filter such as `-t`, or a failure, may have kept a hold from firing. */
function ranInFull({ mode, result, tasks = [] }): boolean {
  return mode !== 'skip' && result?.state !== 'fail' && tasks.every(ranInFull);
}

const restorers = kinds.map(watch);

// biome-ignore lint/correctness/noEmptyPattern: Vitest requires a pattern for the fixtures.
afterAll(({}, file) => {
  for (const restore of restorers) restore();
  if (unfired.size === 0 || !ranInFull(file)) return;
  throw new Error(
    [
      `No test in ${file.name} makes these give a reason:`,
      ...[...unfired].map((label) => `  ${label}`),
      'For each, add a test there that expects its verdict and reason, and a near twin on which it does not fire.',
    ].join('\n'),
  );
});
