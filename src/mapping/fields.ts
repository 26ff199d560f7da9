import { isReferenceField, schemaAt } from '../catalog/schema.js';
import { remembered } from '../model/collections.js';
import type { FieldOptions } from './field.js';
import type { Defaults, Kind } from './kind.js';
import { headOf } from './rules.js';

type OmissionClass = 'identity' | 'erased' | 'rewritten' | 'kept' | 'ignored' | 'withheld' | 'unclassified';

/** What a Kind declares, in its own order and in the long form, by spec path. Members follow their field. */
export const declaredFields = remembered((kind: Kind): ReadonlyMap<string, FieldOptions> => {
  const declared = new Map<string, FieldOptions>();
  const add = (fields: Kind['fields'], prefix: string): void => {
    for (const [name, field] of Object.entries(fields)) {
      const options = typeof field === 'string' || 'is' in field ? { ifOmitted: field } : field;
      declared.set(prefix + name, options);
      if (options.members) add(options.members, `${prefix}${name}.`);
    }
  };
  add(kind.fields, '');
  return declared;
});

/** Makes a look-up of one option, by spec path, among the fields that have it. */
function byPath<T>(pick: (options: FieldOptions) => T | undefined): (kind: Kind) => ReadonlyMap<string, T> {
  return remembered((kind: Kind) => {
    const found = new Map<string, T>();
    for (const [path, options] of declaredFields(kind)) {
      const value = pick(options);
      if (value !== undefined) found.set(path, value);
    }
    return found;
  });
}

/** Every top-level spec field but the `*Ref` ones, in the CRD's order, with what its omission does. */
export const omissionClasses = remembered((kind: Kind): ReadonlyMap<string, OmissionClass> => {
  const fields = Object.entries(kind.crd.spec.properties ?? {}).filter((field) => !isReferenceField(...field));
  return new Map(fields.map(([field]) => [field, classify(kind, field)]));
});

const statedHarms = byPath(({ ifOmitted }) =>
  typeof ifOmitted === 'object' && ifOmitted.is === 'erased' ? ifOmitted.harm : undefined,
);

/** What the controller would do if the field were missing or wrong, in words that can follow "ACK would". */
export function harmOf(kind: Kind, field: string): string {
  const stated = statedHarms(kind).get(field);
  if (stated) return stated;
  return field === tagsFieldOf(kind) ? 'remove the tags that are not listed' : `overwrite the live ${field}`;
}

/** The fields whose omission erases something that the Kind names, with the worst first. */
export function erasedWorstFirst(kind: Kind): readonly string[] {
  return [...statedHarms(kind).keys()];
}

/** The spec paths that no manifest may hold, each with the reason. */
export const withheldPaths = byPath(({ ifOmitted }) =>
  typeof ifOmitted === 'object' && ifOmitted.is === 'withheld' ? ifOmitted.reason : undefined,
);

/** What settles a field short of discovery: state or the user's word, only the user's word, or nothing. */
export function evidenceNeeded(kind: Kind, field: string): 'state' | 'discovery-or-trust' | 'discovery' {
  return declaredFields(kind).get(field)?.evidence ?? 'state';
}

export function isComparedAsText(kind: Kind, field: string): boolean {
  return declaredFields(kind).get(field)?.compared === 'as-text';
}

export function isReprintedByCli(kind: Kind, field: string): boolean {
  return declaredFields(kind).get(field)?.reprinted === true;
}

/** The fields that discovery's reads do not show. */
export const unreadFields = remembered((kind: Kind): readonly string[] =>
  [...declaredFields(kind)].flatMap(([field, { unread }]) => (unread ? field : [])),
);

const defaultsByField = byPath((options) => options.default);

/** What AWS gives a resource whose source is silent. */
export const awsDefaults = remembered((kind: Kind): Defaults | undefined =>
  defaultsByField(kind).size > 0 ? Object.fromEntries(defaultsByField(kind)) : undefined,
);

/** The spec paths for which a setting or a neighbour may imply another writer. */
export const impliedWriters = byPath(({ writtenBy }) => writtenBy);

export const unwrittenPaths = byPath(({ unwritten }) => unwritten);

export const doubtsByField = byPath(({ doubt }) => doubt && [doubt].flat());

export const normalisers = byPath(({ normalise }) => normalise);

/** The spec paths that have a `*Ref` sibling, each with the Kind that it points to. */
export const referencesOf = byPath(({ refersTo }) => refersTo);

const confidentialPaths = byPath(({ confidential }) => confidential);

/** The spec path that is written only if the source states it, and whether `--write-environment` lifts that. */
export function confidentialOf(kind: Kind): { readonly path: string; readonly isEnvironment: boolean } | undefined {
  const [first] = confidentialPaths(kind);
  return first && { path: first[0], isEnvironment: first[1] === 'environment' };
}

/** The spec path of the Kind's tags, if it has any. */
export const tagsPathOf = remembered((kind: Kind): string | undefined => {
  const path = kind.tags ?? 'tags';
  return schemaAt(kind.crd.spec, path) ? path : undefined;
});

export function tagsFieldOf(kind: Kind): string | undefined {
  const path = tagsPathOf(kind);
  return path && headOf(path);
}

function classify(kind: Kind, field: string): OmissionClass {
  const ifOmitted = declaredFields(kind).get(field)?.ifOmitted;
  if (ifOmitted) return typeof ifOmitted === 'string' ? ifOmitted : ifOmitted.is;
  if (kind.identity.key.some((fact) => kind.facts[fact]?.spec === field)) return 'identity';
  return field === tagsFieldOf(kind) ? 'erased' : 'unclassified';
}
