import { type Schema, schemaAt } from '../catalog/schema.js';
import { tagsFieldOf } from './fields.js';
import type { Kind } from './kind.js';
import { fieldNamed } from './name-match.js';
import { headOf, parseRules, type Rules, type Write } from './rules.js';

/** The empty path: everything in the enclosing struct. */
export const WHOLE = '';

/** The fields of the enclosing struct that a rule names. */
export function fieldsWrittenBy(rule: Write): string[] {
  if (rule.to !== '') return [headOf(rule.to)];
  const inner = parseRules(rule.rules ?? {}).map((parsed) => parsed.rule);
  return inner.flatMap((one) => (one.is === 'write' ? fieldsWrittenBy(one) : []));
}

/** The top-level spec fields that a top-level attribute would go to, whether or not a resource sets it. */
export function fieldsFedBy(attribute: string, rules: Rules, kind: Kind): string[] {
  const tags = /^tags(_all)?$/i.test(attribute) ? tagsFieldOf(kind) : undefined;
  return [...pathsFedBy(attribute, rules, kind.crd.spec).map(headOf), tags ?? WHOLE].filter((field) => field !== WHOLE);
}

/**
 * The spec paths that an attribute would go to, whether or not a resource sets it. They stop at lists and maps.
 * `byName` is false for a child, whose top-level attributes are never matched by name.
 */
export function pathsFedBy(attribute: string, rules: Rules, schema: Schema, byName = true): string[] {
  const head = headOf(attribute);
  const ruled = parseRules(rules).filter(({ heads }) => heads.includes(head));
  if (ruled.length === 0) {
    const to = byName ? fieldNamed(head, schema) : undefined;
    return to === undefined ? [] : pathsBelow({ is: 'write', to }, attribute.slice(head.length + 1), schema);
  }
  return ruled.flatMap(({ attributes, rule }) =>
    attributes.flatMap((ruledPath) => {
      if (!isWithin(attribute, ruledPath) && !isWithin(ruledPath, attribute)) return [];
      if (rule.is === 'write') return pathsBelow(rule, attribute.slice(ruledPath.length + 1), schema);
      // An update of any field would erase a setting that ACK cannot express.
      return rule.is === 'cannotExpress' ? WHOLE : [];
    }),
  );
}

function pathsBelow(rule: Write, rest: string, schema: Schema): string[] {
  const target = schemaAt(schema, rule.to);
  if (rest === '' || rule.convert || !target?.properties) {
    return rule.to === '' && !rule.convert ? fieldsWrittenBy(rule) : [upToCollection(rule.to, schema)];
  }
  const inner = pathsFedBy(rest, rule.rules ?? {}, target);
  return inner.map((path) => upToCollection([rule.to, path].filter(Boolean).join('.'), schema));
}

function upToCollection(path: string, schema: Schema): string {
  const names = path.split('.');
  const end = names.findIndex((_, index) => !schemaAt(schema, names.slice(0, index + 1).join('.'))?.properties);
  return end < 0 ? path : names.slice(0, end + 1).join('.');
}

/** Whether a dotted path is `outer`, or lies below it. */
export function isWithin(path: string, outer: string): boolean {
  return outer === WHOLE || path === outer || path.startsWith(`${outer}.`);
}
