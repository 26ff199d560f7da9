import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { isKnown } from '../../../model/contents.js';
import {
  boolValue,
  type ListValue,
  type MapValue,
  NULL,
  numberValue,
  type ScalarValue,
  stringValue,
  type Value,
} from '../../../model/value.js';
import { waitFor } from '../expression/unknowns.js';
import { asSetItems, isUnsettledSet, itemsOf } from './compare.js';
import { mismatch, toBool, toNumber, toText } from './scalars.js';
import { commonType, holdsAny, type TerraformType, type TypeAttribute, typeOf } from './type-of.js';

/** Terraform's type conversion. Marks stay on the value and on its items; nulls and unknowns pass unchanged. */
export function convert(value: Value, type: TerraformType): Value {
  if (value.is === 'null' || value.is === 'unknown' || type.is === 'any') return value;
  switch (type.is) {
    case 'string':
      return value.is === 'string' ? value : replaceScalar(value, stringValue(toText(value)));
    case 'number':
      return value.is === 'number' ? value : replaceScalar(value, numberValue(toNumber(value)));
    case 'bool':
      return value.is === 'bool' ? value : replaceScalar(value, boolValue(toBool(value)));
    case 'list':
    case 'set':
      if (value.is !== 'list') throw mismatch(`a ${type.is}`, value);
      if (type.is === 'list' && isUnsettledSet(value)) return onceSettled(value, type);
      return toCollection(value, type.is, type.element);
    case 'tuple':
      if (value.is !== 'list') throw mismatch('a tuple', value);
      return isUnsettledSet(value) ? onceSettled(value, type) : toTuple(value, type.elements);
    case 'map':
      if (value.is !== 'map') throw mismatch('a map', value);
      return toMap(value, type.element);
    case 'object':
      if (value.is !== 'map') throw mismatch('an object', value);
      return toObject(value, type.attributes);
  }
}

/** Converts the values to the one type that they all fit, as the arms of a conditional and the items of a list are. */
export function unify(values: readonly Value[]): Value[] {
  const types = values.map(typeOf);
  if (types.filter((type) => type.is !== 'any').length <= 1) return [...values];

  const type = commonType(types);
  if (type) return values.map((value) => convert(value, type));
  // Terraform may know a type that we do not, and accept these.
  if (types.some(holdsAny)) return [...values];
  throw new EvaluationError('the values must all have the same type');
}

function replaceScalar(original: Value, converted: ScalarValue): Value {
  const { at, secret, refersTo, from, learntFrom } = original;
  const operator = converted.is === 'string' ? 'toString' : 'opaque';
  return {
    ...converted,
    ...(at && { at }),
    ...(secret && { secret }),
    ...(refersTo && { refersTo }),
    ...(learntFrom && { learntFrom }),
    ...(from && { from: { op: 'call', operator, args: [original] } }),
  };
}

/** Waits for the unknown items of a set, since they decide its order. */
function onceSettled(set: Value, type: TerraformType): Value {
  const conversion: Builtin = {
    needs: 'shape',
    run: ([current = set]) => (isKnown(current) ? convert(current, type) : waitFor(current)),
  };
  return call(conversion, [set]);
}

function toCollection(value: ListValue, collection: 'list' | 'set', element: TerraformType): ListValue {
  const converted = itemsOf(value).map((item, index) => convertPart(item, element, `item ${index}`));
  const items = holdsAny(element) ? unify(converted) : converted;
  return { ...value, collection, items: collection === 'set' ? asSetItems(items) : items };
}

function toTuple(value: ListValue, elements: readonly TerraformType[]): ListValue {
  const given = itemsOf(value);
  if (given.length !== elements.length) throw new EvaluationError(`a tuple of ${elements.length} items is required`);
  const { collection: _, ...tuple } = value;
  return { ...tuple, items: elements.map((type, index) => convertPart(given[index] ?? NULL, type, `item ${index}`)) };
}

function toMap(value: MapValue, element: TerraformType): MapValue {
  const converted = Array.from(value.entries, ([key, child]) =>
    convertPart(child, element, value.secret ? 'an item' : `item "${key}"`),
  );
  const children = holdsAny(element) ? unify(converted) : converted;
  const entries = Array.from(value.entries.keys(), (key, index) => [key, children[index] ?? NULL] as const);
  return { ...value, collection: 'map', entries: new Map(entries) };
}

function toObject(value: MapValue, attributes: ReadonlyMap<string, TypeAttribute>): MapValue {
  const entries = new Map<string, Value>();
  for (const [name, attribute] of attributes) {
    const given = value.entries.get(name);
    if (!given && !attribute.optional) throw new EvaluationError(`the attribute "${name}" is required`);
    const chosen = given && given.is !== 'null' ? given : (attribute.default ?? given ?? NULL);
    entries.set(name, convertPart(chosen, attribute.type, `attribute "${name}"`));
  }
  const { collection: _, ...object } = value;
  return { ...object, entries };
}

function convertPart(part: Value, type: TerraformType, label: string): Value {
  try {
    return convert(part, type);
  } catch (error) {
    throw error instanceof EvaluationError ? new EvaluationError(`${label}: ${error.message}`) : error;
  }
}
