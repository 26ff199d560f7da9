import type { RecordedObject, RecordedSource } from './record.js';

/** Without the files that declare or call these objects, which are expected to change when the IaC lets go of them. */
export function withoutSourcesOf(
  objects: readonly RecordedObject[],
  sources: readonly RecordedSource[],
): RecordedSource[] {
  const theirs = new Set(
    objects.flatMap(({ scanned, source, units = [] }) => [source, ...units].map(({ file }) => `${scanned}\n${file}`)),
  );
  return sources.filter(({ scanned, file }) => !theirs.has(`${scanned}\n${file}`));
}
