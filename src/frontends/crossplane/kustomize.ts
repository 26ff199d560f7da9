import { posix } from 'node:path';
import { unlessUnreadable } from '../../model/diagnostic.js';
import { printableText, type Value } from '../../model/value.js';
import type { Workspace } from '../../workspace/workspace.js';
import { readDocuments } from './files.js';
import { entriesIn, itemsIn, textIn } from './objects.js';

const KUSTOMIZATION = /(^|\/)(kustomization\.ya?ml|Kustomization)$/;
const PATCHES = ['patches', 'patchesStrategicMerge', 'patchesJson6902'];
const CHANGES = [
  ...PATCHES,
  'namePrefix',
  'nameSuffix',
  'replacements',
  'transformers',
  'components',
  'vars',
  'commonAnnotations',
];

/** Kustomize is not run, so this tells which files are not applied as they stand. */
export interface Kustomized {
  /** By file: the kustomization that may change its objects. */
  readonly changedBy: ReadonlyMap<string, string>;
  /** They hold parts of objects, and no objects of their own. */
  readonly patches: ReadonlySet<string>;
}

export function readKustomizations(workspace: Workspace): Kustomized {
  const byFolder = new Map<string, { file: string; documents: Value[] | undefined }>();
  for (const file of workspace.files.filter((one) => KUSTOMIZATION.test(one))) {
    byFolder.set(posix.dirname(file), { file, documents: unlessUnreadable(() => readDocuments(workspace, file, [])) });
  }
  const pathsIn = (folder: string, keys: readonly string[]): string[] =>
    keys
      .flatMap((key) => itemsIn(byFolder.get(folder)?.documents?.[0], key))
      .flatMap((item) => printableText(item) ?? textIn(item, 'path') ?? [])
      .map((path) => posix.join(folder, path).replace(/\/$/, ''));

  const changedBy = new Map<string, string>();
  for (const [folder, { file, documents }] of byFolder) {
    if (!CHANGES.some((key) => entriesIn(documents?.[0]).has(key))) continue;
    const queue = [folder];
    for (let next = queue.pop(); next !== undefined; next = queue.pop()) {
      if (changedBy.has(next)) continue;
      changedBy.set(next, file);
      queue.push(...pathsIn(next, ['resources', 'bases', 'components']));
    }
  }
  // One that cannot be read may change anything in its folder.
  for (const [folder, { file, documents }] of byFolder) {
    if (documents !== undefined) continue;
    const below = workspace.files.filter((one) => folder === '.' || one.startsWith(`${folder}/`));
    for (const one of below) changedBy.set(one, changedBy.get(one) ?? file);
  }
  return { changedBy, patches: new Set([...byFolder.keys()].flatMap((folder) => pathsIn(folder, PATCHES))) };
}
