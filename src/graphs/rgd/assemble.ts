import type { JsonObject } from '../../model/json.js';
import type { Group } from '../../plan/plan.js';
import { GraphBuilder } from '../express/builder.js';
import type { Graph, GraphInstance } from '../graph.js';
import type { GraphContext } from '../instances/context.js';
import type { Instance } from '../instances/layout.js';
import { constraintsOf } from '../schema/constraints.js';
import type { Field } from '../schema/fields.js';
import { declarationsOf, specOf } from '../schema/interface.js';
import { checkSize, ExpansionCheck } from './check.js';
import { decidePresence } from './include-when.js';
import { assumeLeftovers } from './leftovers.js';
import { resourceOf } from './resources.js';
import { statusOf } from './status.js';

export type GraphName = Pick<Graph, 'name' | 'kind' | 'plural' | 'module' | 'isPinned'>;

const VERSION = 'v1alpha1';

/** One graph for all the groups. Throws `NoGraphError` unless every instance expands to its flat objects. */
export function assembleGraph(context: GraphContext, groups: readonly Group[], graphName: GraphName): Graph {
  const { name, kind } = graphName;
  const builder = new GraphBuilder(context, groups);
  const { instances } = builder.layout;
  // Whatever is known of them now, so that the schema stays the same.
  const always = ['region', 'account'].map((one) => builder.inputs.context(one));
  const presence = decidePresence(builder);
  const resources = Array.from(presence, ([slot, when]) => resourceOf(builder, slot, when));
  assumeLeftovers(builder, resources, new Set([...presence.values()].flatMap(({ followed }) => followed)));
  const status = statusOf(builder);

  const paths = context.expander.pathsIn(resources);
  const isRead = (field: Field): boolean => paths.has(field.path);
  const constraints = constraintsOf(builder.assumptions, instances, builder.inputs, isRead);
  const fields = builder.fields.all.filter((one) => isRead(one) || constraints.rules.has(one) || always.includes(one));
  const check = new ExpansionCheck(builder, resources);
  for (const instance of instances) check.verify(instance, { ...specOf(instance, fields, true), create: false });

  const { spec, types } = declarationsOf(fields, constraints, instances);
  const graph = {
    ...graphName,
    document: {
      apiVersion: `kro.run/${VERSION}`,
      kind: 'ResourceGraphDefinition',
      metadata: { name },
      // The scope has a default, but kubectl's own validation asks for it.
      spec: { schema: { apiVersion: VERSION, kind, scope: 'Namespaced', spec, types, status }, resources },
    },
    instances: instances.map((instance) => instanceOf(instance, kind, specOf(instance, fields, false))),
    precomputed: fields.flatMap(({ path, precomputed: reason }) =>
      reason ? [{ field: path.replace('schema.spec.', ''), reason }] : [],
    ),
  };
  checkSize(graph);
  return graph;
}

function instanceOf({ group, members }: Instance, kind: string, spec: JsonObject): GraphInstance {
  return {
    group,
    document: {
      apiVersion: `kro.run/${VERSION}`,
      kind,
      metadata: { name: group.name, namespace: group.namespace },
      spec,
    },
    slots: new Map(Array.from(members, ([id, { slot }]) => [id, slot.id])),
  };
}
