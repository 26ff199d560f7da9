import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate, Resource, Skip } from '../model/estate.js';
import { describeFailure } from '../model/internal-error.js';

const FAILED: Skip = {
  reason: 'ack-adopt failed while mapping it.',
  alternative: 'Check the types of its attributes and of those folded into it. If they are right, report a bug.',
};

/** Confines an unexpected exception to the resource that was being planned. A plan that had one is thrown away. */
export class Failures {
  readonly #found = new Map<string, Diagnostic>();

  get isEmpty(): boolean {
    return this.#found.size === 0;
  }

  /** Undefined if `work` throws. */
  contain<T>({ id, address, at }: Resource, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      const message = `ack-adopt failed while mapping ${address} (${describeFailure(error)}).`;
      this.#found.set(id, {
        severity: 'error',
        code: 'mapping-failed',
        message,
        remedy: FAILED.alternative,
        at,
        subject: id,
      });
      return undefined;
    }
  }

  /** The estate with those resources skipped. One that was written inside another takes that other with it. */
  setAside(estate: Estate, hosts: ReadonlyMap<string, string>): Estate {
    const ids = new Set(Array.from(this.#found.keys(), (id) => hosts.get(id) ?? id));
    return {
      ...estate,
      resources: estate.resources.map((resource) => (ids.has(resource.id) ? { ...resource, skip: FAILED } : resource)),
      diagnostics: [...estate.diagnostics, ...this.#found.values()],
    };
  }
}
