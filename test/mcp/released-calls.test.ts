import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { project } from '../support/project.js';
import { connect } from './support.js';

/** One session with the server of 57f1a00: the arguments that it listed, each call, and the totals and fields of its result. */
const RELEASED = JSON.parse(readFileSync(new URL('fixtures/calls-0.1.0.json', import.meta.url), 'utf8'));

/** `audit.criteria[].status: string`, for every value in a result. */
function fieldsOf(json: unknown, path = ''): string[] {
  if (Array.isArray(json)) return [`${path}: array`, ...json.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (typeof json !== 'object' || json === null) return [`${path}: ${typeof json}`];
  return Object.entries(json).flatMap(([key, value]) => fieldsOf(value, path ? `${path}.${key}` : key));
}

it('has a recorded call for every argument of every released tool', () => {
  for (const [tool, names] of Object.entries<string[]>(RELEASED.arguments)) {
    const used = RELEASED.calls.filter((call) => call.tool === tool).flatMap((call) => Object.keys(call.arguments));
    expect(used, tool).toEqual(expect.arrayContaining(names));
  }
});

it('answers each call of the first release with the fields that it returned', async () => {
  const { call } = await connect(project(RELEASED.files));
  for (const [index, { tool, arguments: args, totals, fields }] of RELEASED.calls.entries()) {
    const { isError, text, data } = await call(tool, args);
    const name = `call ${index}, ${tool}`;
    expect.soft(isError, `${name}: ${text}`).toBe(false);
    const present = new Set(fieldsOf(data));
    expect
      .soft(
        fields.filter((field) => !present.has(field)),
        name,
      )
      .toEqual([]);
    // This call alone gives no options, and now gets those of the run before it.
    const remembers = tool === 'write_report' && Object.keys(args).length === 1;
    if (!remembers) expect.soft(data?.totals, name).toEqual(totals);
  }
});
