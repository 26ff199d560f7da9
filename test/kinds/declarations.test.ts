import { describe, expect, it } from 'vitest';
import { schemaAt } from '../../src/catalog/schema.js';
import { KINDS } from '../../src/kinds/index.js';
import { confidentialOf, declaredFields, omissionClasses, referencesOf } from '../../src/mapping/fields.js';
import { parentOf } from '../../src/mapping/kind.js';
import { parseRules } from '../../src/mapping/rules.js';
import { placeholdersIn } from '../../src/mapping/template.js';
import { referenceFieldOf } from '../../src/plan/spec/printable.js';

const ENVIRONMENT = ['region', 'account', 'partition'];

function missingTargets(rules, schema): string[] {
  return parseRules(rules ?? {}).flatMap(({ rule }) => {
    if (rule.is !== 'write') return [];
    const target = schemaAt(schema, rule.to);
    return target ? missingTargets(rule.rules, target) : [rule.to];
  });
}

it('pairs each IaC type with one Kind at most', () => {
  const types = KINDS.flatMap((kind) => [...kind.terraform.sources, ...kind.cloudformation.sources]).map((s) => s.type);
  expect(types.filter((type, index) => types.indexOf(type) !== index)).toEqual([]);
});

describe.each(KINDS.map((kind) => [kind.id, kind] as const))('%s', (_, kind) => {
  const { spec, status } = kind.crd;
  const dialects = [kind.terraform, kind.cloudformation];
  const sources = dialects.flatMap((dialect) => dialect.sources);
  const folds = dialects.flatMap((dialect) => Object.values(dialect.folds ?? {}));
  const facts = Object.keys(kind.facts);

  it('says what omission does to every field of its CRD', () => {
    const unclassified = [...omissionClasses(kind)].filter(([, omission]) => omission === 'unclassified');
    expect(unclassified.map(([field]) => field)).toEqual([]);
  });

  it('names only fields that the CRD has', () => {
    const paths = [
      ...declaredFields(kind).keys(),
      ...sources.flatMap((source) => Object.keys(source.defaults ?? {})),
      ...Object.values(kind.facts).flatMap((fact) => fact.spec ?? []),
    ];
    expect(paths.filter((path) => !schemaAt(spec, path.replace(/\.\d+/g, '')))).toEqual([]);
    // No index is allowed in these: AWS may list the items in another order than the source.
    expect(kind.live.match?.filter((path) => !schemaAt(spec, path)) ?? []).toEqual([]);
    expect([...sources, ...folds, kind.live].flatMap(({ rules }) => missingTargets(rules, spec))).toEqual([]);

    const statusPaths = Object.values(kind.facts).flatMap((fact) => fact.status ?? []);
    expect(statusPaths.filter((path) => !schemaAt(status, path))).toEqual([]);
  });

  it('declares nested fields as members of their top-level field', () => {
    expect(Object.keys(kind.fields).filter((field) => !omissionClasses(kind).has(field))).toEqual([]);
  });

  it('has one confidential field at most, which discovery digests', () => {
    const confidential = [...declaredFields(kind).values()].filter((field) => field.confidential);
    expect(confidential.length).toBeLessThanOrEqual(1);
    if (confidentialOf(kind)) expect(kind.live.reads.filter((read) => read.digest)).toHaveLength(1);
  });

  it('has a *Ref field for each reference', () => {
    const siblingsOf = (path) => {
      const parent = schemaAt(spec, path.split('.').slice(0, -1).join('.'));
      return parent?.items ?? parent ?? {};
    };
    const unmatched = [...referencesOf(kind).keys()].filter((path) => {
      const field = referenceFieldOf(kind, path, siblingsOf(path))?.field;
      return !schemaAt(spec, path) || !field || !siblingsOf(path).properties?.[field];
    });
    expect(unmatched).toEqual([]);
  });

  it('names only facts that it declares', () => {
    const named = [
      ...kind.identity.key,
      ...folds.flatMap((fold) => parentOf(fold).restOfKey?.fact ?? []),
      ...sources.flatMap((source) => Object.values(source.attributes)),
      ...Object.values(kind.facts).flatMap((fact) => [
        ...placeholdersIn(fact.built ?? ''),
        ...Object.keys(fact.partOf ?? {}),
      ]),
    ];
    expect(named.filter((name) => ![...facts, ...ENVIRONMENT, 'dnsSuffix'].includes(name))).toEqual([]);
  });

  it('can be listed, and read from its key alone, with calls that only read', () => {
    const { find, reads } = kind.live;
    const unlisted = kind.identity.key.filter((fact) => !find.some((step) => step.as === fact));
    expect(unlisted.filter((fact) => kind.facts[fact].spec === undefined)).toEqual([]);

    const bound = [...ENVIRONMENT, ...unlisted];
    for (const step of find) {
      expect(bound).toEqual(expect.arrayContaining(placeholdersIn(step.call)));
      bound.push(step.as);
    }
    for (const { call, where, forEach, using } of reads) {
      const step = forEach ?? using;
      const templates = [call, step?.call ?? '', ...Object.values(where ?? {})];
      const available = [...ENVIRONMENT, ...kind.identity.key, step?.as];
      expect(available).toEqual(expect.arrayContaining(templates.flatMap(placeholdersIn)));
    }

    const calls = [...find, ...reads, ...reads.flatMap((read) => read.forEach ?? read.using ?? [])].map(
      ({ call }) => call,
    );
    const isRead = (call) => /^[a-z0-9-]+ (describe|get|list)-/.test(call);
    expect([...calls, ...(kind.live.lookups ?? [])].filter((call) => !isRead(call))).toEqual([]);
  });
});
