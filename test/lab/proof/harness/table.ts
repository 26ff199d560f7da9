import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../../../src/model/collections.js';
import { table } from '../../../../src/text/markdown.js';
import type { LedgerResource } from '../../../../src/workspace/ledger.js';

interface Row {
  readonly service: string;
  readonly kind: string;
  readonly way: string;
  readonly isReady: boolean;
  readonly result: 'proven' | 'failed' | 'not run';
}

function rowsFile(): string {
  return join(process.env.ACK_LAB_RUN ?? '', 'proof-rows.jsonl');
}

/** `way` names the evidence. Each test file has a process of its own, so the rows meet in a file. */
export function record(objects: readonly LedgerResource[], way: string, result: Row['result']): void {
  for (const { service = '', kind = '', verdict } of objects) {
    const row: Row = { service, kind, way, isReady: verdict === 'ready', result };
    appendFileSync(rowsFile(), `${JSON.stringify(row)}\n`);
  }
}

/** Vitest calls this once, after the last scenario. */
export function teardown(): void {
  if (!existsSync(rowsFile())) return;
  const lines = readFileSync(rowsFile(), 'utf8').trim().split('\n');
  const rows = lines.map((line): Row => JSON.parse(line));
  const byKind = [...groupBy(rows, ({ service, kind }) => `${service} ${kind}`)].sort(([a], [b]) => a.localeCompare(b));
  const byWay = [...groupBy(rows, ({ way }) => way)].sort(([a], [b]) => a.localeCompare(b));

  const text = [
    table(
      ['Kind', 'Controller', 'Objects', 'Ready', 'Proven'],
      byKind.map(([kind, alike]) => [kind, versionOf(alike[0]?.service ?? ''), ...counts(alike)]),
    ),
    table(
      ['Evidence', 'Objects', 'Ready', 'Proven'],
      byWay.map(([way, alike]) => [way, ...counts(alike)]),
    ),
  ].join('\n\n');
  console.log(`\n${text}\n`);
  if (process.env.ACK_PROOF_TABLE) writeFileSync(process.env.ACK_PROOF_TABLE, `${text}\n`);
}

function counts(rows: readonly Row[]): string[] {
  const ready = rows.filter(({ isReady }) => isReady);
  const proven = ready.filter(({ result }) => result === 'proven');
  const wasRun = rows.some(({ result }) => result !== 'not run');
  return [String(rows.length), String(ready.length), wasRun ? String(proven.length) : 'not run'];
}

/** A controller has no flag that prints its version. */
function versionOf(service: string): string {
  const file = join(process.env.ACK_LAB_CONTROLLERS ?? '', `${service}.version`);
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : 'not stated';
}
