import { contentsOf } from '../../../model/contents.js';
import type { Reason, Value } from '../../../model/value.js';

/** Why a value that holds an unknown is not known. */
export function blockerOf(value: Value): Reason {
  const { unknown } = contentsOf(value);
  if (!unknown) throw new Error('The value is known.');
  return unknown.why;
}

/** Whether the value is certainly a string with something in it, although its text may not be known yet. */
export function isSurelyText(value: Value): boolean {
  if (value.is === 'string') return value.value !== '';
  if (value.is !== 'unknown') return false;
  if (value.refersTo) return value.refersTo.attribute === 'id' || value.refersTo.attribute === 'arn';
  if (value.pending?.operator === 'json') return true;
  return value.pending?.operator === 'concat' && value.pending.args.some(isSurelyText);
}
