import { type Builtin, EvaluationError } from '../../../eval/call.js';
import type { Span } from '../../../model/span.js';
import { unknownValue, type Value } from '../../../model/value.js';
import type { Expression } from '../syntax/tree.js';

/** What an expression can see beyond its own loop variables. */
export interface Host {
  /** The absolute path of the root module. */
  readonly workingDirectory?: string;
  /** Resolves the names that a reference starts with, and says how many of them that took. */
  resolve(names: readonly string[]): readonly [value: Value, namesUsed: number];
  function(name: string): Builtin | undefined;
  /** Counts turns of a loop, and throws once there have been too many. */
  spend(turns: number, at: Span): void;
}

interface Binding {
  readonly name: string;
  readonly value: Value;
  readonly outer: Binding | undefined;
}

export interface Scope {
  readonly host: Host;
  readonly bindings?: Binding;
  /** Inside `try` and `can`: collects the variables that the outcome may depend on. */
  readonly reads?: Value[];
  /** Inside an instance that may not exist, which Terraform then would not evaluate. */
  readonly isHypothetical?: boolean;
}

export type Evaluate = (expression: Expression, scope: Scope) => Value;

export function bind(scope: Scope, name: string, value: Value): Scope {
  const { host, reads, isHypothetical } = scope;
  return { host, reads, isHypothetical, bindings: { name, value, outer: scope.bindings } };
}

export function boundValue(scope: Scope, name: string): Value | undefined {
  let binding = scope.bindings;
  while (binding && binding.name !== name) binding = binding.outer;
  return binding?.value;
}

/** The value, or the error that Terraform would give instead. */
export function attempt(compute: () => Value): Value | EvaluationError {
  try {
    return compute();
  } catch (error) {
    if (error instanceof EvaluationError) return error;
    throw error;
  }
}

/** For a value that Terraform may never need, so that its failure is no error yet. */
export function orUnknown(outcome: Value | EvaluationError, at: Span): Value {
  return outcome instanceof EvaluationError ? unknownValue({ cause: 'error', message: outcome.message, at }) : outcome;
}
