import { posix, resolve, sep } from 'node:path';
import { childrenOf, type Reason, stringValue, unknownValue, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';

const MACHINE_PATH: Reason = {
  cause: 'impure',
  message: 'a Terragrunt input holds a path on the machine that runs it',
  remedy: 'Give that variable with --var.',
};

/**
 * Terragrunt's functions give absolute paths, and configurations take them apart, so they are real inside Terragrunt's
 * files. None may get beyond those: the output must not depend on where the code is checked out.
 */
export class MachinePaths {
  /** The workspace path of the git repository that holds the scanned folder. */
  readonly repository: string | undefined;
  readonly #workspace: Workspace;
  readonly #shown = new Set<string>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.repository = this.repositoryOf('.');
  }

  absolute(path: string): string {
    return this.#workspace.absolute(path).replaceAll(sep, '/');
  }

  /** The workspace path of what a configuration in `folder` names. */
  located(folder: string, path: string): string {
    return this.#workspace.pathOf(resolve(this.#workspace.absolute(folder), path));
  }

  relative(from: string, to: string): string {
    return posix.relative(this.absolute(from), this.absolute(to)) || '.';
  }

  /** The folder itself and those above it, nearest first. */
  upwardsFrom(folder: string): string[] {
    const parent = this.located(folder, '..');
    return this.absolute(parent) === this.absolute(folder) ? [folder] : [folder, ...this.upwardsFrom(parent)];
  }

  repositoryOf(folder: string): string | undefined {
    const isTop = (each: string): boolean =>
      ['.git', '.git/HEAD'].some((file) => this.#workspace.hasFile(posix.join(each, file)));
    return this.upwardsFrom(folder).find(isTop);
  }

  /** The absolute path, for a configuration to work with. */
  show(folder: string, name = '.'): Value {
    for (const each of [folder, '.']) if (this.absolute(each) !== '/') this.#shown.add(this.absolute(each));
    return stringValue(this.absolute(posix.join(folder, name)));
  }

  hiddenIn(message: string): string {
    const longestFirst = [...this.#shown].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((text, folder) => text.replaceAll(folder, this.#workspace.pathOf(folder)), message);
  }

  /** With an unknown in place of each string that holds such a path. */
  portable(value: Value): Value {
    if (!this.#isIn(value, new Set())) return value;
    const { secret } = value;
    if (value.is === 'list') return { is: 'list', secret, items: value.items.map((item) => this.portable(item)) };
    if (value.is !== 'map' || [...value.entries.keys()].some((key) => this.#isInText(key))) {
      return { ...unknownValue(MACHINE_PATH), secret };
    }
    const entries = new Map(Array.from(value.entries, ([key, child]) => [key, this.portable(child)]));
    return { is: 'map', secret, entries };
  }

  #isIn(value: Value, seen: Set<Value>): boolean {
    if (value.is === 'string') return this.#isInText(value.value);
    if (seen.has(value)) return false;
    seen.add(value);
    if (value.is === 'map' && [...value.entries.keys()].some((key) => this.#isInText(key))) return true;
    // Evidence may finish a pending string later.
    const parts = value.is === 'unknown' ? (value.pending?.args ?? []) : [...childrenOf(value)];
    return parts.some((part) => this.#isIn(part, seen));
  }

  #isInText(text: string): boolean {
    return [...this.#shown].some((folder) =>
      text
        .split(folder)
        .some((after, index, parts) => index > 0 && !/\w$/.test(parts[index - 1] ?? '') && !/^[\w-]/.test(after)),
    );
  }
}
