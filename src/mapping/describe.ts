import type { Dialect } from '../model/estate.js';
import { DIALECTS } from './dialects.js';
import { harmOf, omissionClasses } from './fields.js';
import type { Kind } from './kind.js';
import { parseRules, type Rules } from './rules.js';

/** What an IaC type is to a Kind. */
export interface TypeRole {
  readonly kind: Kind;
  readonly role: 'becomes' | 'folds into' | 'is left alone by';
  readonly note?: string;
  readonly rules?: Rules;
}

export function rolesOfType(type: string, kinds: readonly Kind[]): TypeRole[] {
  return kinds.flatMap((kind) =>
    DIALECTS.flatMap((dialect): TypeRole[] => {
      const { sources, folds = {}, leavesAlone = {} } = kind[dialect];
      const named = <T>(byType: Readonly<Record<string, T>>): T[] =>
        Object.entries(byType).flatMap(([name, entry]) => (name === type ? [entry] : []));
      return [
        ...sources
          .filter((source) => source.type === type)
          .map(({ rules }) => ({ kind, role: 'becomes' as const, rules })),
        ...named(folds).map(({ rules }) => ({ kind, role: 'folds into' as const, rules })),
        ...named(leavesAlone).map((note) => ({ kind, role: 'is left alone by' as const, note })),
      ];
    }),
  );
}

export function sourceTypes(kind: Kind, dialect: Dialect): string[] {
  return kind[dialect].sources.map(({ type }) => type);
}

export function foldedTypes(kind: Kind, dialect: Dialect): string[] {
  return Object.keys(kind[dialect].folds ?? {});
}

/** The spec fields by which the controller finds a resource that needs no `adoption-fields`. */
export function identityFields({ identity, facts }: Kind): string[] {
  return identity.adoptionFields ? [] : identity.key.flatMap((fact) => facts[fact]?.spec ?? []);
}

/** Each field whose omission erases something, with what ACK would do. */
export function erasures(kind: Kind): [field: string, harm: string][] {
  return [...omissionClasses(kind)].flatMap(([field, omission]) =>
    omission === 'erased' ? [[field, harmOf(kind, field)]] : [],
  );
}

/** The top-level rules that move an attribute to a field of another name. */
export function renames(rules: Rules | undefined): [attribute: string, field: string][] {
  return parseRules(rules ?? {}).flatMap(({ attributes, rule }) =>
    rule.is === 'write' && rule.to !== '' ? [[attributes.join(', '), rule.to]] : [],
  );
}
