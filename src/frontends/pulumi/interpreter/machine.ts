import type { Span } from '../../../model/span.js';
import type { UnknownValue } from '../../../model/value.js';
import type { Findings } from '../findings.js';
import type { Expression, Language, Parameter, Pattern, Statement } from '../syntax.js';
import type { Flow } from './flow.js';
import type { Arguments, ClassObject, Dict, Exit, Runtime, Scope } from './runtime.js';

/** One run of one program. The parts of the interpreter, and the libraries, reach one another through it. */
export interface Machine {
  readonly flow: Flow;
  readonly library: Library;
  readonly findings: Findings;
  /** The language of the code being run, and the call or operation that it has reached. */
  language: Language;
  at: Span;
  /** Counts work against the limit of steps. */
  spend(steps: number): void;
  evaluate(node: Expression, scope: Scope): Runtime;
  execute(body: readonly Statement[], scope: Scope): Exit | undefined;
  bind(target: Pattern, value: Runtime, scope: Scope, declares: boolean): void;
  call(callee: Runtime, args: Arguments): Runtime;
  member(object: Runtime, name: string): Runtime;
  importModule(name: string, member: string | undefined, scope: Scope): Runtime;
  /** The result of code that is not followed. If that code might create resources, the inventory is incomplete. */
  unfollowed(what: string, mayCreate: boolean): UnknownValue;
}

/** Everything that the program does not define itself. */
export interface Library {
  /** The path of a package that the program imports. */
  pathOfPackage(name: string, language: Language): string;
  knows(path: string): boolean;
  constant(path: string): Runtime | undefined;
  /** Undefined if the function is not known. */
  call(machine: Machine, path: string, args: Arguments): Runtime | undefined;
  /** A method of a string, list or dictionary. */
  method(machine: Machine, receiver: Runtime, name: string): Runtime | undefined;
  /** Lets the SDK watch the construction of a class that extends `base`. */
  construct(
    machine: Machine,
    base: string,
    type: ClassObject,
    instance: Dict,
    args: Arguments,
  ): Construction | undefined;
}

export interface Construction {
  /** An argument as the constructor is to see it. */
  pass(parameter: Parameter, value: Runtime, isDefault: boolean): Runtime;
  finish(): void;
}
