import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate, Resource, Skip } from '../model/estate.js';

const FAULTY: Skip = {
  reason: 'ack-adopt failed while mapping it.',
  alternative: 'Check the types of its attributes and of those folded into it. If they are right, report a bug.',
};

/** Confines an unexpected exception to the resource that was being planned. A plan that had one is thrown away. */
export class Faults {
  readonly #found = new Map<string, Diagnostic>();

  get isEmpty(): boolean {
    return this.#found.size === 0;
  }

  /** Undefined if `work` throws. */
  contain<T>({ id, address, at }: Resource, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      // An exception's own message may quote a secret.
      const message = `ack-adopt failed while mapping ${address} (${error instanceof Error ? error.name : 'Error'}).`;
      this.#found.set(id, {
        severity: 'error',
        code: 'mapping-failed',
        message,
        remedy: FAULTY.alternative,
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
      resources: estate.resources.map((resource) => (ids.has(resource.id) ? { ...resource, skip: FAULTY } : resource)),
      diagnostics: [...estate.diagnostics, ...this.#found.values()],
    };
  }
}
