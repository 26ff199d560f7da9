// How much of some IaC is mapped: npm run coverage -- FOLDER...  docs/coverage.md has the method.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { prepare, write } from '../src/generate.js';
import { KINDS } from '../src/kinds/index.js';
import { isEmpty } from '../src/mapping/input.js';
import { headOf } from '../src/mapping/rules.js';
import { fieldsFedBy } from '../src/mapping/targets.js';
import { groupBy } from '../src/model/collections.js';
import type { Entry } from '../src/plan/plan.js';
import { Registry } from '../src/plan/registry.js';
import { code, table } from '../src/text/markdown.js';

interface Attribute {
  readonly name: string;
  /** `pending`: it has its field, which waits for a value that only evidence or an input can give. */
  readonly fate: 'written' | 'pending' | 'missed';
}

const registry = new Registry(KINDS);

/** Samples reuse names, so a resource that is skipped as another's double still counts as mapped. */
function isMapped({ verdict, reasons }: Entry): boolean {
  return verdict !== 'skipped' || reasons.some((reason) => reason.startsWith('It names the same'));
}

/** The declared top-level attributes, less those that are known to have no field. */
function attributesOf({ resource, object, parents, leftovers }: Entry): Attribute[] {
  const holder = object ?? parents[0];
  const use = registry.useOf(resource);
  const rules = object ? use.pairing?.source.rules : use.folds.find(({ kind }) => kind === holder?.kind)?.fold.rules;
  if (!holder) return [];

  const declared = [...(resource.attributes?.entries ?? [])].filter(([, value]) => !isEmpty(value));
  return declared.flatMap(([attribute]): Attribute[] => {
    const name = `${resource.type}.${attribute}`;
    const own = leftovers.filter((leftover) => headOf(leftover.attribute).replace(/\[.*/, '') === attribute);
    if (own.some(({ is }) => is === 'unrecognised')) return [{ name, fate: 'missed' }];

    const fields = fieldsFedBy(attribute, rules ?? {}, holder.kind).filter((field) => holder.fields.has(field));
    if (fields.length === 0 || own.some((leftover) => leftover.attribute === attribute)) return [];
    return [{ name, fate: fields.every((field) => Object.hasOwn(holder.spec, field)) ? 'written' : 'pending' }];
  });
}

function share<T>(all: readonly T[], counts: (item: T) => boolean): string {
  return all.length === 0 ? '' : `${((100 * all.filter(counts).length) / all.length).toFixed(1)}%`;
}

function row(name: string, entries: readonly Entry[], audit: string): string[] {
  const attributes = entries.flatMap(attributesOf);
  const reached = share(attributes, ({ fate }) => fate !== 'missed');
  const written = share(attributes, ({ fate }) => fate === 'written');
  return [name, String(entries.length), share(entries, isMapped), String(attributes.length), reached, written, audit];
}

function commonest(names: readonly string[]): string {
  const counts = Array.from(
    groupBy(names, (name) => name),
    ([name, alike]) => [name, alike.length] as const,
  );
  const top = counts.sort(([, a], [, b]) => b - a).slice(0, Number(process.env.TOP ?? 12));
  return top.map(([name, count]) => `${code(name)} ${count}`).join(', ');
}

const rows: string[][] = [];
const everything: Entry[] = [];
for (const directory of process.argv.slice(2)) {
  const out = mkdtempSync(path.join(tmpdir(), 'ack-adopt-coverage-'));
  const request = { directory, out, region: 'us-east-1', account: '123456789012' };
  const prepared = await prepare(request);
  const { audit } = await write(prepared, request, false);
  rmSync(out, { recursive: true });
  for (const problem of audit.criteria.flatMap(({ problems }) => problems)) console.error(problem);

  const entries = prepared.plan.entries.filter(({ resource }) => /^(aws_|AWS::)/.test(resource.type));
  for (const entry of entries) everything.push(entry);
  rows.push(row(path.basename(directory), entries, audit.passed ? 'passed' : 'FAILED'));
}

const header = [
  'Code',
  'AWS resources',
  'Mapped or folded',
  'Attributes',
  'Reach their field',
  'Written from source alone',
  'Audit',
];
console.log(table(header, [...rows, row('All', everything, '')]));
console.log(
  `\nSkipped most: ${commonest(everything.filter((entry) => !isMapped(entry)).map(({ resource }) => resource.type))}.`,
);
const missed = everything.flatMap(attributesOf).filter(({ fate }) => fate === 'missed');
console.log(`\nAttributes missed most: ${commonest(missed.map(({ name }) => name))}.`);
