import path from 'node:path';
import { InputError, UsageError } from '../model/diagnostic.js';
import type { RootSettings, VariableSource } from '../model/settings.js';
import type { RootChoices } from '../plan/options.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Config, RootConfig } from './config-file.js';
import { FORMATS, type Request } from './request.js';

const CONFIG_FILES = ['ack-adopt.yaml', 'ack-adopt.yml'];
const DEFAULT_OUT = 'ack-adoption';

/**
 * A request and `ack-adopt.yaml`, merged. What the file says of one root outranks a flag, which speaks of all roots
 * and outranks the rest of the file. All files are workspace paths.
 */
export class Settings {
  readonly out: string;
  readonly only: readonly string[];
  readonly discovered: string | undefined;
  readonly crds: string | undefined;
  readonly syncWaves: boolean;
  /** State files that were given for no root in particular. */
  readonly stateFiles: readonly string[];
  readonly #roots: ReadonlyMap<string, RootConfig>;
  readonly #choices = new Map<string, RootChoices>();

  static async read(request: Request, workspace: Workspace): Promise<Settings> {
    for (const [name, { pattern, example }] of Object.entries(FORMATS)) {
      const given = request[name as keyof typeof FORMATS];
      if (given !== undefined && !pattern.test(given)) throw new UsageError(`The ${name} must be ${example}.`);
    }
    const [file, second] = CONFIG_FILES.filter((name) => workspace.hasFile(name));
    if (second) throw new UsageError(`There are both ${file} and ${second}. Keep one.`);
    if (file === undefined) return new Settings(request, {}, workspace);

    const { parseConfig } = await import('./config-file.js');
    try {
      return new Settings(request, parseConfig(workspace.readText(file), file), workspace);
    } catch (error) {
      throw error instanceof InputError ? new UsageError(error.message) : error;
    }
  }

  private constructor(
    private readonly request: Request,
    private readonly config: Config,
    private readonly workspace: Workspace,
  ) {
    this.out = this.#oneFile(request.out, config.out) ?? DEFAULT_OUT;
    this.only = request.only?.length ? request.only : (config.only ?? []);
    this.discovered = this.#oneFile(request.discovered, config.discovered);
    this.crds = this.#oneFile(request.crds, config.crds);
    this.syncWaves = request.syncWaves ?? config.syncWaves ?? false;
    this.stateFiles = [...new Set([...this.#inConfig(config.state), ...this.#typed(request.state)])];
    this.#roots = rootsIn(config);
  }

  /** The roots that the file names and that are not among these. */
  strayRoots(roots: readonly string[]): string[] {
    const known = new Set(roots.flatMap(namesOfRoot));
    return [...this.#roots.keys()].filter((root) => !known.has(root));
  }

  forRoot(root: string): RootSettings {
    const { request, config } = this;
    const own = this.#own(root);
    const typedVariables = (request.variables ?? []).map((source) =>
      'file' in source ? { file: this.workspace.pathOf(source.file) } : source,
    );
    return {
      variables: [...this.#variablesIn(config), ...this.#variablesIn(own), ...typedVariables],
      parameterFiles: [
        ...this.#inConfig(config.parameters),
        ...this.#inConfig(own.parameters),
        ...this.#typed(request.parameters),
      ],
      stateFiles: this.#inConfig(own.state),
      stack: own.stack ?? request.stack ?? config.stack,
      region: own.region ?? request.region ?? config.region,
      account: own.account ?? request.account ?? config.account,
    };
  }

  choicesFor(root: string): RootChoices {
    const { request, config } = this;
    const own = this.#own(root);
    const choices = this.#choices.get(root) ?? {
      // Asking for safety is never overruled.
      observe: Boolean(request.observe || (own.observe ?? config.observe)),
      trustSource: own.trustSource ?? request.trustSource ?? config.trustSource ?? false,
      flat: Boolean(request.flat || (own.flat ?? config.flat)),
      writeEnvironment: own.writeEnvironment ?? request.writeEnvironment ?? config.writeEnvironment ?? false,
      namespace: own.namespace ?? request.namespace ?? config.namespace,
      identifiers: new Map(Object.entries({ ...config.identifiers, ...own.identifiers })),
    };
    this.#choices.set(root, choices);
    return choices;
  }

  #own(root: string): RootConfig {
    return namesOfRoot(root).flatMap((name) => this.#roots.get(name) ?? [])[0] ?? {};
  }

  #variablesIn({ varFiles, vars = {} }: RootConfig): VariableSource[] {
    const files = this.#inConfig(varFiles).map((file) => ({ file }));
    return [...files, ...Object.entries(vars).map(([name, value]) => ({ name, value }))];
  }

  #oneFile(typed: string | undefined, inConfig: string | undefined): string | undefined {
    if (typed !== undefined) return this.workspace.pathOf(typed);
    return inConfig === undefined ? undefined : this.#inConfig([inConfig])[0];
  }

  #typed(files: readonly string[] = []): string[] {
    return files.map((file) => this.workspace.pathOf(file));
  }

  #inConfig(files: readonly string[] = []): string[] {
    return this.#typed(files.map((file) => path.resolve(this.workspace.directory, file)));
  }
}

function rootsIn(config: Config): Map<string, RootConfig> {
  const roots = new Map<string, RootConfig>();
  for (const [spelling, options] of Object.entries(config.roots ?? {})) {
    const root = path.posix.normalize(spelling.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
    if (roots.has(root)) throw new UsageError(`ack-adopt.yaml names the root ${root} twice. Join the two entries.`);
    roots.set(root, options);
  }
  return roots;
}

/** A Pulumi project goes by its folder too. */
function namesOfRoot(root: string): string[] {
  return /(^|\/)Pulumi\.ya?ml$/.test(root) ? [root, path.posix.dirname(root)] : [root];
}
