import { itemOf } from '../../eval/operators.js';
import type { Span } from '../../model/span.js';
import { asSecret, type MapValue, printableText, unknownValue, type Value } from '../../model/value.js';

export const EXTERNAL_NAME = 'crossplane.io/external-name';
/** The annotation that names a composed resource's template. */
export const TEMPLATE_NAME = 'crossplane.io/composition-resource-name';
/** The label that names the outermost composite. */
export const COMPOSITE = 'crossplane.io/composite';
export const CLAIM_NAME = 'crossplane.io/claim-name';
export const CLAIM_NAMESPACE = 'crossplane.io/claim-namespace';

/** A Kubernetes object: written in a file, exported from a cluster, or rendered from a Composition. */
export interface KubeObject {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** Undefined if Kubernetes or Crossplane makes it up. */
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly body: MapValue;
  readonly at: Span;
}

/** Undefined for what is no Kubernetes object. */
export function objectIn(body: Value | undefined, at: Span): KubeObject | undefined {
  const [apiVersion, kind] = [textIn(body, 'apiVersion'), textIn(body, 'kind')];
  if (body?.is !== 'map' || !apiVersion || !kind) return undefined;
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  // The API server drops the namespace of a cluster-scoped object, which Kustomize may have set.
  const isClusterScoped = /(^|\.)aws\.(upbound|crossplane)\.io$/.test(group);
  const namespace = isClusterScoped ? undefined : textIn(body, 'metadata', 'namespace');
  return { group, version, kind, name: textIn(body, 'metadata', 'name') || undefined, namespace, body, at };
}

/** A member at any depth. Null counts as absent, and whatever lies inside an unknown is unknown. */
export function fieldIn(value: Value | undefined, ...keys: readonly string[]): Value | undefined {
  let found = value;
  for (const key of keys) {
    if (found?.is === 'unknown') return partOf(found);
    const child = found?.is === 'map' ? found.entries.get(key) : undefined;
    found = found && child && itemOf(found, key, child);
  }
  return found?.is === 'null' ? undefined : found;
}

export function partOf({ why, secret }: Value & { readonly is: 'unknown' }): Value {
  return secret ? asSecret(unknownValue(why)) : unknownValue(why);
}

export function textIn(value: Value | undefined, ...keys: readonly string[]): string | undefined {
  return printableText(fieldIn(value, ...keys));
}

export function itemsIn(value: Value | undefined, ...keys: readonly string[]): readonly Value[] {
  const found = fieldIn(value, ...keys);
  return found?.is === 'list' ? found.items : [];
}

export function entriesIn(value: Value | undefined, ...keys: readonly string[]): ReadonlyMap<string, Value> {
  const found = fieldIn(value, ...keys);
  return found?.is === 'map' ? found.entries : new Map();
}

export function labelOf(object: KubeObject | undefined, key: string): string | undefined {
  return textIn(object?.body, 'metadata', 'labels', key) || undefined;
}

export function annotationOf(object: KubeObject | undefined, key: string): string | undefined {
  return textIn(object?.body, 'metadata', 'annotations', key) || undefined;
}

/** The owner reference of the composite that controls it. */
export function controllerOf({ body }: KubeObject): Value | undefined {
  return itemsIn(body, 'metadata', 'ownerReferences').find((owner) => textIn(owner, 'controller') === 'true');
}

/** Only an API server gives an object these. */
export function isExported({ body }: KubeObject): boolean {
  const hasIdentity = ['uid', 'resourceVersion'].some((key) => textIn(body, 'metadata', key));
  return hasIdentity || entriesIn(body, 'status', 'atProvider').size > 0;
}

/** As kubectl takes it: `queue.sqs.aws.upbound.io`. */
export function typeOf({ kind, group }: Pick<KubeObject, 'kind' | 'group'>): string {
  return `${kind.toLowerCase()}.${group}`;
}

/** `TYPE/NAME`, or `TYPE/NAMESPACE/NAME`. What `crossplane render` leaves unnamed goes by its composite and template. */
export function addressOf(object: KubeObject): string {
  const composed = [textIn(controllerOf(object), 'name'), annotationOf(object, TEMPLATE_NAME)];
  const name = object.name ?? (composed.filter(Boolean).join('/') || `line-${object.at.line}`);
  return [typeOf(object), object.namespace, name].filter(Boolean).join('/');
}

/** Undefined if a label that decides it is unknown. */
export function hasLabels({ body }: KubeObject, wanted: ReadonlyMap<string, Value>): boolean | undefined {
  let isDecided = true;
  for (const [key, value] of wanted) {
    const own = fieldIn(body, 'metadata', 'labels', key);
    if (!own) return false;
    const [ours, theirs] = [printableText(own), printableText(value)];
    if (ours === undefined || theirs === undefined) isDecided = false;
    else if (ours !== theirs) return false;
  }
  return isDecided || undefined;
}
