import path from 'node:path';
import { distinct } from '../model/collections.js';
import { UsageError } from '../model/diagnostic.js';
import { type Estate, idOf } from '../model/estate.js';
import { readRecord } from '../record/read.js';
import type { AdoptionRecord } from '../record/record.js';
import { scopeOf } from '../record/scopes.js';
import { FLAG_OPTIONS, OPTIONS } from '../request/options.js';
import type { Request } from '../request/request.js';
import { Settings } from '../request/settings.js';
import { firstOf } from '../text/first-of.js';
import { count } from '../text/markdown.js';
import { checkAllowed, isAllowed, realPath } from '../workspace/boundary.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { isFile } from '../workspace/scan.js';
import { scanOf, Workspace } from '../workspace/workspace.js';
import { located, type Options, optionsIn, type RunArguments, requestFrom, shownPath } from './arguments.js';
import { type Earlier, earlierOptions } from './earlier.js';
import { pastedFiles } from './pasted.js';
import { besideEditedFile, type Recalled, recall, without } from './remembered.js';
import { prepared } from './runs.js';
import type { ToolContext } from './tool.js';

/** No such folder exists: pasted code is read from memory. */
const PASTED_FOLDER = '(pasted)';

const NOT_RECORDED =
  'warning: the release that wrote this folder recorded no options, so give those of its last run once more.';

const NOTHING: Earlier = { recorded: {}, options: {}, lost: new Map(), others: [] };

/** What a call is about, once the folder's earlier options are filled in. */
export interface Source {
  readonly request: Request;
  readonly options: Options;
  /** Pasted code or one file, for which nothing is ever written. */
  readonly isFragment: boolean;
  /** The output folder, if it has a record. */
  readonly folder?: string;
  readonly remembered: string[];
  /** What the agent must know of the options that were used. */
  readonly notes: readonly string[];
}

export interface Purpose {
  readonly isWholeRun?: boolean;
  /** It is then refused if it lacks an option that cannot be remembered. */
  readonly writes?: boolean;
}

export async function sourceOf(args: RunArguments, context: ToolContext, purpose: Purpose = {}): Promise<Source> {
  const given = withAbsolutePaths(optionsIn(args), context);
  const alone = { options: given, remembered: [], notes: [] };
  if (args.code !== undefined) {
    if (args.path !== undefined) throw new UsageError('Give path or code, not both.');
    const pasted = pastedFiles(args.code, args.filename, args.settings);
    const request = requestFrom(located(PASTED_FOLDER, context), { ...given, out: undefined }, context);
    return { ...alone, request: { ...request, pasted }, isFragment: true };
  }
  if (args.path === undefined) throw new UsageError('Give path, or pasted code.');
  if (args.settings !== undefined) throw new UsageError('settings goes with code. For a folder, call configure.');

  const target = located(args.path, context);
  checkAllowed(target, context.roots);
  if (!isFile(target)) return folderSource(target, given, context, purpose);
  const file = path.basename(target);
  const source = await folderSource(path.dirname(target), { ...given, only: [file] }, context, {
    ...purpose,
    writes: false,
  });
  const { estate } = (await prepared({ ...source.request, only: undefined })).plan;
  const only = given.only?.length ? given.only : scopesOfFile(file, estate);
  const [own, second] = estate.deployments.filter(({ root }) => root === file);
  const stackOf = second ? undefined : own?.id;
  return { ...source, request: { ...source.request, only, stackOf }, isFragment: true, folder: undefined };
}

/** The file is read with its neighbours, which hold its variables, and stands for the modules that it calls too. */
function scopesOfFile(file: string, { resources, units, deployments }: Estate): string[] {
  const scopes = [
    ...(resources.some(({ at }) => at.file === file) ? [file] : []),
    ...units.filter(({ at }) => at.file === file).map(({ deployment, address }) => idOf(deployment, address)),
  ];
  // A broken file has no resource, and its deployment has the error.
  const around = deployments.filter(({ files }) => files.includes(file)).map(({ id }) => id);
  if (scopes.length + around.length === 0)
    throw new UsageError(`${file} holds no IaC that can be read. Give its folder, to see why.`);
  return scopes.length > 0 ? scopes : around;
}

async function folderSource(target: string, own: Options, context: ToolContext, purpose: Purpose): Promise<Source> {
  // The tools for the stages take the output folder as `path`, so these do too.
  const inTarget = own.out === undefined ? outputRecordIn(target, context) : undefined;
  const directory = inTarget ? path.resolve(realPath(target), inTarget.scanned) : target;
  const given = inTarget ? { ...own, out: target } : own;

  const plain = requestFrom(directory, given, context);
  // Only the settings are read here, so the folder need not be searched.
  const workspace = new Workspace(directory, context.roots, scanOf([]));
  const settings = await Settings.read({ directory, out: plain.out }, workspace);
  const folder = workspace.absolute(settings.out);
  const record = isAllowed(path.join(folder, RECORD_FILE), context.roots) ? readRecord(folder) : undefined;
  if (!record) return { request: plain, options: given, isFragment: false, remembered: [], notes: [] };

  const scanned = distinct([record.scanned, ...record.resources.map((one) => one.scanned)]).find(
    (one) => realPath(path.resolve(realPath(folder), one)) === realPath(directory),
  );
  const scope = settings.only.length > 0 && !given.only?.length ? { only: settings.only } : {};
  const stored =
    scanned === undefined
      ? NOTHING
      : earlierOptions({ folder, record, directory, scanned, roots: context.roots }, { ...given, ...scope });
  const isEdited = [...workspace.digests].some(
    ([file, digest]) =>
      !record.sources.some((one) => one.scanned === scanned && one.file === file && one.digest === digest),
  );
  const { earlier, moved } = besideEditedFile(stored, isEdited ? settings.entriesInFile() : []);
  const hasScope = settings.only.length > 0 || given.exclude !== undefined;
  const recalled = recall(given, without(earlier, hasScope ? ['only'] : []), purpose.isWholeRun ?? false);
  const lost = lostText(recalled, earlier);
  if (lost && purpose.writes) throw new UsageError(`Nothing was written. ${lost}`);

  const { options, reused, asksForWritable } = recalled;
  const request = requestFrom(directory, options, context);
  return {
    request: asksForWritable ? request : { ...request, promotesNothing: true },
    options,
    isFragment: false,
    folder,
    remembered: [...reused],
    notes: [
      ...(Object.keys(record.unsealed).length > 0 ? [NOT_RECORDED] : []),
      ...(lost ? [`warning: this is not the last run's result. ${lost}`] : []),
      ...(earlier.others.length > 0 ? [othersText(earlier)] : []),
      ...(moved.length > 0 ? [`ack-adopt.yaml now gives these in place of the last run: ${moved.join(', ')}.`] : []),
      ...notesOf(recalled, context),
    ],
  };
}

/** Others name a file `adoption.json` too, and the scan says so. */
export function outputRecordIn(folder: string, { roots }: ToolContext): AdoptionRecord | undefined {
  try {
    return isAllowed(path.join(folder, RECORD_FILE), roots) ? readRecord(folder) : undefined;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function withAbsolutePaths(options: Options, context: ToolContext): Options {
  const absolute = FLAG_OPTIONS.flatMap(([name, { type }]): [string, string | string[]][] => {
    const value = options[name];
    if (type === 'path' && typeof value === 'string' && value !== '') return [[name, located(value, context)]];
    return type === 'paths' && Array.isArray(value) ? [[name, value.map((file) => located(file, context))]] : [];
  });
  return { ...options, ...Object.fromEntries(absolute) };
}

function lostText({ lost }: Recalled, earlier: Earlier): string | undefined {
  const texts = lost.map((name) => {
    const value = earlier.recorded[name];
    const had = `An earlier run had ${name} (${[value].flat().join(', ')}), ${earlier.lost.get(name)}.`;
    const none = OPTIONS[name].type === 'switch' ? 'false' : Array.isArray(value) ? '[]' : '""';
    return `${had} Give ${name} again, or ${none} to do without.`;
  });
  return texts.join(' ') || undefined;
}

function othersText({ others }: Earlier): string {
  const scopes = distinct(others.flatMap((object) => object.only ?? idOf(object.deployment, scopeOf(object))));
  return (
    `warning: this leaves out ${count(others.length, 'object')} that had other options: ${firstOf(scopes, ', ')}. ` +
    'A call whose only, stack or workspace names them uses theirs.'
  );
}

function notesOf({ options, reused, dropped, liftsObserve }: Recalled, context: ToolContext): string[] {
  const shown = FLAG_OPTIONS.filter(([name]) => reused.includes(name)).map(([name, { type }]) => {
    if (type === 'switch' || type === 'variables') return name;
    const values = [options[name]]
      .flat()
      .map((value) => (type.startsWith('path') ? shownPath(String(value), context) : value));
    return `${name} ${firstOf(values.map(String), ', ')}`;
  });
  return [
    ...(liftsObserve
      ? ['warning: the call repeats the last run without observe, which lifts it. To keep it, give observe: true.']
      : []),
    ...(dropped.length > 0
      ? [
          `warning: the call describes another deployment than the last run did, so it does not reuse: ${dropped.join(', ')}.`,
        ]
      : []),
    ...(shown.length > 0 ? [`Remembered: ${shown.join('; ')}. To clear one, give false, "" or [].`] : []),
  ];
}
