import type { Prepared } from '../generate.js';
import { isJsonObject, type Json, type JsonObject, objectOf } from '../model/json.js';
import type { RecordedObject } from '../record/record.js';
import { Manifests } from '../verify/manifests.js';
import { Workspace } from '../workspace/workspace.js';
import { clipped } from './budget.js';

/** One field, or one item of a list. Undefined stands for absent. */
export interface Difference {
  readonly path: string;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

/** Undefined if the file is gone, or if only a cluster can fill in the graph's template. */
export type SpecOnDisk = (object: RecordedObject) => JsonObject | undefined;

export function specsOnDisk({ folder }: Prepared, allowedFolders: readonly string[]): SpecOnDisk {
  let manifests: Manifests | undefined;
  return (object) => {
    manifests ??= new Manifests(new Workspace(folder, allowedFolders), []);
    const found = manifests.of(object, object.namespace ?? 'default');
    return found && objectOf(found.spec);
  };
}

export function differences(before: Json | undefined, after: Json | undefined, path = 'spec'): Difference[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (isJsonObject(before) && isJsonObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => differences(before[key], after[key], `${path}.${key}`));
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return [{ path, before, after }];
  const missingFrom = (list: readonly Json[], items: readonly Json[]): Json[] =>
    items.filter((item) => !list.some((other) => differences(item, other).length === 0));
  return [
    ...missingFrom(after, before).map((item) => ({ path: `${path}[]`, before: item, after: undefined })),
    ...missingFrom(before, after).map((item) => ({ path: `${path}[]`, before: undefined, after: item })),
  ];
}

export function valueText(json: Json | undefined): string {
  return json === undefined ? 'nothing' : clipped(JSON.stringify(json), 400);
}

export function differenceText({ path, before, after }: Difference): string {
  return `${path}: ${valueText(before)} -> ${valueText(after)}`;
}
