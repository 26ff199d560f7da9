import { computedFrom, itemOf } from '../../../eval/operators.js';
import { own } from '../../../model/collections.js';
import { asSecret, listValue, type MapValue, mapValue, unknownValue, type Value } from '../../../model/value.js';
import { fieldIn } from '../objects.js';
import { referenceFields, type Shape, type StoredField, type StoredReference, snakeCase } from './stored.js';
import { innerShape } from './table.js';

/** A field that may be filled from other managed resources, as it is written. */
export interface Referring {
  readonly reference: StoredReference;
  readonly isList: boolean;
  readonly value: Value | undefined;
  readonly named: Value | undefined;
  readonly selector: Value | undefined;
}

type Resolver = (field: Referring) => Value | undefined;

const IN_SECRET = asSecret(unknownValue({ cause: 'secret', message: 'it is in a Kubernetes Secret' }));

/** `forProvider` in Terraform's names and shapes, with its references resolved. */
export function argumentsOf(parameters: MapValue, shape: Shape, resolve: Resolver): MapValue {
  const resolved = new Map(parameters.entries);
  for (const [key, { reference, is }] of Object.entries(shape)) {
    if (!reference) continue;
    const isList = is === 'list';
    const pointers = reference.fields ?? referenceFields(key, isList);
    const [named, selector] = pointers.map((pointer) => fieldIn(parameters, pointer));
    for (const pointer of pointers) resolved.delete(pointer);
    const value =
      (named ?? selector) && resolve({ reference, isList, value: fieldIn(parameters, key), named, selector });
    if (value) resolved.set(key, { ...value, at: (named ?? selector)?.at });
  }
  const members = Array.from(resolved, ([key, child]): [string, Value] => [
    key,
    child === parameters.entries.get(key) ? itemOf(parameters, key, child) : child,
  ]);
  return translated(parameters, members, shape, (block, inner) => argumentsOf(block, inner, resolve));
}

/** `atProvider` as Terraform's state would have it. Go leaves out an empty list or map, so `isWhole` puts those back. */
export function stateOf(observed: MapValue, shape: Shape, isWhole: boolean): MapValue {
  const members = new Map(observed.entries);
  for (const [key, { is, unobserved }] of isWhole ? Object.entries(shape) : []) {
    if (unobserved || fieldIn(observed, key)) continue;
    if (is === 'block' || is === 'list') members.set(key, listValue([]));
    else if (is === 'map') members.set(key, mapValue());
  }
  return translated(observed, [...members], shape, (block, inner) => stateOf(block, inner, isWhole));
}

function translated(
  original: MapValue,
  members: readonly (readonly [string, Value])[],
  shape: Shape,
  translateBlock: (block: MapValue, shape: Shape) => MapValue,
): MapValue {
  function asBlocks(value: Value, field: StoredField): Value {
    const inner = (item: Value): Value => (item.is === 'map' ? translateBlock(item, innerShape(field)) : item);
    // A block that can occur only once is a list in old versions, and an object in new ones.
    if (value.is === 'map') return { ...listValue([inner(value)]), at: value.at };
    if (value.is !== 'list') return value;
    const items = value.items.map((item, index) => inner(itemOf(value, index, item)));
    return reshaped(value, listValue(items.filter((item) => item.is !== 'null')));
  }

  const entries = new Map<string, Value>();
  for (const [key, value] of members) {
    const field = own(shape, key) ?? {};
    if (field.is === 'internal' || (value.is === 'null' && (!value.from || field.is === 'secret'))) continue;
    const result = field.is === 'secret' ? IN_SECRET : field.is === 'block' ? asBlocks(value, field) : value;
    entries.set(field.name ?? snakeCase(key), { ...result, at: value.at ?? original.at });
  }
  return reshaped(original, mapValue(entries));
}

/** The derivation of the original describes Crossplane's shape, so a graph cannot use it for the new one. */
function reshaped<V extends Value>(original: Value, result: V): V {
  const marked = original.from || original.secret ? computedFrom([original], result) : result;
  return { ...marked, at: original.at } as V;
}

/** A path in `forProvider` or `atProvider`, in Terraform's names. A single block gets its index. */
export function attributePath(shape: Shape, [first, ...rest]: readonly (string | number)[]): (string | number)[] {
  if (first === undefined) return [];
  const field = own(shape, String(first)) ?? {};
  const name = field.name ?? snakeCase(String(first));
  if (field.is !== 'block' || rest.length === 0) return [name, ...rest];
  const [index = 0, ...inner] = typeof rest[0] === 'number' ? rest : [0, ...rest];
  return [name, index, ...attributePath(innerShape(field), inner)];
}
