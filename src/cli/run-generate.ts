import path from 'node:path';
import type { Audit } from '../audit/audit.js';
import { type Prepared, prepare, staleFiles, write } from '../generate.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { nextStep, totalsOf, VERDICTS } from '../render/inventory.js';
import { publicDiagnostic } from '../render/public-diagnostic.js';
import type { Request } from '../request/request.js';
import { count } from '../text/markdown.js';
import { REPORT_FILE } from '../workspace/ledger.js';
import { auditLines } from './audit-text.js';
import { EXIT } from './command.js';
import { printDiagnostics } from './diagnostics.js';
import { firstLines, paint, paintResult, print, printJson, progressLine } from './terminal.js';

interface Switches {
  readonly force: boolean;
  readonly check: boolean;
  readonly json: boolean;
}

interface Outcome {
  readonly prepared: Prepared;
  readonly diagnostics: readonly Diagnostic[];
  /** Absent with `--check`, which has `stale` instead. */
  readonly audit?: Audit;
  readonly stale?: readonly string[];
}

const COLOURS = {
  ready: 'green',
  observe: 'yellow',
  'needs-discovery': 'magenta',
  folded: 'dim',
  skipped: 'dim',
} as const;
const MOST_STALE_FILES_SHOWN = 20;

export async function runGenerate(request: Request, switches: Switches): Promise<number> {
  const progress = progressLine();
  const outcome = await generate({ ...request, onProgress: progress.show }, switches).finally(progress.clear);
  const { prepared, diagnostics, audit, stale } = outcome;

  if (switches.json) {
    const { resources } = prepared.ledger;
    const totals = totalsOf(resources);
    const files = prepared.files.map((file) => file.path);
    printJson({ totals, resources, diagnostics: diagnostics.map(publicDiagnostic), files, audit, stale });
  } else {
    printDiagnostics(diagnostics, prepared.workspace);
    print((stale ? checkSummary(stale) : summary(outcome)).join('\n'));
  }
  const hasFailed =
    audit?.passed === false || Boolean(stale?.length) || diagnostics.some(({ severity }) => severity === 'error');
  return hasFailed ? EXIT.failed : EXIT.done;
}

async function generate(request: Request, { check, force }: Switches): Promise<Outcome> {
  const prepared = await prepare(request);
  if (check) return { prepared, diagnostics: prepared.diagnostics, stale: staleFiles(prepared) };
  return { prepared, ...(await write(prepared, request, force)) };
}

function summary({ prepared, audit }: Outcome): string[] {
  const { plan, files, folder } = prepared;
  const totals = totalsOf(plan.entries);
  const parts = VERDICTS.filter((verdict) => totals[verdict] > 0).map((verdict) =>
    paint(COLOURS[verdict], `${totals[verdict]} ${verdict}`),
  );
  const out = path.relative(process.cwd(), folder) || '.';
  const failures = auditLines(audit?.criteria.filter(({ status }) => status === 'failed') ?? []);
  return [
    `${paint('bold', count(plan.entries.length, 'resource'))}${parts.length > 0 ? ': ' : ''}${parts.join(', ')}`,
    `Wrote ${count(files.length, 'file')} to ${out}. The audit ${paintResult(audit?.passed ?? false)}.`,
    ...failures,
    `${paint('bold', 'Read:')} ${path.join(out, REPORT_FILE)}`,
    `${paint('bold', 'Next:')} ${nextStep(plan, path.join(out, 'discover.sh'))}`,
  ];
}

function checkSummary(stale: readonly string[]): string[] {
  if (stale.length === 0) return ['The output folder is up to date.'];
  return [
    `The output folder is stale in ${count(stale.length, 'file')}:`,
    ...firstLines(stale, MOST_STALE_FILES_SHOWN, '  ', (file) => file),
    'Run the same command without --check.',
  ];
}
