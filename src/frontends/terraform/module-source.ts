import { posix } from 'node:path';
import type { Blocker } from '../../model/blocker.js';
import type { Span } from '../../model/span.js';
import { printableText, type Reason, unknownValue, type Value } from '../../model/value.js';
import { evaluateArgument } from './arguments.js';
import { type InstalledModule, localFolder } from './config/loader.js';
import type { ModuleConfig } from './config/module.js';
import type { Scope } from './expression/scope.js';
import type { DeploymentRun } from './run.js';
import type { Block } from './syntax/tree.js';

export interface ModuleSource {
  readonly config: ModuleConfig;
  /** The same for every copy that `terraform get` makes of one version of a module. */
  readonly definition: string;
  readonly definitionName: string;
  /** The calls that lead here, dotted as in `modules.json`. */
  readonly callPath: string;
}

const REGISTRY_ADDRESS = /^(?:[^/:]+\/)?[\w-]+\/([\w-]+)\/[a-z0-9]+$/i;

/** Finds the code of module calls. */
export class ModuleSources {
  readonly #run: DeploymentRun;
  readonly #installed: ReadonlyMap<string, InstalledModule>;

  constructor(run: DeploymentRun) {
    this.#run = run;
    this.#installed = run.loader.installedFor(run.workingFolder);
  }

  /** An unknown, which stands for the module's outputs, if the code is missing or broken. */
  find(caller: ModuleSource, call: Block, scope: Scope): ModuleSource | Value {
    const run = this.#run;
    const [name = ''] = call.labels;
    const callPath = caller.callPath === '' ? name : `${caller.callPath}.${name}`;
    const label = `module.${callPath.replaceAll('.', '.module.')}`;
    const { at } = call;
    const written = evaluateArgument(call.body, 'source', scope, run);
    const source = printableText(written);
    if (written && source === undefined) return this.#undecided(label, written, at);
    const local = localFolder(caller.config.directory, source);
    const installed = local === undefined ? this.#installed.get(callPath) : undefined;
    const folder = local ?? installed?.folder;
    const loaded = folder === undefined ? undefined : run.loader.load(folder);

    for (const file of loaded?.files ?? []) run.files.add(file);
    for (const error of loaded?.errors ?? []) run.report(error);
    if (loaded?.config && loaded.files.length > 0) {
      const { config } = loaded;
      if (installed) return { config, callPath, ...remoteDefinition(installed.source, installed.version) };
      // A folder inside an installed package is named after that package, not after its copy.
      const isInPackage = caller.definition !== caller.config.directory;
      const definition = isInPackage ? posix.join(caller.definition, source ?? '') : config.directory;
      const definitionName = posix.basename(run.loader.absolute(config.directory));
      return { config, callPath, definition, definitionName };
    }

    const [error] = loaded?.errors ?? [];
    if (error) return this.#missing({ cause: 'error', message: `${label} cannot be read`, remedy: error.remedy, at });
    const { root } = run.deployment;
    const isLocal = local !== undefined;
    const message = isLocal ? `${label} has no Terraform files in ${local}` : `${label} is not installed`;
    const remedy = isLocal
      ? 'Correct its source.'
      : `Run \`${run.unit ? 'terragrunt init' : 'terraform get'}\` in ${root === '.' ? 'the scanned folder' : root}.`;
    const code = isLocal ? 'module-not-found' : 'module-not-installed';
    const severity = isLocal ? 'error' : 'warning';
    run.report({ severity, code, message: `${message}, so its resources are missing.`, remedy, at });
    const blocker: Blocker = { kind: isLocal ? 'error' : 'module', cause: message, remedy };
    if (!isLocal) this.#hide(label, blocker);
    return this.#missing({ cause: 'unsupported', message, remedy, at, blocker });
  }

  #undecided(label: string, source: Value, at: Span): Value {
    const why = source.is === 'unknown' ? source.why : undefined;
    const message = `the source of ${label} is not known, because ${why?.message ?? 'it is not plain text'}`;
    const remedy = why?.remedy ?? 'Make it follow from variables that are not sensitive.';
    const warning = `The resources of ${label} are missing: ${message}.`;
    this.#run.report({ severity: 'warning', code: 'undecidable-source', message: warning, remedy, at });
    const blocker = why?.blocker ?? { kind: 'module', cause: message, remedy };
    this.#hide(label, blocker);
    return this.#missing({ cause: why?.cause ?? 'error', message, remedy, at, blocker });
  }

  #hide(address: string, blocker: Blocker): void {
    const { id, root } = this.#run.deployment;
    this.#run.missingModules.set(address, { deployment: id, root, address, ...blocker });
  }

  #missing(why: Reason): Value {
    this.#run.incomplete.add(why.message);
    return unknownValue(why);
  }
}

export function remoteDefinition(source: string, version: string): Pick<ModuleSource, 'definition' | 'definitionName'> {
  // A URL may carry credentials, before its host or in its query.
  const reference = /[?&]ref=([^&]+)/.exec(source)?.[1] ?? version;
  const location = source.replace(/\?.*/, '').replace(/^.*?:\/\/([^/]*@)?/, '');
  const [packageAddress = '', subfolder = ''] = location.split('//');
  const packageName = REGISTRY_ADDRESS.exec(packageAddress)?.[1] ?? posix.basename(packageAddress);
  return {
    definition: posix.join(reference === '' ? packageAddress : `${packageAddress}@${reference}`, subfolder),
    definitionName: posix.basename(subfolder) || packageName.replace(/\.(git|zip|tgz|tar\.gz)$/, ''),
  };
}
