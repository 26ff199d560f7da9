import type { Causes } from '../instances/causes.js';
import type { Instance } from '../instances/layout.js';
import type { Field } from './fields.js';

/** Something that a template takes for granted, and so something that the schema must see to. */
export type Assumption =
  /** These stay as they are in the instance. Those with one `topic` were made for one place in a template. */
  | { readonly is: 'fixed'; readonly topic: unknown; readonly instance: Instance; readonly causes: Causes }
  /** `rule` is CEL on `self`, and every instance keeps it. */
  | { readonly is: 'rule'; readonly field: Field; readonly rule: Rule }
  /** No new instance can be right. `reason` is a clause that can follow "because". */
  | { readonly is: 'adoption only'; readonly reason: string };

export interface Rule {
  /** It has no double quote and no bar, which a marker cannot hold. */
  readonly cel: string;
  /** What the field must be, where the CEL is hard to read: `plain ASCII`. */
  readonly meaning?: string;
  accepts(json: unknown): boolean;
}

/** A text as a literal of a rule. */
export function quoted(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `'${text.replace(/["'\\|\p{Cc}\u2028\u2029]/gu, escaped)}'`;
}
