import { propertyOf, type Schema } from '../../catalog/schema.js';
import { entriesOf, itemsOf } from '../../mapping/combine.js';
import { contentsOf } from '../../model/contents.js';
import { type Json, toJson } from '../../model/json.js';
import type { Value } from '../../model/value.js';
import { isBorneOut } from '../compare.js';
import type { Drift } from '../plan.js';

type Difference = Omit<Drift, 'harm'>;

/**
 * Where the deployed value departs from the declared one. Members that AWS fills into a struct are no drift; items of
 * a list and keys of a map are. What the source leaves unknown cannot have drifted.
 */
export function differences(
  path: string,
  declared: Value | undefined,
  deployed: Value | undefined,
  schema: Schema | undefined,
): Difference[] {
  if (declared?.is === 'unknown' || deployed?.is === 'unknown') return [];

  if (declared?.is === 'list' || deployed?.is === 'list') {
    const [ours, theirs] = [itemsOf(declared), itemsOf(deployed)];
    const known = ours.filter((item) => !contentsOf(item).unknown);
    const lost = known.filter((item) => !theirs.some((other) => isBorneOut(item, other)));
    const added =
      known.length < ours.length ? [] : theirs.filter((other) => !ours.some((item) => isSameItem(item, other)));
    return [
      ...lost.map((item) => ({ path, source: shown(item), deployed: undefined })),
      ...added.map((item) => ({ path, source: undefined, deployed: shown(item) })),
    ];
  }
  const isUserKeyed = schema?.additionalProperties !== undefined;
  if (deployed?.is === 'map' && (declared?.is === 'map' || isUserKeyed)) {
    const [ours, theirs] = [new Map(entriesOf(declared)), new Map(entriesOf(deployed))];
    const keys = new Set([...ours.keys(), ...(isUserKeyed ? theirs.keys() : [])]);
    return [...keys].flatMap((key) =>
      differences(`${path}.${key}`, ours.get(key), theirs.get(key), propertyOf(schema, key)),
    );
  }
  if (declared ? isBorneOut(declared, deployed) || contentsOf(declared).unknown : !deployed) return [];
  return [{ path, source: declared && shown(declared), deployed: deployed && shown(deployed) }];
}

/** A rule with one more address range is another rule, though it has all that the source says. */
function isSameItem(declared: Value, deployed: Value): boolean {
  if (!isBorneOut(declared, deployed)) return false;
  const ours = new Map(entriesOf(declared));
  return entriesOf(deployed).every(([key, child]) => itemsOf(child).length <= itemsOf(ours.get(key)).length);
}

function shown(value: Value): Json {
  const { secret, unknown } = contentsOf(value);
  if (secret) return '(secret)';
  return unknown ? '(unknown)' : toJson(value);
}
