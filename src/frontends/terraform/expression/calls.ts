import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { branch, computedFrom, itemOf, shapedBy } from '../../../eval/operators.js';
import { contentsOf } from '../../../model/contents.js';
import { asSecret, boolValue, childrenOf, NULL, numberValue, unknownValue, type Value } from '../../../model/value.js';
import { isUnsettledSet, itemsOf } from '../functions/compare.js';
import { mismatch } from '../functions/scalars.js';
import type { Expression, ExpressionOf } from '../syntax/tree.js';
import { get, PathError } from './access.js';
import { scopeForPath } from './machine-paths.js';
import { attempt, type Evaluate, orUnknown, type Scope } from './scope.js';
import { isSurelyText, waitFor } from './unknowns.js';

const LONGEST_SLICE = 1024;

/** The functions that change or read the secret mark, which `call` would put back. */
const ON_SECRECY = new Map<string, (value: Value) => Value>([
  ['sensitive', asSecret],
  ['nonsensitive', (value) => ({ ...value, secret: false })],
  ['issensitive', (value) => (value.is === 'unknown' ? unknownValue(value.why) : boolValue(value.secret === true))],
]);

export function evaluateCall(expression: ExpressionOf<'call'>, scope: Scope, evaluate: Evaluate): Value {
  const name = expression.name.replace(/^core::/, '');
  if (name === 'try') return evaluateTry(expression, scope, evaluate);
  if (name === 'can') return evaluateCan(onlyOf(expression.args, name), scope, evaluate);
  const onSecrecy = ON_SECRECY.get(name);
  if (onSecrecy) return onSecrecy(evaluate(onlyOf(expression.args, name), scope));

  const builtin = scope.host.function(name);
  if (!builtin) {
    if (!name.includes('::')) throw new EvaluationError(`there is no function named ${name}`);
    return unknownValue({ cause: 'unsupported', message: `only its provider can run ${name}()`, at: expression.at });
  }
  const args = expression.args.map((arg, index) => evaluate(arg, index === 0 ? scopeForPath(name, scope) : scope));
  // Inside `try` and `can`, the list may be too short on purpose.
  const sliced = name === 'slice' && !scope.reads ? sliceOfUnknown(args) : undefined;
  if (sliced) return sliced;
  try {
    return expression.expandsLast ? callExpanded(builtin, args) : named(name, args, call(builtin, args));
  } catch (error) {
    throw error instanceof EvaluationError ? new EvaluationError(`${name}(): ${error.message}`) : error;
  }
}

/** A kro graph can repeat some functions that have no operator. */
function named(name: string, args: readonly Value[], result: Value): Value {
  const { from } = result;
  const isOwn = from?.op === 'call' && from.operator === 'opaque' && from.args === args;
  return isOwn ? { ...result, from: { ...from, name } } : result;
}

/** Wherever `slice(zones, 0, 3)` was applied it gave three items, so a count that rests on it is decidable. */
function sliceOfUnknown(args: readonly Value[]): Value | undefined {
  const [list, start, end, extra] = args;
  if (list?.is !== 'unknown' || start?.is !== 'number' || end?.is !== 'number' || extra) return undefined;
  const [first, last] = [start.value.toNumber(), end.value.toNumber()];
  if (![first, last].every(Number.isInteger) || first < 0 || last < first || last > LONGEST_SLICE) return undefined;
  const items = Array.from({ length: last - first }, (_, index) => get(list, numberValue(first + index)));
  return computedFrom(args, { is: 'list', collection: 'list', items });
}

function onlyOf(args: readonly Expression[], name: string): Expression {
  const [only] = args;
  if (!only || args.length > 1) throw new EvaluationError(`${name}() takes one argument`);
  return only;
}

function callExpanded(builtin: Builtin, args: readonly Value[]): Value {
  const last = args.at(-1) ?? NULL;
  if (last.is === 'unknown' || isUnsettledSet(last)) {
    const run = (current: readonly Value[]): Value => {
      const list = current.at(-1) ?? NULL;
      const waits = list.is === 'unknown' || isUnsettledSet(list);
      return waits ? waitFor(list) : callExpanded(builtin, current);
    };
    return call({ needs: 'nothing', run }, args);
  }
  if (last.is !== 'list') throw mismatch('a list to expand', last);
  const spread = itemsOf(last).map((item, index) => itemOf(last, index, item));
  const result = call(builtin, [...args.slice(0, -1), ...spread]);
  return last.from ? computedFrom(args, result) : result;
}

function evaluateTry({ args, at }: ExpressionOf<'call'>, scope: Scope, evaluate: Evaluate): Value {
  const reads: Value[] = [];
  const deciders: Value[] = [];
  let failure = new EvaluationError('try() needs an argument');
  for (const [index, arg] of args.entries()) {
    const readsOfFailures = reads.length;
    const outcome = attempt(() => evaluate(arg, { ...scope, reads }));
    scope.reads?.push(...reads.slice(readsOfFailures));
    if (outcome instanceof EvaluationError) {
      failure = new EvaluationError(`try(): no argument succeeded; in the last, ${outcome.message}`);
      const markedBy = outcome instanceof PathError ? shapedBy : computedFrom;
      deciders.push(markedBy(reads.slice(readsOfFailures), boolValue(true)));
    } else if (mayStillFail(arg, outcome)) {
      const fallbacks = args.slice(index + 1).map((next) => attempt(() => evaluate(next, scope)));
      const usable = fallbacks.filter((fallback) => !(fallback instanceof EvaluationError));
      return firstToSucceed([outcome, ...usable.map((fallback) => orUnknown(fallback, at))]);
    } else {
      // That the earlier arguments failed may hold only for these inputs.
      return branch(shapedBy(deciders, boolValue(true)), true, outcome, NULL);
    }
  }
  throw failure;
}

function evaluateCan(arg: Expression, scope: Scope, evaluate: Evaluate): Value {
  const reads: Value[] = [];
  const outcome = attempt(() => evaluate(arg, { ...scope, reads }));
  if (outcome instanceof EvaluationError) return computedFrom(reads, boolValue(false));
  if (!mayStillFail(arg, outcome)) return computedFrom(reads, boolValue(true));
  const succeeded: Builtin = { run: () => boolValue(true) };
  return firstToSucceed([call(succeeded, [outcome]), boolValue(false)]);
}

/** An unknown that was merely read, or moved about, cannot make the expression fail later. One that was used can. */
function mayStillFail(expression: Expression, value: Value): boolean {
  if (value.is === 'unknown') {
    if (value.refersTo || (expression.is === 'reference' && isSurelyText(value))) return false;
    return value.pending?.operator !== 'concat' || value.pending.args.some((part) => mayStillFail(expression, part));
  }
  if (expression.is === 'reference' || expression.is === 'call' || !contentsOf(value).unknown) return false;
  return Array.from(childrenOf(value)).some((child) => mayStillFail(expression, child));
}

/** Stays unknown until evidence finishes the first candidate, or shows that it fails. */
function firstToSucceed(candidates: readonly Value[]): Value {
  const hasFailed = (value: Value): boolean => contentsOf(value).unknown?.why.cause === 'error';
  const choice: Builtin = {
    needs: 'nothing',
    run(current) {
      // A candidate that was an error from the start stands for bad input elsewhere, not for a failure here.
      const index = current.findIndex((value, place) => !hasFailed(value) || hasFailed(candidates[place] ?? NULL));
      const chosen = current.at(index) ?? NULL;
      return contentsOf(chosen).unknown ? waitFor(chosen) : chosen;
    },
  };
  return call(choice, candidates);
}
