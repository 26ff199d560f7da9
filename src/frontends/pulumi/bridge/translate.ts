import { call } from '../../../eval/call.js';
import { computedFrom, encodeJson, itemOf } from '../../../eval/operators.js';
import { listValue, type MapValue, type Value } from '../../../model/value.js';
import { asDocument, withoutUndefined } from '../library/json.js';
import { blocksOf, type Field, fieldOf, type Shape } from './table.js';

/** Arguments whose JSON text AWS reads for its meaning alone. */
const HOLDS_DOCUMENT = /polic(y|ies)(_document|_documents)?$|_pattern$|definitions?$/;

/** State lists every block, even an empty one, where source leaves it out. */
type Side = 'source' | 'state';

/** Arguments or outputs as Pulumi has them, in Terraform's names and shapes. */
export function toTerraform(object: MapValue, shape: Shape, side: Side): MapValue {
  const entries = new Map<string, Value>();
  for (const [key, child] of object.entries) {
    const isUnset = child.is === 'null' && !child.from;
    if (key.startsWith('__') || (isUnset && side === 'source')) continue;
    const field = fieldOf(shape, key);
    const value = translateField(itemOf(object, key, child), field, side);
    entries.set(field.name, { ...value, at: child.at ?? object.at });
  }
  for (const name of side === 'state' ? blocksOf(shape) : []) {
    if ((entries.get(name)?.is ?? 'null') === 'null') entries.set(name, listValue([]));
  }
  return reshaped(object, { is: 'map', entries });
}

function translateField(value: Value, field: Field, side: Side): Value {
  if (value.is === 'null') return value;
  if (field.form === undefined) return HOLDS_DOCUMENT.test(field.name) ? documentsIn(value) : withoutUnsetKeys(value);
  if (value.is === 'unknown') {
    if (field.form === 'json' && value.pending?.operator !== 'if') return asDocument(value);
    if (field.form === 'list') return listValue([value]);
    // Only a computation can still give it Pulumi's shape: a reference is resolved to Terraform's.
    const run = ([known = value]: readonly Value[]): Value => translateField(known, field, side);
    return value.pending ? call({ needs: 'shape', run }, [value]) : value;
  }

  const inner = (item: Value): Value => (item.is === 'map' ? toTerraform(item, field.shape, side) : item);
  switch (field.form) {
    case 'json':
      return documentsIn(value.is === 'list' ? encodeJson(withoutUndefined(value)) : value);
    case 'object':
      return inner(value);
    case 'list':
      return value.is === 'list' ? value : listValue([value]);
    case 'block': {
      if (value.is !== 'list') return listValue([inner(value)]);
      const items = value.items.map((item, index) => inner({ ...itemOf(value, index, item), at: item.at ?? value.at }));
      return reshaped(value, listValue(items.filter((item) => item.is !== 'null')));
    }
  }
}

function documentsIn(value: Value): Value {
  if (value.is === 'map') return encodeJson(withoutUndefined(value));
  return value.is === 'list' ? { ...value, items: value.items.map(asDocument) } : asDocument(value);
}

/** Pulumi sends no entry whose value is null, in tags for one. */
function withoutUnsetKeys(value: Value): Value {
  if (value.is !== 'map') return value;
  return { ...value, entries: new Map([...value.entries].filter(([, child]) => child.is !== 'null')) };
}

/** The derivation of the original describes Pulumi's shape, so a graph cannot use it for the new one. */
export function reshaped<V extends Value>(original: Value, result: V): V {
  const marked = original.from || original.secret ? computedFrom([original], result) : result;
  return { ...marked, at: original.at } as V;
}
