import { asUnknown } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { contains } from '../interpreter/operators.js';
import { type Arguments, external, native, type Runtime } from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';
import { type Functions, IDENTITY, type LibraryFunction, positional } from './define.js';
import { MAP_METHODS, PYTHON_DICT_METHODS } from './dictionaries.js';
import { JAVASCRIPT_LIST_METHODS, PYTHON_LIST_METHODS } from './list-methods.js';
import { JAVASCRIPT_STRING_METHODS, PYTHON_STRING_METHODS, REGEXP_METHODS } from './strings.js';

/** An Output or a promise is kept as its value, so `apply` and `then` only call their callback with it. */
const apply: LibraryFunction = (machine, { positional: [value = UNDEFINED, callback], keywords }) => {
  const run = callback ?? keywords?.store.entries.get('func');
  return run && machine.flow.defer(machine.at, () => machine.call(run, { positional: [value] }));
};

// biome-ignore lint/suspicious/noThenProperty: a table of methods, which is never awaited
const OUTPUT_METHODS: Functions = { apply, then: apply, catch: IDENTITY, promise: IDENTITY };
const OBJECT_METHODS: Functions = { hasOwnProperty: positional(contains) };
const FUNCTION_METHODS: Functions = {
  bind: positional((_, closure, receiver, ...bound) =>
    closure.is === 'closure' && bound.length === 0 ? { ...closure, receiver } : undefined,
  ),
};

/** Methods of Python's lists and dictionaries that are not modelled. Naming them tells them from a field. */
const UNMODELLED = /^(clear|popitem|remove|discard|reverse|count|union|difference|intersection)$/;

function tablesOf(machine: Machine, receiver: Runtime): Functions[] {
  const isPython = machine.language === 'python';
  const [strings, lists] = isPython
    ? [PYTHON_STRING_METHODS, PYTHON_LIST_METHODS]
    : [JAVASCRIPT_STRING_METHODS, JAVASCRIPT_LIST_METHODS];
  switch (receiver.is) {
    case 'string':
      return [strings];
    case 'number':
    case 'bool':
      return isPython ? [] : [strings];
    case 'array':
      return [lists];
    case 'closure':
      return [FUNCTION_METHODS];
    case 'unknown':
      return isPython ? [strings, PYTHON_DICT_METHODS] : [strings, lists];
    case 'dict':
      if (receiver.store.kind === 'map') return [MAP_METHODS];
      if (receiver.store.kind === 'regexp') return [REGEXP_METHODS];
      if (!isPython) return [OBJECT_METHODS];
      return receiver.store.class || receiver.store.kind ? [] : [PYTHON_DICT_METHODS];
    default:
      return [];
  }
}

export function methodOf(machine: Machine, receiver: Runtime, name: string): Runtime | undefined {
  const tables = [...tablesOf(machine, receiver), ...(receiver.is === 'closure' ? [] : [OUTPUT_METHODS])];
  // Strings and lists both have it, and they differ.
  const isAmbiguous = receiver.is === 'unknown' && name === 'concat';
  const run = isAmbiguous ? undefined : tables.find((table) => Object.hasOwn(table, name))?.[name];
  const isUnmodelled =
    receiver.is === 'dict' && machine.language === 'python' && tables.length > 1 && UNMODELLED.test(name);
  if (!run && !isUnmodelled && (receiver.is !== 'array' || name.startsWith('__'))) return undefined;

  return native((args: Arguments) => {
    const all = { ...args, positional: [receiver, ...args.positional] };
    const result = run?.(machine, all);
    if (result) return result;
    const library = machine.language === 'python' ? 'py' : 'js';
    const unknown = machine.call(external(`${library}.${name} method`), all);
    return receiver.is === 'unknown' ? asUnknown(receiver) : unknown;
  });
}
