import { readFileSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../model/diagnostic.js';
import { isJsonObject, parseJsonIfValid } from '../model/json.js';
import { isFile } from './scan.js';
import { decodeText } from './text.js';

export const REPORT_FILE = 'ADOPTION_REPORT.md';
export const LEDGER_FILE = 'adoption.json';
export const LEDGER_VERSION = 1;

/** `adoption.json`: what a run found and wrote. Users keep it, so a change here needs a new version and a migration. */
export interface Ledger {
  readonly formatVersion: typeof LEDGER_VERSION;
  /** The scanned directory, from the output folder. */
  readonly scanned: string;
  readonly resources: readonly LedgerResource[];
  /** The Kubernetes name of each object and graph instance, by resource or unit id. */
  readonly names: Readonly<Record<string, string>>;
  /** The digest of each file that was read, by its path from the scanned directory. */
  readonly sources: Readonly<Record<string, string>>;
  /** The digest of each file that was written. */
  readonly files: Readonly<Record<string, string>>;
}

export interface LedgerResource {
  readonly root: string;
  readonly address: string;
  readonly type: string;
  readonly source: { readonly file: string; readonly line: number };
  readonly verdict: 'ready' | 'observe' | 'needs-discovery' | 'folded' | 'skipped';
  readonly reasons: readonly string[];
  readonly alternative?: string;
  /** The ACK object; for a folded resource, its first parent. */
  readonly service?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly file?: string;
  /** For a member of a kro graph: its id there, and the file of its instance. */
  readonly slot?: string;
  readonly instance?: string;
  /** The addresses of the resources whose objects hold it. */
  readonly parents?: readonly string[];
  readonly adoptionFields?: Readonly<Record<string, string>>;
  /** The name, id, ARN and the like of the AWS resource, as far as they are known. */
  readonly identifiers?: Readonly<Record<string, string>>;
  readonly region?: string;
  readonly account?: string;
  /** For a resource that needs discovery, the AWS CLI command that finds it. */
  readonly command?: string;
  /** The decommission steps make the IaC forget it. */
  readonly released?: true;
}

/** Undefined if the folder has none. */
export function readLedger(folder: string): Ledger | undefined {
  const file = path.join(folder, LEDGER_FILE);
  if (!isFile(file)) return undefined;

  const remedy = 'Restore it from version control, or remove the output folder and generate again.';
  const ledger: unknown = parseJsonIfValid(decodeText(readFileSync(file)));
  if (isJsonObject(ledger) && Number(ledger.formatVersion) > LEDGER_VERSION) {
    throw new UsageError(`${LEDGER_FILE} has format ${ledger.formatVersion}, from a newer release. Upgrade ack-adopt.`);
  }
  if (!isLedger(ledger)) throw new UsageError(`${LEDGER_FILE} in the output folder is damaged. ${remedy}`);
  return ledger;
}

function isLedger(json: unknown): json is Ledger {
  if (!isJsonObject(json) || json.formatVersion !== LEDGER_VERSION || typeof json.scanned !== 'string') return false;
  const isTextMap = (map: unknown): boolean =>
    isJsonObject(map) && Object.values(map).every((value) => typeof value === 'string');
  const hasResources = Array.isArray(json.resources) && json.resources.every(isJsonObject);
  return hasResources && [json.names, json.sources, json.files].every(isTextMap);
}
