import path from 'node:path';
import { InputError } from '../../../model/diagnostic.js';
import { fromJson } from '../../../model/json.js';
import { stringValue } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { type Program, UNDEFINED } from '../syntax.js';
import { thaw } from './data.js';
import type { Machine } from './machine.js';
import { dictOf, external, type Runtime, type Scope } from './runtime.js';

const { join, dirname, relative } = path.posix;
const SCRIPT_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.mjs', '.cjs', '.json', '/index.ts', '/index.js'];
const PYTHON_PROJECT_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg'];

/** Where a program's own modules come from. */
export interface Sources {
  readonly workspace: Workspace;
  /** The folder that the program runs in. */
  readonly directory: string;
  /** Throws an `InputError`. */
  parse(file: string): Program;
}

/** Finds the modules that the program imports, and runs each of its own once. */
export class Modules {
  /** The top-level scope of each module that was run. */
  readonly scopes = new Map<string, Scope>();
  /** Every file that the program reached, readable or not. */
  readonly files = new Set<string>();
  /** The folders that Python searches; the program may add to them. */
  readonly searchPath: string[];
  readonly #loaded = new Map<string, () => Runtime>();
  readonly #sources: Sources;

  constructor(sources: Sources) {
    this.#sources = sources;
    this.searchPath = [sources.directory];
  }

  import(machine: Machine, name: string, member: string | undefined, importer: Program): Runtime {
    const folder = dirname(importer.file);
    if (importer.language === 'python') return this.#importPython(machine, name, member, folder);

    const file = this.#findScript(name, folder);
    if (!file && name.startsWith('.')) return machine.unfollowed(`the module ${name}, which was not found,`, true);
    const module = file ? this.load(machine, file) : external(machine.library.pathOfPackage(name, 'javascript'));
    if (member === undefined) return module;
    const isWhole = member === 'default' && !(module.is === 'dict' && module.store.entries.has('default'));
    if (isWhole) return module;
    const isPending = module.is === 'dict' && !module.store.entries.has(member) && !module.store.open;
    // A type has no value, and in a cycle of imports a value is not there yet.
    return isPending ? external(`unresolved:${member}`) : machine.member(module, member);
  }

  /** Runs the file, unless that has begun already, and returns what it exports. */
  load(machine: Machine, file: string, isEntry = false): Runtime {
    const earlier = this.#loaded.get(file);
    if (earlier) return earlier();
    this.files.add(file);
    try {
      if (!file.endsWith('.json')) return this.#run(machine, this.#sources.parse(file), isEntry);
      const data = thaw(fromJson(this.#sources.workspace.readJson(file)));
      this.#loaded.set(file, () => data);
      return data;
    } catch (error) {
      if (!(error instanceof InputError) || !error.diagnostic.at) throw error;
      machine.findings.report(error.diagnostic);
      const unknown = machine.unfollowed(`${file}, which cannot be read,`, true);
      this.#loaded.set(file, () => unknown);
      return unknown;
    }
  }

  #run(machine: Machine, program: Program, isEntry: boolean): Runtime {
    const { file } = program;
    const globals = dictOf([], 'scope');
    const scope: Scope = { variables: globals.store, program, wildcards: [] };
    const { entries } = globals.store;
    const ownPath = relative(this.#sources.directory, file);
    let exported = (): Runtime => globals;
    if (program.language === 'python') {
      entries.set('__name__', stringValue(isEntry ? '__main__' : ownPath.replace(/\.py$/, '').replaceAll('/', '.')));
      entries.set('__file__', stringValue(ownPath));
    } else {
      const exports = dictOf([], 'scope');
      const module = dictOf([['exports', exports]], 'scope');
      entries
        .set('exports', exports)
        .set('module', module)
        .set('__dirname', stringValue(dirname(ownPath)));
      exported = () => module.store.entries.get('exports') ?? UNDEFINED;
    }
    this.#loaded.set(file, exported);
    this.scopes.set(file, scope);

    const { flow, language, at } = machine;
    const { rehearsing, depth } = flow;
    // A module runs only once, so even a rehearsal must record it.
    flow.rehearsing = false;
    machine.language = program.language;
    try {
      machine.execute(program.body, scope);
    } finally {
      flow.land(depth, 'return');
      flow.rehearsing = rehearsing;
      machine.language = language;
    }
    machine.at = at;
    return exported();
  }

  #findScript(name: string, folder: string): string | undefined {
    if (name.startsWith('@pulumi/')) return undefined;
    const isRelative = name.startsWith('.');
    if (!isRelative && !name.includes('/')) return undefined;
    // A bare name may be a path from the project, by `baseUrl` or the usual `@/` alias.
    const bare = name.replace(/^[@~]\//, '');
    const { directory, workspace } = this.#sources;
    const bases = isRelative ? [join(folder, name)] : [join(directory, bare), join(directory, 'src', bare)];
    const candidates = bases.flatMap((base) => [
      base.replace(/\.([mc]?)js$/, '.$1ts'),
      base,
      ...SCRIPT_ENDINGS.map((ending) => join(`${base.replace(/\/$/, '')}${ending}`)),
    ]);
    return candidates.find((file) => /\.([mc]?[jt]sx?|json)$/.test(file) && workspace.hasFile(file));
  }

  #importPython(machine: Machine, name: string, member: string | undefined, folder: string): Runtime {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const parts = name.slice(dots).split('.').filter(Boolean);
    const roots = dots > 0 ? [join(folder, '../'.repeat(dots - 1))] : this.searchPath;
    const mayBeBareFolder = dots > 0 || this.#isForeign(machine, name);
    const holds = (each: string, mayBeBare: boolean): boolean =>
      this.#isPythonModule(join(each, parts[0] ?? '.'), mayBeBare);
    const installed = dots === 0 && mayBeBareFolder ? this.#installedFolders() : [];
    const root =
      roots.find((each) => holds(each, mayBeBareFolder)) ?? installed.find((each) => holds(each, each.endsWith('src')));
    if (root === undefined) {
      if (dots > 0) return machine.unfollowed(`the module ${name}, which was not found,`, true);
      const found = external(machine.library.pathOfPackage(name, 'python'));
      return member === undefined ? found : machine.member(found, member);
    }

    let location = root;
    let module = parts.length === 0 ? this.#loadPython(machine, root) : undefined;
    for (const part of parts) {
      location = join(location, part);
      module = this.#loadSubmodule(machine, module, location);
    }
    if (!module || member === undefined) return module ?? UNDEFINED;
    if (module.is === 'dict' && !module.store.entries.has(member)) {
      return this.#loadSubmodule(machine, module, join(location, member));
    }
    return machine.member(module, member);
  }

  /** Where the packages are of the Python projects around the program, which their virtualenv has installed. */
  #installedFolders(): string[] {
    const { directory, workspace } = this.#sources;
    const folders = [directory];
    for (const folder of folders) if (folder !== '.' && !folder.startsWith('..')) folders.push(dirname(folder));
    return folders
      .filter((folder) => PYTHON_PROJECT_FILES.some((name) => workspace.hasFile(join(folder, name))))
      .flatMap((folder) => [join(folder, 'src'), folder]);
  }

  /** A folder without `__init__.py` loses to an installed package of the same name. */
  #isForeign(machine: Machine, name: string): boolean {
    return machine.library.pathOfPackage(name, 'python').startsWith('package:');
  }

  #isPythonModule(location: string, mayBeBareFolder: boolean): boolean {
    if (this.#pythonFile(location)) return true;
    return mayBeBareFolder && this.#sources.workspace.list(location) !== undefined;
  }

  #pythonFile(location: string): string | undefined {
    return [join(location, '__init__.py'), `${location}.py`].find((file) => this.#sources.workspace.hasFile(file));
  }

  #loadSubmodule(machine: Machine, parent: Runtime | undefined, location: string): Runtime {
    const name = path.posix.basename(location);
    if (!this.#isPythonModule(location, true)) return machine.unfollowed(`${name}, which was not found,`, true);
    const module = this.#loadPython(machine, location);
    if (parent?.is === 'dict' && !parent.store.entries.has(name)) parent.store.entries.set(name, module);
    return module;
  }

  #loadPython(machine: Machine, location: string): Runtime {
    const file = this.#pythonFile(location);
    if (file) return this.load(machine, file);
    const namespace = this.#loaded.get(location)?.() ?? dictOf([], 'scope');
    this.#loaded.set(location, () => namespace);
    return namespace;
  }
}
