import path from 'node:path';
import { EvaluationError } from '../../../eval/call.js';
import { unlessUnreadable } from '../../../model/diagnostic.js';
import { stringValue, unknownValue, type Value } from '../../../model/value.js';
import { builtFrom } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import type { Modules, Sources } from '../interpreter/modules.js';
import { argument, type HostObject, native, type Runtime } from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';
import { type LibraryFunction, plain, positional, under } from './define.js';
import { parse } from './json.js';

/** Calls after which a file may no longer hold what it holds now. */
const CHANGES_FILES =
  /^(js\.(child_process|fs(\.promises)?\.(write|append|copy|cp|rename))|py\.(subprocess|shutil|os\.system))/;

const STEPS_PER_FILE = 100;

/** Reads the project's own files for the program. Nothing is ever written. Paths are relative to the project. */
export class Files {
  readonly #sources: Sources;
  readonly #modules: Modules;
  #mayHaveChanged = false;

  constructor(sources: Sources, modules: Modules) {
    this.#sources = sources;
    this.#modules = modules;
  }

  notice(called: string): void {
    this.#mayHaveChanged ||= CHANGES_FILES.test(called);
  }

  functions(): [string, LibraryFunction][] {
    const readText = positional((machine, file, encoding) =>
      encoding.is !== 'string' || /^utf-?8$/i.test(encoding.value) ? this.#read(machine, file) : undefined,
    );
    const addFolder: LibraryFunction = (_, args) => {
      const folder = args.positional.at(-1);
      if (folder?.is === 'string') {
        this.#modules.searchPath.push(path.posix.join(this.#sources.directory, folder.value));
      }
      return UNDEFINED;
    };
    const join = plain((...parts: string[]) => path.posix.join(...parts));
    const basename = plain(lastName);
    const dirname = plain((file: string) => path.posix.dirname(file));
    return [
      ...under(['js.fs'], { readFileSync: readText, 'promises.readFile': readText }),
      ...under(['js.path', 'js.path.posix'], { join, resolve: join, basename, dirname }),
      ...under(['py.os.path'], { join, basename, dirname, abspath: join, realpath: join }),
      ...under(['py.sys.path'], { append: addFolder, insert: addFolder }),
      ['py.open', (machine, args) => this.#open(machine, argument(args, 0, 'file'), argument(args, 1, 'mode'))],
      ['py.json.load', positional((machine, file) => parse(machine, { positional: [contentOf(machine, file)] }))],
    ];
  }

  #open(machine: Machine, file: Runtime = UNDEFINED, mode: Runtime = stringValue('r')): HostObject {
    this.#mayHaveChanged ||= mode.is !== 'string' || /[wax+]/.test(mode.value);
    const unknown = this.#unknown(machine);
    return {
      is: 'host',
      identity: {},
      value: () => unknown,
      member: (name) =>
        native((args) => (name === 'read' && args.positional.length === 0 ? this.#read(machine, file) : unknown)),
    };
  }

  #read(machine: Machine, file: Runtime): Runtime {
    const { workspace, directory } = this.#sources;
    if (file.is !== 'string' || path.isAbsolute(file.value) || this.#mayHaveChanged) return this.#unknown(machine);
    const location = path.posix.join(directory, file.value);
    if (!workspace.hasFile(location) || !workspace.isInside(location)) return this.#unknown(machine);
    const text = unlessUnreadable(() => workspace.readText(location));
    if (text === undefined) return this.#unknown(machine);
    machine.spend(STEPS_PER_FILE + (text.length >> 4));
    return builtFrom([file], stringValue(text));
  }

  #unknown({ at }: Machine): Value {
    return unknownValue({
      cause: 'lookup',
      message: 'it comes from a file that is not in the scanned directory, or may change',
      at,
    });
  }
}

function contentOf(machine: Machine, file: Runtime): Runtime {
  return machine.call(machine.member(file, 'read'), { positional: [] });
}

/** Paths are kept relative, so the names of the project's folder and of those above it are not in them. */
function lastName(file: string, suffix?: string): string {
  const name = path.posix.basename(file, suffix);
  if (name === '.' || name === '..') throw new EvaluationError('the name of the folder depends on where Pulumi runs');
  return name;
}
