import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, objectOf } from '../../model/json.js';
import type { AckObject, Plan } from '../../plan/plan.js';
import { asWritten, type EarlierGraph, type Graph } from '../graph.js';
import { withJsonAt } from '../json.js';
import { objectKey, objectsOf, type Statuses } from './objects.js';
import type { UpdateTools } from './update.js';

export function statusesIn(plan: Plan): Statuses {
  let objects: ReadonlyMap<string, AckObject> | undefined;
  return (key) => {
    objects ??= new Map(plan.objects.map((object) => [objectKey(object.kind.id, object.name), object]));
    const object = objects.get(key);
    return Object.entries(object?.kind.facts ?? {}).reduce<JsonObject>((known, [name, { status }]) => {
      const text = object?.facts.get(name);
      return status && text !== undefined ? withJsonAt(known, `status.${status}`, text) : known;
    }, {});
  };
}

/** By resource id: whether the earlier graph and instance give a member what `fresh` does, `read-only` aside. */
export function currentMembers(earlier: EarlierGraph, fresh: Graph, tools: UpdateTools): Map<string, boolean> {
  const { spec, instances } = earlier.onDisk();
  const wanted = objectOf(asWritten(fresh).spec);
  const entries = fresh.instances.flatMap((instance) => {
    const before = objectsOf(spec, instances.get(instance.group.name) ?? {}, tools.expander, tools.statuses);
    const after = objectsOf(wanted, asWritten(instance), tools.expander, tools.statuses);
    return instance.group.members.map(({ resource, kind, name }) => {
      const [was, is] = [before, after].map(({ made }) => made.get(objectKey(kind.id, name))?.fields);
      return [resource.id, was !== undefined && isDeepStrictEqual(was, is)] as const;
    });
  });
  return new Map(entries);
}
