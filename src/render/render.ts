import { decommissionFiles } from '../decommission/index.js';
import type { Graph } from '../graphs/graph.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { digestOf } from '../model/digest.js';
import { compareText } from '../model/json.js';
import type { Plan } from '../plan/plan.js';
import { LEDGER_FILE, LEDGER_VERSION, type Ledger, REPORT_FILE } from '../workspace/ledger.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { discoverScript } from './discover/index.js';
import { inventoryOf } from './inventory.js';
import { kustomization, type Manifests, renderManifests } from './manifests.js';
import { renderReport } from './report/index.js';

interface RenderOptions {
  readonly syncWaves: boolean;
  /** The scanned directory, from the output folder. */
  readonly scanned: string;
  readonly sourceDigests: ReadonlyMap<string, string>;
}

/** A whole output folder, in memory. */
export interface Rendered {
  readonly files: readonly FileToWrite[];
  readonly manifests: Manifests;
  readonly ledger: Ledger;
  readonly diagnostics: readonly Diagnostic[];
}

export function render(
  plan: Plan,
  graphs: readonly Graph[],
  { syncWaves, scanned, sourceDigests }: RenderOptions,
): Rendered {
  const manifests = renderManifests(plan, graphs, syncWaves);
  const { diagnostics } = plan;

  const others: (readonly [FileToWrite, purpose: string])[] = [
    [kustomization(manifests), 'Every file that may be applied'],
    [{ path: 'discover.sh', content: discoverScript(plan), executable: true }, 'Saves read-only AWS CLI calls'],
    ...decommissionFiles(plan).map((file) => [file, 'The steps that release one root from its IaC'] as const),
  ];
  const extras = new Map([
    ...others.map(([{ path }, purpose]) => [path, purpose] as const),
    [LEDGER_FILE, 'The inventory, and digests of the sources and of these files'],
    [REPORT_FILE, 'This page'],
  ]);
  const report = {
    path: REPORT_FILE,
    content: renderReport({ plan, manifests, graphs, diagnostics, scanned, extras }),
  };
  const files = [...manifests.files, ...others.map(([file]) => file), report];

  const ledger: Ledger = {
    formatVersion: LEDGER_VERSION,
    scanned,
    resources: inventoryOf(plan, manifests),
    names: sortedRecord([
      ...plan.objects.map(({ resource, name }) => [resource.id, name] as const),
      ...plan.groups.map(({ unit, name }) => [unit.id, name] as const),
    ]),
    sources: sortedRecord([...sourceDigests]),
    files: sortedRecord(files.map(({ path, content }) => [path, digestOf(content)])),
  };
  const ledgerFile = { path: LEDGER_FILE, content: `${JSON.stringify(ledger, null, 2)}\n` };
  return { files: [...files, ledgerFile], manifests, ledger, diagnostics };
}

function sortedRecord(entries: readonly (readonly [string, string])[]): Record<string, string> {
  return Object.fromEntries(entries.toSorted(([a], [b]) => compareText(a, b)));
}
