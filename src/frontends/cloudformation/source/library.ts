import path from 'node:path';
import { addTo } from '../../../model/collections.js';
import { InternalError } from '../../../model/internal-error.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Findings } from '../findings.js';
import { localPath, readTemplate, type Template } from './template.js';
import { findStandIns, PROCESSED_SUFFIX } from './twins.js';

export type Location =
  | { readonly is: 'found'; readonly template: Template; readonly byName: boolean }
  | { readonly is: 'missing' }
  | { readonly is: 'ambiguous'; readonly files: readonly string[] };

/** Every template of the workspace, parsed once. */
export class Library {
  /** The scanned templates, without those that another stands in for. */
  readonly templates: readonly Template[];
  readonly #byFile = new Map<string, Template | undefined>();
  readonly #filesByName = new Map<string, string[]>();
  readonly #standsFor = new Map<Template, string[]>();

  constructor(
    private readonly workspace: Workspace,
    texts: ReadonlyMap<string, string>,
    private readonly findings: Findings,
  ) {
    const all = [...texts].flatMap(([file, text]) => this.#read(file, text) ?? []);
    const standIns = findStandIns(all, findings);
    for (const [file, template] of standIns) {
      this.#byFile.set(file, template);
      addTo(this.#standsFor, template, file);
    }
    this.templates = all.filter(({ file }) => !standIns.has(file));
    for (const { file } of all) addTo(this.#filesByName, path.posix.basename(file), file);
  }

  /** The scanned template that a root names. */
  at(file: string): Template {
    const template = this.#byFile.get(file);
    if (!template) throw new InternalError(`${file} is not a scanned template.`);
    return template;
  }

  /** The template that is read for a file, which may be another that stands in for it. */
  scanned(file: string): Template | undefined {
    return this.#byFile.get(file);
  }

  /** The files that a template is read for. A saved processed template is nobody's source. */
  sourcesOf(template: Template): string[] {
    const files = [template.file, ...(this.#standsFor.get(template) ?? [])];
    return files.filter((file) => !file.endsWith(PROCESSED_SUFFIX));
  }

  /** The template at a path relative to `parent`, scanned or not. */
  beside(parent: Template, location: string): Location {
    const file = localPath(parent.file, location);
    if (file === undefined) return { is: 'missing' };
    if (!this.#byFile.has(file) && this.workspace.hasFile(file)) this.#read(file);
    const template = this.#byFile.get(file);
    return template ? { is: 'found', template, byName: false } : { is: 'missing' };
  }

  /** The one template whose path shares the longest ending with a URL. */
  matching(parent: Template, urlEnding: string): Location {
    const segments = urlEnding
      .replace(/[?#].*/s, '')
      .split('/')
      .map(decodeSegment)
      .reverse();
    let best = new Set<Template>();
    let bestLength = 0;
    for (const file of this.#filesByName.get(segments[0] ?? '') ?? []) {
      const template = this.#byFile.get(file);
      const own = file.split('/').reverse();
      const firstDifference = own.findIndex((segment, index) => segment !== segments[index]);
      const length = firstDifference === -1 ? own.length : firstDifference;
      if (!template || template === parent || length < bestLength) continue;
      if (length > bestLength) best = new Set();
      best.add(template);
      bestLength = length;
    }
    const [template, rival] = best;
    if (rival) return { is: 'ambiguous', files: [...best].map(({ file }) => file) };
    return template ? { is: 'found', template, byName: true } : { is: 'missing' };
  }

  #read(file: string, text?: string): Template | undefined {
    const { workspace, findings } = this;
    const template = findings.attempt(file, () =>
      readTemplate(file, text ?? workspace.readText(file), workspace, findings),
    );
    this.#byFile.set(file, template);
    return template;
  }
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
