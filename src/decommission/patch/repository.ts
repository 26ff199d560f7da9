import path from 'node:path';
import { shellWord } from '../../text/shell.js';
import { realPath } from '../../workspace/boundary.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FileEdit } from './edit.js';

/** Git reads a patch's paths from the top of the repository, and passes in silence over those that it cannot reach. */
export class Repository {
  readonly #workspace: Workspace;
  /** The top, from the scanned folder. Outside a repository, git takes the folder that it runs in. */
  readonly #top: string;
  /** The top may lie above the folders that this run may read. */
  readonly #isTopHidden: boolean;
  readonly #exists: boolean;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    const depth = realPath(workspace.directory).split(path.sep).length;
    const upwards = Array.from({ length: depth }, (_, steps) => path.posix.join('.', ...Array(steps).fill('..')));
    const top = upwards.find((folder) => ['.git', '.git/HEAD'].some((file) => workspace.hasFile(`${folder}/${file}`)));
    this.#exists = top !== undefined;
    this.#top = top ?? '.';
    this.#isTopHidden = top === undefined && !upwards.every((folder) => workspace.isReadable(folder));
  }

  /** A workspace path as a patch spells it. */
  pathOf(file: string): string {
    const fromTop = path.relative(this.#workspace.absolute(this.#top), this.#workspace.absolute(file));
    return fromTop.split(path.sep).join('/');
  }

  /** The same, but only if a repository was found and the path lies in it. */
  placeOf(file: string): string | undefined {
    return this.#exists && this.holds(file) ? this.pathOf(file) : undefined;
  }

  /** The file that a workspace path leads to, once links are followed. */
  targetOf(file: string): string {
    return this.#workspace.targetOf(file);
  }

  /** A folder of the workspace and those above it, as far as the top. */
  foldersUpFrom(folder: string): string[] {
    const depth = this.holds(folder) ? this.pathOf(folder).split('/').filter(Boolean).length : 0;
    return Array.from({ length: depth + 1 }, (_, steps) => path.posix.join(folder, ...Array(steps).fill('..')));
  }

  holds(file: string): boolean {
    return !`${this.pathOf(file)}/`.startsWith('../') && !path.isAbsolute(this.pathOf(file));
  }

  /** Undefined if the file is not UTF-8. Throws an `InputError`. */
  read(file: string): Pick<FileEdit, 'before' | 'hasByteOrderMark'> | undefined {
    const bytes = this.#workspace.readBytes(file);
    const text = bytes.toString('utf8');
    if (!bytes.equals(Buffer.from(text))) return undefined;
    return {
      before: text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'),
      hasByteOrderMark: text.startsWith('\uFEFF'),
    };
  }

  /** To be run in the scanned folder. A patch has LF line ends, which the first option lets match CRLF. */
  applyCommand(patch: string, edits: readonly FileEdit[]): string {
    // Git skips every file outside the folder that it runs in, and still succeeds.
    if (edits.some(({ file }) => file.startsWith('../'))) {
      return `git -C ${shellWord(this.#top)} apply --ignore-whitespace ${shellWord(this.pathOf(patch))}`;
    }
    const directory = this.#isTopHidden ? ' --directory="$(git rev-parse --show-prefix)"' : '';
    return `git apply --ignore-whitespace${directory} ${shellWord(patch)}`;
  }
}
