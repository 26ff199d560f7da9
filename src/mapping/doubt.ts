import type { Input } from './input.js';
import type { RuleContext } from './rules.js';
import type { Link } from './writer.js';

/** A place at which resources of one type name another resource. */
export interface Pointer extends Link {
  /** It counts only in a resource that sets this top-level attribute too. */
  readonly ifSet?: string;
}

export interface DoubtContext extends RuleContext {
  /** The spec, without assumed defaults. */
  readonly spec: Input;
  /** The resource's attributes in the source or, failing that, in state. */
  readonly attributes: Input;
  /** The address of a resource that names this one at such a place, or has an unknown value there and so might. */
  namerAt(pointers: readonly Pointer[]): string | undefined;
  /** Whether some resource names at such a place, or might, the same as this input does. */
  isNamedAt(pointers: readonly Pointer[], input: Input): boolean;
}

/** Gives the cause and the harm in whole sentences, or undefined. The field has no value if only a default would give it one. */
export type Doubt = (field: Input, context: DoubtContext) => string | undefined;

/** By IaC type, the attribute. Keep the result in a constant: the estate is indexed once for each. */
export function pointers(
  attributes: Readonly<Record<string, string>>,
  options: Pick<Pointer, 'nameIn' | 'ifSet'> = {},
): readonly Pointer[] {
  return Object.entries(attributes).map(([type, attribute]) => ({ type, attribute, ...options }));
}

/** For a field that AWS writes to when another resource is made. `effect` follows "AWS". */
export function sideEffectOf(causes: readonly Pointer[], effect: string): Doubt {
  return (_, { namerAt }) => {
    const cause = namerAt(causes);
    return (
      cause && `If ${cause} uses it, AWS ${effect}. Neither the source nor state need show that, and ACK would undo it.`
    );
  };
}
