import path from 'node:path';
import * as z from 'zod';
import type { Audit } from '../audit/audit.js';
import type { Phase, Prepared, Written } from '../generate.js';
import { groupBy } from '../model/collections.js';
import { idOf } from '../model/estate.js';
import { noChanges } from '../record/changes.js';
import { type InventoryRow, objectsOf } from '../record/record.js';
import { totalsBesideReleased, totalsOf } from '../render/inventory.js';
import { blockersIn, nextStep } from '../render/next-step.js';
import { firstOf } from '../text/first-of.js';
import { count } from '../text/markdown.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { RUN_ARGUMENTS, shownPath, WRITE_ARGUMENTS } from './arguments.js';
import { BLOCKERS, blockersResult } from './blockers.js';
import { BUDGET, lines, type Paging, page, pageOfText } from './budget.js';
import { CHANGES, changesResult } from './changes.js';
import {
  AUDIT,
  auditResult,
  DIAGNOSTICS,
  diagnosticsResult,
  inScope,
  referencesFor,
  TOTALS,
  totalsText,
  VERDICT,
} from './results.js';
import type { Source } from './source.js';
import type { ToolContext, ToolResult } from './tool.js';

export const GENERATION_INPUT = { ...RUN_ARGUMENTS, ...WRITE_ARGUMENTS };

export const GENERATION_OUTPUT = {
  out: z.string(),
  written: z.boolean(),
  filesWritten: z.number(),
  filesRemoved: z.number(),
  /** The tools that have yet to write their part of this run. */
  pending: z.array(z.string()),
  remembered: z.array(z.string()),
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

export const COMMON_REASON = z.object({ verdict: VERDICT, count: z.number(), example: z.string(), reason: z.string() });

const TOOL_OF: Readonly<Record<Phase, string>> = {
  manifests: 'generate_manifest',
  graphs: 'generate_rgd',
  report: 'write_report',
};

type GenerationArguments = z.infer<z.ZodObject<typeof GENERATION_INPUT>>;

interface Generation extends ToolResult<z.infer<z.ZodObject<typeof GENERATION_OUTPUT>>> {
  readonly run: Prepared;
  readonly source: Source;
}

interface Manner {
  /** Without one, the whole folder is written. */
  readonly phase?: Phase;
  /** The call asks to see one file, section or page, and so writes nothing. */
  readonly onlyShows?: boolean;
}

/** Runs the compiler, writes as much as the call asks for, and says what came of it, the worst first. */
export async function generation(
  args: GenerationArguments,
  context: ToolContext,
  { phase, onlyShows = false }: Manner = {},
): Promise<Generation> {
  const [{ prepared }, { write }, { sourceOf }, { rememberVariables }] = await Promise.all([
    import('./runs.js'),
    import('../generate.js'),
    import('./source.js'),
    import('./earlier.js'),
  ]);
  const writes = !args.preview && !onlyShows;
  const source = await sourceOf(args, context, { isWholeRun: phase === undefined, writes });
  const planned = await prepared(source.request, 'changes');
  const written =
    writes && !source.isFragment ? await write(planned, source.request, args.force ?? false, phase) : undefined;
  const run = written?.prepared ?? planned;
  if (written && !run.writesNothing && (phase !== 'report' || !source.folder)) {
    const ids = new Set(run.plan.objects.map(({ resource }) => resource.id));
    const own = objectsOf(written.record).filter(
      ({ scanned, deployment, address }) => scanned === run.record.scanned && ids.has(idOf(deployment, address)),
    );
    rememberVariables(run.folder, own, source.options);
  }

  const out = shownPath(run.folder, context);
  const totals = totalsOf(run.plan.entries);
  const open = totalsBesideReleased(run.resources);
  const diagnostics = diagnosticsResult(written?.diagnostics ?? run.diagnostics);
  const audited = written?.audit ?? (args.preview ? undefined : await auditOfShown(run, source, context));
  const audit = audited && auditResult(audited, 1500);
  const changes = changesResult(written?.changes ?? (onlyShows ? noChanges() : run.changes));
  const blockers = blockersResult(blockersIn(run.plan, run.record));
  const pending = (written?.pending ?? []).map((one) => TOOL_OF[one]);
  const { written: filesWritten = [], removed = [] } = written?.files ?? {};
  return {
    run,
    source,
    text: lines(
      diagnostics.text,
      audited?.passed === false && audit?.text,
      !source.isFragment && !onlyShows && changes.text,
      outcomeOf(written, source, out),
      writableText(run, source, changes.data.added?.count ?? 0),
      source.notes,
      totalsText(open.totals, open.released),
      !onlyShows && blockers.text,
      audited?.passed && audit?.text[0],
    ),
    data: {
      out,
      written: written !== undefined && !run.writesNothing,
      filesWritten: filesWritten.length,
      filesRemoved: removed.length,
      pending,
      remembered: source.remembered,
      totals,
      blockers: blockers.data,
      changes: changes.data,
      audit: audit?.data,
      diagnostics: diagnostics.data,
    },
    next: nextAfter(
      run,
      source,
      { out, results: shownPath(run.resultsFolder, context) },
      written ? pending : onlyShows ? 'shown' : 'preview',
    ),
    references: referencesFor(run.plan),
  };
}

async function auditOfShown(
  { manifests }: Prepared,
  { folder }: Source,
  { roots }: ToolContext,
): Promise<Audit | undefined> {
  const { auditFolder, auditText } = await import('../audit/audit.js');
  if (folder) return auditFolder(folder, roots);
  const applicable = manifests.files.filter(({ isHeldBack }) => !isHeldBack);
  const isWhole = applicable.length === manifests.files.length;
  const texts = applicable.filter(({ is }) => isWhole || is === 'object').map(({ content }) => content);
  return texts.length > 0 ? auditText(texts.join('---\n')) : undefined;
}

function outcomeOf(written: Written | undefined, { isFragment }: Source, out: string): string {
  if (!written)
    return isFragment ? 'Nothing was written: only a folder gets an output folder.' : 'Nothing was written.';
  if (written.prepared.writesNothing) return `Some input could not be read, so ${out} is untouched.`;
  const { written: files, removed } = written.files;
  if (files.length + removed.length === 0) return `No file in ${out} had to change.`;
  const gone = removed.length > 0 ? ` Removed ${count(removed.length, 'file')}: ${firstOf(removed, ', ')}.` : '';
  return `Wrote ${count(files.length, 'file')} to ${out}: ${firstOf(files, ', ')}.${gone}`;
}

/** A gated folder's rule is in its report and in `status`. Any other must be told what `ready` came to. */
function writableText({ plan, record }: Prepared, { request }: Source, added: number): string | false {
  if (record.gated) return false;
  const ready = plan.objects.filter(({ verdict }) => verdict === 'ready');
  const held = ready.filter(({ isWritable }) => !isWritable).length;
  if (request.promotesNothing && held > 0) {
    return `Read-only though ready, since this call did not ask otherwise: ${count(held, 'object')}. If the user wants that, call again with observe: false.`;
  }
  const writable = ready.length - held;
  return added > 0 && writable > 0 && `Writable, since the folder is not gated: ${count(writable, 'ready object')}.`;
}

function nextAfter(
  run: Prepared,
  { isFragment }: Source,
  { out, results }: { readonly out: string; readonly results: string },
  state: readonly string[] | 'shown' | 'preview',
): string {
  if (isFragment) {
    return (
      'Give the user the files unchanged, with their verdicts. Say that a controller ignores read-only unless its ' +
      'ReadOnlyResources gate is on. The report and discover.sh come only from a run on the whole folder.'
    );
  }
  if (state === 'shown') return 'Answer the user.';
  if (state === 'preview') return 'Call again without preview to write the files. show_changes has the values.';
  if (state.length > 0)
    return `The folder lacks the rest of this run. With the same arguments, call ${state.join(' and ')}.`;
  return `Tell the user the totals, and this: ${nextStep(run.plan, run.record, path.join(out, 'discover.sh'), results)}`;
}

/** One example for each type and verdict that is held back, the most common first. */
export function commonReasons(
  { resources }: Prepared,
  characters: number,
): { data: z.infer<typeof COMMON_REASON>[]; text: string } {
  const scoped = inScope(resources);
  const held = scoped.resources.filter(({ verdict }) => verdict !== 'ready' && verdict !== 'folded');
  const groups = [...groupBy(held, ({ verdict, type }) => `${verdict} ${type}`).values()].sort(
    (a, b) => b.length - a.length,
  );
  const { items } = page(groups, {}, characters, (alike) => {
    const [{ verdict, address, reasons }] = alike as [InventoryRow];
    return { verdict, count: alike.length, example: address, reason: reasons[0] ?? '' };
  });
  const more = groups.length - items.length;
  return {
    data: items,
    text: lines(
      scoped.note,
      items.map((one) => `- ${one.count} ${one.verdict}, such as ${one.example}: ${one.reason}`),
      more > 0 && `inventory has the reasons of ${count(more, 'more type')}.`,
    ),
  };
}

/** A generation that shows some of its files. */
export function withFiles(
  { run, source, ...result }: Generation,
  files: readonly FileToWrite[],
  paging: Paging,
  whenNone: string,
): ToolResult<Generation['data'] & z.infer<z.ZodObject<typeof FILES_OUTPUT>>> {
  const characters = BUDGET * 0.6;
  const shown = page(files, paging, characters, (file) => {
    const { items, nextOffset } = pageOfText(file.path, file.content, {}, characters);
    // A fragment's files can be had nowhere else.
    const isWhole = nextOffset === undefined || source.isFragment;
    const rest = `# NOT THE WHOLE FILE. Once it is written, read_output has the rest, from offset ${nextOffset}.\n`;
    return { path: file.path, content: isWhole ? file.content : lines(items, rest) };
  });
  return {
    ...result,
    text: lines(
      result.text,
      source.isFragment && !paging.offset && commonReasons(run, BUDGET * 0.3).text,
      files.length === 0 && whenNone,
      shown.items.map((file) => `\n--- ${file.path}\n${file.content}`),
      shown.note,
    ),
    data: { ...result.data, files: shown.items, fileCount: files.length, nextOffset: shown.nextOffset },
  };
}
