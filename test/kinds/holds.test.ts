// What holds.setup.ts cannot see from inside a service's test file.
import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';

const guarded = KINDS.filter(({ holds, skip }) => holds?.length || skip);

it.each(guarded.map(({ id, service }) => [id, `${service}.test.ts`]))(
  'the holds of %s are tested in %s',
  (id, name) => {
    const file = new URL(name, import.meta.url);
    expect(existsSync(file), `Add test/kinds/${name}, with a test that fires each hold of ${id}`).toBe(true);

    const skips = readFileSync(file, 'utf8').match(/\b(it|test|describe)\.(skip|skipIf|runIf|only)\b/g) ?? [];
    expect(skips, `Run every test in test/kinds/${name}, or the holds of ${id} go unchecked`).toEqual([]);
  },
);
