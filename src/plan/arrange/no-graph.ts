import { groupBy } from '../../model/collections.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Estate, Resource } from '../../model/estate.js';
import { unitsAround } from '../../model/scope.js';
import type { AckObject } from '../plan.js';

/** A unit with a single object is written flat without a word, unless its users expect a graph. */
export function unitsWithoutGraph(
  estate: Estate,
  objects: readonly AckObject[],
  isInScope: (resource: Resource) => boolean,
): Diagnostic[] {
  const expecting = estate.units.filter(({ expectsGraph, parent }) => expectsGraph && parent === undefined);
  if (expecting.length === 0) return [];
  const units = new Map(estate.units.map((unit) => [unit.id, unit]));
  const outermost = (resource: Resource): string | undefined => unitsAround(resource, units)[0]?.id;
  const members = groupBy(objects, ({ resource }) => outermost(resource));
  const leftOut = new Set(estate.resources.filter((resource) => !isInScope(resource)).map(outermost));

  return [...groupBy(expecting, ({ definition }) => definition).values()].flatMap((instances): Diagnostic | [] => {
    const [first] = instances;
    if (!first || instances.some(({ id }) => leftOut.has(id) || (members.get(id)?.length ?? 0) > 1)) return [];
    const message = `${first.definitionName} (${first.definition}) gives no graph, because no instance has more than one ACK object.`;
    return { severity: 'note', code: 'no-graph', message, at: first.at };
  });
}
