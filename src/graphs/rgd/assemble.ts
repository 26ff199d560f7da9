import type { Json, JsonObject } from '../../model/json.js';
import type { Group } from '../../plan/plan.js';
import { GraphBuilder } from '../express/builder.js';
import type { Graph, GraphInstance } from '../graph.js';
import type { GraphContext } from '../instances/context.js';
import type { Expansion, Instance, Slot } from '../instances/layout.js';
import { holdsPlaceholder } from '../instances/placeholder.js';
import type { Field } from '../schema/fields.js';
import { SchemaWriter } from '../schema/simple-schema.js';
import { checkSize, ExpansionCheck } from './check.js';
import { decidePresence } from './include-when.js';
import { addIdentity, itemsName, resourceOf } from './resources.js';
import { statusOf } from './status.js';

export type GraphName = Pick<Graph, 'name' | 'kind' | 'plural' | 'module' | 'isPinned'>;

/** The fields that the templates read. */
interface Used {
  readonly own: readonly Field[];
  /** For each collection, by the name of the field that lists its items. */
  readonly items: ReadonlyMap<string, { readonly slot: Slot; readonly fields: readonly Field[] }>;
}

const VERSION = 'v1alpha1';

/** One graph for all the groups. Throws `NoGraphError` unless every instance expands to its flat objects. */
export function assembleGraph(context: GraphContext, groups: readonly Group[], graphName: GraphName): Graph {
  const { name, kind } = graphName;
  const builder = new GraphBuilder(context, groups);
  const { slots, instances } = builder.layout;
  for (const slot of slots) addIdentity(builder, slot);
  for (const slot of slots.filter(({ iterator }) => iterator)) itemsName(builder, slot);
  const presence = decidePresence(builder);
  const resources = slots.map((slot) => resourceOf(builder, slot, presence.get(slot) ?? []));
  const status = statusOf(builder);

  const used = usedFields(
    builder,
    new Map(resources.map((resource) => [resource.id, context.expander.pathsIn(resource)])),
  );
  const check = new ExpansionCheck(builder, resources);
  for (const instance of instances) check.verify(instance, specOf(instance, used, true));

  const writer = new SchemaWriter();
  const spec = schemaOf(used, instances.length, writer);
  const graph = {
    ...graphName,
    document: {
      apiVersion: `kro.run/${VERSION}`,
      kind: 'ResourceGraphDefinition',
      metadata: { name },
      // The scope has a default, but kubectl's own validation asks for it.
      spec: {
        schema: { apiVersion: VERSION, kind, scope: 'Namespaced', spec, types: writer.types, status },
        resources,
      },
    },
    instances: instances.map((instance) => instanceOf(instance, kind, used)),
    precomputed: precomputedIn(used),
  };
  checkSize(graph);
  return graph;
}

function usedFields(builder: GraphBuilder, pathsById: ReadonlyMap<string, ReadonlySet<string>>): Used {
  const paths = new Set([...pathsById.values()].flatMap((some) => [...some]));
  const fields = builder.fields.all.filter(({ owner, expression }) =>
    (owner ? pathsById.get(owner.id) : paths)?.has(expression.code),
  );
  const collections = builder.layout.slots.filter(({ iterator }) => iterator);
  const inOrder = (owner: Slot | undefined): Field[] =>
    fields.filter((field) => field.owner === owner).sort((a, b) => rankOf(a) - rankOf(b));
  return {
    own: inOrder(undefined),
    items: new Map(collections.map((slot) => [itemsName(builder, slot), { slot, fields: inOrder(slot) }])),
  };
}

/** What a user sets comes first, and the bookkeeping of adoption last. */
function rankOf({ isInput, isIdentifier, name, owner }: Field): number {
  if (isInput || (owner && name === 'key')) return 0;
  if (/[rR]eadOnly\d*$/.test(name)) return 3;
  return isIdentifier ? 2 : 1;
}

function schemaOf({ own, items }: Used, instanceCount: number, writer: SchemaWriter): JsonObject {
  const declarations = own.map((field) => {
    const collection = items.get(field.name);
    if (!collection) return [field.name, writer.declare(field, field.values.size === instanceCount)];
    const { slot, fields } = collection;
    const members = fields.map((one) => [one.name, writer.declare(one, one.values.size === slot.members.length)]);
    return [
      field.name,
      writer.declare(field, true, `[]${writer.nameType([slot.id, 'item'], Object.fromEntries(members))}`),
    ];
  });
  return Object.fromEntries(declarations);
}

/** Every value is written, so that changing a default later changes no instance. */
function specOf(instance: Instance, { own, items }: Used, withPlaceholders: boolean): JsonObject {
  function valuesOf(expansion: Expansion, fields: readonly Field[], listed: Used['items']): JsonObject {
    const entries = fields.flatMap(({ name, values }): [string, Json][] => {
      const collection = listed.get(name);
      if (collection) {
        const members = collection.slot.byInstance.get(instance) ?? [];
        return [[name, members.map((member) => valuesOf(member, collection.fields, new Map()))]];
      }
      const json = values.get(expansion);
      const isLeftOut = json === undefined || (!withPlaceholders && holdsPlaceholder(json));
      return isLeftOut ? [] : [[name, json]];
    });
    return Object.fromEntries(entries);
  }
  return valuesOf(instance, own, items);
}

function instanceOf(instance: Instance, kind: string, used: Used): GraphInstance {
  const { group, members } = instance;
  return {
    group,
    document: {
      apiVersion: `kro.run/${VERSION}`,
      kind,
      metadata: { name: group.name, namespace: group.namespace },
      spec: specOf(instance, used, false),
    },
    slots: new Map(Array.from(members, ([id, { slot }]) => [id, slot.id])),
  };
}

function precomputedIn({ own, items }: Used): Graph['precomputed'] {
  const listed = (fields: readonly Field[], prefix: string): Graph['precomputed'] =>
    fields.flatMap(({ name, precomputed }) =>
      precomputed ? [{ field: `${prefix}${name}`, reason: precomputed }] : [],
    );
  return [...listed(own, ''), ...[...items].flatMap(([name, { fields }]) => listed(fields, `${name}[].`))];
}
