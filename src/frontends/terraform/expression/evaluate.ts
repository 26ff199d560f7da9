import { EvaluationError } from '../../../eval/call.js';
import { concat } from '../../../eval/operators.js';
import { listValue, stringValue, type Value } from '../../../model/value.js';
import { toBool } from '../functions/scalars.js';
import { type Expression, type ExpressionOf, leadingNames, type Step } from '../syntax/tree.js';
import { get, PathError, splat } from './access.js';
import { evaluateCall } from './calls.js';
import { evaluateFor, evaluateObject, evaluateRepeat } from './collections.js';
import { BINARY, conditional, negate, not } from './operators.js';
import { attempt, boundValue, orUnknown, type Scope } from './scope.js';

/** Throws an `EvaluationError` where Terraform would refuse the expression. */
export function evaluate(expression: Expression, scope: Scope): Value {
  switch (expression.is) {
    case 'literal':
      return expression.value;
    case 'template':
      return concat(expression.parts.map((part) => evaluate(part, scope)));
    case 'repeat':
      return evaluateRepeat(expression, scope, evaluate);
    case 'reference':
      return evaluateReference(expression, scope);
    case 'access':
      return follow(evaluate(expression.of, scope), expression.steps, scope);
    case 'tuple':
      return listValue(expression.items.map((item) => evaluate(item, scope)));
    case 'object':
      return evaluateObject(expression, scope, evaluate);
    case 'call':
      return evaluateCall(expression, scope, evaluate);
    case 'unary':
      return (expression.operator === '!' ? not : negate)(evaluate(expression.operand, scope));
    case 'binary':
      return evaluateBinary(expression, scope);
    case 'conditional':
      return evaluateConditional(expression, scope);
    case 'for':
      return evaluateFor(expression, scope, evaluate);
  }
}

function evaluateReference(expression: ExpressionOf<'reference'>, scope: Scope): Value {
  const { name, steps } = expression;
  const bound = boundValue(scope, name);
  const [start, namesUsed] = bound ? [bound, 1] : scope.host.resolve(leadingNames(expression));
  const reads = bound || name === 'var' || name === 'local' ? scope.reads : undefined;
  reads?.push(start);
  if (start.repeatedBy) scope.reads?.push(start.repeatedBy);
  const value = attempt(() => follow(start, steps.slice(namesUsed - 1), scope));
  if (value instanceof EvaluationError) throw isPlainPath(expression) ? new PathError(value.message) : value;
  if (value !== start) reads?.push(value);
  return value;
}

function isPlainPath(expression: Expression): boolean {
  if (expression.is !== 'reference') return expression.is === 'literal';
  return expression.steps.every((step) => step.is !== 'index' || isPlainPath(step.key));
}

function follow(start: Value, steps: readonly Step[], scope: Scope): Value {
  let value = start;
  for (const step of steps) {
    if (step.is === 'splat') value = splatOnce(value, step.each, scope);
    else value = get(value, step.is === 'index' ? evaluate(step.key, scope) : stringValue(step.name));
  }
  return value;
}

const splats = new WeakMap<Value, Map<readonly Step[], Value>>();

/** Each instance of a loop may take one item of the same long splat. Without an index in it, no scope changes it. */
function splatOnce(source: Value, each: readonly Step[], scope: Scope): Value {
  const compute = (): Value => splat(source, (item) => follow(item, each, scope));
  if (source.is !== 'list' || each.some((step) => step.is !== 'attribute')) return compute();
  const known = splats.get(source) ?? new Map<readonly Step[], Value>();
  const result = known.get(each) ?? compute();
  splats.set(source, known.set(each, result));
  return result;
}

function evaluateBinary({ operator, left, right, at }: ExpressionOf<'binary'>, scope: Scope): Value {
  if (operator !== '&&' && operator !== '||') return BINARY[operator](evaluate(left, scope), evaluate(right, scope));

  // An operand that settles the result also excuses an error in the other.
  const first = attempt(() => evaluate(left, scope));
  const second = attempt(() => evaluate(right, scope));
  const failure = [first, second].find((operand) => operand instanceof EvaluationError);
  const result = BINARY[operator](orUnknown(first, at), orUnknown(second, at));
  const mayBeExcused = [first, second].some((operand) => 'is' in operand && operand.is === 'unknown');
  if (failure && result.is === 'unknown' && !mayBeExcused) throw failure;
  return result;
}

function evaluateConditional(expression: ExpressionOf<'conditional'>, scope: Scope): Value {
  const condition = evaluate(expression.condition, scope);
  const taken = condition.is === 'unknown' ? undefined : toBool(condition);
  const arm = (source: Expression, isTaken: boolean): Value => {
    if (isTaken) return evaluate(source, scope);
    const outcome = attempt(() => evaluate(source, scope));
    return orUnknown(outcome, source.at);
  };
  return conditional(condition, arm(expression.whenTrue, taken === true), arm(expression.whenFalse, taken === false));
}
