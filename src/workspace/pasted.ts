import { scanOf, Workspace } from './workspace.js';

/** A folder that exists only in memory, and has no subfolders. Paths that lead out of it are read as usual. */
export class PastedWorkspace extends Workspace {
  readonly #texts: ReadonlyMap<string, string>;

  constructor(directory: string, texts: Readonly<Record<string, string>>, allowedFolders?: readonly string[]) {
    super(directory, allowedFolders, scanOf(Object.keys(texts)));
    this.#texts = new Map(Object.entries(texts));
  }

  override hasFile(file: string): boolean {
    return this.#textOf(file) !== undefined || super.hasFile(file);
  }

  override isEmpty(file: string): boolean {
    const text = this.#textOf(file);
    return text === undefined ? super.isEmpty(file) : text === '';
  }

  override list(folder: string): readonly string[] | undefined {
    return this.absolute(folder) === this.directory ? this.files : super.list(folder);
  }

  protected override bytesOf(file: string, maxBytes: number): Buffer {
    const text = this.#textOf(file);
    return text === undefined ? super.bytesOf(file, maxBytes) : Buffer.from(text);
  }

  #textOf(file: string): string | undefined {
    return this.#texts.get(this.pathOf(this.absolute(file)));
  }
}
