import { isAtOrBelow } from '../../model/scope.js';
import { type AddressStep, addressOf, stepsOf } from './address.js';
import { isFlagSet, type ModuleConfig } from './config/module.js';
import { argumentOf, type Block } from './syntax/tree.js';

const KEY = /\[(\d+|"(?:[^"\\]|\\.)*")\]/g;

/** The addresses that Terraform forgets without destroying them: `removed` blocks with `destroy = false`. */
export class Removals {
  readonly #modules: { readonly address: string; readonly config: ModuleConfig }[] = [];

  add(address: string, config: ModuleConfig): void {
    if (config.removals.length > 0) this.#modules.push({ address, config });
  }

  readonly covers = (address: string): boolean =>
    this.#modules.some((module) => {
      const prefix = module.address && `${module.address}.`;
      if (!address.startsWith(prefix)) return false;
      // A `removed` block takes no key, so a single instance is first moved to an address that has none.
      const moved = afterMoves(address.slice(prefix.length), module.config.moves).replace(KEY, '');
      return module.config.removals.filter(keepsResource).some((block) => isAtOrBelow(moved, addressIn(block, 'from')));
    });
}

function keepsResource({ body }: Block): boolean {
  return body.blocks.some((block) => block.type === 'lifecycle' && isFlagSet(block, 'destroy', false));
}

function afterMoves(address: string, moves: readonly Block[]): string {
  const move = moves.find((block) => isAtOrBelow(address, addressIn(block, 'from')));
  if (!move) return address;
  const others = moves.filter((other) => other !== move);
  return afterMoves(addressIn(move, 'to') + address.slice(addressIn(move, 'from').length), others);
}

/** Empty, which matches nothing, if the argument is no address. */
function addressIn({ body }: Block, argument: string): string {
  const steps: readonly AddressStep[] = stepsOf(argumentOf(body, argument)) ?? [];
  return steps.reduce(addressOf, '');
}
