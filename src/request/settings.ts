import path from 'node:path';
import type { RootSettings } from '../model/deployment.js';
import { InputError, UsageError } from '../model/diagnostic.js';
import type { Json } from '../model/json.js';
import type { RootChoices } from '../plan/options.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Config, RootConfig } from './config-file.js';
import type { Merge, Option } from './option.js';
import { FLAG_OPTIONS, type FlagName, OPTIONS } from './options.js';
import { filesThenVariables, type Given, locatedOptions, type Request } from './request.js';

const CONFIG_FILES = ['ack-adopt.yaml', 'ack-adopt.yml'];
const DEFAULT_OUT = 'ack-adoption';

const MERGES: Readonly<Record<Merge, (top: unknown, root: unknown, request: unknown) => unknown>> = {
  // A request cannot tell an empty list from none.
  narrowest: (top, root, request) => root ?? (Array.isArray(request) && request.length === 0 ? top : (request ?? top)),
  safest: (top, root, request) => request || (root ?? top),
  add: (...values) => {
    const given = values.filter((value) => value !== undefined);
    if (given.length === 0) return undefined;
    return Array.isArray(given[0])
      ? given.flat()
      : Object.fromEntries(given.flatMap((map) => Object.entries(map ?? {})));
  },
};

/** A request and `ack-adopt.yaml`, merged as the table of options says. All files are workspace paths. */
export class Settings {
  readonly out: string;
  readonly only: readonly string[];
  readonly discovered: string | undefined;
  readonly crds: string | undefined;
  readonly syncWaves: boolean;
  readonly gated: boolean;
  /** State files that were given for no root in particular. */
  readonly stateFiles: readonly string[];
  readonly #request: Given;
  readonly #top: Given;
  readonly #roots = new Map<string, Given>();
  readonly #choices = new Map<string, RootChoices>();

  static async read(request: Request, workspace: Workspace): Promise<Settings> {
    checkFormats(request);
    const [file, second] = CONFIG_FILES.filter((name) => workspace.hasFile(name));
    if (second) throw new UsageError(`There are both ${file} and ${second}. Keep one.`);
    if (file === undefined) return new Settings(request, {}, workspace);

    const { parseConfig } = await import('./config-file.js');
    try {
      return new Settings(request, parseConfig(workspace.readText(file), file), workspace);
    } catch (error) {
      throw error instanceof InputError ? new UsageError(`${error.message} ${error.diagnostic.remedy}`) : error;
    }
  }

  private constructor(request: Request, config: Config, workspace: Workspace) {
    this.#request = locatedOptions(request, (file) => workspace.pathOf(file));
    this.#top = givenIn(config, workspace);
    for (const [spelling, options] of Object.entries(config.roots ?? {})) {
      const root = path.posix.normalize(spelling.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
      if (this.#roots.has(root)) {
        throw new UsageError(`ack-adopt.yaml names the root ${root} twice. Join the two entries.`);
      }
      this.#roots.set(root, givenIn(options, workspace));
    }

    this.out = this.get('out') ?? DEFAULT_OUT;
    this.only = this.get('only') ?? [];
    this.discovered = this.get('discovered');
    this.crds = this.get('crds');
    this.syncWaves = this.get('syncWaves') ?? false;
    this.gated = this.get('gated') ?? false;
    this.stateFiles = [...new Set(this.get('state'))];
  }

  /** An option's value for one root, or for the run as a whole. */
  get<Name extends keyof Given>(name: Name, root?: string): Given[Name] {
    const { merge = 'narrowest' } = rowOf(name);
    const own = root === undefined ? {} : this.#own(root);
    return MERGES[merge](this.#top[name], own[name], this.#request[name]) as Given[Name];
  }

  /** The request's own options, but for where and on what it works. A variable may be a secret, so it has only its name. */
  forRecord(): Record<string, Json> {
    const { out: _out, only: _only, variables = [], ...others } = this.#request;
    const vars = variables.flatMap((source) => ('name' in source ? source.name : []));
    const varFiles = variables.flatMap((source) => ('file' in source ? source.file : []));
    const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
    return Object.fromEntries(
      Object.entries({ ...others, varFiles, vars }).filter(([, value]) => isSet(value)),
    ) as Record<string, Json>;
  }

  /** The roots that the file names and that are not among these. */
  strayRoots(roots: readonly string[]): string[] {
    const known = new Set(roots.flatMap(namesOfRoot));
    return [...this.#roots.keys()].filter((root) => !known.has(root));
  }

  hasOptionsFor(root: string): boolean {
    return namesOfRoot(root).some((name) => this.#roots.has(name));
  }

  forRoot(root: string): RootSettings {
    return {
      variables: this.get('variables', root) ?? [],
      parameterFiles: this.get('parameters', root) ?? [],
      // The others are in `stateFiles`, and each finds its root by what it holds.
      stateFiles: this.#own(root).state ?? [],
      stack: this.get('stack', root),
      region: this.get('region', root),
      account: this.get('account', root),
    };
  }

  choicesFor(root: string): RootChoices {
    const choices = this.#choices.get(root) ?? {
      observe: this.get('observe', root) ?? false,
      trustSource: this.get('trustSource', root) ?? false,
      flat: this.get('flat', root) ?? false,
      writeEnvironment: this.get('writeEnvironment', root) ?? false,
      ignoreDrift: this.get('ignoreDrift', root) ?? false,
      takeOver: new Map(Object.entries(this.get('takeOver', root) ?? {})),
      namespace: this.get('namespace', root),
      identifiers: new Map(Object.entries(this.get('identifiers', root) ?? {})),
    };
    this.#choices.set(root, choices);
    return choices;
  }

  #own(root: string): Given {
    return namesOfRoot(root).flatMap((name) => this.#roots.get(name) ?? [])[0] ?? {};
  }
}

function rowOf(name: keyof Given): Option {
  return OPTIONS[name === 'variables' ? 'vars' : name];
}

function checkFormats(request: Readonly<Partial<Record<FlagName, unknown>>>): void {
  for (const [name, { format }] of FLAG_OPTIONS) {
    const value = request[name];
    if (format && value !== undefined && !format.pattern.test(String(value))) {
      throw new UsageError(`The ${name} must be ${format.example}.`);
    }
  }
}

/** The file's paths start at the scanned folder. */
function givenIn({ varFiles = [], vars = {}, ...others }: RootConfig, workspace: Workspace): Given {
  const named = Object.entries(vars).map(([name, value]) => ({ name, value }));
  const locate = (file: string): string => workspace.pathOf(path.resolve(workspace.directory, file));
  return locatedOptions({ ...others, variables: filesThenVariables(varFiles, named) }, locate);
}

/** A Pulumi project goes by its folder too. */
function namesOfRoot(root: string): string[] {
  return /(^|\/)Pulumi\.ya?ml$/.test(root) ? [root, path.posix.dirname(root)] : [root];
}
