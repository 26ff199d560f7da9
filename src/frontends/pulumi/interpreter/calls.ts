import { computedFrom } from '../../../eval/operators.js';
import { LIMITS } from '../../../model/limits.js';
import { NULL, type UnknownValue, unknownValue } from '../../../model/value.js';
import { type FunctionNode, type Parameter, UNDEFINED } from '../syntax.js';
import { withFallback } from './bindings.js';
import { asUnknown, freeze, limitExceeded } from './data.js';
import type { Construction, Machine } from './machine.js';
import { copyEntries } from './members.js';
import {
  type Arguments,
  arrayOf,
  type Closure,
  childScope,
  dictOf,
  isGeneralPurpose,
  type Runtime,
  type Scope,
  spellingOf,
} from './runtime.js';

/** Functions of the standard libraries that run code which is not in sight. */
const RUNS_OTHER_CODE = /^(js\.(eval|Function|vm|module)|py\.(eval|exec|__import__|importlib|runpy))\b/;

interface Invocation {
  readonly construction?: Construction;
  /** Runs once the parameters are bound. */
  readonly prologue?: (scope: Scope) => void;
}

export function defineFunction(machine: Machine, node: FunctionNode, scope: Scope): Closure {
  if (machine.language === 'javascript') return { is: 'closure', node, scope };
  const defaults = new Map<Parameter, Runtime>();
  for (const parameter of node.parameters) {
    if (parameter.fallback) defaults.set(parameter, machine.evaluate(parameter.fallback, scope));
  }
  return { is: 'closure', node, scope, defaults };
}

export function callClosure(machine: Machine, closure: Closure, args: Arguments, invocation: Invocation = {}): Runtime {
  const { flow, language, at } = machine;
  if (flow.calls.length >= LIMITS.callDepth) throw limitExceeded(`${LIMITS.callDepth} calls inside one another`);
  const outer = flow.doubt && flow.calls.findLast(({ callee }) => callee === closure.node);
  if (outer && outer.doubt !== flow.doubt) {
    const unknown = machine.unfollowed('a recursion whose end is not known', true);
    for (const value of args.positional) flow.forget(value, unknown);
    return unknown;
  }
  const depth = flow.depth;
  flow.calls.push({ at, callee: closure.node, doubt: flow.doubt });
  machine.language = closure.scope.program.language;
  try {
    const scope = bindParameters(machine, closure, args, invocation.construction);
    invocation.prologue?.(scope);
    const exit = machine.execute(closure.node.body, scope);
    let result = exit?.is === 'return' ? exit.value : nothing(machine);
    for (const early of flow.land(depth, 'return')) {
      if (early.exit.is === 'return') result = flow.choose(asUnknown(early.reason), early.exit.value, result);
    }
    return result;
  } finally {
    flow.land(depth, 'return');
    flow.calls.pop();
    machine.language = language;
    machine.at = at;
  }
}

export function nothing(machine: Machine): Runtime {
  return machine.language === 'python' ? NULL : UNDEFINED;
}

function bindParameters(machine: Machine, closure: Closure, args: Arguments, construction?: Construction): Scope {
  const { node, receiver, owner } = closure;
  const scope = childScope(closure.scope);
  const passesReceiver = receiver !== undefined && (node.receives === 'self' || node.receives === 'class');
  const positional = passesReceiver ? [receiver, ...args.positional] : [...args.positional];
  const { entries } = scope.variables;
  if (node.receives === 'this') {
    if (receiver) entries.set('this', receiver);
  } else if (owner && positional[0]) {
    entries.set('%self', positional[0]);
  }
  if (owner) entries.set('%class', owner);

  const keywords = dictOf();
  if (args.keywords) copyEntries(machine, keywords, args.keywords);

  function take(parameter: Parameter): Runtime | undefined {
    if (parameter.collectsKeywords) return keywords;
    if (parameter.isRest) return args.rest ?? arrayOf(positional.splice(0));
    return positional.shift() ?? takeKeyword(keywords.store.entries, parameter) ?? args.rest ?? keywords.store.open;
  }

  node.parameters.forEach((parameter, index) => {
    const given = take(parameter);
    const value = parameterValue(machine, parameter, given ?? closure.defaults?.get(parameter), scope);
    const isInput = construction && !(passesReceiver && index === 0);
    machine.bind(parameter.target, isInput ? construction.pass(parameter, value, !given) : value, scope, true);
  });
  return scope;
}

function takeKeyword(keywords: Map<string, Runtime>, { target }: Parameter): Runtime | undefined {
  if (target.is !== 'name') return undefined;
  const value = keywords.get(target.name);
  keywords.delete(target.name);
  return value;
}

function parameterValue(machine: Machine, parameter: Parameter, given: Runtime | undefined, scope: Scope): Runtime {
  if (machine.language === 'javascript') return withFallback(machine, parameter, given ?? UNDEFINED, scope);
  return given ?? (parameter.fallback ? machine.evaluate(parameter.fallback, scope) : NULL);
}

export function callExternal(machine: Machine, path: string, args: Arguments): Runtime {
  const result = machine.library.call(machine, path, args);
  if (result) return result;

  const name = spellingOf(path);
  const isHarmless = isGeneralPurpose(path) && !RUNS_OTHER_CODE.test(path);
  const unknown = isHarmless
    ? unknownValue({ cause: 'impure', message: `${name}() is known only when the program runs`, at: machine.at })
    : machine.unfollowed(`${name}()`, true);
  return afterUnknownCall(machine, unknown, args);
}

export function callUnknown(machine: Machine, callee: Runtime, args: Arguments): UnknownValue {
  const unknown = asUnknown(callee);
  const isCode = unknown.why.cause === 'unsupported' || unknown.why.cause === 'error';
  if (isCode && !machine.flow.rehearsing) {
    machine.findings.gap('the function that is called here is not known', machine.at);
  }
  return afterUnknownCall(machine, unknown, args);
}

/** A function that is not followed may change its arguments, and call them any number of times. */
function afterUnknownCall(machine: Machine, reason: UnknownValue, args: Arguments): UnknownValue {
  const given = [...args.positional, ...(args.keywords?.store.entries.values() ?? [])];
  const result = computedFrom(given.map(freeze), reason) as UnknownValue;
  for (const value of given) {
    if (value.is !== 'closure') {
      machine.flow.forget(value, result);
    } else {
      machine.flow.repeat(result, () => {
        machine.call(value, { positional: [], rest: result });
        return undefined;
      });
    }
  }
  return result;
}
