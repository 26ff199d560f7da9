import path from 'node:path';
import type { Audit } from '../audit/audit.js';
import { type Prepared, prepare, staleFiles, write } from '../generate.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { totalsBesideReleased, totalsOf, VERDICTS } from '../render/inventory.js';
import { blockersIn, laterBlockers, nextStep } from '../render/next-step.js';
import { publicDiagnostic } from '../render/public-diagnostic.js';
import type { Request } from '../request/request.js';
import { count } from '../text/markdown.js';
import { REPORT_FILE } from '../workspace/output-paths.js';
import { auditLines } from './audit-text.js';
import { changeLines } from './changes-text.js';
import { EXIT } from './command.js';
import { printDiagnostics } from './diagnostics.js';
import { firstLines, inert, paint, paintResult, print, printJson, progressLine } from './terminal.js';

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
    const { resources, changes } = prepared;
    const totals = totalsOf(resources);
    const files = prepared.files.map((file) => file.path);
    const blockers = blockersIn(prepared.plan, prepared.record);
    printJson({
      totals,
      blockers,
      resources,
      changes,
      diagnostics: diagnostics.map(publicDiagnostic),
      files,
      audit,
      stale,
    });
  } else {
    printDiagnostics(diagnostics, prepared.workspace, { hasReport: !switches.check && !prepared.writesNothing });
    print((stale ? checkSummary(prepared, stale) : summary(outcome)).join('\n'));
  }
  // Finding nothing to adopt is an answer, though an empty folder passes no audit.
  const hasFailed =
    (audit?.passed === false && audit.objects > 0) ||
    Boolean(stale?.length) ||
    diagnostics.some(({ severity }) => severity === 'error');
  return hasFailed ? EXIT.failed : EXIT.done;
}

async function generate(request: Request, { check, force }: Switches): Promise<Outcome> {
  const prepared = await prepare(request);
  if (check) return { prepared, diagnostics: prepared.diagnostics, stale: staleFiles(prepared) };
  return write(prepared, request, force);
}

function summary({ prepared, audit }: Outcome): string[] {
  const { plan, files, folder, changes, writesNothing } = prepared;
  const { totals, released } = totalsBesideReleased(prepared.resources);
  const parts = VERDICTS.filter((verdict) => totals[verdict] > 0).map((verdict) =>
    paint(COLOURS[verdict], `${totals[verdict]} ${verdict}`),
  );
  if (released > 0) parts.push(paint('green', `${released} released`));
  const out = path.relative(process.cwd(), folder) || '.';
  const results = path.relative(process.cwd(), prepared.resultsFolder) || '.';
  const failures = auditLines(audit?.criteria.filter(({ status }) => status === 'failed') ?? []);
  const found = `${paint('bold', count(plan.entries.length, 'resource'))}${parts.length > 0 ? ': ' : ''}${parts.join(', ')}`;
  if (writesNothing) {
    return [found, ...changeLines(changes, false), `${out} is untouched. Mend the errors above, and generate again.`];
  }
  const wrote = `Wrote ${count(files.length, 'file')} to ${out}.`;
  return [
    found,
    ...changeLines(changes, false),
    ...(audit?.objects
      ? [`${wrote} The audit ${paintResult(audit.passed)}.`, ...failures]
      : [`${wrote} There is no object to audit.`]),
    `${paint('bold', 'Read:')} ${path.join(out, REPORT_FILE)}`,
    `${paint('bold', 'Next:')} ${inert(nextStep(plan, prepared.record, path.join(out, 'discover.sh'), results))}`,
    ...laterBlockers(blockersIn(plan, prepared.record)).map((line) => `${paint('bold', 'Then:')} ${line}`),
  ];
}

function checkSummary({ changes, writesNothing }: Prepared, stale: readonly string[]): string[] {
  if (writesNothing)
    return [...changeLines(changes, true), 'The output folder cannot be checked until the errors are mended.'];
  if (stale.length === 0) return ['The output folder is up to date.'];
  return [
    ...changeLines(changes, true),
    `The output folder is stale in ${count(stale.length, 'file')}:`,
    ...firstLines(stale, MOST_STALE_FILES_SHOWN, '  ', (file) => file),
    'Run the same command without --check.',
  ];
}
