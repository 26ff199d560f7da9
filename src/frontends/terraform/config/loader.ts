import { posix, sep } from 'node:path';
import type { Diagnostic } from '../../../model/diagnostic.js';
import { unlessUnreadable } from '../../../model/diagnostic.js';
import { compareText, isJsonObject } from '../../../model/json.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { parseJsonConfiguration } from '../syntax/json.js';
import { parseNative } from '../syntax/native.js';
import { argumentOf, type Block, type Body, blocksOf, literalText } from '../syntax/tree.js';
import { buildModule, type ModuleConfig } from './module.js';

export interface LoadedModule {
  readonly files: readonly string[];
  /** Undefined if there are errors. */
  readonly config: ModuleConfig | undefined;
  readonly errors: readonly Diagnostic[];
  /** The folders of the local modules that it calls, as far as its files can be read. */
  readonly callees: readonly string[];
  /** What each file holds, before overrides are applied. Code that is on no disk comes last, without a file. */
  readonly bodies?: readonly { readonly file?: string; readonly body: Body }[];
}

/** Code that is on no disk. Its name says whether it is an override file. */
export interface WrittenFile {
  readonly name: string;
  readonly body: Body;
}

export interface InstalledModule {
  readonly source: string;
  readonly version: string;
  readonly folder: string;
}

const EXTENSION = /\.(tf|tofu)(\.json)?$/i;
const LOCAL_SOURCE = /^\.\.?(?:[/\\]|$)/;
const SOURCE_IN_BROKEN_FILE = /\bsource"?\s*[=:]\s*"([^"\n]+)"/g;
const FORMER_SOURCE = /^# Its source was "([^"\n]+)"\.\r?$/gm;

/** What a release patch leaves of a call, so that a module which nothing calls any more does not pass for a root. */
export function formerSourceComment(source: string): string {
  return `# Its source was "${source}".`;
}

export function isConfigurationFile(file: string): boolean {
  return EXTENSION.test(file) && !posix.basename(file).startsWith('.');
}

/** Whether a file or folder is one that Terraform or Terragrunt fetched, and that the next `init` may replace. */
export function isDownloaded(path: string): boolean {
  return /(^|\/)\.(terraform|terragrunt-cache)(\/|$)/.test(path);
}

export function isOverrideFile(file: string): boolean {
  return /(^|[/_])override$/.test(file.replace(EXTENSION, ''));
}

export function sourceOf(call: Block): string | undefined {
  return literalText(argumentOf(call.body, 'source'));
}

/** The folder that a module source names; undefined for a registry or remote one. */
export function localFolder(caller: string, source: string | undefined): string | undefined {
  if (source === undefined || !LOCAL_SOURCE.test(source)) return undefined;
  return posix.join(caller, source.replaceAll('\\', '/'), '.').replace(/\/$/, '');
}

/** Parses each folder once, however many roots and calls use it. */
export class ModuleLoader {
  readonly #workspace: Workspace;
  readonly #loaded = new Map<string, LoadedModule>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** One name for a folder, also when a source leaves the scanned directory and comes back into it. */
  canonical(folder: string): string {
    return this.#workspace.pathOf(this.absolute(folder));
  }

  /** With forward slashes on every system. */
  absolute(folder: string): string {
    return this.#workspace.absolute(folder).replaceAll(sep, '/');
  }

  load(folder: string): LoadedModule {
    const directory = this.canonical(folder);
    const loaded = this.#loaded.get(directory) ?? this.#read(directory, this.#filesIn(directory));
    this.#loaded.set(directory, loaded);
    return loaded;
  }

  /** A module of files from several folders. Its relative sources start at `folder`. */
  compose(folder: string, files: readonly string[], written: readonly WrittenFile[]): LoadedModule {
    const byName = new Map(files.map((file) => [posix.basename(file), file]));
    const read = configurationFilesAmong([...byName.keys()].sort(compareText)).flatMap(
      (name) => byName.get(name) ?? [],
    );
    return this.#read(this.canonical(folder), read, written);
  }

  /** The folders that `terraform get` installed for a root, by the dotted names of the calls that lead to each. */
  installedFor(root: string): Map<string, InstalledModule> {
    const file = posix.join(root, '.terraform/modules/modules.json');
    const manifest = this.#workspace.hasFile(file) ? this.#workspace.readJson(file) : null;
    const records = isJsonObject(manifest) && Array.isArray(manifest.Modules) ? manifest.Modules : [];
    return new Map(
      records.filter(isJsonObject).map(({ Key, Source, Version = '', Dir }) => {
        const folder = posix.join(root, String(Dir).replaceAll('\\', '/'));
        return [String(Key), { source: String(Source), version: String(Version), folder }];
      }),
    );
  }

  #read(directory: string, files: readonly string[], written: readonly WrittenFile[] = []): LoadedModule {
    const errors: Diagnostic[] = [];
    const primaries: Body[] = [];
    const overrides: Body[] = [];
    const sources: (string | undefined)[] = [];
    const bodies: { file?: string; body: Body }[] = [];

    for (const file of files) {
      const parse = /\.json$/i.test(file) ? parseJsonConfiguration : parseNative;
      const body = unlessUnreadable(() => {
        const text = this.#workspace.readText(file);
        for (const [, source] of text.matchAll(FORMER_SOURCE)) sources.push(source);
        return parse(text, file);
      }, errors);
      if (!body) {
        const text = unlessUnreadable(() => this.#workspace.skimText(file)) ?? '';
        // Otherwise the modules of a broken root would pass for roots.
        for (const [, source] of text.matchAll(SOURCE_IN_BROKEN_FILE)) sources.push(source);
        continue;
      }
      bodies.push({ file, body });
      if (isOverrideFile(file)) overrides.push(body);
      else primaries.push(body);
      for (const call of blocksOf(body, 'module')) sources.push(sourceOf(call));
    }
    for (const { name, body } of written) {
      bodies.push({ body });
      (isOverrideFile(name) ? overrides : primaries).push(body);
      sources.push(...blocksOf(body, 'module').map(sourceOf));
    }
    const build = (): ModuleConfig => buildModule(directory, primaries, overrides);
    const config = errors.length > 0 ? undefined : unlessUnreadable(build, errors);
    const callees = [...new Set(sources)].flatMap((source) => localFolder(directory, source) ?? []);
    return { files, config, errors, bodies, callees: callees.map((folder) => this.canonical(folder)) };
  }

  #filesIn(directory: string): string[] {
    const files = configurationFilesAmong(this.#workspace.list(directory) ?? []).map((name) =>
      posix.join(directory, name),
    );
    return files.filter((file) => this.#workspace.list(file) === undefined);
  }
}

/** As in OpenTofu, `main.tofu` stands in for `main.tf`. */
function configurationFilesAmong(all: readonly string[]): string[] {
  const names = new Set(all.filter(isConfigurationFile));
  const isShadowed = (name: string): boolean => {
    const twin = name.replace(/\.tf(?=(\.json)?$)/, '.tofu');
    return twin !== name && names.has(twin);
  };
  return [...names].filter((name) => !isShadowed(name));
}
