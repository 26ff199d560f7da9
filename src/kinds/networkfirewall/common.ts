import { convert, type Rule, untilDiscovered, withRules } from '../../mapping/index.js';

export const NOT_FOUND = ['ResourceNotFoundException'];

/** A controller's log cannot stand in: it never reads the description or the key, yet every update sends them. */
export const UNTIL_DISCOVERED = untilDiscovered(
  'The controller compares it with what Network Firewall filled in, lists in order, and an update replaces it whole.',
);

/** Terraform writes a map of structs as blocks, each with a `key` and the struct in a block of its own. */
export function keyedBlocks(to: string, block: string): Rule {
  return convert(to, (blocks) => {
    const entries = blocks.items().map((one) => [one.get('key').string() ?? '', withRules(one.get(block))] as const);
    return new Map(entries);
  });
}
