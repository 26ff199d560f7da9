import { propertyOf, type Schema } from '../catalog/schema.js';
import { shapedBy } from '../eval/operators.js';
import { InternalError } from '../model/internal-error.js';
import { fromJson } from '../model/json.js';
import { isScalar, listValue, mapValue, type Value } from '../model/value.js';
import { coerceScalar, documentText } from './coerce.js';
import { combineAll, itemsOf } from './combine.js';
import { Input, isEmpty } from './input.js';
import { type RuleContext, type RuleResult, type Rules, Shaped } from './rules.js';

export interface Fitting {
  readonly context: RuleContext;
  /** Maps the members of one block to the fields of a struct. */
  mapBlock(block: Input, rules: Rules, schema: Schema): Value;
}

const NO_RULES: Rules = {};

/** Turns what a rule returned into a value of the CRD's shape; undefined if there is nothing to write. */
export function fit(result: RuleResult, schema: Schema, fitting: Fitting): Value | undefined {
  if (result === undefined || result === null) return undefined;
  if (result instanceof Shaped) return fitInput(result.input, result.rules, schema, fitting);
  if (result instanceof Input) return fitInput(result, NO_RULES, schema, fitting);
  if (typeof result !== 'object') return fitValue(fromJson(result), schema, fitting);
  if (isValue(result)) return fitValue(result, schema, fitting);
  if (Array.isArray(result)) return fitResults(result, schema, fitting);
  if (schema.items) return fitResults([result], schema, fitting);

  const members = result instanceof Map ? [...result] : Object.entries(result);
  const entries: [string, Value][] = [];
  for (const [key, member] of members) {
    const field = propertyOf(schema, key);
    // The key may be the user's, so it is the cause, which only the debug switch shows.
    if (!field) throw new InternalError('A rule wrote a field that the CRD lacks.', { cause: key });
    const value = fit(schema.additionalProperties && member instanceof Input ? member.take() : member, field, fitting);
    if (value) entries.push([key, value]);
  }
  return entries.length > 0 ? mapValue(entries) : undefined;
}

function isValue(result: object): result is Value {
  return 'is' in result;
}

/** A value was asked for by name, so it is written even when empty. */
function fitValue(value: Value, schema: Schema, fitting: Fitting): Value | undefined {
  if (value.is === 'string' && schema.type === 'string') return coerceScalar(value, 'string');
  if (value.is === 'map' && value.entries.size === 0 && schema.type === 'object') return value;
  if (value.is === 'list' && value.items.length === 0 && schema.type === 'array') return value;
  return fitInput(fitting.context.input(value), NO_RULES, schema, fitting);
}

function fitResults(results: readonly RuleResult[], schema: Schema, fitting: Fitting): Value | undefined {
  const values = results.flatMap((result) => {
    const isNestedList = schema.items?.type === 'array' && Array.isArray(result);
    const fitsOneItem = schema.items && (isNestedList || isRecord(result));
    if (!fitsOneItem) return fit(result, schema, fitting) ?? [];
    const item = fit(result, schema.items, fitting);
    return item ? listValue([item]) : [];
  });
  if (!schema.items) return combineAll(values, '');
  if (values.length <= 1) return values[0];
  return listValue(values.flatMap((value) => (value.is === 'list' ? itemsOf(value) : value)));
}

function isRecord(result: RuleResult): boolean {
  if (typeof result !== 'object' || result === null || Array.isArray(result)) return false;
  return !(result instanceof Input || result instanceof Shaped || isValue(result));
}

function fitInput(input: Input, rules: Rules, schema: Schema, fitting: Fitting): Value | undefined {
  const { value } = input;
  if (value === undefined || value.is === 'null') return undefined;
  if (value.is === 'unknown') {
    input.claimed = true;
    // A reference names one thing, so in a list field it is one item.
    return schema.items && value.refersTo ? listValue([value]) : value;
  }
  if (isEmpty(value) && !isMeaningfullyEmpty(value, schema, fitting.context)) return undefined;

  if (schema.items) return fitList(input, value, rules, schema.items, fitting);
  if (schema.type === 'object') return fitObject(input.block(), rules, schema, fitting);

  input.claimed = true;
  if (isScalar(value)) return coerceScalar(value, schema.type) ?? input.refuse(`is not of type ${schema.type}`);
  return schema.type === 'string' ? documentText(value) : input.refuse(`is not of type ${schema.type}`);
}

/** Controllers tell an empty string or block in AWS's reply from a missing one. IaC tools mean "not set" by the former. */
function isMeaningfullyEmpty(value: Value, schema: Schema, { layer }: RuleContext): boolean {
  if (value.is === 'string') return layer === 'live' && schema.type === 'string';
  return value.is === 'map' && schema.properties !== undefined;
}

function fitList(input: Input, value: Value, rules: Rules, item: Schema, fitting: Fitting): Value | undefined {
  const inputs = input.items();
  const items = inputs.flatMap((member) => fitInput(member, rules, item, fitting) ?? []);
  if (items.length === 0) return undefined;
  if (value.is !== 'list') return listValue(items);

  const unchanged = inputs.length === items.length && inputs.every((member, index) => member.value === items[index]);
  return unchanged ? value : inheriting(value, listValue(items));
}

function fitObject(input: Input, rules: Rules, schema: Schema, fitting: Fitting): Value | undefined {
  const { value } = input;
  if (value?.is === 'unknown') return input.take();
  if (value === undefined || value.is === 'null') return undefined;
  if (value.is !== 'map') return input.refuse('is not a single block');

  if (schema.properties) {
    const struct = fitting.mapBlock(input, rules, schema);
    // State spells out a block that was never set as one whose members are all empty.
    return isEmpty(struct) && !isEmpty(value) && fitting.context.layer === 'state' ? undefined : struct;
  }
  const { additionalProperties: member } = schema;
  if (!member) return input.take();

  const entries: [string, Value][] = [];
  let unchanged = true;
  for (const [key, child] of input.entries()) {
    const fitted = member.properties ? fitInput(child, rules, member, fitting) : fit(child.take(), member, fitting);
    if (fitted) entries.push([key, fitted]);
    unchanged &&= fitted === child.value;
  }
  if (entries.length === 0) return undefined;
  return unchanged ? value : inheriting(value, mapValue(entries));
}

/** A collection that came from an input still depends on it, for its length if for nothing else. */
function inheriting(original: Value, rebuilt: Value): Value {
  return original.from ? shapedBy([original], rebuilt) : rebuilt;
}
