import type { JsonObject } from '../../model/json.js';
import type { Inspection } from './graph.js';

type GraphCheck = (rgd: JsonObject, instances: readonly JsonObject[], heldBack: readonly JsonObject[]) => Inspection;

/** Holds a graph and its instances against kro's rules. Instances that are held back may lack required fields. */
export async function checkGraph(
  rgd: JsonObject,
  instances: readonly JsonObject[],
  heldBack: readonly JsonObject[] = [],
): Promise<Inspection> {
  return (await loadGraphCheck())(rgd, instances, heldBack);
}

/** `checkGraph` for a caller that cannot wait. */
export async function loadGraphCheck(): Promise<GraphCheck> {
  const { inspect } = await import('./graph.js');
  return (rgd, instances, heldBack) => {
    try {
      return inspect(rgd, instances, heldBack);
    } catch (error) {
      // An object in place of a name has no text, and aliases can nest without end.
      if (!(error instanceof RangeError || error instanceof TypeError)) throw error;
      const faults = ['it is too malformed, or nested too deeply, to be checked.'];
      return { faults, ownFaults: faults, misfits: new Map(), members: new Map() };
    }
  };
}
