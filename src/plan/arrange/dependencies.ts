import { remembered } from '../../model/collections.js';
import { wavesOf } from './order.js';

/** The resource ids of the objects that one object comes after. */
export interface Needs {
  /** Those that it refers to, and the few that it names explicitly. */
  readonly dependsOn: readonly string[];
  /** A long `depends_on`. All the instances of a block share the set, which may be as large as the estate. */
  readonly awaits: ReadonlySet<string>;
}

interface Dependant {
  readonly id: string;
  readonly references: Iterable<string>;
  readonly explicit: readonly string[];
}

const WORTH_SHARING = 32;
const NONE: ReadonlySet<string> = new Set();

/** Each object's needs and wave, by its resource id. */
export function arrangeDependencies(objects: readonly Dependant[]): Map<string, Needs & { readonly wave: number }> {
  const ids = new Set(objects.map(({ id }) => id));
  const graph = new Map<string, readonly string[]>();
  const junctions = new Set<string>();
  const shared = remembered((explicit: readonly string[]) => {
    const junction = `\n${junctions.size}`;
    const awaits = new Set(explicit.filter((id) => ids.has(id)));
    junctions.add(junction);
    graph.set(junction, [...awaits]);
    return { junction, awaits };
  });

  const needs = objects.map(({ id, references, explicit }) => {
    const long = explicit.length >= WORTH_SHARING ? shared(explicit) : undefined;
    const named = new Set([...references, ...(long ? [] : explicit)]);
    const dependsOn = [...named].filter((need) => need !== id && ids.has(need)).sort();
    graph.set(id, long?.awaits.size ? [...dependsOn, long.junction] : dependsOn);
    return { id, dependsOn, awaits: long?.awaits ?? NONE };
  });
  const waves = wavesOf(graph, junctions);
  return new Map(needs.map(({ id, ...own }) => [id, { ...own, wave: waves.get(id) ?? 1 }]));
}
