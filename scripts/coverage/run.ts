// How much of some IaC is mapped: npm run coverage -- FOLDER...  docs/coverage.md has the method.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { prepare, write } from '../../src/generate.js';
import { KINDS } from '../../src/kinds/index.js';
import { groupBy } from '../../src/model/collections.js';
import { Registry } from '../../src/plan/identify/registry.js';
import type { Entry } from '../../src/plan/plan.js';
import { code, table } from '../../src/text/markdown.js';
import { type Attribute, attributesOf } from './attributes.js';

interface Measured {
  readonly name: string;
  readonly resources: readonly { readonly type: string; readonly isMapped: boolean }[];
  readonly attributes: readonly Attribute[];
  readonly audit: string;
}

const MISSES_SHOWN = 12;
const HEADER = [
  'Code',
  'AWS resources',
  'Mapped or folded',
  'Settled attributes',
  'Arrive',
  'Verbatim',
  'Open attributes',
  'Audit',
];

const registry = new Registry(KINDS);

async function measure(directory: string): Promise<Measured> {
  const out = mkdtempSync(path.join(tmpdir(), 'ack-adopt-coverage-'));
  const request = { directory, out, region: 'us-east-1', account: '123456789012' };
  const prepared = await prepare(request);
  const { audit } = await write(prepared, request, false);
  rmSync(out, { recursive: true });
  for (const problem of audit.criteria.flatMap(({ problems }) => problems)) console.error(problem);

  const entries = prepared.plan.entries.filter(({ resource }) => /^(aws_|AWS::)/.test(resource.type));
  return {
    name: path.basename(directory),
    resources: entries.map((entry) => ({ type: entry.resource.type, isMapped: isMapped(entry) })),
    attributes: entries.flatMap((entry) => attributesOf(entry, prepared.plan, registry)),
    audit: audit.passed ? 'passed' : 'FAILED',
  };
}

/** Samples reuse names, so a resource that is skipped as another's double still counts as mapped. */
function isMapped({ verdict, reasons }: Entry): boolean {
  return verdict !== 'skipped' || reasons.some((reason) => reason.startsWith('It names the same'));
}

function row({ name, resources, attributes, audit }: Measured): string[] {
  const settled = attributes.filter(({ fate }) => fate !== 'open');
  return [
    name,
    String(resources.length),
    share(resources, (resource) => resource.isMapped),
    String(settled.length),
    share(settled, ({ fate }) => fate === 'arrived'),
    share(settled, ({ isVerbatim }) => isVerbatim),
    String(attributes.length - settled.length),
    audit,
  ];
}

function share<T>(all: readonly T[], counts: (item: T) => boolean): string {
  return all.length === 0 ? '' : `${((100 * all.filter(counts).length) / all.length).toFixed(1)}%`;
}

function commonest(names: readonly string[]): string {
  const groups = [...groupBy(names, (name) => name)].sort(([, a], [, b]) => b.length - a.length);
  const shown = groups.slice(0, MISSES_SHOWN).map(([name, alike]) => `${code(name)} ${alike.length}`);
  return shown.join(', ');
}

const measured: Measured[] = [];
for (const directory of process.argv.slice(2)) measured.push(await measure(directory));

const resources = measured.flatMap((one) => one.resources);
const attributes = measured.flatMap((one) => one.attributes);
const skipped = resources.filter((resource) => !resource.isMapped).map(({ type }) => type);
const missed = attributes.filter(({ fate }) => fate === 'missed').map(({ name }) => name);
console.log(table(HEADER, [...measured, { name: 'All', resources, attributes, audit: '' }].map(row)));
console.log(`\nSkipped most: ${commonest(skipped)}.\n\nAttributes missed most: ${commonest(missed)}.`);
