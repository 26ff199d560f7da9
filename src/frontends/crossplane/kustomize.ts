import { posix } from 'node:path';
import { unlessUnreadable } from '../../model/diagnostic.js';
import { printableText, type Value } from '../../model/value.js';
import type { Workspace } from '../../workspace/workspace.js';
import { readDocuments } from './files.js';
import { entriesIn, itemsIn, textIn } from './objects.js';

const KUSTOMIZATION = /(^|\/)(kustomization\.ya?ml|Kustomization)$/;
const PATCHES = ['patches', 'patchesStrategicMerge', 'patchesJson6902'];
const CHANGES = [...PATCHES, 'namePrefix', 'nameSuffix', 'replacements', 'transformers', 'components', 'vars'];

/** Kustomize is not run, so this tells which files are not applied as they stand. */
export interface Kustomized {
  /** By file: the kustomization that may change its objects. */
  readonly changedBy: ReadonlyMap<string, string>;
  /** They hold parts of objects, and no objects of their own. */
  readonly patches: ReadonlySet<string>;
}

export function readKustomizations(workspace: Workspace): Kustomized {
  const byFolder = new Map<string, { file: string; body: Value | undefined }>();
  for (const file of workspace.files.filter((one) => KUSTOMIZATION.test(one))) {
    byFolder.set(posix.dirname(file), { file, body: unlessUnreadable(() => readDocuments(workspace, file, []))?.[0] });
  }
  const pathsIn = (folder: string, keys: readonly string[]): string[] =>
    keys
      .flatMap((key) => itemsIn(byFolder.get(folder)?.body, key))
      .flatMap((item) => printableText(item) ?? textIn(item, 'path') ?? [])
      .map((path) => posix.join(folder, path).replace(/\/$/, ''));

  const changedBy = new Map<string, string>();
  for (const [folder, { file, body }] of byFolder) {
    if (!CHANGES.some((key) => entriesIn(body).has(key))) continue;
    const queue = [folder];
    for (let next = queue.pop(); next !== undefined; next = queue.pop()) {
      if (changedBy.has(next)) continue;
      changedBy.set(next, file);
      queue.push(...pathsIn(next, ['resources', 'bases', 'components']));
    }
  }
  return { changedBy, patches: new Set([...byFolder.keys()].flatMap((folder) => pathsIn(folder, PATCHES))) };
}
