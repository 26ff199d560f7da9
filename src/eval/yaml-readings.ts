import { contentsOf } from '../model/contents.js';
import type { Span } from '../model/span.js';
import { asSecret, childrenOf, type UnknownValue, unknownValue, type Value } from '../model/value.js';
import { computedFrom } from './operators.js';

// An unquoted scalar can mean one thing as written and another in YAML 1.1, and tools differ in which they take.

const OTHER_BASE = /^[-+]?(0b[01_]+|0x[\da-fA-F_]+|0+[1-7][0-7]+)$/;
const GROUPED = /^(?=.*_)[-+]?(0[0-7_]*|[1-9][\d_]*|\d[\d_]*\.[\d_]*)$/;

/** `0755`, `0x1F` and `1_200`. */
export function isYaml11Number(text: string): boolean {
  return OTHER_BASE.test(text) || GROUPED.test(text);
}

/** It does not quote the value, which may be a secret. */
export function twoReadings(at: Span | undefined): UnknownValue {
  return unknownValue({
    cause: 'unsupported',
    message: 'an unquoted value reads differently in YAML 1.1, as Yes, 0755, 1:30 and 1.10 do',
    remedy: 'Pass evidence of what is deployed, or write the value in quotes as it is deployed.',
    at,
  });
}

/** The value where its text matters: unknown if any part of it is sure only as a boolean or a number. */
export function whereTextMatters(value: Value): Value {
  const doubtful = doubtfulPart(value);
  if (!doubtful) return value;
  const unknown = computedFrom([value], twoReadings(doubtful.at));
  return contentsOf(value).secret ? asSecret(unknown) : unknown;
}

/** The text of a scalar as YAML 1.1 has it, if that is not how it is written. */
export function otherReading(value: Value): string | undefined {
  return (value.is === 'string' || value.is === 'number') && value.meaning !== undefined
    ? String(value.meaning)
    : undefined;
}

function doubtfulPart(value: Value): Value | undefined {
  if (otherReading(value) !== undefined) return value;
  for (const child of childrenOf(value)) {
    const found = doubtfulPart(child);
    if (found) return found;
  }
  return undefined;
}
