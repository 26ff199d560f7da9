import { groupBy } from '../../model/collections.js';
import type { Resource, Unit } from '../../model/estate.js';
import { unitsAround } from '../../model/scope.js';
import type { AckObject, Entry, Plan } from '../../plan/plan.js';
import { Expander } from '../cel/expander.js';

/** What all the graphs of a plan share. */
export interface GraphContext {
  readonly plan: Plan;
  readonly units: ReadonlyMap<string, Unit>;
  /** By resource id. */
  readonly objects: ReadonlyMap<string, AckObject>;
  /** By outermost unit, whatever their verdicts. */
  readonly resources: ReadonlyMap<Unit | undefined, readonly Resource[]>;
  /** By outermost unit, that one included. */
  readonly unitsWithin: ReadonlyMap<Unit | undefined, readonly Unit[]>;
  /** By resource id. */
  readonly entries: ReadonlyMap<string, Entry>;
  readonly expander: Expander;
}

export function contextOf(plan: Plan): GraphContext {
  const units = new Map(plan.estate.units.map((unit) => [unit.id, unit]));
  return {
    plan,
    units,
    objects: new Map(plan.objects.map((object) => [object.resource.id, object])),
    resources: groupBy(plan.estate.resources, (resource) => unitsAround(resource, units)[0]),
    unitsWithin: groupBy(plan.estate.units, ({ id }) => unitsAround({ unit: id }, units)[0]),
    entries: new Map(plan.entries.map((entry) => [entry.resource.id, entry])),
    expander: new Expander(),
  };
}
