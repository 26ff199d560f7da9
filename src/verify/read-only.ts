import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import {
  ackObjectsIn,
  isGraph,
  isInstanceOf,
  listAt,
  type ObjectOnDisk,
  objectAt,
  parseObjects,
} from '../audit/documents.js';
import { UsageError } from '../model/diagnostic.js';
import { isJsonObject, type Json, type JsonObject } from '../model/json.js';
import { GRAPHS_FOLDER } from '../workspace/output-paths.js';
import { isFile } from '../workspace/scan.js';
import { decodeText } from '../workspace/text.js';

export const READ_ONLY = 'services.k8s.aws/read-only';
// In a collection that may be empty, the expression is bound to the item. `SWITCH` and `LIST` are of format 1.
const SWITCH = /^\$\{(?:cel\.bind\(\w+, \w+, )?string\((schema\.spec|\w+)\.(\w+)\)\)?\}$/;
const UNDER_ADOPT =
  /^\$\{(?:cel\.bind\(\w+, \w+, )?string\(schema\.spec\.\?adopt\.\?(\w+)(\[\?\w+\])?\.\?readOnly\.orValue\(!schema\.spec\.create\)/;
const LIST = /^\$\{schema\.spec\.(\w+)\}$/;

/** The objects and instances in these files, all made read-only. It refuses any that cannot be. */
export function readOnlyObjects(files: readonly string[]): JsonObject[] {
  const graphsByFolder = new Map<string, ObjectOnDisk[]>();
  function graphOf(instance: ObjectOnDisk, folder: string): ObjectOnDisk | undefined {
    const graphs = graphsByFolder.get(folder) ?? graphsIn(folder);
    graphsByFolder.set(folder, graphs);
    return graphs.find((graph) => isInstanceOf(graph, instance));
  }

  return files.flatMap(objectsIn).map((object) => {
    if (!isGraph(object) && ackObjectsIn([object]).length > 0) return annotated(object.json);

    const folder = path.dirname(object.file);
    // In the `folders` layout, the deployments share one folder of graphs.
    const shared = path.join(folder, '..', GRAPHS_FOLDER);
    const graph = graphOf(object, folder) ?? graphOf(object, shared);
    if (!graph) {
      throw new UsageError(
        `${object.file} is neither an ACK object nor an instance of a graph beside it or in ${shared}.`,
      );
    }
    const members = listAt(objectAt(graph.json, 'spec'), 'resources');
    const spec = members.reduce<JsonObject>(
      (soFar, member) => switchedOn(soFar, objectAt(member), graph),
      objectAt(object.json, 'spec'),
    );
    return { ...object.json, spec };
  });
}

function annotated(json: JsonObject): JsonObject {
  const annotations = { ...objectAt(json, 'metadata', 'annotations'), [READ_ONLY]: 'true' };
  return { ...json, metadata: { ...objectAt(json, 'metadata'), annotations } };
}

/** The entry of `adopt` whose `readOnly` a member's annotation reads. A collection's has one for each key. */
export function adoptEntryOf(member: JsonObject): { readonly id: string; readonly isKeyed: boolean } | undefined {
  const [, id, key] = UNDER_ADOPT.exec(String(annotationOf(member))) ?? [];
  return id === undefined ? undefined : { id, isKeyed: key !== undefined };
}

/** `spec` with the `readOnly` of the entry that these keys lead to under `adopt`. */
export function withReadOnly(spec: JsonObject, keys: readonly string[], readOnly: boolean): JsonObject {
  const within = (json: JsonObject, [key, ...rest]: readonly string[]): JsonObject =>
    key === undefined ? { ...json, readOnly } : { ...json, [key]: within(objectAt(json, key), rest) };
  return within(spec, ['adopt', ...keys]);
}

/** In a graph with no `adopt`, the field that a member's annotation reads: one of the instance, or of each item of one of its lists. */
export function switchOf(member: JsonObject): { readonly field: string; readonly list?: string } | undefined {
  const [, owner = '', field = ''] = SWITCH.exec(String(annotationOf(member))) ?? [];
  if (owner === 'schema.spec') return { field };
  const [, list] = LIST.exec(String(objectAt(listAt(member, 'forEach')[0])[owner])) ?? [];
  return list === undefined ? undefined : { field, list };
}

function annotationOf(member: JsonObject): Json | undefined {
  return objectAt(member, 'template', 'metadata', 'annotations')[READ_ONLY];
}

function switchedOn(spec: JsonObject, member: JsonObject, graph: ObjectOnDisk): JsonObject {
  if (annotationOf(member) === 'true') return spec;
  const entry = adoptEntryOf(member);
  if (entry) {
    // Without `create`, a member that has no entry is read-only as it is.
    const { create, ...adopting } = spec;
    const given = objectAt(spec, 'adopt')[entry.id];
    const places = entry.isKeyed ? Object.keys(objectAt(given)).map((key) => [entry.id, key]) : [[entry.id]];
    return given ? places.reduce<JsonObject>((soFar, keys) => withReadOnly(soFar, keys, true), adopting) : adopting;
  }
  const found = switchOf(member);
  if (!found) {
    throw new UsageError(
      `${graph.file}: no field of the instance makes ${member.id} read-only. Generate with --observe instead.`,
    );
  }
  const { field, list } = found;
  if (list === undefined) return { ...spec, [field]: true };
  const withField = (item: Json): Json => (isJsonObject(item) ? { ...item, [field]: true } : item);
  return Object.hasOwn(spec, list) ? { ...spec, [list]: listAt(spec, list).map(withField) } : spec;
}

function graphsIn(folder: string): ObjectOnDisk[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(folder).filter((name) => /^rgd-.*\.yaml$/.test(name));
  return names.flatMap((name) => objectsIn(path.join(folder, name))).filter(isGraph);
}

function objectsIn(file: string): readonly ObjectOnDisk[] {
  if (!isFile(file)) throw new UsageError(`There is no file ${file}. Run this in the folder that holds the report.`);
  const { objects, problems } = parseObjects(file, decodeText(readFileSync(file)));
  const [problem] = problems;
  if (problem) throw new UsageError(`${file}:${problem.line}: ${problem.message}`);
  return objects;
}
