import { call, EvaluationError } from '../../../eval/call.js';
import { branch } from '../../../eval/operators.js';
import { own } from '../../../model/collections.js';
import { formatSpan } from '../../../model/span.js';
import { boolValue, NULL, unknownValue, type Value } from '../../../model/value.js';
import { fieldIn, itemsIn, textIn } from '../objects.js';
import { changeField, type FieldPath, parseFieldPath } from './field-path.js';
import { type Operand, sprintf } from './go-format.js';
import { merged, mergeOptionsOf } from './merge.js';
import { settingOf } from './string-transforms.js';
import { transformed } from './transforms.js';

export type Side = 'composite' | 'environment' | 'composed';
type Directions = Readonly<Record<string, readonly [from: Side, to: Side]>>;

const OF_RESOURCE: Directions = {
  FromComposite: ['composite', 'composed'],
  ToComposite: ['composed', 'composite'],
  FromEnvironment: ['environment', 'composed'],
  ToEnvironment: ['composed', 'environment'],
};
const OF_ENVIRONMENT: Directions = {
  FromComposite: ['composite', 'environment'],
  ToComposite: ['environment', 'composite'],
  FromEnvironment: ['environment', 'composite'],
  ToEnvironment: ['composite', 'environment'],
};

/** What a patch reads. Null stands for a field that is absent. */
export interface Source {
  read(path: FieldPath): Value;
  /** Whether another instance could lack the field. */
  mayLack?(path: FieldPath): boolean;
}

export interface Patched {
  readonly object: Value;
  /** The path of a required field that is absent. */
  readonly lacks?: string;
  /** Why the patch could not be followed. */
  readonly problem?: string;
}

/** Undefined for a type that Crossplane does not have. */
export function directionOf(patch: Value, isOfEnvironment: boolean): readonly [Side, Side] | undefined {
  const type = textIn(patch, 'type') ?? 'FromCompositeFieldPath';
  const [, combined, single] = /^(?:Combine(\w+)|(\w+)FieldPath)$/.exec(type) ?? [];
  return own(isOfEnvironment ? OF_ENVIRONMENT : OF_RESOURCE, combined ?? single ?? '');
}

export function applyPatch(patch: Value, source: Source, object: Value, isFunction: boolean): Patched {
  const where = patch.at ? `the patch at ${formatSpan(patch.at)}` : 'a patch';
  let target: FieldPath | undefined;
  try {
    target = parseFieldPath(textIn(patch, 'toFieldPath') ?? textIn(patch, 'fromFieldPath'));
    return patched(patch, source, object, target, isFunction);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    const problem = `${where} fails: ${error.message}`;
    const unknown = unknownValue({ cause: 'error', message: problem, at: patch.at });
    return { object: withUnknown(object, target, unknown), problem };
  }
}

function withUnknown(object: Value, target: FieldPath | undefined, unknown: Value): Value {
  try {
    return target ? changeField(object, target, () => unknown) : object;
  } catch (error) {
    if (error instanceof EvaluationError) return object;
    throw error;
  }
}

function patched(patch: Value, source: Source, object: Value, target: FieldPath, isFunction: boolean): Patched {
  const isCombine = textIn(patch, 'type')?.startsWith('Combine') === true;
  const texts = (isCombine ? itemsIn(patch, 'combine', 'variables') : [patch]).map((one) =>
    textIn(one, 'fromFieldPath'),
  );
  const paths = texts.map(parseFieldPath);
  const values = paths.map((path) => source.read(path));
  const [first] = values;
  if (!first) throw new EvaluationError('it combines no variables');

  const absent = values.findIndex((value) => value.is === 'null');
  const policy = fieldIn(patch, 'policy');
  const isRequired = textIn(policy, 'fromFieldPath') === 'Required';
  const options = isCombine && !isFunction ? undefined : mergeOptionsOf(policy, isFunction);
  // So that a graph keeps the template's own value for an instance that leaves the field out.
  const isOptional = !isCombine && !isRequired && !options && first.from && source.mayLack?.(paths[0] ?? []);
  const orElse = (old: Value, value: Value): Value =>
    isOptional && old.is !== 'null' ? branch(isAbsent(first), absent >= 0, old, value) : value;

  if (absent >= 0) {
    if (isRequired) return { object, lacks: texts[absent] };
    return {
      object:
        isOptional && hasField(object, target) ? changeField(object, target, (old) => orElse(old, first)) : object,
    };
  }
  // A function gets its input through protobuf, where every number is a float.
  const operandOf = (value: Value): Operand => ({ value, isFloat: isFunction });
  const input = operandOf(
    isCombine ? sprintf(settingOf(patch, 'combine', 'string', 'fmt'), values.map(operandOf)) : first,
  );
  const value = { ...transformed(itemsIn(patch, 'transforms'), input, isFunction), at: patch.at };
  return { object: changeField(object, target, (old) => (options ? merged(old, value, options) : orElse(old, value))) };
}

function isAbsent(value: Value): Value {
  return call({ operator: 'equals', needs: 'nothing', run: () => boolValue(value.is === 'null') }, [value, NULL]);
}

function hasField(object: Value, path: FieldPath): boolean {
  const found = path.reduce<Value | undefined>(
    (value, step) => (value?.is === 'list' ? value.items[Number(step)] : fieldIn(value, String(step))),
    object,
  );
  return found !== undefined && found.is !== 'null';
}
