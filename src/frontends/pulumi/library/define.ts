import type { Operator } from '../../../model/value.js';
import { compute, freeze, type PlainFunction } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, isContainer, type Runtime } from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';

/** A method is a function whose first argument is its receiver. Undefined means that this use is not modelled. */
export type LibraryFunction = (machine: Machine, args: Arguments) => Runtime | undefined;
export type Functions = Readonly<Record<string, LibraryFunction>>;

/** A function of plain data. `keywords` names its parameters, for Python. */
export function plain(run: PlainFunction, operator?: Operator, keywords: readonly string[] = []): LibraryFunction {
  return (machine, args) => {
    const given = [...args.positional, ...(args.rest ? [args.rest] : [])];
    for (const [name, value] of args.keywords?.store.entries ?? []) {
      if (!keywords.includes(name)) return undefined;
      given[keywords.indexOf(name)] = value;
    }
    const operands = Array.from(given, (value) => value ?? UNDEFINED);
    const result = compute(run, operands, operator);
    for (const value of [...operands, result]) machine.spend(weightOf(value));
    return result;
  };
}

/** A function whose arguments all come by position. Those that `run` names and the call omits are `undefined`. */
export function positional(run: (machine: Machine, ...args: Runtime[]) => Runtime | undefined): LibraryFunction {
  return (machine, args) => {
    if (args.keywords) return undefined;
    const missing = Math.max(run.length - 1 - args.positional.length, 0);
    const padding = Array.from({ length: missing }, () => args.rest ?? UNDEFINED);
    return args.rest && padding.length === 0 ? undefined : run(machine, ...args.positional, ...padding);
  };
}

export const IDENTITY: LibraryFunction = (_, args) => args.positional[0] ?? args.rest ?? UNDEFINED;
export const NO_EFFECT: LibraryFunction = () => UNDEFINED;

/** About how many steps it takes to walk a value. */
export function weightOf(runtime: Runtime): number {
  if (runtime.is === 'string') return runtime.value.length >> 4;
  if (!isContainer(runtime)) return 0;
  freeze(runtime);
  return runtime.store.frozen?.size ?? 0;
}

/** The entries of a table of functions, under each of the prefixes. */
export function under(prefixes: readonly string[], functions: Functions): [string, LibraryFunction][] {
  return prefixes.flatMap((prefix) =>
    Object.entries(functions).map(([name, run]): [string, LibraryFunction] => [`${prefix}.${name}`, run]),
  );
}
