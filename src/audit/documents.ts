import { LineCounter, parseAllDocuments } from 'yaml';
import { isJsonObject, type Json, type JsonObject } from '../model/json.js';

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

export interface Parsed {
  readonly objects: readonly ObjectOnDisk[];
  readonly problems: readonly Problem[];
}

/** Reads YAML as Kubernetes does, in version 1.1, where a bare `yes` or `012` is not a string. */
export function parseObjects(file: string, text: string): Parsed {
  const lineCounter = new LineCounter();
  const objects: ObjectOnDisk[] = [];
  const problems: Problem[] = [];
  const isHeldBack = file.split('/').includes('needs-discovery');
  const options = { lineCounter, version: '1.1', prettyErrors: false, customTags: withoutTimestamps } as const;

  try {
    for (const document of parseAllDocuments(text, options)) {
      const line = lineCounter.linePos(document.contents?.range[0] ?? 0).line;
      const [error] = document.errors;
      if (error) {
        problems.push({
          file,
          line: lineCounter.linePos(error.pos[0]).line,
          message: `Not valid YAML: ${error.message}.`,
        });
        continue;
      }
      const tags = document.warnings.flatMap(({ message }) => /^Unresolved tag: (\S+)/.exec(message)?.[1] ?? []);
      const json = document.toJS() as Json;
      const items = isJsonObject(json) && json.kind === 'List' ? listAt(json, 'items') : [json];
      for (const item of items.filter(isJsonObject)) objects.push({ file, line, text, json: item, isHeldBack, tags });
    }
  } catch (error) {
    // Aliases that expand without end, and nesting deeper than the stack.
    problems.push({ file, line: 1, message: `Not valid YAML: ${(error as Error).message}.` });
  }
  return { objects, problems };
}

function withoutTimestamps<T>(tags: T[]): T[] {
  return tags.filter((tag) => !/timestamp$/.test((tag as { tag?: string }).tag ?? ''));
}

export function objectAt(json: Json | undefined, ...path: string[]): JsonObject {
  const found = path.reduce((current, key) => (isJsonObject(current) ? current[key] : undefined), json);
  return isJsonObject(found) ? found : {};
}

export function listAt(json: JsonObject, key: string): readonly Json[] {
  const found = json[key];
  return Array.isArray(found) ? found : [];
}

export function isGraph({ json }: ObjectOnDisk): boolean {
  return json.kind === 'ResourceGraphDefinition';
}

export function isInstanceOf(graph: ObjectOnDisk, { json }: ObjectOnDisk): boolean {
  const { kind, apiVersion, group = 'kro.run' } = objectAt(graph.json, 'spec', 'schema');
  return json.kind === kind && json.apiVersion === `${group}/${apiVersion}`;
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
  const service = /^([a-z0-9]+)\.services\.k8s\.aws\//.exec(String(json.apiVersion))?.[1];
  if (service === undefined) return [];
  return [
    { ...object, json, service, kind: String(json.kind), slot, annotations: objectAt(json, 'metadata', 'annotations') },
  ];
}

export function problemIn(object: ObjectOnDisk & { readonly slot?: string }, message: string): Problem {
  const { file, line, json, slot } = object;
  return { file, line, message: `${json.kind} ${slot ?? objectAt(json, 'metadata').name}: ${message}` };
}
