import { serviceOf } from '../catalog/schema.js';
import { arrayOf, isJsonObject, type Json, type JsonObject, memberAt, objectOf } from '../model/json.js';
import { readYaml, YamlFault } from './yaml.js';

export interface Problem {
  readonly file: string;
  readonly line?: number;
  readonly message: string;
}

/** One Kubernetes object, as it was read back from a file. */
export interface ObjectOnDisk {
  readonly file: string;
  readonly line: number;
  /** The whole file, comments included. */
  readonly text: string;
  readonly json: JsonObject;
  /** It lies under `needs-discovery/`. */
  readonly isHeldBack: boolean;
  /** Tags such as `!Ref`, which plain data does not keep. */
  readonly tags: readonly string[];
}

/** An ACK object: a manifest, or a template in a graph. */
export interface AckOnDisk extends ObjectOnDisk {
  readonly service: string;
  readonly kind: string;
  /** For a template, its id in the graph. */
  readonly slot?: string;
  readonly annotations: JsonObject;
}

interface Parsed {
  readonly objects: readonly ObjectOnDisk[];
  readonly problems: readonly Problem[];
}

export function parseObjects(file: string, text: string): Parsed {
  const isHeldBack = file.split('/').includes('needs-discovery');
  try {
    const objects = readYaml(text).flatMap(({ json, line, tags }) => {
      const items = isJsonObject(json) && json.kind === 'List' ? listAt(json, 'items') : [json];
      return items.filter(isJsonObject).map((item) => ({ file, line, text, json: item, isHeldBack, tags }));
    });
    return { objects, problems: [] };
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    return { objects: [], problems: [{ file, line: error.line, message: `Not valid YAML: ${error.message}.` }] };
  }
}

export function objectAt(json: Json | undefined, ...path: string[]): JsonObject {
  return objectOf(path.reduce(memberAt, json));
}

export function listAt(json: JsonObject, key: string): readonly Json[] {
  return arrayOf(json[key]);
}

export function isGraph({ json }: ObjectOnDisk): boolean {
  return json.kind === 'ResourceGraphDefinition';
}

export function isInstanceOf(graph: ObjectOnDisk, { json }: ObjectOnDisk): boolean {
  const { kind, apiVersion, group = 'kro.run' } = objectAt(graph.json, 'spec', 'schema');
  return json.kind === kind && json.apiVersion === `${group}/${apiVersion}`;
}

/** In a graph with no `adopt`, `create` is an input of the module like any other. */
export function creates(rgd: JsonObject, instance: JsonObject): boolean {
  return objectAt(rgd, 'spec', 'schema', 'spec').adopt !== undefined && objectAt(instance, 'spec').create === true;
}

/** The ACK objects among these, and in the graphs among them. */
export function ackObjectsIn(objects: readonly ObjectOnDisk[]): AckOnDisk[] {
  return objects.flatMap((object) => {
    if (!isGraph(object)) return asAck(object, object.json, undefined);
    const resources = listAt(objectAt(object.json, 'spec'), 'resources');
    return resources.flatMap((slot) => asAck(object, objectAt(slot, 'template'), String(objectAt(slot).id)));
  });
}

function asAck(object: ObjectOnDisk, json: JsonObject, slot: string | undefined): AckOnDisk[] {
  const service = serviceOf(json.apiVersion);
  if (service === undefined) return [];
  return [
    { ...object, json, service, kind: String(json.kind), slot, annotations: objectAt(json, 'metadata', 'annotations') },
  ];
}

export function problemIn(object: ObjectOnDisk & { readonly slot?: string }, message: string): Problem {
  const { file, line, json, slot } = object;
  return { file, line, message: `${json.kind} ${slot ?? objectAt(json, 'metadata').name}: ${message}` };
}
