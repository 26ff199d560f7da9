import { groupBy } from '../../model/collections.js';
import type { Resource, Unit } from '../../model/estate.js';
import { unitsAround } from '../../model/scope.js';
import type { AckObject, Plan } from '../../plan/plan.js';
import { Expander } from '../cel/expander.js';

/** What all the graphs of a plan share. */
export interface GraphContext {
  readonly plan: Plan;
  readonly units: ReadonlyMap<string, Unit>;
  /** By resource id. */
  readonly objects: ReadonlyMap<string, AckObject>;
  /** By outermost unit, whatever their verdicts. */
  readonly resources: ReadonlyMap<Unit | undefined, readonly Resource[]>;
  readonly expander: Expander;
}

export function contextOf(plan: Plan): GraphContext {
  const units = new Map(plan.estate.units.map((unit) => [unit.id, unit]));
  return {
    plan,
    units,
    objects: new Map(plan.objects.map((object) => [object.resource.id, object])),
    resources: groupBy(plan.estate.resources, (resource) => unitsAround(resource, units)[0]),
    expander: new Expander(),
  };
}
