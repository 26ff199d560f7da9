import path from 'node:path';
import type { Diagnostic } from '../../../model/diagnostic.js';
import { isJsonObject } from '../../../model/json.js';
import { printableText, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { readSettingsFile } from './settings-file.js';

const { join, dirname } = path.posix;
const SCRIPT_ENTRIES = ['', '.ts', '.js', '/index.ts', '/index.js', '/index.mts', '/index.mjs', '/index.cjs'];
const PYTHON_ENTRIES = ['', '.py', '/__main__.py'];

/** A Pulumi project, a program without one, or a stack export alone. */
export interface Project {
  /** Its root: `Pulumi.yaml`, the entry file, or the export. */
  readonly file: string;
  readonly name: string | undefined;
  /** The folder that the program runs in. */
  readonly directory: string;
  readonly stackFolder: string;
  readonly entry: string | undefined;
  /** Why there is no entry, as a clause. */
  readonly unreadable?: string;
  /** Why its `Pulumi.yaml` could not be read. */
  readonly error?: Diagnostic;
  readonly config: ReadonlyMap<string, Value>;
}

/** Throws an `InputError`. */
export function readProject(workspace: Workspace, file: string): Project {
  const settings = readSettingsFile(workspace, file);
  const folder = dirname(file);
  const given = settings.get('runtime');
  const runtime = printableText(given?.is === 'map' ? given.entries.get('name') : given) ?? 'unnamed';
  const main = join(folder, printableText(settings.get('main')) ?? '.');
  const config = settings.get('config');

  const isScript = runtime === 'nodejs' || runtime === 'bun';
  const candidates = isScript
    ? [...packageMain(workspace, main), ...withEndings(main, SCRIPT_ENTRIES)]
    : withEndings(main, PYTHON_ENTRIES);
  const isReadable = isScript || runtime === 'python';
  const entry = isReadable ? candidates.find((each) => workspace.hasFile(each)) : undefined;
  const problem = isReadable
    ? "the program's entry file was not found"
    : `a program for the ${runtime} runtime is not read`;
  return {
    file,
    name: printableText(settings.get('name')),
    directory: workspace.list(main) ? join(main, '.').replace(/\/$/, '') : dirname(main),
    stackFolder: join(folder, printableText(settings.get('stackConfigDir')) ?? '.'),
    entry,
    unreadable: entry ? undefined : problem,
    config: config?.is === 'map' ? config.entries : new Map(),
  };
}

/** A project that has only this file: a program's entry, a stack export, or a `Pulumi.yaml` that cannot be read. */
export function projectOfFile(file: string, details: Partial<Project>): Project {
  const directory = dirname(file);
  return {
    file,
    name: undefined,
    directory,
    stackFolder: directory,
    entry: undefined,
    config: new Map(),
    ...details,
  };
}

function withEndings(base: string, endings: readonly string[]): string[] {
  return endings.map((ending) => join(base.replace(/\/$/, '') + ending));
}

/** The TypeScript source is preferred to what was compiled from it. */
function packageMain(workspace: Workspace, folder: string): string[] {
  const file = join(folder, 'package.json');
  const manifest = workspace.hasFile(file) && workspace.readText(file).trim() !== '' ? workspace.readJson(file) : null;
  if (!isJsonObject(manifest) || typeof manifest.main !== 'string') return [];
  const source = manifest.main.replace(/\.js$/, '.ts');
  const uncompiled = ['', 'src/'].map((sources) => source.replace(/^(\.\/)?(bin|dist|build|out)\//, sources));
  return [source, ...uncompiled, manifest.main].flatMap((main) => withEndings(join(folder, main), SCRIPT_ENTRIES));
}
