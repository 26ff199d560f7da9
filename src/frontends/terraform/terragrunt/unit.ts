import { posix } from 'node:path';
import { type Diagnostic, InputError, unlessUnreadable } from '../../../model/diagnostic.js';
import { locationIn } from '../../../model/environment.js';
import type { Span } from '../../../model/span.js';
import { printableText, type Reason, stringValue, unknownValue, type Value } from '../../../model/value.js';
import { isConfigurationFile, type LoadedModule, type WrittenFile } from '../config/loader.js';
import type { RootInput } from '../config/root-inputs.js';
import { remoteDefinition } from '../module-source.js';
import type { UnitCode } from '../run.js';
import { argumentOf, literalText } from '../syntax/tree.js';
import { Config } from './config.js';
import { backendOf, codeOf, type Generated, generatedFiles } from './generate.js';
import type { Reading } from './reading.js';
import { isSwitch, setIn } from './section.js';
import { copyOf, folderOf, parseSource, type Source } from './source.js';
import { variablesOf, type WorkingFiles } from './variables.js';

const NO_CODE: LoadedModule = { files: [], config: undefined, errors: [], callees: [] };
const SECRET_SOURCE: Reason = { cause: 'secret', message: 'it is not plain text', remedy: 'Keep secrets out of it.' };

/**
 * A folder with a `terragrunt.hcl`. Terragrunt would copy its module, put the unit's own files over that, write the
 * generated ones, and run Terraform there. This gives that folder's contents without making it.
 */
export class TerragruntUnit implements UnitCode {
  readonly #file: string;
  readonly #reading: Reading;
  readonly #root: string;
  #module: LoadedModule | undefined;
  #config: Config | undefined;
  #source: Source | undefined;
  #codeFolder: string;
  #copy: string | undefined;
  #files: WorkingFiles = new Map();
  /** Why some generated Terraform code is missing. */
  #unread: Reason | undefined;
  #lacksCode = false;

  constructor(file: string, reading: Reading) {
    this.#file = file;
    this.#reading = reading;
    this.#root = reading.run.deployment.root;
    this.#codeFolder = this.#root;
  }

  get module(): LoadedModule {
    if (this.#module) return this.#module;
    // A generated file may lead, through dependencies, back here.
    this.#module = NO_CODE;
    const errors: Diagnostic[] = [];
    this.#module = unlessUnreadable(() => this.#load(), errors) ?? { ...NO_CODE, errors };
    return this.#module;
  }

  /** What the search for units asks of it. */
  get outline(): Outline {
    const { files, config, errors, callees } = this.module;
    const source = this.#source;
    const declares = config !== undefined && config.resources.size + config.calls.size > 0;
    const hasOwnFiles = files.some((file) => posix.dirname(file) === this.#root);
    return {
      includes: unlessUnreadable(() => this.#config?.includedFiles) ?? [],
      moduleFolder: source && folderOf(source, this.#reading),
      remoteSubfolder: source && !source.isLocal && source.subfolder !== '.' ? source.subfolder : undefined,
      callees,
      hasOwnFiles,
      isEmpty: !source && !this.#lacksCode && !hasOwnFiles && !declares && errors.length === 0,
    };
  }

  get workingFolder(): string {
    return this.#copy ?? this.#root;
  }

  get folders(): readonly string[] {
    return [...new Set([this.#root, this.#codeFolder])];
  }

  get generated(): ReadonlyMap<string, Value> {
    return new Map(
      [...this.#files].flatMap(([name, file]) => (typeof file === 'string' ? [] : [[name, file.contents]])),
    );
  }

  get definition(): string {
    const source = this.#source;
    if (!source || source.isLocal) return this.#reading.run.loader.canonical(this.#codeFolder);
    const folder = folderOf({ ...source, subfolder: '.' }, this.#reading);
    const version = source.query.get('ref') ?? source.query.get('version') ?? '';
    const address = folder ?? source.address.replace(/^tfr:\/\/\/?/, '');
    return remoteDefinition(`${address}//${source.subfolder}`, version).definition;
  }

  get localState(): string | undefined {
    const blocks = this.module.config?.settings.flatMap(({ body }) => body.blocks);
    const backend = blocks?.findLast(({ type }) => type === 'backend');
    const path = backend?.labels[0] === 'local' ? literalText(argumentOf(backend.body, 'path')) : undefined;
    return path === undefined ? undefined : this.#reading.paths.located(this.#root, path);
  }

  variables(): (name: string) => RootInput | undefined {
    return this.#config ? variablesOf(this.#config, this.#files, this.#reading) : () => undefined;
  }

  get account(): Value | undefined {
    const { account } = locationIn(this.#config?.setting('iam_role'));
    return account === undefined ? undefined : stringValue(account);
  }

  get unreadProviders(): Value | undefined {
    return this.#unread && unknownValue(this.#unread);
  }

  #load(): LoadedModule {
    const reading = this.#reading;
    const { loader, workspace } = reading.run;
    const config = new Config(this.#file, reading);
    this.#config = config;
    this.#checkExclusion(config);
    if (!this.#findCode(config)) {
      this.#lacksCode = true;
      return NO_CODE;
    }

    const files = new Map<string, string | Generated>();
    for (const folder of [this.#codeFolder, this.#root]) {
      for (const name of workspace.list(folder) ?? []) {
        // Terragrunt copies no hidden file.
        if (!name.startsWith('.') && workspace.hasFile(posix.join(folder, name)))
          files.set(name, posix.join(folder, name));
      }
    }
    const generated = generatedFiles(config, reading, (path) => files.has(path));
    for (const file of generated) if (file.path !== undefined) files.set(file.path, file);
    this.#files = files;

    const written = generated.flatMap((file, index) => this.#written(file, index));
    const remoteState = config.block('remote_state');
    const backend = remoteState && backendOf(remoteState, this.workingFolder, reading);
    if (backend) written.push({ name: 'remote_state', body: backend });
    const generation = remoteState?.get('generate');
    const replaced = generation?.is === 'map' ? printableText(generation.entries.get('path')) : undefined;
    const isCopied = (name: string): boolean => name !== replaced || this.#codeFolder !== this.#copy;
    const onDisk = [...files].flatMap(([name, file]) => (typeof file === 'string' && isCopied(name) ? file : []));
    return loader.compose(this.#codeFolder, onDisk, written);
  }

  /** False if its module is missing, which is reported. */
  #findCode(config: Config): boolean {
    const reading = this.#reading;
    const block = config.block('terraform');
    const written = setIn(block, 'source');
    const at = block?.at ?? { file: this.#file, line: 1 };
    const text = written ? printableText(written) : '.';
    if (text === undefined) {
      const why = written?.is === 'unknown' ? written.why : SECRET_SOURCE;
      reading.lacks('undecidable-source', `its source is not known: ${why.message}`, why.remedy, at);
      return false;
    }
    const source = parseSource(text);
    if (written) this.#source = source;
    const copy = copyOf(
      source,
      reading.env('TG_DOWNLOAD_DIR') ?? printableText(config.setting('download_dir')),
      reading,
    );
    this.#copy = copy?.folder;

    if (source.isLocal) {
      this.#codeFolder = folderOf(source, reading) ?? this.#root;
      if (reading.run.workspace.list(this.#codeFolder)) return true;
      const message = `The source of the unit ${this.#root} names ${this.#codeFolder}, which is no folder that can be read.`;
      throw new InputError({ code: 'module-not-found', message, remedy: 'Correct its source.', at });
    }
    if (!copy) {
      const remedy = `Run \`terragrunt init\` in ${this.#root}.`;
      reading.lacks('source-not-downloaded', 'its source is not downloaded in the version that it names', remedy, at);
      return false;
    }
    if (!copy.isOfAddress) reading.assume(`The one download of ${this.#root} is taken to be of its source.`, at);
    this.#codeFolder = copy.folder;
    return true;
  }

  #written(file: Generated, index: number): WrittenFile[] {
    const { path, block } = file;
    if (path !== undefined && !isConfigurationFile(path)) return [];
    const earlier = this.#copy !== undefined && path !== undefined ? posix.join(this.#copy, path) : undefined;
    // What Terragrunt last wrote may have been made from mocks.
    const hasMocks = [...(this.#config?.blocks('dependency').values() ?? [])].some((each) =>
      [...each.names()].includes('mock_outputs'),
    );
    const code = path?.includes('/')
      ? IN_SUBFOLDER
      : codeOf(file, index, this.#reading, hasMocks ? undefined : earlier);
    if ('body' in code)
      return [{ name: path ?? '', body: code.body }, ...(code.gaps ? [{ name: '', body: code.gaps }] : [])];

    const message = `the generated ${path ?? 'file'} is not known: ${code.message}`;
    this.#unread ??= { ...code, message, at: block.at };
    this.#reading.lacks('generated-file-unknown', message, code.remedy, block.at);
    return [];
  }

  /** A unit that Terragrunt passes over may never have been applied as it is written. */
  #checkExclusion(config: Config): void {
    const exclude = config.block('exclude');
    const actions = setIn(exclude, 'actions');
    const names = actions?.is === 'list' ? actions.items.map(printableText) : [undefined];
    const stopsApply = names.some((name) => name === undefined || name === 'apply' || name.startsWith('all'));
    const conditions = [config.setting('skip'), stopsApply ? setIn(exclude, 'if') : undefined];
    if (conditions.every((condition) => !condition || isSwitch(condition, false))) return;
    const at: Span = exclude?.at ?? { file: this.#file, line: 1 };
    const reason = `Terragrunt may skip ${this.#root}, so that its code is not what is deployed`;
    const remedy = 'Pass its state, or leave it out of the run.';
    this.#reading.run.report({ severity: 'warning', code: 'unit-excluded', message: `${reason}.`, remedy, at });
    this.#reading.run.incomplete.add(reason);
  }
}

const IN_SUBFOLDER: Reason = { cause: 'unsupported', message: 'code is not generated into other folders' };

export interface Outline {
  readonly includes: readonly string[];
  /** The folder that its source names, if that is on this machine. */
  readonly moduleFolder: string | undefined;
  readonly remoteSubfolder: string | undefined;
  readonly callees: readonly string[];
  readonly hasOwnFiles: boolean;
  /** It has no Terraform code, and names none. */
  readonly isEmpty: boolean;
}
