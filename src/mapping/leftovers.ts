import type { Span } from '../model/span.js';
import type { Value } from '../model/value.js';
import { type Input, isEmpty } from './input.js';
import type { Note } from './rules.js';

/** An attribute that did not arrive in the spec. */
export interface Leftover {
  readonly attribute: string;
  /** `unrecognised`: no rule speaks of it, so nobody has checked that leaving it out is harmless. */
  readonly is: Note['is'] | 'unrecognised';
  readonly reason: string;
  readonly at: Span | undefined;
}

/** Works by subtraction: whatever is set, and no rule claimed. */
export function unclaimed(input: Input, at?: Span): Leftover[] {
  const { value } = input;
  if (input.claimed || value === undefined || isEmpty(value)) return [];
  if (value.is === 'unknown' && input.visited.size > 0) return [];

  const position = value.at ?? at;
  if (input.path === '' || input.visited.size > 0) {
    return keysOf(value).flatMap((key) => unclaimed(input.member(key), position));
  }
  return [{ attribute: input.path, is: 'unrecognised', reason: 'No field of the CRD takes it.', at: position }];
}

function keysOf(value: Value): (string | number)[] {
  if (value.is === 'list') return [...value.items.keys()];
  return value.is === 'map' ? [...value.entries.keys()] : [];
}
