import { type Kind, TIERS } from '../../mapping/kind.js';

/** Breaks ties within a wave, by the tier that the Kind's service declares. */
export function tierOf({ tier }: Kind): number {
  return TIERS.indexOf(tier);
}

/**
 * Numbers the nodes from 1 so that each follows what it depends on. What a cycle holds up goes into one wave. A junction
 * only stands for what it depends on, and takes no wave of its own.
 */
export function wavesOf(
  dependencies: ReadonlyMap<string, readonly string[]>,
  junctions: ReadonlySet<string> = new Set(),
): Map<string, number> {
  const waiting = new Map(Array.from(dependencies, ([id, needs]) => [id, needs.length]));
  const dependants = new Map<string, string[]>(Array.from(dependencies.keys(), (id) => [id, []]));
  for (const [id, needs] of dependencies) {
    for (const need of needs) dependants.get(need)?.push(id);
  }

  const waves = new Map<string, number>();
  let current = [...waiting].filter(([, count]) => count === 0).map(([id]) => id);
  for (let wave = 1; waiting.size > 0; wave += 1) {
    if (current.length === 0) current = cyclesAmong(waiting, dependencies);
    for (const id of current) {
      waves.set(id, wave);
      waiting.delete(id);
    }
    const next: string[] = [];
    const freed = current.flatMap((id) => dependants.get(id) ?? []);
    for (const dependant of freed) {
      const count = waiting.get(dependant);
      if (count === undefined) continue;
      waiting.set(dependant, count - 1);
      if (count !== 1) continue;
      if (!junctions.has(dependant)) next.push(dependant);
      else if (waiting.delete(dependant)) for (const id of dependants.get(dependant) ?? []) freed.push(id);
    }
    current = next;
  }
  return waves;
}

/** Every waiting node waits for another, so following the first of them always ends in a cycle. */
function cyclesAmong(
  waiting: ReadonlyMap<string, number>,
  dependencies: ReadonlyMap<string, readonly string[]>,
): string[] {
  const visited = new Set<string>();
  const inCycles: string[] = [];
  for (const start of waiting.keys()) {
    const trail: string[] = [];
    let id: string | undefined = start;
    while (id !== undefined && !visited.has(id)) {
      visited.add(id);
      trail.push(id);
      id = dependencies.get(id)?.find((need) => waiting.has(need));
    }
    const closesAt = id === undefined ? -1 : trail.indexOf(id);
    if (closesAt >= 0) inCycles.push(...trail.slice(closesAt));
  }
  return inCycles;
}
