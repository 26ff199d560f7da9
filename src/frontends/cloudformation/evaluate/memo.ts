import { EvaluationError } from '../../../eval/call.js';

/** Computes each key once, on demand, and refuses one that needs itself. */
export class Memo<T> {
  readonly #done = new Map<string, { readonly result: T }>();
  readonly #started = new Set<string>();

  constructor(
    private readonly noun: string,
    private readonly compute: (key: string) => T,
  ) {}

  get(key: string): T {
    const done = this.#done.get(key);
    if (done) return done.result;
    if (this.#started.has(key)) throw new EvaluationError(`the ${this.noun} ${key} depends on itself`);
    this.#started.add(key);
    try {
      const result = this.compute(key);
      this.#done.set(key, { result });
      return result;
    } finally {
      this.#started.delete(key);
    }
  }

  clear(): void {
    this.#done.clear();
  }
}
