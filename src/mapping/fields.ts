import { isReferenceField, schemaAt } from '../catalog/schema.js';
import { remembered } from '../model/collections.js';
import type { Defaults, Kind } from './kind.js';
import { headOf } from './rules.js';

type OmissionClass = 'identity' | 'erased' | 'rewritten' | 'kept' | 'ignored' | 'withheld' | 'unclassified';

/** Every top-level spec field but the `*Ref` ones, in the CRD's order, with what its omission does. */
export const omissionClasses = remembered((kind: Kind): ReadonlyMap<string, OmissionClass> => {
  const fields = Object.entries(kind.crd.spec.properties ?? {}).filter((field) => !isReferenceField(...field));
  return new Map(fields.map(([field]) => [field, classify(kind, field)]));
});

/** What the controller would do if the field were missing or wrong, in words that can follow "ACK would". */
export function harmOf(kind: Kind, field: string): string {
  const stated = kind.ifOmitted.erased?.[field];
  if (stated) return stated;
  return field === tagsFieldOf(kind) ? 'remove the tags that are not listed' : `overwrite the live ${field}`;
}

/** The fields whose omission erases something that the Kind names, with the worst first. */
export function erasedWorstFirst(kind: Kind): readonly string[] {
  return Object.keys(kind.ifOmitted.erased ?? {});
}

/** The spec paths that no manifest may hold, each with the reason. */
export const withheldPaths = remembered(
  (kind: Kind): ReadonlyMap<string, string> => new Map(Object.entries(kind.ifOmitted.withheld ?? {})),
);

/** What settles a field short of discovery: state or the user's word, only the user's word, or nothing. */
export function evidenceNeeded(kind: Kind, field: string): 'state' | 'discovery-or-trust' | 'discovery' {
  if (kind.onlyDiscovered?.includes(field)) return 'discovery';
  return kind.shared?.includes(field) ? 'discovery-or-trust' : 'state';
}

export function isComparedAsText(kind: Kind, field: string): boolean {
  return kind.comparedAsText?.includes(field) ?? false;
}

/** The fields that discovery's reads do not show. */
export function unreadFields(kind: Kind): readonly string[] {
  return kind.live.unread ?? [];
}

/** What AWS gives a resource whose source is silent. */
export function awsDefaults(kind: Kind): Defaults | undefined {
  return kind.defaults;
}

/** The spec paths that have a `*Ref` sibling, each with the Kind that it points to, and its name if that is irregular. */
export const referencesOf = remembered(
  (kind: Kind): ReadonlyMap<string, { readonly kind: string; readonly field?: string }> =>
    new Map(
      Object.entries(kind.references ?? {}).map(([path, target]) => [
        path,
        typeof target === 'string' ? { kind: target } : { kind: target[0], field: target[1] },
      ]),
    ),
);

/** The spec path that is written only if the source states it, and whether `--write-environment` lifts that. */
export function confidentialOf(kind: Kind): { readonly path: string; readonly isEnvironment: boolean } | undefined {
  return kind.confidential === undefined
    ? undefined
    : { path: kind.confidential, isEnvironment: !kind.ignoresWriteEnvironment };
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
  const { erased = {}, rewritten = [], kept = [], ignored = [], withheld = {} } = kind.ifOmitted;
  if (Object.hasOwn(withheld, field)) return 'withheld';
  if (Object.hasOwn(erased, field)) return 'erased';
  if (rewritten.includes(field)) return 'rewritten';
  if (kept.includes(field)) return 'kept';
  if (ignored.includes(field)) return 'ignored';
  if (kind.identity.key.some((fact) => kind.facts[fact]?.spec === field)) return 'identity';
  return field === tagsFieldOf(kind) ? 'erased' : 'unclassified';
}
