import { addressOf, stepsOf } from './address.js';
import { isFlagSet, type ModuleConfig } from './config/module.js';
import { argumentOf, type Block } from './syntax/tree.js';

const KEY = /\[(\d+|"(?:[^"\\]|\\.)*")\]/g;

/** The addresses that Terraform forgets without destroying them: `removed` blocks with `destroy = false`. */
export class Removals {
  /** Without keys, which a `removed` block cannot have. */
  readonly #removed = new Set<string>();
  readonly #moves = new Map<string, string>();

  /** `module` is the address of the module instance that has the blocks. */
  add(module: string, { removals, moves }: ModuleConfig): void {
    const addressIn = ({ body }: Block, argument: string): string | undefined =>
      stepsOf(argumentOf(body, argument))?.reduce(addressOf, module);
    for (const block of removals.filter(keepsResource)) {
      const from = addressIn(block, 'from');
      if (from) this.#removed.add(from.replace(KEY, ''));
    }
    for (const block of moves) {
      const [from, to] = [addressIn(block, 'from'), addressIn(block, 'to')];
      if (from && to) this.#moves.set(from, to);
    }
  }

  /** A single instance is released by moving it to an address of its own first. */
  readonly covers = (address: string): boolean =>
    this.#removed.size > 0 &&
    startsOf(this.#afterMoves(address).replace(KEY, '')).some((one) => this.#removed.has(one));

  #afterMoves(address: string, taken: readonly string[] = []): string {
    const from = startsOf(address).findLast((one) => this.#moves.has(one) && !taken.includes(one));
    return from ? this.#afterMoves(this.#moves.get(from) + address.slice(from.length), [...taken, from]) : address;
  }
}

function keepsResource({ body }: Block): boolean {
  return body.blocks.some((block) => block.type === 'lifecycle' && isFlagSet(block, 'destroy', false));
}

/** The address, and those of everything around it, outermost first. */
function startsOf(address: string): string[] {
  return Array.from(address.matchAll(/[.[]|$/g), ({ index }) => address.slice(0, index));
}
