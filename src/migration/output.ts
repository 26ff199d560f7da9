import { type AdoptionRecord, manifestDigests } from '../record/record.js';
import type { FileToWrite, Output } from '../workspace/output-changes.js';

/** These files, and the removal of the manifests that only the earlier record has. */
export function outputFor(
  earlier: AdoptionRecord | undefined,
  next: AdoptionRecord,
  files: readonly FileToWrite[],
): Output {
  if (!earlier) return { files, obsolete: [], digests: new Map() };
  const [before, after] = [manifestDigests(earlier), manifestDigests(next)];
  return {
    files,
    obsolete: [...before.keys()].filter((file) => !after.has(file)),
    digests: new Map([...before, ...Object.entries(earlier.unsealed)]),
  };
}
