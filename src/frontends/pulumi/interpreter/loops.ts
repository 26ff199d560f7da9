import { asLoopVariable } from '../../../eval/operators.js';
import type { InstanceKey } from '../../../model/estate.js';
import { numberValue, printableText } from '../../../model/value.js';
import { callsIn, dottedName, type While } from '../syntax.js';
import { asUnknown, freeze, isMarked, iterate, remark } from './data.js';
import type { Machine } from './machine.js';
import { branchTest } from './operators.js';
import { childScope, type Exit, now, type Runtime, type Scope } from './runtime.js';

const CONVERTS = /Args$|^(str|int|len|stringify|dumps|(to)?(String|[lL]ower|[uU]pper)(Case)?)$/;
const COMBINES = /^(append|push|add|join|split|replace|get|apply|format|concat|interpolate)$/;
/** An iteration costs far more than an expression, and this stops an endless loop after a million. */
const STEPS_PER_ITERATION = 20;
const creating = new WeakMap<object, boolean>();

/** Whether code looks as if it constructs resources, so that the loop around it is the one that repeats them. */
export function mayConstruct(code: object): boolean {
  let found = creating.get(code);
  if (found === undefined) {
    const names = callsIn(code).map(({ callee }) => dottedName(callee).at(-1) ?? 'apply');
    found = names.some((name) => !CONVERTS.test(name) && !COMBINES.test(name));
    creating.set(code, found);
  }
  return found;
}

type Visit = (item: Runtime, index: Runtime) => Exit | undefined;

/** Visits each item; if they are unknown, one unknown item stands for all. */
export function forEachItem(machine: Machine, iterable: Runtime, constructs: boolean, visit: Visit): Exit | undefined {
  const { flow } = machine;
  const items = iterate(iterable);
  if (!Array.isArray(items)) {
    flow.repeat(items, () => visit(flow.oneOf(asUnknown(items), [iterable]), asUnknown(items)));
    return undefined;
  }

  const depth = flow.depth;
  const controls = flow.controls.length;
  if (isMarked(iterable)) flow.controls.push({ value: freeze(iterable), born: now(), isCondition: false });
  const stamp = (variable: Runtime): Runtime => (constructs ? remark(variable, asLoopVariable) : variable);
  try {
    // A list that grows while it is walked is walked to its new end.
    for (let index = 0, walked = items; index < walked.length; index++) {
      const item = walked[index] as Runtime;
      const exit = iteration(machine, keyOf(item, index), () => visit(stamp(item), stamp(numberValue(index))));
      if (exit) return exit.is === 'return' ? exit : undefined;
      if (iterable.is === 'array' && iterable.store.items.length !== walked.length) {
        const current = iterate(iterable);
        walked = Array.isArray(current) ? current : [];
        machine.spend(walked.length);
      }
    }
    return undefined;
  } finally {
    flow.controls.length = controls;
    flow.land(depth, 'break');
  }
}

export function runWhile(machine: Machine, loop: While, outer: Scope): Exit | undefined {
  const { flow } = machine;
  const depth = flow.depth;
  const stamps = mayConstruct(loop.body);
  const runBody = (): Exit | undefined => {
    if (loop.counters.length === 0) return machine.execute(loop.body, outer);
    // Each iteration has its own copies of the counters, which its closures keep.
    const scope = childScope(outer);
    const copies = loop.counters.flatMap((name) => {
      const counter = outer.variables.entries.get(name);
      return counter ? [[name, stamps ? remark(counter, asLoopVariable) : counter] as const] : [];
    });
    for (const [name, copy] of copies) scope.variables.entries.set(name, copy);
    const exit = machine.execute(loop.body, scope);
    for (const [name, copy] of copies) {
      const current = scope.variables.entries.get(name);
      if (current !== copy) flow.write(outer.variables, name, current);
    }
    return exit;
  };

  try {
    for (let index = 0; ; index++) {
      const isForced = index === 0 && loop.runsOnce;
      const test = isForced ? undefined : branchTest(machine.language, machine.evaluate(loop.test, outer));
      if (test?.is === 'bool' && !test.value) return undefined;
      const undecided = test?.is === 'unknown' ? test : flow.pendingJump(depth);
      if (undecided) {
        flow.repeat(undecided, () => {
          const exit = runBody();
          machine.execute(loop.update, outer);
          machine.evaluate(loop.test, outer);
          return exit;
        });
        return undefined;
      }
      machine.at = loop.at;
      const exit = iteration(machine, index, runBody);
      if (exit) return exit.is === 'return' ? exit : undefined;
      machine.execute(loop.update, outer);
    }
  } finally {
    flow.land(depth, 'break');
  }
}

/** Returns the jump that ends the loop, if there is one. */
function iteration(machine: Machine, key: InstanceKey, run: () => Exit | undefined): Exit | undefined {
  const { flow } = machine;
  const depth = flow.depth;
  machine.spend(STEPS_PER_ITERATION);
  flow.loopKeys.push(key);
  try {
    const exit = run();
    return exit?.is === 'continue' ? undefined : exit;
  } finally {
    flow.loopKeys.pop();
    flow.land(depth, 'continue');
  }
}

/** A string item, or the key of an entry; otherwise the position. */
function keyOf(item: Runtime, index: number): InstanceKey {
  const isEntry = item.is === 'array' && item.store.items.length === 2 && !item.origin?.marked.secret;
  const label = isEntry ? item.store.items[0] : item;
  return (label?.is === 'string' && printableText(label)) || index;
}
