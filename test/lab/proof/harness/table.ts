import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../../../src/model/collections.js';
import type { InventoryRow } from '../../../../src/record/record.js';
import { table } from '../../../../src/text/markdown.js';
import { EVIDENCE, type Evidence, type Scenario } from './scenario.js';

const FLAVOURS = { terraform: 'Terraform', cloudformation: 'CloudFormation' };
const FORMS = ['flat', 'kro'];

/** An object that was `ready` in a run that passed. */
interface Proven {
  readonly service: string;
  readonly kind: string;
  readonly from: string;
  readonly evidence: Evidence;
  readonly form: string;
}

/** Each test file has a process of its own, so their results meet in a file. */
function resultsFile(): string {
  return join(process.env.ACK_LAB_RUN ?? '', 'proven.jsonl');
}

export function recordPass(objects: readonly InventoryRow[], flavour: Scenario['flavour'], evidence: Evidence): void {
  for (const { service = '', kind = '', slot } of objects.filter(({ verdict }) => verdict === 'ready')) {
    const proven: Proven = { service, kind, from: FLAVOURS[flavour], evidence, form: slot ? 'kro' : 'flat' };
    appendFileSync(resultsFile(), `${JSON.stringify(proven)}\n`);
  }
}

/** Vitest calls this once, after the last scenario. It prints the table of results in docs/proof.md. */
export function teardown(): void {
  if (!existsSync(resultsFile())) return;
  const lines = readFileSync(resultsFile(), 'utf8').trim().split('\n');
  const results = lines.map((line): Proven => JSON.parse(line));
  results.sort((a, b) => a.service.localeCompare(b.service) || a.kind.localeCompare(b.kind));

  const rows = [...groupBy(results, ({ service }) => service)].flatMap(([service, own]) => rowsOf(service, own));
  const text = table(['Controller', 'Kinds', 'From', 'Evidence', 'Form'], rows);
  const kinds = new Set(results.map(({ service, kind }) => `${service}/${kind}`));
  console.log(`\n${text}\n\nKinds proven: ${kinds.size}\n`);
  if (process.env.ACK_PROOF_TABLE) writeFileSync(process.env.ACK_PROOF_TABLE, `${text}\n`);
}

/** Kinds that were covered alike share a row. */
function rowsOf(service: string, results: readonly Proven[]): string[][] {
  const kinds = Array.from(
    groupBy(results, ({ kind }) => kind),
    ([name, own]) => ({ name, coverage: coverageOf(own) }),
  );
  return Array.from(groupBy(kinds, ({ coverage }) => coverage.join('|')).values(), (alike) => [
    controllerName(service),
    alike.map(({ name }) => name).join(', '),
    ...(alike[0]?.coverage ?? []),
  ]);
}

function coverageOf(results: readonly Proven[]): string[] {
  const seen = (column: keyof Proven, values: readonly string[]): string =>
    values.filter((value) => results.some((result) => result[column] === value)).join(', ');
  return [seen('from', Object.values(FLAVOURS)), seen('evidence', EVIDENCE), seen('form', FORMS)];
}

/** A controller has no flag that prints its version. */
function controllerName(service: string): string {
  const file = join(process.env.ACK_LAB_CONTROLLERS ?? '', `${service}.version`);
  return existsSync(file) ? `${service} ${readFileSync(file, 'utf8').trim()}` : service;
}
