import * as z from 'zod';

// Only names, policies and ids are read: the rest of an export may hold secrets.
const REFERENCE = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  name: z.string().optional(),
  namespace: z.string().optional(),
});
const RESOURCE_REFS = z.array(REFERENCE).optional();
const STORED_OBJECT = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.object({
    name: z.string(),
    namespace: z.string().optional(),
    uid: z.string(),
    annotations: z.record(z.string(), z.string()).default({}),
    ownerReferences: z.array(z.object({ uid: z.string(), controller: z.boolean().optional() })).default([]),
    managedFields: z
      .array(
        z.object({
          manager: z.string().default(''),
          fieldsV1: z.object({ 'f:spec': z.record(z.string(), z.unknown()).optional() }).optional(),
        }),
      )
      .optional(),
  }),
  spec: z
    .object({
      forProvider: z.object({}).optional(),
      deletionPolicy: z.string().optional(),
      managementPolicies: z.array(z.string()).optional(),
      resourceRefs: RESOURCE_REFS,
      crossplane: z.object({ resourceRefs: RESOURCE_REFS }).optional(),
    })
    .default({}),
  status: z
    .object({
      atProvider: z.object({ arn: z.string().optional() }).optional(),
      conditions: z.array(z.object({ type: z.string(), status: z.string() })).optional(),
    })
    .default({}),
});
export const EXPORT = z.object({ kind: z.literal('List'), items: z.array(STORED_OBJECT) });

/** A managed resource or composite, as the cluster stores it. */
export type StoredObject = z.infer<typeof STORED_OBJECT>;
type Reference = z.infer<typeof REFERENCE>;

/** Spelt as the front end spells the address of a managed resource. */
export function addressOf({ apiVersion, kind, name, namespace }: Reference): string {
  const [, group] = apiVersion.split('/').reverse();
  return [[kind.toLowerCase(), group].filter(Boolean).join('.'), namespace, name].filter(Boolean).join('/');
}

export function addressOfStored({ apiVersion, kind, metadata }: StoredObject): string {
  return addressOf({ apiVersion, kind, ...metadata });
}

/** What a composite composes. Undefined for any other object. */
export function composedBy({ spec, metadata }: StoredObject): string[] | undefined {
  const references = spec.crossplane?.resourceRefs ?? spec.resourceRefs;
  return references
    ?.filter(({ name }) => name)
    .map((reference) => addressOf({ ...reference, namespace: reference.namespace ?? metadata.namespace }));
}

export function controllerOf({ metadata }: StoredObject): string | undefined {
  return metadata.ownerReferences.find(({ controller }) => controller)?.uid;
}

/** Of any provider. Some kinds need no `forProvider`, but the API server gives each a policy. */
export function isManaged({ spec }: StoredObject): boolean {
  return [spec.forProvider, spec.deletionPolicy, spec.managementPolicies].some((field) => field !== undefined);
}

/**
 * The fields that keep the provider from deleting the AWS resource, any one of which is enough. It follows
 * `ShouldDelete` in crossplane-runtime's policies.go, with management policies turned on.
 */
export function protections({
  spec: { deletionPolicy, managementPolicies: policies = ['*'] },
}: StoredObject): string[] {
  if (policies.includes('Delete') || policies.length === 0) return [];
  if (!policies.includes('*')) return ['managementPolicies'];
  // A namespaced kind has no such field, so the API server drops it.
  return deletionPolicy === 'Orphan' ? ['deletionPolicy'] : [];
}

/** A provider that has management policies turned off reports them as an error, and obeys `deletionPolicy` alone. */
export function mayRefusePolicies({ spec, status }: StoredObject): boolean {
  const isFailing = status.conditions?.some(({ type, status }) => type === 'Synced' && status === 'False');
  return isFailing === true && spec.deletionPolicy === 'Delete';
}

export function isPaused({ metadata }: StoredObject): boolean {
  return metadata.annotations['crossplane.io/paused'] === 'true';
}

export function mayWrite({ spec: { managementPolicies: policies = ['*'] } }: StoredObject): boolean {
  return policies.some((policy) => ['*', 'Create', 'Update'].includes(policy));
}

/** Whether its Composition set the field. Crossplane is the manager `crossplane` where it runs no function. */
export function isSetByComposition({ metadata }: StoredObject, field: string): boolean {
  return (metadata.managedFields ?? []).some(
    ({ manager, fieldsV1 }) =>
      /^(crossplane$|apiextensions\.crossplane\.io\/composed)/.test(manager) && fieldsV1?.['f:spec']?.[`f:${field}`],
  );
}
