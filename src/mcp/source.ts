import path from 'node:path';
import { UsageError } from '../model/diagnostic.js';
import { idOf } from '../model/estate.js';
import { readRecord } from '../record/read.js';
import type { AdoptionRecord } from '../record/record.js';
import { FLAG_OPTIONS, type FlagName } from '../request/options.js';
import type { Request } from '../request/request.js';
import { Settings } from '../request/settings.js';
import { checkAllowed, isAllowed, realPath } from '../workspace/boundary.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { isFile } from '../workspace/scan.js';
import { scanOf, Workspace } from '../workspace/workspace.js';
import { located, type Options, optionsIn, type RunArguments, requestFrom, shownPath } from './arguments.js';
import { pastedFiles } from './pasted.js';
import { earlierOptions, type Recalled, recall, without } from './remembered.js';
import { prepared } from './runs.js';
import type { ToolContext } from './tool.js';

/** No such folder exists: pasted code is read from memory. */
const PASTED_FOLDER = '(pasted)';

const NOT_RECORDED =
  'warning: the release that wrote this folder recorded no options, so give those of its last run once more.';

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
  const source = await folderSource(path.dirname(target), { ...given, only: [] }, context, {
    ...purpose,
    writes: false,
  });
  const only = given.only?.length ? given.only : await scopesOfFile(path.basename(target), source.request);
  return { ...source, request: { ...source.request, only }, isFragment: true, folder: undefined };
}

/** The file is read with its neighbours, which hold its variables, and stands for the modules that it calls too. */
async function scopesOfFile(file: string, request: Request): Promise<string[]> {
  const { resources, units, deployments } = (await prepared(request)).plan.estate;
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
  const record = isAllowed(folder, context.roots) ? readRecord(folder) : undefined;
  if (!record) return { request: plain, options: given, isFragment: false, remembered: [], notes: [] };

  const isSameSource = realPath(path.resolve(realPath(folder), record.scanned)) === realPath(directory);
  const earlier = isSameSource ? earlierOptions(folder, record, directory) : { options: {}, lost: [] };
  // A request outranks the file, so a remembered option would silently undo what was since written there.
  const isEdited = [...workspace.digests].some(
    ([file, digest]) =>
      !record.sources.some((one) => one.scanned === record.scanned && one.file === file && one.digest === digest),
  );
  const hasScope = settings.only.length > 0 || given.exclude !== undefined;
  const isSuperseded = (name: FlagName): boolean => (name === 'only' ? hasScope : isEdited && settings.isInFile(name));
  const recalled = recall(given, without(earlier, isSuperseded), purpose.isWholeRun ?? false);
  const lost = lostText(recalled, record);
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
      ...notesOf(recalled, context),
    ],
  };
}

/** Others name a file `adoption.json` too, and the scan says so. */
function outputRecordIn(folder: string, { roots }: ToolContext): AdoptionRecord | undefined {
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

function lostText({ lost }: Recalled, { options }: AdoptionRecord): string | undefined {
  const texts = lost.map((name) => {
    const had = `The last run had ${name} (${[options[name]].flat().join(', ')})`;
    const why = name === 'vars' || name === 'env' ? 'whose values are never recorded' : 'which is no longer there';
    return `${had}, ${why}. Give ${name} again, or ${Array.isArray(options[name]) ? '[]' : '""'} to do without.`;
  });
  return texts.join(' ') || undefined;
}

function notesOf({ options, reused, dropped }: Recalled, context: ToolContext): string[] {
  const shown = FLAG_OPTIONS.filter(([name]) => reused.includes(name)).map(([name, { type }]) => {
    if (type === 'switch' || type === 'variables') return name;
    const values = [options[name]]
      .flat()
      .map((value) => (type.startsWith('path') ? shownPath(String(value), context) : value));
    return `${name} ${values.slice(0, 3).join(', ')}${values.length > 3 ? ` and ${values.length - 3} more` : ''}`;
  });
  return [
    ...(dropped.length > 0
      ? [
          `warning: the call describes another deployment than the last run did, so it does not reuse: ${dropped.join(', ')}.`,
        ]
      : []),
    ...(shown.length > 0 ? [`Remembered: ${shown.join('; ')}. To clear one, give false, "" or [].`] : []),
  ];
}
