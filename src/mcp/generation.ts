import path from 'node:path';
import * as z from 'zod';
import type { Prepared } from '../generate.js';
import { changesObjects, changesText, noChanges } from '../record/changes.js';
import { totalsOf } from '../render/inventory.js';
import { blockersIn, nextStep } from '../render/next-step.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { RUN_ARGUMENTS, requestFrom, shownPath, WRITE_ARGUMENTS } from './arguments.js';
import { BLOCKERS, blockersResult } from './blockers.js';
import { clipped, lines, page } from './budget.js';
import { CHANGES, changesResult } from './changes.js';
import { AUDIT, auditResult, DIAGNOSTICS, diagnosticsResult, referencesFor, TOTALS, totalsText } from './results.js';
import type { ToolContext, ToolResult } from './tool.js';

export const GENERATION_INPUT = { ...RUN_ARGUMENTS, ...WRITE_ARGUMENTS };

export const GENERATION_OUTPUT = {
  out: z.string(),
  written: z.boolean(),
  totals: TOTALS,
  blockers: BLOCKERS,
  changes: CHANGES,
  audit: AUDIT.optional(),
  diagnostics: DIAGNOSTICS,
};

export const FILES_OUTPUT = {
  files: z.array(z.object({ path: z.string(), content: z.string() })),
  fileCount: z.number(),
  nextOffset: z.number().optional(),
};

type GenerationArguments = z.infer<z.ZodObject<typeof GENERATION_INPUT>>;

interface Generation extends ToolResult<z.infer<z.ZodObject<typeof GENERATION_OUTPUT>>> {
  readonly run: Prepared;
}

interface Manner {
  /** It may throw, before anything is written. */
  readonly checkArguments?: (run: Prepared) => void;
  /** In a folder that has a record, nothing but the report is written. */
  readonly onlyReport?: boolean;
}

/**
 * Manifests, graphs, report and record refer to one another, so a tool that writes one of the first two writes them all.
 * That is the only way for the tools to work in any order. They differ in what they show.
 */
export async function generation(
  args: GenerationArguments,
  context: ToolContext,
  manner: Manner = {},
): Promise<Generation> {
  const [{ prepared }, { write, writeReport }] = await Promise.all([import('./runs.js'), import('../generate.js')]);
  const request = requestFrom(args, context);
  const planned = await prepared(request, 'changes');
  manner.checkArguments?.(planned);
  const onlyReport = manner.onlyReport && planned.history.record !== undefined;
  const written = args.preview
    ? undefined
    : await (onlyReport ? writeReport : write)(planned, request, args.force ?? false);
  const run = written?.prepared ?? planned;

  const out = shownPath(run.folder, context);
  const totals = totalsOf(run.plan.entries);
  const diagnostics = diagnosticsResult(written?.diagnostics ?? run.diagnostics);
  const audit = written && auditResult(written.audit, 1500);
  const changes = changesResult(onlyReport ? noChanges() : run.changes);
  const blockers = blockersResult(blockersIn(run.plan, run.record));
  return {
    run,
    text: lines(
      totalsText(totals),
      outcomeOf(run, out, written && (onlyReport ? 'report' : 'all')),
      blockers.text,
      changes.text,
      audit?.text,
      diagnostics.text,
    ),
    data: {
      out,
      written: Boolean(written) && !run.writesNothing,
      totals,
      blockers: blockers.data,
      changes: changes.data,
      audit: audit?.data,
      diagnostics: diagnostics.data,
    },
    next: written
      ? `Tell the user the totals, and this: ${clipped(nextStep(run.plan, run.record, path.join(out, 'discover.sh')), 1200)}`
      : 'Call again without preview to write the files.',
    references: referencesFor(run.plan),
  };
}

function outcomeOf(
  { files, changes, writesNothing }: Prepared,
  out: string,
  wrote: 'all' | 'report' | undefined,
): string {
  if (!wrote) return 'This is a preview: nothing was written.';
  if (writesNothing) return `Some input could not be read, so ${out} is untouched.`;
  if (wrote === 'all') return `Wrote ${files.length} files to ${out}.`;
  const caveat = ` It describes a run with these arguments, which is not what the folder holds: ${changesText(changes)}`;
  return `Wrote only the report to ${out}.${changesObjects(changes) ? caveat : ''}`;
}

/** A generation that shows some of its files. */
export function withFiles(
  { run: _, ...result }: Generation,
  files: readonly FileToWrite[],
  offset: number | undefined,
  whenNone: string,
): ToolResult<Generation['data'] & z.infer<z.ZodObject<typeof FILES_OUTPUT>>> {
  const shown = page(files, { offset }, 6000, (file) => ({ path: file.path, content: clipped(file.content, 6000) }));
  const texts = shown.items.map((file) => `\n--- ${file.path}\n${file.content}`);
  return {
    ...result,
    text: lines(result.text, files.length === 0 && whenNone, texts, shown.note),
    data: { ...result.data, files: shown.items, fileCount: files.length, nextOffset: shown.nextOffset },
  };
}
