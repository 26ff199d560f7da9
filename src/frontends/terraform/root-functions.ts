import { posix } from 'node:path';
import { type Builtin, EvaluationError } from '../../eval/call.js';
import { itemOf } from '../../eval/operators.js';
import { InputError } from '../../model/diagnostic.js';
import { LIMITS } from '../../model/limits.js';
import { type MapValue, unknownValue, type Value } from '../../model/value.js';
import { evaluate } from './expression/evaluate.js';
import type { Host } from './expression/scope.js';
import { type FileHost, fileFunctions } from './functions/files.js';
import { BUILTINS } from './functions/index.js';
import type { DeploymentRun } from './run.js';
import { parseTemplateText } from './syntax/native.js';
import type { Expression } from './syntax/tree.js';

/** The file may well exist, so this must not make `try` fall back. */
class OutOfReach extends Error {}

/** Where relative paths start, if not at the root's folder. */
interface FilePlace {
  /** The first that has a file wins. */
  readonly folders: readonly string[];
  /** The contents of files that are on no disk. */
  readonly generated?: ReadonlyMap<string, Value>;
  /** Further folders that may be read. */
  readonly reach?: Iterable<string>;
}

/** All the functions that one root may call. Paths start at the root's folder, as when Terraform runs there. */
export class RootFunctions implements FileHost {
  /** The folders of the modules that the root calls, which may lie beside the scanned directory. */
  readonly moduleFolders = new Set<string>();
  readonly #run: DeploymentRun;
  readonly #place: FilePlace;
  readonly #onFiles = new Map<string, Builtin>();
  readonly #templates = new Map<string, Expression>();
  #depth = 0;

  constructor(run: DeploymentRun, place: FilePlace = { folders: [run.deployment.root] }) {
    this.#run = run;
    this.#place = place;
    for (const [name, builtin] of fileFunctions(this)) this.#onFiles.set(name, withinReach(builtin));
  }

  get(name: string): Builtin | undefined {
    return BUILTINS.get(name) ?? this.#onFiles.get(name);
  }

  readBytes(path: string): Buffer | undefined {
    const { workspace } = this.#run;
    const generated = this.#place.generated?.get(posix.normalize(path));
    if (generated) {
      if (generated.is === 'string' && !generated.secret) return Buffer.from(generated.value);
      throw new OutOfReach('a file function reads a generated file that is unknown or a secret');
    }
    const file = this.#locate(path).find((each) => workspace.hasFile(each));
    return file === undefined ? undefined : workspace.readBytes(file);
  }

  listFiles(folder: string): readonly string[] {
    return [...new Set(this.#locate(folder).flatMap((start) => this.#filesBelow(start)))];
  }

  #filesBelow(start: string): string[] {
    const { workspace } = this.#run;
    const files: string[] = [];
    const walk = (relative: string): void => {
      const here = posix.join(start, relative);
      for (const name of workspace.list(here) ?? []) {
        const path = posix.join(here, name);
        if (workspace.hasFile(path)) files.push(posix.join(relative, name));
        // A link to a folder could lead in a circle.
        else if (workspace.isInside(path, here) && !workspace.isInside(here, path)) walk(posix.join(relative, name));
      }
    };
    walk('.');
    return files;
  }

  render(template: string, label: string, variables: MapValue): Value {
    if (this.#depth >= LIMITS.unitDepth) throw new EvaluationError('templates call each other without end');
    const host: Host = {
      resolve([name = '']) {
        const value = variables.entries.get(name);
        if (!value) throw new EvaluationError(`${label} needs the variable ${name}`);
        return [itemOf(variables, name, value), 1];
      },
      function: (name) => this.get(name),
      spend: this.#run.spend,
    };
    this.#depth++;
    try {
      return evaluate(this.#parse(template, label), { host });
    } finally {
      this.#depth--;
    }
  }

  #parse(template: string, label: string): Expression {
    try {
      const parsed = this.#templates.get(template) ?? parseTemplateText(template, { file: label, line: 1 });
      this.#templates.set(template, parsed);
      return parsed;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new EvaluationError(`${error.message.slice(0, -1)} (line ${error.diagnostic.at?.line})`);
    }
  }

  /** The places where the path may lead. */
  #locate(path: string): string[] {
    const { workspace } = this.#run;
    const { folders, reach = [] } = this.#place;
    const readable = ['.', ...this.moduleFolders, ...reach];
    const isRelative = !/^([/\\~]|[a-z]:)/i.test(path);
    const files = folders.map((folder) => posix.join(folder, path.replaceAll('\\', '/')));
    // A path that leaves Terragrunt's working folder leads into the copy of the module's surroundings.
    const candidates = posix.normalize(path).startsWith('..') ? files.slice(-1) : files;
    if (isRelative && candidates.every((file) => readable.some((folder) => workspace.isInside(file, folder)))) {
      return candidates;
    }
    throw new OutOfReach('a file function reads outside the scanned directory');
  }
}

function withinReach(builtin: Builtin): Builtin {
  return {
    ...builtin,
    run(args) {
      try {
        return builtin.run(args);
      } catch (error) {
        if (error instanceof InputError && error.diagnostic.code === 'limit-exceeded') throw error;
        if (!(error instanceof OutOfReach || error instanceof InputError)) throw error;
        const message = error instanceof OutOfReach ? error.message : 'a file function was given an unreadable file';
        return unknownValue({ cause: 'unsupported', message, remedy: 'Scan a directory in which it can be read.' });
      }
    },
  };
}
