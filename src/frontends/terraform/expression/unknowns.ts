import { contentsOf } from '../../../model/contents.js';
import { InternalError } from '../../../model/internal-error.js';
import { type UnknownValue, unknownValue, type Value } from '../../../model/value.js';

/** The result of a computation that cannot go on until the unknowns in `value` are filled in. */
export function waitFor(value: Value): UnknownValue {
  const { unknown } = contentsOf(value);
  if (!unknown) throw new InternalError('A computation waited for a value that is already known.');
  return unknownValue(unknown.why);
}

/** Whether the value is certainly a string with something in it, although its text may not be known yet. */
export function isSurelyText(value: Value): boolean {
  if (value.is === 'string') return value.value !== '';
  if (value.is !== 'unknown') return false;
  if (value.refersTo) return value.refersTo.attribute === 'id' || value.refersTo.attribute === 'arn';
  if (value.pending?.operator === 'json') return true;
  return value.pending?.operator === 'concat' && value.pending.args.some(isSurelyText);
}
