import { tagsFieldOf } from './fields.js';
import type { Kind } from './kind.js';
import { fieldNamed } from './name-match.js';
import { headOf, parseRules, type Rules, type Write } from './rules.js';

/** The fields of the enclosing struct that a rule names. */
export function fieldsWrittenBy(rule: Write): string[] {
  if (rule.to !== '') return [headOf(rule.to)];
  const inner = parseRules(rule.rules ?? {}).map((parsed) => parsed.rule);
  return inner.flatMap((one) => (one.is === 'write' ? fieldsWrittenBy(one) : []));
}

/** The top-level spec fields that a top-level attribute would go to, whether or not a resource sets it. */
export function fieldsFedBy(attribute: string, rules: Rules, kind: Kind): string[] {
  const ruled = parseRules(rules).filter(({ heads }) => heads.includes(attribute));
  if (ruled.length > 0) return ruled.flatMap(({ rule }) => (rule.is === 'write' ? fieldsWrittenBy(rule) : []));
  const field = /^tags(_all)?$/i.test(attribute) ? tagsFieldOf(kind) : fieldNamed(attribute, kind.crd.spec);
  return field === undefined ? [] : [field];
}
