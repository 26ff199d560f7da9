import path from 'node:path';
import * as z from 'zod';
import type { Prepared } from '../generate.js';
import { nextStep, totalsOf } from '../render/inventory.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { RUN_ARGUMENTS, requestFrom, shownPath, WRITE_ARGUMENTS } from './arguments.js';
import { clipped, lines, page } from './budget.js';
import { AUDIT, auditResult, DIAGNOSTICS, diagnosticsResult, referencesFor, TOTALS, totalsText } from './results.js';
import type { ToolContext, ToolResult } from './tool.js';

export const GENERATION_INPUT = { ...RUN_ARGUMENTS, ...WRITE_ARGUMENTS };

export const GENERATION_OUTPUT = {
  out: z.string(),
  written: z.boolean(),
  totals: TOTALS,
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

/**
 * Every tool that writes, writes the whole folder. Manifests, graphs, report and ledger refer to one another, so that
 * is the only way for the tools to work in any order. They differ in what they show.
 * `checkArguments` may throw, before anything is written.
 */
export async function generation(
  args: GenerationArguments,
  context: ToolContext,
  checkArguments?: (run: Prepared) => void,
): Promise<Generation> {
  const [{ prepared }, { write }] = await Promise.all([import('./runs.js'), import('../generate.js')]);
  const request = requestFrom(args, context);
  const run = await prepared(request);
  checkArguments?.(run);
  const written = args.preview ? undefined : await write(run, request, args.force ?? false);

  const out = shownPath(run.folder, context);
  const totals = totalsOf(run.plan.entries);
  const diagnostics = diagnosticsResult(written?.diagnostics ?? run.diagnostics);
  const audit = written && auditResult(written.audit, 1500);
  const outcome = written ? `Wrote ${run.files.length} files to ${out}.` : 'This is a preview: nothing was written.';
  return {
    run,
    text: lines(totalsText(totals), outcome, audit?.text, diagnostics.text),
    data: { out, written: Boolean(written), totals, audit: audit?.data, diagnostics: diagnostics.data },
    next: written
      ? `Tell the user the totals, and this: ${nextStep(run.plan, path.join(out, 'discover.sh'))}`
      : 'Call again without preview to write the files.',
    references: referencesFor(run.plan),
  };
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
