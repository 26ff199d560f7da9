import type { Layout, Member, Slot } from './layout.js';

/** Which resources of a graph may read which. kro refuses a cycle, so the reference that would close one is left out. */
export class Dependencies {
  readonly #reads = new Map<Slot, Set<Slot>>();

  /** Each function gives the siblings that a member needs. Those of an earlier one are the last to be left out. */
  constructor({ slots }: Layout, needs: readonly ((member: Member) => readonly Member[])[]) {
    for (const siblingsOf of needs) {
      for (const slot of slots) {
        const reads = this.#reads.get(slot) ?? new Set<Slot>();
        this.#reads.set(slot, reads);
        for (const other of new Set(slot.members.flatMap(siblingsOf).map((sibling) => sibling.slot))) {
          if (!this.reaches(other, slot)) reads.add(other);
        }
      }
    }
  }

  /** The graph's status, which has no slot, may read them all. */
  mayRead(reader: Slot | undefined, slot: Slot): boolean {
    return reader === undefined || (this.#reads.get(reader)?.has(slot) ?? false);
  }

  /** Whether one reads the other, directly or not, or is the other. */
  reaches(start: Slot, goal: Slot): boolean {
    const seen = new Set([start]);
    for (const slot of seen) for (const next of this.#reads.get(slot) ?? []) seen.add(next);
    return seen.has(goal);
  }
}
