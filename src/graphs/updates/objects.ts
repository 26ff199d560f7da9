import { serviceOf } from '../../catalog/schema.js';
import {
  arrayOf,
  type Json,
  type JsonObject,
  mapMembers,
  objectOf,
  parseJsonIfValid,
  textAt,
} from '../../model/json.js';
import { ADOPTION_FIELDS, READ_ONLY } from '../../plan/ack-document.js';
import { wavesOf } from '../../plan/arrange/order.js';
import { type Expander, toCelValue } from '../cel/expander.js';
import { childJson, withJsonAt } from '../json.js';
import { readDeclared, withDefaults } from './declared.js';

/** What kro would make of one instance. */
export interface Objects {
  /** By `objectKey`. */
  readonly made: ReadonlyMap<string, MadeObject>;
  /** False if some resource waits for a field that the instance lacks. */
  readonly isWhole: boolean;
}

export interface MadeObject {
  readonly id: string;
  readonly isWritable: boolean;
  /** The template's `read-only` annotation, which says where the instance has the switch. */
  readonly switch: Json | undefined;
  /** Each field of its spec, and each other annotation. */
  readonly fields: JsonObject;
}

/** The parts of an object's status that are known, by `objectKey`. */
export type Statuses = (key: string) => JsonObject | undefined;

const STATUS_PATH = /\bstatus((?:\.\w+)+)(?![\w(])/g;

/** `kindId` has the service, since one module may hold an RDS and a DocumentDB cluster of one name. */
export function objectKey(kindId: string, name: string | undefined): string {
  return `${kindId}/${name}`;
}

/** Expands an RGD's `spec` for an instance. A status that is not known reads as a text that names its object and path. */
export function objectsOf(graph: JsonObject, instance: JsonObject, expander: Expander, statuses: Statuses): Objects {
  const resources = arrayOf(graph.resources).map(objectOf);
  const ids = new Set(resources.map(({ id }) => String(id)));
  const needsOf = (resource: JsonObject): string[] =>
    [...expander.pathsIn({ ...resource, readyWhen: undefined })].filter((path) => ids.has(path));
  const needs = new Map(resources.map((resource) => [String(resource.id), needsOf(resource)]));
  const waves = wavesOf(needs);
  const waveOf = ({ id }: JsonObject): number => waves.get(String(id)) ?? 0;
  const templates = JSON.stringify(resources.map(({ template }) => template));
  const paths = [...new Set(Array.from(templates.matchAll(STATUS_PATH), ([path]) => path))];

  const spec = withDefaults(instance.spec ?? {}, readDeclared(objectOf(graph.schema)));
  const scope = new Map([['schema', toCelValue({ metadata: instance.metadata, spec })]]);
  const made = new Map<string, MadeObject>();
  const excluded = new Set<string>();
  let isWhole = true;
  for (const resource of resources.toSorted((a, b) => waveOf(a) - waveOf(b))) {
    const id = String(resource.id);
    const conditions = arrayOf(resource.includeWhen).map((condition) => expander.tryExpand(condition, scope));
    if (conditions.includes(false) || needs.get(id)?.some((other) => excluded.has(other))) {
      excluded.add(id);
      continue;
    }
    const objects = conditions.includes(undefined) ? undefined : expanded(resource, scope, expander);
    if (!objects) {
      isWhole = false;
      continue;
    }
    const observed = objects.map((object) => {
      const key = objectKey(
        `${serviceOf(object.apiVersion)}/${textAt(object, 'kind')}`,
        textAt(object, 'metadata.name'),
      );
      made.set(key, madeObject(id, object, resource.template));
      return withStatus(object, paths, statuses(key), key);
    });
    scope.set(id, toCelValue(resource.forEach ? observed : (observed[0] ?? null)));
  }
  return { made, isWhole };
}

/**
 * For comparing the objects under `keys` without regard to the order of a JSON document's keys. Discovery gives AWS's
 * order, so a wave that still waits for it would otherwise get a graph of its own, and keep that for good.
 */
export function withDocumentsParsed({ made, isWhole }: Objects, keys: ReadonlySet<string>): Objects {
  const parsed = (field: Json): Json =>
    typeof field === 'string' && field.startsWith('{') ? (parseJsonIfValid(field) ?? field) : field;
  const entries = Array.from(made, ([key, object]): [string, MadeObject] => [
    key,
    keys.has(key) ? { ...object, fields: mapMembers(object.fields, parsed) } : object,
  ]);
  return { made: new Map(entries), isWhole };
}

function expanded(resource: JsonObject, scope: Map<string, unknown>, expander: Expander): JsonObject[] | undefined {
  const [[variable, list] = []] = Object.entries(objectOf(arrayOf(resource.forEach)[0]));
  const items = list === undefined ? [null] : expander.tryExpand(list, scope);
  if (!Array.isArray(items)) return undefined;
  const objects = items.map((item) =>
    expander.tryExpand(resource.template ?? {}, variable ? scope.set(variable, toCelValue(item)) : scope),
  );
  return objects.includes(undefined) ? undefined : objects.map(objectOf);
}

function withStatus(object: JsonObject, paths: readonly string[], known: JsonObject | undefined, key: string): Json {
  const valueAt = (path: string): Json | undefined => path.split('.').reduce<Json | undefined>(childJson, known);
  return paths
    .toSorted((a, b) => a.length - b.length)
    .reduce((soFar, path) => withJsonAt(soFar, path, valueAt(path) ?? `(${path} of ${key})`), object);
}

function madeObject(id: string, object: JsonObject, template: Json | undefined): MadeObject {
  const annotationsOf = (json: Json | undefined): JsonObject => objectOf(objectOf(objectOf(json).metadata).annotations);
  const { [READ_ONLY]: readOnly, [ADOPTION_FIELDS]: identifiers, ...others } = annotationsOf(object);
  const annotations = Object.fromEntries(Object.entries(others).filter(([, text]) => text !== ''));
  return {
    id,
    isWritable: readOnly !== 'true',
    switch: annotationsOf(template)[READ_ONLY],
    fields: { ...objectOf(object.spec), ...annotations, [ADOPTION_FIELDS]: parseJsonIfValid(String(identifiers)) },
  };
}
