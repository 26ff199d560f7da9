import { own } from '../model/collections.js';
import { idOf } from '../model/estate.js';
import { isAtOrBelow, type UnitLabel } from '../model/scope.js';
import { isHeldBackPath, nameInPath } from '../workspace/output-paths.js';
import type { AdoptionRecord, InventoryRow, RecordedObject, RecordedResource } from './record.js';

/** What the first release wrote: an account of one run. */
export interface Format1 {
  readonly scanned: string;
  readonly resources: readonly InventoryRow[];
  /** By resource or unit id. */
  readonly names: Readonly<Record<string, string>>;
  readonly sources: Readonly<Record<string, string>>;
  readonly files: Readonly<Record<string, string>>;
}

/** `textOf` reads a file of the folder, since format 1 did not record a graph's Kind, or the file that calls a module. */
export function fromFormat1(old: Format1, textOf: (file: string) => string): AdoptionRecord {
  const { scanned, files } = old;
  const unitIds = new Map(Object.entries(old.names).map(([id, name]) => [`${id.split('::')[0]}::${name}`, id]));

  function unitsOf({ root, address, instance, file = '', source }: InventoryRow): UnitLabel[] | undefined {
    const name = instance && nameInPath(instance);
    const unit = name && unitIds.get(idOf(root, name))?.slice(idOf(root, '').length);
    if (!name || !unit || !isAtOrBelow(address, unit)) return undefined;
    const caller = /^# Source: (.*):\d+ \(/.exec(textOf(instance))?.[1] ?? source.file;
    return [{ address: unit, name, definition: nameInPath(file), file: caller }];
  }

  function migrated(row: InventoryRow): RecordedResource | RecordedObject {
    const { verdict, file = '', instance } = row;
    const resource = { ...row, deployment: row.root, scanned, units: unitsOf(row) };
    if (verdict === 'folded' || verdict === 'skipped') return resource;

    const ownFile = instance ?? file;
    const stage = verdict === 'ready' ? 'promoted' : 'observing';
    const kind = instance && /^kind: (\w+)$/m.exec(textOf(instance))?.[1];
    return {
      ...resource,
      stage: isHeldBackPath(ownFile) ? undefined : stage,
      wasWritable: verdict === 'ready' || undefined,
      // Not known. This way an object that was never writable goes on following its source.
      partial: verdict !== 'ready' || undefined,
      wave: 1,
      digest: own(files, ownFile) ?? '',
      graph: instance === undefined ? undefined : { kind: kind ?? '', digest: own(files, file) ?? '' },
    } as RecordedObject;
  }

  const manifests = new Set(old.resources.flatMap(({ file, instance }) => [file, instance]));
  return {
    gated: false,
    scanned,
    options: {},
    resources: old.resources.map(migrated),
    sources: Object.entries(old.sources).map(([file, digest]) => ({ scanned, file, digest })),
    retired: [],
    unread: [],
    unsealed: Object.fromEntries(Object.entries(files).filter(([file]) => !manifests.has(file))),
  };
}
