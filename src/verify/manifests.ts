import { isGraph, isInstanceOf, listAt, type ObjectOnDisk, objectAt, parseObjects } from '../audit/documents.js';
import { type Member, membersOf } from '../audit/kro/members.js';
import { readSimpleSchema } from '../audit/kro/simple-schema.js';
import { Parser } from '../audit/kro/syntax.js';
import { serviceOf } from '../catalog/schema.js';
import type { ClusterObject } from '../evidence/cluster-objects.js';
import { groupBy } from '../model/collections.js';
import { unlessUnreadable } from '../model/diagnostic.js';
import { type JsonObject, textAt } from '../model/json.js';
import type { InventoryRow } from '../record/record.js';
import type { Workspace } from '../workspace/workspace.js';

/** What applying the output folder would put in the cluster, read from its files as they are now. */
export class Manifests {
  readonly #parser = new Parser();
  readonly #files = new Map<string, readonly ObjectOnDisk[]>();
  readonly #members = new Map<string, readonly Member[]>();
  readonly #saved: ReadonlyMap<string, readonly ClusterObject[]>;

  constructor(
    private readonly folder: Workspace,
    saved: readonly ClusterObject[],
  ) {
    this.#saved = groupBy(saved, ({ json }) => nameOf(json));
  }

  /** Undefined if its file is gone or malformed, or if its graph's template cannot be filled in. */
  of(resource: InventoryRow, namespace: string): JsonObject | undefined {
    const { file, instance, service, kind, name } = resource;
    if (file === undefined) return undefined;
    const candidates =
      instance === undefined
        ? this.#read(file).map(({ json }) => ({ object: json, isWhole: true }))
        : this.#membersOf(file, instance, namespace);
    // In another namespace it might be another account's.
    const isHere = (object: JsonObject): boolean => (textAt(object, 'metadata.namespace') ?? namespace) === namespace;
    const found = candidates.find(({ object }) => nameOf(object) === `${service}/${kind}/${name}` && isHere(object));
    return found?.isWhole ? found.object : undefined;
  }

  #membersOf(graphFile: string, instanceFile: string, namespace: string): readonly Member[] {
    const key = JSON.stringify([instanceFile, namespace]);
    const members = this.#members.get(key) ?? this.#expand(graphFile, instanceFile, namespace);
    this.#members.set(key, members);
    return members;
  }

  /** The instance alone names its members. Their templates then read each other as the cluster has them. */
  #expand(graphFile: string, instanceFile: string, namespace: string): Member[] {
    const graph = this.#read(graphFile).find(isGraph);
    const found = graph && this.#read(instanceFile).find((object) => isInstanceOf(graph, object));
    if (!graph || !found) return [];
    const instance = { ...found.json, metadata: { namespace, ...objectAt(found.json, 'metadata') } };
    const schema = objectAt(graph.json, 'spec', 'schema');
    const spec = readSimpleSchema(objectAt(schema, 'spec'), objectAt(schema, 'types'), []);
    const resources = listAt(objectAt(graph.json, 'spec'), 'resources').map((resource) => objectAt(resource));

    const named = groupBy(membersOf(resources, spec, instance, this.#parser), ({ id }) => id);
    const siblings = resources.map(({ id, forEach }) => {
      const saved = (named.get(String(id)) ?? []).map(
        ({ object }) => this.#saved.get(nameOf(object))?.find((one) => one.namespace === namespace)?.json ?? null,
      );
      return [id, forEach ? saved : saved[0]];
    });
    return membersOf(resources, spec, instance, this.#parser, Object.fromEntries(siblings));
  }

  #read(file: string): readonly ObjectOnDisk[] {
    const objects =
      this.#files.get(file) ?? parseObjects(file, unlessUnreadable(() => this.folder.readText(file)) ?? '').objects;
    this.#files.set(file, objects);
    return objects;
  }
}

function nameOf(json: JsonObject): string {
  return `${serviceOf(json.apiVersion)}/${json.kind}/${textAt(json, 'metadata.name')}`;
}
