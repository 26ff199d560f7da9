import { groupBy } from '../model/collections.js';
import {
  type AdoptionRecord,
  isApplicable,
  isObject,
  objectsOf,
  ownFileOf,
  type RecordedObject,
} from '../record/record.js';
import { nameInPath } from '../workspace/output-paths.js';

/** kro puts an instance's name in a label, which ends at 63 characters. This leaves room for `twin999-`. */
const LONGEST_INSTANCE_NAME = 55;

export function usesTwins({ gitops }: AdoptionRecord): boolean {
  return gitops !== undefined && gitops.twins !== false;
}

/**
 * The record with a new name for each file that a controller must read at once: one that is new and read-only, in
 * which a `read-only` changed, or that is among `reread`. A writable object gets its own name where it can.
 */
export function withTwins(
  earlier: AdoptionRecord | undefined,
  record: AdoptionRecord,
  reread: ReadonlySet<string> = new Set(),
): AdoptionRecord {
  const before = groupBy(earlier ? objectsOf(earlier) : [], ownFileOf);
  const fixed = filesWithFixedNames(record);

  function twinOf(file: string, objects: readonly RecordedObject[]): number | undefined {
    const previous = before.get(file) ?? [];
    const twin = previous[0]?.twin;
    if (objects.some(({ stage }) => stage === 'released')) return twin;
    if (fixed.has(file) || !objects.every(isApplicable)) return undefined;
    const isWritable = writableIn(objects) !== '';
    if (!usesTwins(record)) return isWritable ? twin : undefined;

    const mustBeRead = reread.has(file) || writableIn(objects) !== writableIn(previous);
    if (isWritable) return mustBeRead ? (twin === undefined && previous.length > 0 ? 1 : undefined) : twin;
    return mustBeRead || twin === undefined || contentOf(objects) !== contentOf(previous) ? (twin ?? 0) + 1 : twin;
  }

  const twins = new Map(Array.from(groupBy(objectsOf(record), ownFileOf), ([file, own]) => [file, twinOf(file, own)]));
  const resources = record.resources.map((one) => (isObject(one) ? { ...one, twin: twins.get(ownFileOf(one)) } : one));
  return { ...record, resources };
}

/** The files that cannot be renamed: a `*Ref` field names an object of theirs, or a prefix would not reach their members. */
export function filesWithFixedNames(record: AdoptionRecord): Set<string> {
  const objects = objectsOf(record);
  const referred = new Set(objects.filter(isApplicable).flatMap(({ refersTo = [] }) => refersTo));
  // The member `this` has the instance's very name.
  const isNamedApart = ({ instance, name }: RecordedObject): boolean =>
    instance !== undefined && !`${name}-`.startsWith(`${nameInPath(instance)}-`);
  const graphs = new Set(objects.filter(isNamedApart).map(({ file }) => file));
  const isFixed = ({ name, file, instance = '' }: RecordedObject): boolean =>
    referred.has(name) || graphs.has(file) || nameInPath(instance).length > LONGEST_INSTANCE_NAME;
  return new Set(objects.filter(isFixed).map(ownFileOf));
}

function writableIn(objects: readonly RecordedObject[]): string {
  return objects
    .flatMap(({ stage, service, kind, name }) => (stage === 'promoted' ? `${service}/${kind}/${name}` : []))
    .sort()
    .join();
}

function contentOf([object]: readonly RecordedObject[]): string {
  return `${object?.digest} ${object?.graph?.digest}`;
}
