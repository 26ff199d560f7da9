import { unknownValue } from '../../../model/value.js';
import type { Statement, Try } from '../syntax.js';
import { forEachItem, mayConstruct, runWhile } from './loops.js';
import type { Machine } from './machine.js';
import { copyEntries } from './members.js';
import { branchTest, not, type Test } from './operators.js';
import { childScope, type Exit, now, type Scope, Thrown } from './runtime.js';

export function executeBlock(machine: Machine, body: readonly Statement[], scope: Scope): Exit | undefined {
  const { controls } = machine.flow;
  const held = controls.length;
  try {
    for (const statement of body) {
      const exit = executeStatement(machine, statement, scope);
      if (exit) return exit;
    }
    return undefined;
  } finally {
    if (controls.length > held) controls.length = held;
  }
}

function executeStatement(machine: Machine, node: Statement, scope: Scope): Exit | undefined {
  switch (node.is) {
    case 'evaluate':
      machine.evaluate(node.value, scope);
      return undefined;
    case 'return':
      return { is: 'return', value: machine.evaluate(node.value, scope) };
    case 'break':
    case 'continue':
      return { is: node.is };
    case 'if':
      return executeIf(machine, node, scope);
    case 'block':
      return executeScoped(machine, node, scope);
    case 'while':
      return runWhile(machine, node, scope);
    case 'forEach':
      return forEachItem(machine, machine.evaluate(node.iterable, scope), mayConstruct(node.body), (item) => {
        const inner = machine.language === 'python' ? scope : childScope(scope);
        machine.bind(node.target, item, inner, node.declares);
        return machine.execute(node.body, inner);
      });
    case 'try':
      return executeTry(machine, node, scope);
    case 'throw':
      if (machine.flow.catchers > 0) throw new Thrown();
      // The deployed program did not stop here, so what follows is still worth reading.
      if (!machine.flow.rehearsing) machine.findings.gap('the program throws with the configuration given', node.at);
      return undefined;
    case 'importAll':
    case 'exportAll':
      copyModule(machine, node, scope);
      return undefined;
  }
}

/** Notes that `test` came out as it did, until the current block ends. */
export function hold(machine: Machine, test: Test): void {
  if (test.is !== 'bool' || !test.from) return;
  machine.flow.controls.push({ value: test.value ? test : not(test), born: now(), isCondition: true });
}

function executeIf(machine: Machine, node: Statement & { is: 'if' }, scope: Scope): Exit | undefined {
  const { flow } = machine;
  const test = branchTest(machine.language, machine.evaluate(node.test, scope));
  if (test.is === 'unknown') {
    return flow.fork(
      test,
      () => machine.execute(node.yes, scope),
      () => machine.execute(node.no, scope),
    );
  }
  const held = flow.controls.length;
  hold(machine, test);
  const exit = machine.execute(test.value ? node.yes : node.no, scope);
  // After a guard such as `if (!enabled) return`, the rest of the block is conditional too.
  if (!endsInJump(test.value ? node.no : node.yes)) flow.controls.length = held;
  return exit;
}

function endsInJump(body: readonly Statement[]): boolean {
  const last = body.at(-1);
  if (last?.is === 'block') return !last.breakable && endsInJump(last.body);
  return last?.is === 'return' || last?.is === 'continue' || last?.is === 'break';
}

function executeScoped(machine: Machine, node: Statement & { is: 'block' }, scope: Scope): Exit | undefined {
  const depth = machine.flow.depth;
  const exit = machine.execute(node.body, childScope(scope));
  if (!node.breakable) return exit;
  // A `continue` that may have been taken belongs to the loop outside, so its doubt must last.
  if (!hasContinue(node.body)) machine.flow.land(depth, 'break');
  return exit?.is === 'break' ? undefined : exit;
}

function hasContinue(body: readonly Statement[]): boolean {
  return body.some((node) => {
    if (node.is === 'if') return hasContinue(node.yes) || hasContinue(node.no);
    return node.is === 'block' || node.is === 'try' ? hasContinue(node.body) : node.is === 'continue';
  });
}

function executeTry(machine: Machine, node: Try, scope: Scope): Exit | undefined {
  const { flow } = machine;
  const { surprises, catchers } = flow;
  let exit: Exit | undefined;
  let threw = false;
  if (node.handlers.length > 0) flow.catchers++;
  try {
    exit = machine.execute(node.body, scope);
  } catch (error) {
    if (!(error instanceof Thrown) || node.handlers.length === 0) throw error;
    threw = true;
  }
  flow.catchers = catchers;

  const failure = unknownValue({ cause: 'lookup', message: 'it depends on whether a call fails', at: node.at });
  const handle = ([handler, ...others]: Try['handlers']): Exit | undefined => {
    if (!handler) return exit;
    const run = (): Exit | undefined => machine.execute(handler, scope);
    return threw && others.length === 0 ? run() : flow.fork(failure, run, () => handle(others));
  };
  const outcome = threw || flow.surprises > surprises ? handle(node.handlers) : exit;
  return machine.execute(node.cleanup, scope) ?? outcome;
}

function copyModule(machine: Machine, node: Statement & { is: 'importAll' | 'exportAll' }, scope: Scope): void {
  const module = machine.evaluate(node.module, scope);
  const target = node.is === 'exportAll' ? scope.variables.entries.get('exports') : undefined;
  if (target?.is === 'dict') copyEntries(machine, target, module);
  else if (module.is === 'external') scope.wildcards.push(module.path);
  else if (module.is === 'dict') {
    for (const [name, value] of module.store.entries) {
      if (!name.startsWith('_')) machine.flow.write(scope.variables, name, value);
    }
  }
}
