import { isReferenceField, schemaAt } from '../catalog/schema.js';
import { remembered } from '../model/collections.js';
import type { Kind } from './kind.js';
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
