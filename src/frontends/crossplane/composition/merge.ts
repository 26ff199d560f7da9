import { call, EvaluationError } from '../../../eval/call.js';
import { computedFrom, itemOf } from '../../../eval/operators.js';
import { own } from '../../../model/collections.js';
import { isKnown } from '../../../model/contents.js';
import { jsonText } from '../../../model/json.js';
import { childrenOf, isScalar, listValue, mapValue, type Value } from '../../../model/value.js';
import { fieldIn, partOf, textIn } from '../objects.js';

export interface MergeOptions {
  /** What is there already wins, unless it is empty. */
  readonly keeps: boolean;
  readonly appends: boolean;
}

const POLICIES: Readonly<Record<string, MergeOptions>> = {
  MergeObject: { keeps: true, appends: false },
  MergeObjects: { keeps: true, appends: false },
  MergeObjectsAppendArrays: { keeps: true, appends: true },
  ForceMergeObjects: { keeps: false, appends: false },
  ForceMergeObjectsAppendArrays: { keeps: false, appends: true },
  AppendArray: { keeps: false, appends: true },
};

/** Undefined if the patch replaces what is there. Crossplane has `mergeOptions`, and the function `toFieldPath`. */
export function mergeOptionsOf(policy: Value | undefined, isFunction: boolean): MergeOptions | undefined {
  if (!isFunction) {
    const options = fieldIn(policy, 'mergeOptions');
    const isOn = (option: string): boolean => textIn(options, option) === 'true';
    return options && { keeps: isOn('keepMapValues'), appends: isOn('appendSlice') };
  }
  const name = textIn(policy, 'toFieldPath') ?? 'Replace';
  const options = own(POLICIES, name);
  if (!options && name !== 'Replace') throw new EvaluationError('a patch has an unknown toFieldPath policy');
  return options;
}

/** As the library mergo does it. */
export function merged(old: Value, given: Value, options: MergeOptions, isOutermost = true): Value {
  if (old.is === 'null' || (given.is === 'null' && isOutermost)) return given;
  const unknown = [old, given].find((side) => side.is === 'unknown');
  // A reference is text, and is never empty.
  if (unknown?.is === 'unknown' && !unknown.refersTo) {
    const run = ([a = old, b = given]: readonly Value[]): Value => merged(a, b, options, isOutermost);
    return call({ needs: 'shape', run }, [old, given]);
  }
  if (old.is === 'map' && given.is === 'map') {
    const entries = new Map(Array.from(old.entries, ([key, child]) => [key, itemOf(old, key, child)]));
    for (const [key, child] of given.entries) {
      const [earlier, later] = [entries.get(key), itemOf(given, key, child)];
      entries.set(key, earlier ? merged(earlier, later, options, false) : later);
    }
    const isFlat = [...childrenOf(old)].every((child) => isScalar(child) && !isEmpty(child));
    const sides = options.keeps ? [given, old] : [old, given];
    return call({ operator: isFlat ? 'merge' : undefined, needs: 'shape', run: () => mapValue(entries) }, sides);
  }
  if (old.is === 'list' && given.is === 'list' && options.appends) return appended(old, given, isOutermost);
  return options.keeps && !isEmpty(old) ? old : given;
}

/** Only the outermost list is kept free of repeats. */
function appended(old: Value, given: Value, dropsRepeats: boolean): Value {
  const [earlier = [], later = []] = [old, given].map((side) => [...childrenOf(side)]);
  const unknown = [...earlier, ...later].find((item) => item.is === 'unknown' && !item.refersTo);
  if (dropsRepeats && unknown?.is === 'unknown') return partOf(unknown);
  const identity = (item: Value): string | Value =>
    isKnown(item) ? jsonText(item) : JSON.stringify(item.refersTo) || item;
  const present = new Set(dropsRepeats ? earlier.map(identity) : []);
  const added = later.filter((item) => !present.has(identity(item)));
  const result = listValue([...earlier, ...added]);
  if (added.length < later.length) return computedFrom([old, given], result);
  return call({ operator: 'append', needs: 'shape', run: () => result }, [old, given]);
}

function isEmpty(value: Value): boolean {
  if (value.is === 'number') return value.value.isZero();
  if (value.is === 'string' || value.is === 'bool') return !value.value;
  return value.is !== 'unknown' && [...childrenOf(value)].length === 0;
}
