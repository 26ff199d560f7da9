import { EvaluationError } from '../../../eval/call.js';
import { unknownValue } from '../../../model/value.js';
import { type Access, type Argument, type Call, type Expression, UNDEFINED } from '../syntax.js';
import { lookUp, runUnsupported } from './bindings.js';
import { callUnknown, defineFunction } from './calls.js';
import { callBase, defineClass, superMember } from './classes.js';
import { conditional, orElse } from './conditions.js';
import { builtFrom, checkSize, iterate } from './data.js';
import type { Machine } from './machine.js';
import { copyEntries, readItem, writeItem } from './members.js';
import { interpolate, operate } from './operators.js';
import { type Arguments, arrayOf, type Dict, dictOf, external, type Runtime, type Scope } from './runtime.js';

/** Methods that are called on an unknown and cannot change what it stands for. */
const ONLY_READS = /^(get|has|includes|indexOf|join|slice|concat|keys|toString|startsWith|endsWith)$/;

export function evaluateExpression(machine: Machine, node: Expression, scope: Scope): Runtime {
  if (node.is === 'literal') return node.value;
  machine.spend(1);
  try {
    const result = evaluateNode(machine, node, scope);
    if (result.is === 'unknown' && !result.refersTo) machine.flow.surprises++;
    return result;
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    const { at, flow } = machine;
    flow.surprises++;
    if (!flow.rehearsing && flow.catchers === 0) {
      const message = `This cannot be evaluated: ${error.message}.`;
      const remedy = 'Check the configuration that it depends on, or pass a stack export.';
      machine.findings.report({ severity: 'warning', code: 'evaluation-failed', message, remedy, at });
    }
    return unknownValue({ cause: 'error', message: error.message, at });
  }
}

function evaluateNode(machine: Machine, node: Exclude<Expression, { is: 'literal' }>, scope: Scope): Runtime {
  const evaluate = (child: Expression): Runtime => machine.evaluate(child, scope);
  switch (node.is) {
    case 'name':
      return lookUp(machine, node.name, scope);
    case 'builtin':
      return external(node.path);
    case 'template':
      return interpolate(machine, node.parts.map(evaluate));
    case 'access':
      return node.object.is === 'super'
        ? superMember(machine, node, scope)
        : read(machine, node, evaluate(node.object), scope);
    case 'call':
      return evaluateCall(machine, node, scope);
    case 'array':
      return evaluateArray(machine, node.items, scope);
    case 'object':
      return evaluateObject(machine, node, scope);
    case 'function':
      return defineFunction(machine, node, scope);
    case 'class':
      return defineClass(machine, node, scope);
    case 'operation': {
      const operands = node.operands.map(evaluate);
      machine.at = node.at;
      return operate(machine, node.operator, operands);
    }
    case 'logical':
      return orElse(machine, node.operator, evaluate(node.left), node.right, scope);
    case 'conditional':
      return conditional(machine, node, scope);
    case 'assign': {
      const value = evaluate(node.value);
      machine.bind(node.target, value, scope, node.declares);
      return value;
    }
    case 'import':
      machine.at = node.at;
      return machine.importModule(node.module, node.member, scope);
    case 'super':
      return machine.unfollowed('this use of super', false);
    case 'unsupported':
      return runUnsupported(machine, node, scope);
  }
}

function read(machine: Machine, node: Access, object: Runtime, scope: Scope): Runtime {
  if (node.optional && object.is === 'null') return builtFrom([object], UNDEFINED);
  const key = machine.evaluate(node.key, scope);
  machine.at = node.at;
  return !node.subscript && key.is === 'string' ? machine.member(object, key.value) : readItem(machine, object, key);
}

function evaluateCall(machine: Machine, node: Call, scope: Scope): Runtime {
  const { callee } = node;
  const target =
    callee.is === 'access' && callee.object.is !== 'super' ? machine.evaluate(callee.object, scope) : undefined;
  let called: Runtime | undefined;
  if (target && callee.is === 'access') called = methodOf(machine, callee, target, scope);
  else if (callee.is !== 'super') called = machine.evaluate(callee, scope);
  if (node.optional && called?.is === 'null') return called;

  const args = evaluateArguments(machine, node.args, scope);
  machine.at = node.at;
  if (!called) return callBase(machine, args, scope);
  if (!target || called.is !== 'unknown') return machine.call(called, args);

  const result = callUnknown(machine, called, args);
  if (!ONLY_READS.test(nameOf(callee))) machine.flow.forget(target, result);
  return machine.flow.oneOf(result, [target]);
}

/** An unknown has every method, since it may be a string, a list or an Output. */
function methodOf(machine: Machine, callee: Access, target: Runtime, scope: Scope): Runtime {
  const method = target.is === 'unknown' ? machine.library.method(machine, target, nameOf(callee)) : undefined;
  try {
    return method ?? read(machine, callee, target, scope);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    return unknownValue({ cause: 'error', message: error.message, at: callee.at });
  }
}

function nameOf(callee: Expression): string {
  const key = callee.is === 'access' && callee.key.is === 'literal' ? callee.key.value : undefined;
  return key?.is === 'string' ? key.value : '';
}

function evaluateArguments(
  machine: Machine,
  nodes: readonly Argument[],
  scope: Scope,
): Arguments & { spread: Runtime[] } {
  const positional: Runtime[] = [];
  const spread: Runtime[] = [];
  let keywords: Dict | undefined;
  let rest: Arguments['rest'];
  for (const node of nodes) {
    const value = machine.evaluate(node.value, scope);
    if (node.keyword !== undefined || node.spread === 'keywords') {
      keywords ??= dictOf();
      if (node.keyword === undefined) spreadKeywords(machine, keywords, value);
      else writeItem(machine, keywords, { is: 'string', value: node.keyword }, value, node.at);
      continue;
    }
    const items = node.spread ? iterate(value) : [value];
    if (node.spread) spread.push(value);
    if (!Array.isArray(items)) rest ??= items;
    else if (!rest) for (const item of items) positional.push(item);
    checkSize(positional.length);
  }
  machine.spend(positional.length);
  return { positional, keywords, rest, spread };
}

/** Unlike a spread in a literal, `**` in a call cannot override the keywords before it. */
function spreadKeywords(machine: Machine, keywords: Dict, source: Runtime): void {
  const earlier = [...keywords.store.entries];
  copyEntries(machine, keywords, source);
  for (const [name, value] of earlier) keywords.store.entries.set(name, value);
}

function evaluateArray(machine: Machine, items: readonly Argument[], scope: Scope): Runtime {
  const { positional, rest, spread } = evaluateArguments(machine, items, scope);
  return rest
    ? machine.flow.oneOf({ is: 'unknown', why: rest.why }, positional)
    : builtFrom(spread, arrayOf(positional));
}

function evaluateObject(machine: Machine, node: Expression & { is: 'object' }, scope: Scope): Runtime {
  const dict = dictOf();
  const derivedKeys: Runtime[] = [];
  for (const entry of node.entries) {
    const key = entry.key && machine.evaluate(entry.key, scope);
    const value = machine.evaluate(entry.value, scope);
    if (key) writeItem(machine, dict, key, value, entry.at);
    else copyEntries(machine, dict, value);
    if (key && entry.key?.is !== 'literal') derivedKeys.push(key);
  }
  return builtFrom(derivedKeys, dict);
}
