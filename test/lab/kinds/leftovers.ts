/**
 * Types and `type.attribute` paths that a Kind may name although today's schemas lack them: those of AWS provider 5,
 * which older code and state still hold. Keep it sorted.
 */
export const LEFTOVERS: readonly string[] = [];
