import path from 'node:path';
import { type Audit, auditFolder } from './audit/audit.js';
import { type Compilation, compile } from './compile.js';
import { type Handover, handoversOf, Repository, withLeftOut } from './decommission/index.js';
import { withoutUnwrittenChildren } from './migration/children.js';
import { entriesFor } from './migration/entries.js';
import { warningsOfIdleMoves } from './migration/moves.js';
import { nextRecord } from './migration/next-record.js';
import { obsoleteCompanions, outputFor } from './migration/output.js';
import { halfOf } from './migration/phase.js';
import { isStateFileName } from './model/deployment.js';
import { type Diagnostic, UsageError } from './model/diagnostic.js';
import { bindingWarnings } from './record/bindings.js';
import { type Changes, changesObjects, noChanges } from './record/changes.js';
import { recordTextIn } from './record/read.js';
import { type AdoptionRecord, type InventoryRow, objectsOf, ownFileOf } from './record/record.js';
import { recordText } from './record/text.js';
import { gitOpsWarnings, warningsOfPath } from './render/gitops/index.js';
import { inventoryOf } from './render/inventory.js';
import { type Manifests, renderManifests } from './render/manifests.js';
import { renderCompanions } from './render/render.js';
import { portableFlags } from './request/flags.js';
import type { Request } from './request/request.js';
import { checkAllowed, isWithin } from './workspace/boundary.js';
import { compareOutput, type FileToWrite, type Output } from './workspace/output-changes.js';
import { isReportPath, RECORD_FILE } from './workspace/output-paths.js';
import type { Workspace } from './workspace/workspace.js';
import { withOutputFolder, writeOutput } from './workspace/writer.js';

/** A run up to the point of writing. */
export interface Prepared extends Compilation {
  /** The output folder, as an absolute path. */
  readonly folder: string;
  /** Every resource of this run's source. */
  readonly resources: readonly InventoryRow[];
  readonly manifests: Manifests;
  readonly record: AdoptionRecord;
  readonly changes: Changes;
  readonly handovers: readonly Handover[];
  /** The files that this run makes. Those of earlier runs that it leaves alone are not among them. */
  readonly files: readonly FileToWrite[];
  /** The same, if the folder is to hold the objects of another record. */
  filesFor(record: AdoptionRecord): FileToWrite[];
  /** It failed to read what earlier runs did and has nothing to add, so even their report is left as it is. */
  readonly writesNothing: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** What one tool writes of a folder that has a record. */
export type Phase = 'manifests' | 'graphs' | 'report';

export interface Written {
  /** Prepared anew if another run changed the folder meanwhile. */
  readonly prepared: Prepared;
  /** The record that the folder has now, and what it took to get there. A phase does only its share. */
  readonly record: AdoptionRecord;
  readonly changes: Changes;
  readonly files: { readonly written: readonly string[]; readonly removed: readonly string[] };
  /** The phases that would still change something. */
  readonly pending: readonly Phase[];
  readonly audit: Audit;
  /** The run's diagnostics, and those of writing. */
  readonly diagnostics: readonly Diagnostic[];
}

const WITHOUT_CODE = 'To adopt without code, give --state, --deployed-stack, --arn or --tag.';

export async function prepare(request: Request): Promise<Prepared> {
  const compilation = await compile(request);
  const { workspace, settings, history, plan, graphs, carried, layout } = compilation;
  const hasErrors = plan.diagnostics.some(({ severity }) => severity === 'error');
  const hadSource = history.recorded.some(({ scanned }) => scanned === history.run.scanned);
  if (plan.estate.deployments.length === 0 && !hasErrors && !hadSource) {
    const hints = plan.diagnostics.map(({ message, remedy }) => [message, remedy].join(' ').trim());
    throw new UsageError(
      [
        `No CloudFormation, Terraform, Pulumi or Crossplane code was found in ${request.directory}.`,
        ...emptyStatesIn(workspace).map(
          (file) => `${file} is empty. If the state has moved to a backend, save it with \`terraform state pull\`.`,
        ),
        ...(hints.length > 0 ? hints : [WITHOUT_CODE]),
      ].join('\n'),
    );
  }

  await request.onProgress?.(`Rendering ${plan.objects.length} objects`);
  const staying = new Map(carried.flatMap(({ fate, after }) => (fate.fresh ? [[fate.fresh.resource.id, after]] : [])));
  const placements = new Map(Array.from(staying, ([id, { file, slot, instance }]) => [id, { file, slot, instance }]));
  const gitops = settings.gitops === 'none' ? undefined : (settings.gitops ?? history.record?.gitops);
  const manifests = renderManifests(plan, graphs, settings.syncWaves && (gitops ? 'gitops' : true), placements, layout);
  const rewritten = manifests.files.filter(({ isPinned }) => !isPinned);
  const { rows, diagnostics: unwritten } = withoutUnwrittenChildren(
    inventoryOf(plan, manifests),
    plan,
    history,
    carried,
  );
  const resources = rows.map((row, index) => {
    const earlier = staying.get(plan.entries[index]?.resource.id ?? '');
    return earlier ? { ...row, stage: earlier.stage } : row;
  });

  // State and discovery results are not committed, so an audit elsewhere must not miss them.
  const sourceDigests = new Map([...workspace.digests].filter(([file]) => !history.run.isEvidence(file)));
  const update = await nextRecord(history, carried, {
    plan,
    stays: compilation.stays,
    resources: entriesFor(history, plan, graphs, rows, rewritten, settings),
    options: settings.forRecord(),
    choices: settings,
    gitops,
    layout,
    sourceDigests,
  });
  const { changes, switched } = update;
  const handovers = await handoversOf({ plan, workspace, out: settings.out }, update.record);
  const record = withLeftOut(update.record, handovers);
  const reported = [
    ...plan.diagnostics,
    ...update.diagnostics,
    ...unwritten,
    ...bindingWarnings(record, settings),
    ...gitOpsWarnings(record),
  ];
  const unreported = [
    ...update.moves,
    ...warningsOfIdleMoves(history, settings, graphs),
    ...graphs.flatMap(({ warning }) => warning ?? []),
    ...layout.diagnostics,
    ...warningsOfPath(record, new Repository(workspace).placeOf(settings.out)),
  ];
  const diagnostics = [...reported, ...unreported.map((one): Diagnostic => ({ ...one, printedOnly: true }))];
  const scopes = { only: history.run.only, exclude: settings.excludedByRequest };
  const flags = portableFlags(settings.forRecord(), scopes, record.scanned);
  const filesFor = (record: AdoptionRecord): FileToWrite[] => [
    ...rewritten,
    ...switched,
    ...renderCompanions({
      plan,
      manifests,
      graphs,
      diagnostics: reported,
      accounts: settings.accounts,
      flags,
      record,
      layout,
      kept: changes.kept,
      handovers,
    }),
    { path: RECORD_FILE, content: recordText(record) },
  ];
  const writesNothing =
    hasErrors &&
    carried.some(({ fate }) => fate.is === 'left' && fate.why === 'unread') &&
    record.gated === history.record?.gated &&
    !changesObjects(changes);
  const { folder } = history.run;
  return {
    ...compilation,
    folder,
    resources,
    manifests,
    record,
    changes,
    handovers,
    files: filesFor(record),
    filesFor,
    writesNothing,
    diagnostics,
  };
}

function emptyStatesIn(workspace: Workspace): string[] {
  return workspace.files.filter((file) => isStateFileName(file) && workspace.isEmpty(file));
}

/** Writes the output folder, or one phase's share of it, and audits it. A new folder is always written whole. */
export async function write(first: Prepared, request: Request, force: boolean, phase?: Phase): Promise<Written> {
  const { folder } = first;
  checkOutputFolder(first, request);
  await request.onProgress?.(`Writing ${first.files.length} files`);

  return withOutputFolder(folder, async () => {
    const prepared = recordTextIn(folder) === first.earlierText ? first : await prepare(request);
    const { record, changes, output } = shareOf(prepared, phase);
    const { write: replaced, conflicts, remove, orphans } = writeOutput(folder, output, force);
    const left = orphans.map(
      (file): Diagnostic => ({
        severity: 'warning',
        code: 'stale-file',
        message: `${file} in the output folder is no longer generated. It was edited, so it was kept.`,
        remedy: 'Remove it once you have moved your edits.',
        printedOnly: true,
      }),
    );
    const audit = await auditFolder(folder, request.allowedFolders);
    const files = { written: [...replaced, ...conflicts].map((file) => file.path), removed: remove };
    const pending = phase ? phasesOf(staleFiles(prepared), prepared) : [];
    return { prepared, record, changes, files, pending, audit, diagnostics: [...prepared.diagnostics, ...left] };
  });
}

function shareOf(
  prepared: Prepared,
  phase: Phase | undefined,
): Pick<Written, 'record' | 'changes'> & { output: Output } {
  const earlier = prepared.history.record;
  if (earlier && phase === 'report') {
    return { record: earlier, changes: noChanges(), output: narrowed(outputOf(prepared), isReportPath) };
  }
  const half = earlier && phase && phase !== 'report' ? halfOf(prepared, phase) : undefined;
  if (!half) return { record: prepared.record, changes: prepared.changes, output: outputOf(prepared) };

  const { record, changes, untouched, needsReport } = half;
  // A report always describes the whole run, so that the order of the phases does not matter.
  const files = [
    ...prepared.filesFor(record).filter((file) => !isReportPath(file.path)),
    ...prepared.files.filter((file) => isReportPath(file.path)),
  ];
  const output = outputOf({ ...prepared, record, files });
  return {
    record,
    changes,
    output: narrowed(output, (file) => !untouched.has(file) && (needsReport || !isReportPath(file))),
  };
}

function narrowed(output: Output, isWanted: (file: string) => boolean): Output {
  return {
    ...output,
    files: output.files.filter((file) => isWanted(file.path)),
    obsolete: output.obsolete.filter(isWanted),
  };
}

function phasesOf(files: readonly string[], { history, record }: Prepared): Phase[] {
  const phases = new Map(
    [...history.recorded, ...objectsOf(record)].flatMap((object) => {
      const phase: Phase = object.instance === undefined ? 'manifests' : 'graphs';
      return [object.file, ownFileOf(object)].map((file) => [file, phase] as const);
    }),
  );
  return [...new Set(files.flatMap((file) => (isReportPath(file) ? 'report' : (phases.get(file) ?? []))))];
}

/** The files in which the output folder differs from what this run would write. */
export function staleFiles(prepared: Prepared): string[] {
  const { folder, record, history, earlierText } = prepared;
  const { write, conflicts, remove, orphans } = compareOutput(folder, outputOf(prepared));
  const stale = [...[...write, ...conflicts].map((file) => file.path), ...remove, ...orphans];
  // Where the evidence lay on another machine is no difference.
  const { options = {}, earlierOptions } = history.record ?? {};
  const isRecordCurrent = recordText({ ...record, options, earlierOptions }) === earlierText;
  return stale.filter((file) => file !== RECORD_FILE || !isRecordCurrent);
}

function outputOf({ folder, history, record, files, writesNothing }: Prepared): Output {
  if (writesNothing) return { files: [], obsolete: [], digests: new Map() };
  const output = outputFor(history.record, record, files);
  return { ...output, obsolete: [...output.obsolete, ...obsoleteCompanions(folder, history.record, record, files)] };
}

function checkOutputFolder({ folder, workspace, plan }: Prepared, { allowedFolders }: Request): void {
  checkAllowed(folder, allowedFolders, 'The output folder');
  const sources = [
    ...plan.estate.deployments.flatMap((root) => root.files),
    ...plan.estate.resources.map(({ at }) => at.file),
  ];
  const sourceFolders = new Set(['.', ...sources.map((file) => path.posix.dirname(file))]);
  if ([...sourceFolders].some((source) => isWithin(folder, workspace.absolute(source)))) {
    throw new UsageError('The output folder holds source files. Give it a folder of its own, such as ack-adoption.');
  }
}
