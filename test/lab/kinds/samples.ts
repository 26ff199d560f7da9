// A sample is JSON with every member that a schema allows. The key * stands for any key.
import jmespath from 'jmespath';
import { isReferenceField, propertyOf, schemaAt } from '../../../src/catalog/schema.js';
import { fieldNamed } from '../../../src/mapping/name-match.js';
import { headOf, parseRules } from '../../../src/mapping/rules.js';

function itemOf(sample) {
  return Array.isArray(sample) ? itemOf(sample[0]) : sample;
}

function membersOf(sample): string[] {
  const item = itemOf(sample);
  return item && typeof item === 'object' ? Object.keys(item) : [];
}

/** Follows a dotted path, stepping through lists; undefined if it leads nowhere. */
export function sampleAt(sample, path: string) {
  return path
    .split('.')
    .filter((name) => !/^\d+$/.test(name))
    .reduce((outer, name) => {
      const member = [name, '*'].find((key) => membersOf(outer).includes(key));
      return member && itemOf(outer)[member];
    }, sample);
}

/** What a JMESPath expression finds when every filter passes, and the members that it asks for in vain. */
export function search(sample, expression = '@') {
  const missing: string[] = [];
  const watched = (value) =>
    value && typeof value === 'object'
      ? new Proxy(value, {
          get(target, name) {
            if (typeof name === 'symbol' || name in target || name === 'toJSON') return watched(target[name]);
            if (!Array.isArray(target) && !('*' in target)) missing.push(name);
            return watched(target['*']);
          },
        })
      : value;
  const unfiltered = expression.replace(/\[\?((?:[^[\]]|\[[^\]]*\])*)\]/g, '[?($1) || `true`]');
  const found = jmespath.search(watched(sample), unfiltered);
  return { missing: [...missing], found: JSON.parse(JSON.stringify(found ?? null)) };
}

/** The attributes that rules name and the sample lacks. */
export function absentAttributes(rules, sample, prefix = ''): string[] {
  return parseRules(rules ?? {}).flatMap(({ attributes, rule }) =>
    attributes.flatMap((attribute) => {
      const inner = sampleAt(sample, attribute);
      if (inner === undefined) return [prefix + attribute];
      return rule.is === 'write' && !rule.convert ? absentAttributes(rule.rules, inner, `${prefix}${attribute}.`) : [];
    }),
  );
}

interface Coverage {
  /** The spec paths that something is written to. What a function writes is taken to be whole. */
  readonly whole: string[];
  /** The sample's attributes that no rule or name match takes. */
  readonly unmatched: string[];
}

/** Pairs a sample with a CRD's schema as the mapper would, as far as that can be told without running the rules. */
export function coverageOf(sample, rules, schema, byName = true): Coverage {
  const coverage: Coverage = { whole: [], unmatched: [] };
  const joined = (...parts: string[]) => parts.filter(Boolean).join('.');

  function write(value, innerRules, target, from: string, to: string) {
    const struct = target?.items ?? target;
    if (struct?.properties && membersOf(value).length > 0) pair(value, innerRules, struct, from, to, true);
    else coverage.whole.push(to);
  }

  function pair(block, blockRules, struct, from: string, to: string, matchesNames: boolean) {
    const parsed = parseRules(blockRules ?? {});
    for (const { attributes, rule } of parsed) {
      const [attribute] = attributes;
      if (rule.is !== 'write') continue;
      const path = joined(to, rule.to);
      if (rule.convert) coverage.whole.push(path);
      else write(sampleAt(block, attribute), rule.rules, schemaAt(struct, rule.to), joined(from, attribute), path);
    }
    const ruled = parsed.flatMap(({ attributes }) => attributes.map(headOf));
    for (const attribute of membersOf(block).filter((name) => !ruled.includes(name))) {
      const field = matchesNames ? fieldNamed(attribute, struct) : undefined;
      const path = joined(from, attribute);
      if (field) write(sampleAt(block, attribute), {}, propertyOf(struct, field), path, joined(to, field));
      else coverage.unmatched.push(path);
    }
  }

  pair(sample, rules, schema, '', '', byName);
  return coverage;
}

/** The outermost spec paths below which nothing is written. */
export function unreachedPaths(schema, whole: readonly string[], prefix = ''): string[] {
  return Object.entries((schema.items ?? schema).properties ?? {}).flatMap(([name, field]) => {
    const path = prefix + name;
    if (isReferenceField(name, field) || whole.includes(path)) return [];
    return whole.some((written) => written.startsWith(`${path}.`)) ? unreachedPaths(field, whole, `${path}.`) : [path];
  });
}
