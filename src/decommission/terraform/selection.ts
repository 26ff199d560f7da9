import { addTo } from '../../model/collections.js';
import type { Resource } from '../../model/estate.js';
import type { Entry } from '../../plan/plan.js';
import { Obstacle } from './code-file.js';

/** Which of the promoted resources a patch lets go of. It shrinks until nothing stands in the way. */
export class Selection {
  /** By id. */
  readonly leaving: Map<string, Resource>;
  /** The promoted resources that stay, each with the reason. */
  readonly leftOut = new Map<Resource, string>();
  /** The module calls that stay although everything in them leaves, by their address without keys. */
  readonly keptCalls = new Set<string>();
  readonly #relatives = new Map<string, Resource[]>();

  /** `entries` are those of the resources that the code declares, promoted or not. */
  constructor(promoted: readonly Resource[], entries: readonly Entry[]) {
    this.leaving = new Map(promoted.map((resource) => [resource.id, resource]));
    const staying: [child: Resource, parent: Resource][] = [];
    for (const { resource, object, parents } of entries) {
      for (const { resource: parent } of object ? [] : parents) {
        if (parent.deployment !== resource.deployment) continue;
        addTo(this.#relatives, resource.id, parent);
        addTo(this.#relatives, parent.id, resource);
        if (!this.leaving.has(resource.id)) staying.push([resource, parent]);
      }
    }
    for (const [child, { id }] of staying) {
      this.leaveOut([id], `${child.address} is part of it, and also of an object that is not promoted.`);
    }
  }

  /** Grows with every decision, so a patch that was drafted at another count is out of date. */
  get decisions(): number {
    return this.leftOut.size + this.keptCalls.size;
  }

  /** An object and its folded children stay together, or both tools would write to it. */
  leaveOut(ids: readonly string[], reason: string): void {
    const queue = ids.map((id) => [id, reason] as const);
    for (const [id, why] of queue) {
      const resource = this.leaving.get(id);
      if (!resource) continue;
      this.leaving.delete(id);
      this.leftOut.set(resource, why);
      const together = `It is one ACK object with ${resource.address}, which stays.`;
      for (const relative of this.#relatives.get(id) ?? []) queue.push([relative.id, together]);
    }
  }
}

/** Runs a change, and hands over the reason if it meets an `Obstacle`. */
export function unlessObstructed(change: () => void, otherwise: (reason: string) => void): void {
  try {
    change();
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    otherwise(error.message);
  }
}
