import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { type Diagnostic, InputError } from '../model/diagnostic.js';
import { sourceDigestOf } from '../model/digest.js';
import { compareText, type Json } from '../model/json.js';
import { LIMITS } from '../model/limits.js';
import { isAllowed, isAtOrUnder, realPath } from './boundary.js';
import { parseEvidence } from './evidence-json.js';
import { RECORD_FILE } from './output-paths.js';
import { isFile, type Scan, scan } from './scan.js';
import { decodeExactly, decodeText } from './text.js';

interface Stamp {
  /** Changes whenever the file does, or the names in the folder. */
  readonly version: string;
  readonly size?: number;
}

/**
 * The scanned directory, read-only. A workspace path is relative to it and has forward slashes. It may start with
 * `..`, for a module or state file that lies beside it.
 */
export class Workspace {
  readonly directory: string;
  /** The files below the directory that may be source, sorted. */
  readonly files: readonly string[];
  /** The digest of every file that was read. */
  readonly digests = new Map<string, string>();
  /** By the file that they lead to. */
  readonly #links: ReadonlyMap<string, readonly string[]>;
  readonly #linkedFolders: readonly string[];
  readonly #scanErrors: readonly Diagnostic[];
  readonly #allowedFolders: readonly string[] | undefined;
  /** Every file and folder that was asked about, present or not, as it was then. */
  readonly #stamps = new Map<string, Stamp>();
  /** A file is asked about for each of its blocks. The allowed folders are checked afresh, and never against these. */
  readonly #realPaths = new Map<string, string>();

  /** With `allowedFolders`, nothing outside them can be read, not even through a symbolic link. */
  constructor(directory: string, allowedFolders?: readonly string[], found = scan(path.resolve(directory))) {
    this.directory = path.resolve(directory);
    this.#allowedFolders = allowedFolders;
    const { files, links, linkedFolders, diagnostics } = found;
    this.files = files;
    this.#linkedFolders = linkedFolders;
    this.#scanErrors = diagnostics;
    this.#links = groupBy(links, (link) => this.targetOf(link));
  }

  /** What the scan passed over. A linked folder is not, if it is scanned under its own name or has been read as a module. */
  get diagnostics(): Diagnostic[] {
    const read = [...this.digests.keys()];
    const unread = this.#linkedFolders.filter(
      (link) => !this.isInside(link) && !read.some((file) => file.startsWith(`${link}/`)),
    );
    const warnings = unread.map(
      (link): Diagnostic => ({
        severity: 'warning',
        code: 'linked-folder',
        message: `${link} is a link to a folder outside the scanned one, and was not searched.`,
        remedy: 'If it holds IaC, scan it too, with the same --out.',
      }),
    );
    return [...this.#scanErrors, ...warnings];
  }

  /** Whether reading it again would give the same answers. */
  isUnchanged(): boolean {
    const { files } = scan(this.directory);
    const hasSameFiles = files.length === this.files.length && files.every((file, index) => file === this.files[index]);
    return hasSameFiles && [...this.#stamps].every(([file, { version }]) => this.#stampOf(file).version === version);
  }

  /** The workspace path of a file that the user named. */
  pathOf(file: string): string {
    return path.relative(this.directory, path.resolve(file)).split(path.sep).join('/') || '.';
  }

  /** Whether `file` lies below `folder` once symbolic links are followed. */
  isInside(file: string, folder = '.'): boolean {
    return isAtOrUnder(this.#realPathOf(folder), this.#realPathOf(file));
  }

  /** The workspace path that a file leads to, once symbolic links are followed. */
  targetOf(file: string): string {
    return path.relative(this.#realPathOf('.'), this.#realPathOf(file)).split(path.sep).join('/');
  }

  /** The scanned symbolic links that lead to a file from other folders. */
  linksTo(file: string): string[] {
    return (this.#links.get(file) ?? []).filter((link) => path.posix.dirname(link) !== path.posix.dirname(file));
  }

  /** Whether it lies in the allowed folders, present or not. */
  isReadable(file: string): boolean {
    return this.#allowedFolders === undefined || isAllowed(this.absolute(file), this.#allowedFolders);
  }

  hasFile(file: string): boolean {
    return this.#mayRead(file) && isFile(this.absolute(file));
  }

  isEmpty(file: string): boolean {
    return this.hasFile(file) && statSync(this.absolute(file)).size === 0;
  }

  /** The sorted names in any folder, scanned or not; undefined if there is no such folder. */
  list(folder: string): readonly string[] | undefined {
    if (!this.#mayRead(folder)) return undefined;
    try {
      return readdirSync(this.absolute(folder)).sort(compareText);
    } catch {
      return undefined;
    }
  }

  /** Throws an `InputError`, as do the other readers. */
  readBytes(file: string, maxBytes: number = LIMITS.sourceFileBytes): Buffer {
    const bytes = this.bytesOf(file, maxBytes);
    this.digests.set(file, sourceDigestOf(bytes));
    return bytes;
  }

  protected bytesOf(file: string, maxBytes: number): Buffer {
    const at = { file, line: 1 };
    if (!this.#mayRead(file)) {
      const remedy = 'Start the server with a --root that holds it.';
      throw new InputError({ code: 'outside-root', message: `${file} is outside the allowed folders.`, remedy, at });
    }
    if ((this.#stamps.get(file)?.size ?? 0) > maxBytes) {
      const message = `${file} is larger than the limit of ${maxBytes / 1024 / 1024} MiB.`;
      throw new InputError({ code: 'limit-exceeded', message, remedy: 'Split it, or move it elsewhere.', at });
    }
    try {
      return readFileSync(this.absolute(file));
    } catch (error) {
      const message = `${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`;
      throw new InputError({ code: 'unreadable-file', message, remedy: 'Check its path and permissions.', at });
    }
  }

  readText(file: string, maxBytes?: number): string {
    return decodeExactly(this.readBytes(file, maxBytes), file);
  }

  /** For telling what a file is, whatever its encoding. No value may be taken from it. */
  skimText(file: string): string {
    return decodeText(this.readBytes(file));
  }

  /** For evidence, where positions do not matter. */
  readJson(file: string): Json {
    return parseEvidence(this.readBytes(file, LIMITS.evidenceFileBytes), file);
  }

  /** The same without a digest, for a file that is not among the sources that must not change. */
  readUntrackedJson(file: string): Json {
    return parseEvidence(this.bytesOf(file, LIMITS.evidenceFileBytes), file);
  }

  absolute(file: string): string {
    return path.resolve(this.directory, file);
  }

  #realPathOf(file: string): string {
    const real = this.#realPaths.get(file) ?? realPath(this.absolute(file));
    this.#realPaths.set(file, real);
    return real;
  }

  #stampOf(file: string): Stamp {
    try {
      const stats = statSync(this.absolute(file), { throwIfNoEntry: false });
      if (!stats) return { version: 'absent' };
      if (stats.isDirectory()) return { version: this.#namesBesideOutput(file).join('/') };
      return { version: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, size: stats.size };
    } catch {
      return { version: 'unreadable' };
    }
  }

  /** Writing the output beside the sources changes no input. */
  #namesBesideOutput(folder: string): string[] {
    const isOutput = (entry: Dirent): boolean =>
      entry.isDirectory() && isFile(path.join(this.absolute(folder), entry.name, RECORD_FILE));
    const entries = readdirSync(this.absolute(folder), { withFileTypes: true });
    return entries.filter((entry) => !isOutput(entry)).map((entry) => entry.name);
  }

  /** Every access passes through here, which also makes it the place to remember what was asked about. */
  #mayRead(file: string): boolean {
    if (!this.#stamps.has(file)) this.#stamps.set(file, this.#stampOf(file));
    return this.isReadable(file);
  }
}

/** For a workspace whose files are known without a search. */
export function scanOf(files: readonly string[]): Scan {
  return { files: files.toSorted(compareText), links: [], linkedFolders: [], diagnostics: [] };
}
