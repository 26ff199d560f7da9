import { serviceOf } from '../catalog/schema.js';
import { InputError } from '../model/diagnostic.js';
import {
  arrayOf,
  isJsonObject,
  type Json,
  type JsonObject,
  memberAt,
  nonEmptyText,
  objectOf,
  textAt,
} from '../model/json.js';

const ANNOTATION_PREFIX = 'services.k8s.aws/';

interface Condition {
  readonly status: string;
  /** Its reason and message. AWS's errors quote values, so this is matched and never printed. */
  readonly text: string;
}

/** An ACK object as `kubectl get -o json` saved it. */
export interface ClusterObject {
  readonly service: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly generation: number;
  /** In milliseconds, rounded down to a second, like `reconciledAt`. */
  readonly createdAt: number;
  /** The last change to its spec or to ACK's annotations. Known only with `--show-managed-fields`. */
  readonly editedAt: number | undefined;
  /** The controller sets every condition anew on each pass that reads the resource. */
  readonly reconciledAt: number | undefined;
  /** As `ackAnnotations` gives them. */
  readonly annotations: ReadonlyMap<string, string>;
  /** It has the finalizer that the controller adds on creating or adopting, and never while it only observes. */
  readonly isManaged: boolean;
  readonly conditions: ReadonlyMap<string, Condition>;
  readonly spec: JsonObject;
  readonly status: JsonObject;
  /** All of it, as a kro template sees it. */
  readonly json: JsonObject;
}

/** The ACK objects in a list, or the one object. Others are passed over. */
export function clusterObjectsIn(json: Json, file: string): ClusterObject[] {
  return itemsIn(json, file).flatMap((item) => clusterObject(item) ?? []);
}

/** The Kubernetes objects that `kubectl get -o json` printed. */
export function itemsIn(json: Json, file: string): JsonObject[] {
  if (!isJsonObject(json) || !(Array.isArray(json.items) || isJsonObject(json.metadata))) {
    throw new InputError({
      code: 'invalid-objects',
      message: `${file} holds no Kubernetes objects.`,
      remedy: 'Save the output of kubectl get -o json, as the report shows.',
      at: { file, line: 1 },
    });
  }
  const items: readonly Json[] = Array.isArray(json.items) ? json.items : [json];
  return items.filter(isJsonObject);
}

export function isReadOnly({ annotations }: ClusterObject): boolean {
  return annotations.get('read-only')?.toLowerCase() === 'true';
}

/** The spec paths that its `ignore-field-drift` annotation names. */
export function ignoredPaths(annotations: ReadonlyMap<string, string>): string[] {
  const paths = annotations.get('ignore-field-drift')?.split(',') ?? [];
  return paths.map((path) => path.trim().replace(/^spec\./, '')).filter(Boolean);
}

export function isSynced({ conditions }: ClusterObject): boolean {
  return conditions.get('ACK.ResourceSynced')?.status === 'True';
}

/** Conditions do not say which generation they are of, and a changed annotation makes no new one. */
export function mayBeEditedSinceRead({ generation, createdAt, editedAt, reconciledAt = 0 }: ClusterObject): boolean {
  if (generation === 1 && (editedAt ?? 0) <= createdAt) return false;
  return editedAt === undefined || editedAt >= reconciledAt;
}

/** An adopted object that was made read-only again keeps its finalizer, but is only observed. */
export function isWrittenTo(object: ClusterObject): boolean {
  return object.isManaged && !isReadOnly(object);
}

/** The condition that says that the last pass failed. Synced may be true beside it. */
export function failureOf({ conditions }: ClusterObject): Condition | undefined {
  return ['ACK.Terminal', 'ACK.Recoverable'].map((type) => conditions.get(type)).find((one) => one?.status === 'True');
}

function clusterObject(json: JsonObject): ClusterObject | undefined {
  const service = serviceOf(textAt(json, 'apiVersion'));
  const kind = textAt(json, 'kind');
  const name = textAt(json, 'metadata.name');
  if (service === undefined || kind === undefined || name === undefined) return undefined;

  const metadata = objectOf(json.metadata);
  const status = objectOf(json.status);
  const conditions = new Map(arrayOf(status.conditions).map((one) => [textAt(one, 'type') ?? '', one]));
  return {
    service,
    kind,
    namespace: textAt(metadata, 'namespace') ?? 'default',
    name,
    generation: typeof metadata.generation === 'number' ? metadata.generation : 1,
    createdAt: timeAt(metadata, 'creationTimestamp') ?? 0,
    editedAt: timeOfLastEdit(metadata),
    reconciledAt: timeOfLastPass(conditions),
    annotations: ackAnnotations(metadata),
    isManaged: arrayOf(metadata.finalizers).some((finalizer) => nonEmptyText(finalizer)?.includes(ANNOTATION_PREFIX)),
    conditions: new Map(Array.from(conditions, ([type, condition]) => [type, conditionOf(condition)])),
    spec: objectOf(json.spec),
    status,
    json,
  };
}

/** The runtime's without their prefix, and a service's in full. */
export function ackAnnotations(metadata: JsonObject): Map<string, string> {
  const annotations = new Map<string, string>();
  for (const [key, value] of Object.entries(objectOf(metadata.annotations))) {
    if (typeof value !== 'string' || !key.includes(ANNOTATION_PREFIX)) continue;
    annotations.set(key.startsWith(ANNOTATION_PREFIX) ? key.slice(ANNOTATION_PREFIX.length) : key, value);
  }
  return annotations;
}

function timeOfLastEdit(metadata: JsonObject): number | undefined {
  const times = arrayOf(metadata.managedFields).flatMap((entry) => {
    const fields = memberAt(entry, 'fieldsV1');
    const annotations = Object.keys(objectOf(memberAt(memberAt(fields, 'f:metadata'), 'f:annotations')));
    const steersAck = memberAt(fields, 'f:spec') || annotations.some((key) => key.includes(ANNOTATION_PREFIX));
    return steersAck ? (timeAt(entry, 'time') ?? []) : [];
  });
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Some of ElastiCache's Kinds set Synced with no time. Ready is set in the same pass. */
function timeOfLastPass(conditions: ReadonlyMap<string, Json>): number | undefined {
  const synced = conditions.get('ACK.ResourceSynced');
  if (!synced) return undefined;
  return timeAt(synced, 'lastTransitionTime') ?? timeAt(conditions.get('Ready'), 'lastTransitionTime');
}

function conditionOf(json: Json): Condition {
  return {
    status: textAt(json, 'status') ?? 'Unknown',
    text: ['reason', 'message'].flatMap((member) => textAt(json, member) ?? []).join(' '),
  };
}

function timeAt(json: Json | undefined, path: string): number | undefined {
  return Date.parse(textAt(json, path) ?? '') || undefined;
}
