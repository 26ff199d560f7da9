import path from 'node:path';
import type { Accounts, BindingWay } from '../model/account.js';
import type { DeploymentSettings } from '../model/deployment.js';
import { InputError, UsageError } from '../model/diagnostic.js';
import type { GitOps } from '../model/gitops.js';
import { type Json, nonEmptyText } from '../model/json.js';
import type { Selection } from '../model/selection.js';
import type { RootChoices } from '../plan/options.js';
import { isPulledState } from '../workspace/init-paths.js';
import type { Workspace } from '../workspace/workspace.js';
import { checkAccounts } from './accounts.js';
import type { Config, RootConfig } from './config-file.js';
import { checkedGitOps } from './gitops.js';
import type { Merge, Option } from './option.js';
import { FLAG_OPTIONS, type FlagName, OPTIONS } from './options.js';
import { filesThenVariables, type Given, locatedOptions, type Request } from './request.js';
import { inOrderOfClaim, labelOf, selectorsIn } from './selections.js';

export const CONFIG_NAME = /^ack-adopt\.ya?ml$/i;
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
  readonly exclude: readonly string[];
  /** What the request itself excludes. */
  readonly excludedByRequest: readonly string[];
  /** What ack-adopt.yaml excludes, unless the request overrides that. */
  readonly excludedByFile: readonly string[];
  /** Steps of one run. In the file, `moved` would finish every later move unasked, so only the request counts. */
  readonly move: readonly string[];
  readonly moved: readonly string[];
  readonly discovered: string | undefined;
  readonly crds: string | undefined;
  readonly layout: 'flat' | 'folders' | undefined;
  /** The file has `deployments:`. */
  readonly namesDeployments: boolean;
  readonly syncWaves: boolean;
  readonly gated: boolean;
  readonly gitops: GitOps | 'none' | undefined;
  readonly accounts: Accounts;
  readonly accountBinding: BindingWay | 'none' | undefined;
  /** State files that were given for no root in particular. */
  readonly stateFiles: readonly string[];
  readonly #workspace: Workspace;
  readonly #request: Given;
  readonly #stackOf: string | undefined;
  readonly #top: Given;
  readonly #roots = new Map<string, Given>();
  readonly #named = new Map<string, { readonly root: string | undefined; readonly given: Given }>();
  readonly #choices = new Map<string, RootChoices>();

  static async read(request: Request, workspace: Workspace): Promise<Settings> {
    checkFormats(request);
    const [file, second] = (workspace.list('.') ?? []).filter(
      (name) => CONFIG_NAME.test(name) && workspace.hasFile(name),
    );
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
    this.#workspace = workspace;
    this.#request = locatedOptions(request, (file) => workspace.pathOf(file));
    this.#stackOf = request.stackOf;
    this.#top = givenIn(config, workspace);
    for (const [spelling, options] of Object.entries(config.roots ?? {})) {
      const root = rootAt(spelling);
      if (this.#roots.has(root)) {
        throw new UsageError(`ack-adopt.yaml names the root ${root} twice. Join the two entries.`);
      }
      this.#roots.set(root, givenIn(options, workspace));
    }

    for (const [name, { root, ...options }] of Object.entries(config.deployments ?? {})) {
      this.#named.set(name, { root: root === undefined ? root : rootAt(root), given: givenIn(options, workspace) });
    }

    this.out = this.get('out') ?? DEFAULT_OUT;
    this.only = this.get('only') ?? [];
    this.exclude = this.get('exclude') ?? [];
    this.excludedByRequest = this.#request.exclude ?? [];
    this.excludedByFile = this.excludedByRequest.length > 0 ? [] : this.exclude;
    this.move = this.#request.move ?? [];
    this.moved = this.#request.moved ?? [];
    if (this.#top.move || this.#top.moved) {
      throw new UsageError(
        'move and moved are steps of one run. Take them out of ack-adopt.yaml, and pass them as flags.',
      );
    }
    this.discovered = this.get('discovered');
    this.crds = this.get('crds');
    this.layout = this.get('layout') as Settings['layout'];
    this.namesDeployments = this.#named.size > 0;
    this.syncWaves = this.get('syncWaves') ?? false;
    this.gitops = checkedGitOps(this.get('gitops'));
    this.gated = typeof this.gitops === 'object' || (this.get('gated') ?? false);
    this.accounts = this.get('accounts') ?? {};
    this.accountBinding = this.get('accountBinding');
    checkAccounts(this.accounts, (this.accountBinding ?? 'none') !== 'none');
    this.stateFiles = [...new Set(this.get('state'))];
  }

  /** An option's value for one deployment, or for the run as a whole. */
  get<Name extends keyof Given>(name: Name, deployment?: string): Given[Name] {
    const own = deployment === undefined ? undefined : this.#own(name, deployment);
    return mergeOf(name)(this.#top[name], own, this.#request[name]) as Given[Name];
  }

  /** What the file gives: at its top, and then for each root and deployment. */
  entriesInFile(): Given[] {
    return [this.#top, ...this.#roots.values(), ...Array.from(this.#named.values(), ({ given }) => given)];
  }

  /** The request's own options, but for where and on what it works. A variable may be a secret, so it has only its name. */
  forRecord(): Record<string, Json> {
    const {
      out: _out,
      only: _only,
      exclude: _exclude,
      move: _move,
      moved: _moved,
      variables = [],
      env = {},
      ...others
    } = this.#request;
    const vars = variables.flatMap((source) => ('name' in source ? source.name : []));
    const varFiles = variables.flatMap((source) => ('file' in source ? source.file : []));
    const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
    return Object.fromEntries(
      Object.entries({ ...others, varFiles, vars, env: Object.keys(env) }).filter(([, value]) => isSet(value)),
    ) as Record<string, Json>;
  }

  /** The roots that the file names and that are not among these. */
  strayRoots(roots: readonly string[]): string[] {
    const known = new Set(roots.flatMap(namesOfRoot));
    const named = [...this.#roots.keys(), ...[...this.#named.values()].flatMap(({ root }) => root ?? [])];
    return [...new Set(named)].filter((root) => !known.has(root));
  }

  hasOptionsFor(root: string): boolean {
    return this.namesFor(root).length > 0 || namesOfRoot(root).some((name) => this.#roots.has(name));
  }

  /** The names under `deployments:` that have this root. */
  namesFor(root: string): string[] {
    const spellings = namesOfRoot(root);
    return [...this.#named].flatMap(([name, entry]) => (spellings.includes(entry.root ?? '') ? name : []));
  }

  /** The deployments to read from AWS. With `orStack`, `--stack` names one too, since no template has a use for it. */
  selections(orStack: boolean): Selection[] {
    const stack = orStack ? nonEmptyText(this.get('stack')) : undefined;
    const unnamed = selectorsIn({
      tags: this.get('tags'),
      arns: this.get('arns'),
      deployedStacks: [...(this.get('deployedStacks') ?? []), ...(stack === undefined ? [] : [stack])],
    }).map((selector) => ({ id: labelOf(selector), selector, types: this.get('types') }));
    const named = [...this.#named].flatMap(([id, { given }]) =>
      selectorsIn(given).map((selector) => ({ id, selector, types: given.types ?? this.get('types') })),
    );
    return inOrderOfClaim([...named, ...unnamed]).map(({ id, selector, types = [] }) => {
      return { id, selector, types, region: this.get('region', id), account: this.get('account', id) };
    });
  }

  forDeployment(id: string): DeploymentSettings {
    return {
      variables: this.get('variables', id) ?? [],
      env: this.get('env', id),
      parameterFiles: this.get('parameters', id) ?? [],
      // The others are in `stateFiles`, and each finds its deployment by what it holds.
      stateFiles: (this.#own('state', id) ?? []).filter((file) => !this.#isUnpulled(file)),
      stack: nonEmptyText((this.#stackOf ?? id) === id ? this.get('stack', id) : this.#own('stack', id)),
      workspace: this.get('workspace', id),
      region: this.get('region', id),
      account: this.get('account', id),
      statedAccount: this.#own('account', id),
      backendConfig: this.get('backendConfig', id),
    };
  }

  /** The file into which the script of `init` pulls the deployment's state. */
  pulledState(id: string): string | undefined {
    return this.#own('state', id)?.find(isPulledState);
  }

  awaitsState(id: string): boolean {
    return this.#own('state', id)?.some((file) => this.#isUnpulled(file)) ?? false;
  }

  #isUnpulled(file: string): boolean {
    return isPulledState(file) && !this.#workspace.hasFile(file);
  }

  choicesFor(id: string): RootChoices {
    const known = this.#choices.get(id);
    if (known) return known;
    const accounts = Object.entries(this.accounts);
    const choices = {
      observe: this.get('observe', id) ?? false,
      trustSource: this.get('trustSource', id) ?? false,
      flat: this.get('flat', id) ?? false,
      writeEnvironment: this.get('writeEnvironment', id) ?? false,
      ignoreDrift: this.get('ignoreDrift', id) ?? false,
      takeOver: new Map(Object.entries(this.get('takeOver', id) ?? {})),
      namespace: this.get('namespace', id),
      accountNamespaces: new Map(
        accounts.flatMap(([account, { namespace }]) => (namespace ? [[account, namespace]] : [])),
      ),
      identifiers: new Map(Object.entries(this.get('identifiers', id) ?? {})),
    };
    this.#choices.set(id, choices);
    return choices;
  }

  /** A named deployment's entry adds to its root's, or outranks it. */
  #own<Name extends keyof Given>(name: Name, id: string): Given[Name] {
    const named = this.#named.get(id);
    const roots = named ? [named.root ?? ''] : [...namesOfRoot(id), id.replace(/@[^@/]*$/, '') || '.'];
    const ofRoot = roots.flatMap((root) => this.#roots.get(root) ?? [])[0]?.[name];
    return mergeOf(name)(ofRoot, named?.given[name], undefined) as Given[Name];
  }
}

function rootAt(spelling: string): string {
  return path.posix.normalize(spelling.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
}

function mergeOf(name: keyof Given): (typeof MERGES)[Merge] {
  const { merge = 'narrowest' }: Option = OPTIONS[name === 'variables' ? 'vars' : name];
  return MERGES[merge];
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
