import { count } from '../text/markdown.js';
import { ownFileOf, type RecordedObject } from './record.js';

export const CHANGE_WORDS = {
  added: 'added',
  changed: 'changed',
  madeWritable: 'made writable',
  madeReadOnly: 'made read-only',
  kept: 'kept',
  released: 'released',
  removed: 'removed',
} as const;

export type ChangeKind = keyof typeof CHANGE_WORDS;
export const CHANGE_KINDS = Object.keys(CHANGE_WORDS) as ChangeKind[];

export interface Change {
  readonly deployment: string;
  readonly root: string;
  readonly address: string;
  readonly kind: string;
  readonly name: string;
  /** Its manifest, or its instance. */
  readonly file: string;
  readonly reason?: string;
}

/** What a command did to the objects of a folder. One object may be in several lists. */
export type Changes = Readonly<Record<ChangeKind, Change[]>>;

export function noChanges(): Changes {
  return { added: [], changed: [], madeWritable: [], madeReadOnly: [], kept: [], released: [], removed: [] };
}

export function changeOf(object: RecordedObject, reason?: string): Change {
  const { deployment, root, address, kind, name } = object;
  return { deployment, root, address, kind, name, file: ownFileOf(object), reason };
}

/** Notes an object's step from one stage to another. */
export function noteStage(changes: Changes, before: RecordedObject, after: RecordedObject, reason?: string): void {
  if (before.stage === after.stage) return;
  if (after.stage === 'released') changes.released.push(changeOf(after, reason));
  else if (after.stage === 'promoted') changes.madeWritable.push(changeOf(after, reason));
  else if (before.stage === 'promoted') changes.madeReadOnly.push(changeOf(after, reason));
}

export function changesObjects(changes: Changes): boolean {
  return CHANGE_KINDS.some((kind) => kind !== 'kept' && changes[kind].length > 0);
}

/** `2 objects added, 1 made read-only.` */
export function changesText(changes: Changes): string {
  const parts = CHANGE_KINDS.filter((kind) => changes[kind].length > 0).map((kind, index) => {
    const { length } = changes[kind];
    return `${index === 0 ? count(length, 'object') : length} ${CHANGE_WORDS[kind]}`;
  });
  return parts.length > 0 ? `${parts.join(', ')}.` : 'No object changed.';
}
