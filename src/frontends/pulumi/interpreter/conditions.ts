import { branch } from '../../../eval/operators.js';
import { type BoolValue, type Operator, unknownValue, type Value } from '../../../model/value.js';
import { type Expression, UNDEFINED } from '../syntax.js';
import { asOperator, freeze, isMarked, remark } from './data.js';
import type { Machine } from './machine.js';
import { isNullish, not, type Test, truth } from './operators.js';
import type { Runtime, Scope } from './runtime.js';
import { hold } from './statements.js';

const NOT_TAKEN = unknownValue({ cause: 'unsupported', message: 'the branch is not taken' });

/** One side of a choice: a value at hand, or code that runs only if it is chosen. */
type Side = { readonly value: Runtime } | { readonly code: Expression };

export function conditional(machine: Machine, node: Expression & { is: 'conditional' }, scope: Scope): Runtime {
  const test = truth(machine.language, machine.evaluate(node.test, scope));
  return decide(machine, test, [{ code: node.yes }, { code: node.no }], scope);
}

/** `left && right`, `left || right` and `left ?? right`. */
export function orElse(machine: Machine, operator: string, left: Runtime, right: Expression, scope: Scope): Runtime {
  const test = operator === '??' ? not(isNullish(left)) : truth(machine.language, left);
  const sides: [Side, Side] = [{ value: left }, { code: right }];
  const result = decide(machine, test, operator === '&&' ? [sides[1], sides[0]] : sides, scope);
  if (test.is === 'unknown' || !isMarked(left)) return result;

  // A kro graph reads better with the operator that the author meant than with the general `if`.
  const keepsLeft = test.value !== (operator === '&&');
  const other = keepsLeft ? untaken(machine, sides[1], scope) : rightOf(result, operator);
  const named = namedOperator(operator, left, other);
  return named ? remark(result, (value) => asOperator(named, [left, other], value)) : result;
}

function namedOperator(operator: string, left: Runtime, right: Value): Operator | undefined {
  if (operator === '??') return 'coalesce';
  if (left.is === 'bool' && right.is === 'bool') return operator === '&&' ? 'and' : 'or';
  return operator === '||' && left.is !== 'bool' && left.is !== 'number' ? 'coalesce' : undefined;
}

/** The right operand, as `decide` recorded it in the derivation. */
function rightOf(result: Runtime, operator: string): Value {
  const { from } = freeze(result);
  return (from?.op === 'call' && from.operator === 'if' && from.args[operator === '&&' ? 1 : 2]) || freeze(result);
}

function decide(machine: Machine, test: Test, [yes, no]: readonly [Side, Side], scope: Scope): Runtime {
  const run = (side: Side): Runtime => ('value' in side ? side.value : machine.evaluate(side.code, scope));
  if (test.is === 'unknown') {
    const exit = machine.flow.fork(
      test,
      () => ({ is: 'return', value: run(yes) }),
      () => ({ is: 'return', value: run(no) }),
    );
    return exit?.is === 'return' ? exit.value : UNDEFINED;
  }

  const held = machine.flow.controls.length;
  hold(machine, test);
  const result = run(test.value ? yes : no);
  machine.flow.controls.length = held;
  if (!isMarked(test)) return result;
  const other = untaken(machine, test.value ? no : yes, scope);
  return remark(result, (value) => chosen(test, value, other));
}

function chosen(test: BoolValue, taken: Value, other: Value): Value {
  return test.value ? branch(test, true, taken, other) : branch(test, false, other, taken);
}

/** The value of the side that is not taken, if finding it can have no effect. */
function untaken(machine: Machine, side: Side, scope: Scope): Value {
  if ('value' in side) return freeze(side.value);
  if (!isInert(side.code)) return NOT_TAKEN;
  return freeze(machine.flow.rehearse(() => machine.evaluate(side.code, scope)));
}

function isInert(node: Expression): boolean {
  switch (node.is) {
    case 'literal':
    case 'name':
      return true;
    case 'access':
      return isInert(node.object) && isInert(node.key);
    case 'template':
      return node.parts.every(isInert);
    case 'operation':
      return node.operands.every(isInert);
    case 'logical':
      return isInert(node.left) && isInert(node.right);
    case 'conditional':
      return [node.test, node.yes, node.no].every(isInert);
    case 'array':
      return node.items.every(({ value }) => isInert(value));
    case 'object':
      return node.entries.every(({ key, value }) => isInert(value) && (!key || isInert(key)));
    default:
      return false;
  }
}

/** `value ?? fallback`, of two values at hand. An unknown is taken to be set. */
export function orValue(value: Runtime, fallback: Runtime): Runtime {
  const result = value.is === 'null' ? fallback : value;
  if (!isMarked(value)) return result;
  if (fallback.is === 'null' || value.is === 'unknown') return value;
  return remark(result, (taken) => asOperator('coalesce', [value, fallback], taken));
}
