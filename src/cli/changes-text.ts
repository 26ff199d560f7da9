import { CHANGE_KINDS, CHANGE_WORDS, type Change, type Changes, changesText } from '../record/changes.js';
import { firstLines, paint } from './terminal.js';

const MOST_SHOWN = 10;

/** The sum, and the objects behind it. What is added or kept is the usual case, and is only counted. */
export function changeLines(changes: Changes, isPreview: boolean): string[] {
  const listed = CHANGE_KINDS.filter((kind) => kind !== 'added' && kind !== 'kept');
  return [
    `${paint('bold', isPreview ? 'Would change:' : 'Changes:')} ${changesText(changes)}`,
    ...listed.flatMap((kind) => objectLines(changes[kind], CHANGE_WORDS[kind], false)),
  ];
}

export function objectLines(objects: readonly Change[], label: string, withReasons: boolean): string[] {
  return firstLines(objects, MOST_SHOWN, `  ${label}: `, ({ address, file, reason }) =>
    withReasons ? `${address} (${file}). ${reason}` : `${address} (${file})`,
  );
}
