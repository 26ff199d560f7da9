import { readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { digestOf, sourceDigestOf } from '../model/digest.js';
import { type AdoptionRecord, objectsOf } from '../record/record.js';
import { isAllowed, realPath } from '../workspace/boundary.js';
import { isFile } from '../workspace/scan.js';
import type { ObjectOnDisk, Problem } from './documents.js';
import type { Audited } from './folder.js';

/** Whether the source of an object holds some text. */
export function inSourceOf({ file }: ObjectOnDisk, audited: Audited): (text: string) => boolean {
  return (text) => {
    const resources = audited.record?.resources.filter((one) => one.file === file || one.instance === file) ?? [];
    return resources.some(({ scanned, source }) => readSource(scanned, source.file, audited)?.includes(text));
  };
}

export function changedSources(record: AdoptionRecord, audited: Audited): Problem[] {
  const byFolder = groupBy(objectsOf(record), ({ scanned }) => scanned);
  const isHandedOver = (scanned: string): boolean =>
    byFolder.get(scanned)?.every(({ stage }) => stage === 'released') ?? false;
  const handedOver = new Set([...byFolder.keys()].filter(isHandedOver));

  return record.sources.flatMap(({ scanned, file: own, digest }) => {
    if (handedOver.has(scanned)) return [];
    const file = scanned === record.scanned ? own : path.posix.join(scanned, own);
    const bytes = readSource(scanned, own, audited);
    if (!bytes) return [{ file, message: 'This source file is gone, or cannot be read from here.' }];
    // Format 1 took the bytes as they were.
    const isSame = sourceDigestOf(bytes) === digest || digestOf(bytes) === digest;
    return isSame ? [] : [{ file, message: 'This source file has changed since the output was generated.' }];
  });
}

function readSource(scanned: string, file: string, { folder = '.', allowedFolders }: Audited): Buffer | undefined {
  const target = path.resolve(realPath(folder), scanned, file);
  return isAllowed(target, allowedFolders) && isFile(target) ? readFileSync(target) : undefined;
}
