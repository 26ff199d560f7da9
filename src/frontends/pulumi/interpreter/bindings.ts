import { numberValue, stringValue } from '../../../model/value.js';
import { type Element, type Pattern, UNDEFINED, type Unsupported } from '../syntax.js';
import { orElse } from './conditions.js';
import { asUnknown, builtFrom, freeze, iterate } from './data.js';
import type { Machine } from './machine.js';
import { copyEntries, readItem, writeItem } from './members.js';
import { keyText } from './operators.js';
import { arrayOf, dictOf, external, isUndefined, isValue, type Runtime, type Scope } from './runtime.js';

export function scopeOf(name: string, innermost: Scope | undefined): Scope | undefined {
  let scope = innermost;
  while (scope && !scope.variables.entries.has(name)) scope = scope.parent;
  return scope;
}

export function lookUp(machine: Machine, name: string, scope: Scope): Runtime {
  const found = scopeOf(name, scope)?.variables.entries.get(name);
  if (found) return found;

  const global = `${machine.language === 'python' ? 'py' : 'js'}.${name}`;
  const imported = scope.wildcards.map((prefix) => `${prefix}.${name}`);
  const path =
    [global, ...imported].find((each) => machine.library.knows(each)) ??
    (/^[A-Z]|^get_/.test(name) ? imported.at(-1) : undefined) ??
    global;
  return machine.library.constant(path) ?? external(path);
}

export function bindPattern(machine: Machine, target: Pattern, value: Runtime, scope: Scope, declares: boolean): void {
  if (target.is === 'name') {
    const owner = declares && !target.outer ? scope : (scopeOf(target.name, scope) ?? moduleOf(scope));
    machine.flow.write(owner.variables, target.name, value);
  } else if (target.is === 'access') {
    const [object, key] = [machine.evaluate(target.object, scope), machine.evaluate(target.key, scope)];
    writeItem(machine, object, key, value, target.at);
  } else if (target.is === 'unsupported') {
    runUnsupported(machine, target, scope);
  } else {
    machine.at = target.at;
    const take = target.is === 'items' ? itemTaker(machine, value, target.elements) : fieldTaker(machine, value, scope);
    target.elements.forEach((element, index) => {
      const part = withFallback(machine, element, take(element, index), scope);
      bindPattern(machine, element.target, part, scope, declares);
    });
  }
}

export function withFallback(machine: Machine, { fallback }: Element, value: Runtime, scope: Scope): Runtime {
  const isNull = value.is === 'null' && !isUndefined(value);
  return fallback && !isNull ? orElse(machine, '??', value, fallback, scope) : value;
}

type Taker = (element: Element, index: number) => Runtime;

function itemTaker(machine: Machine, value: Runtime, elements: readonly Element[]): Taker {
  const items = iterate(value);
  const restAt = elements.findIndex((element) => element.isRest);
  return (element, index) => {
    const followsRest = restAt >= 0 && index >= restAt;
    if (!Array.isArray(items)) {
      return value.is === 'unknown' && !followsRest ? readItem(machine, value, numberValue(index)) : asUnknown(items);
    }
    const fromEnd = items.length - (elements.length - index);
    if (element.isRest) return builtFrom([value], arrayOf(items.slice(index, fromEnd + 1)));
    return items[followsRest ? fromEnd : index] ?? UNDEFINED;
  };
}

function fieldTaker(machine: Machine, value: Runtime, scope: Scope): Taker {
  const taken: Runtime[] = [];
  return ({ key, isRest }) => {
    if (!isRest) {
      const name = key ? machine.evaluate(key, scope) : stringValue('');
      taken.push(name);
      return value.is === 'null' ? asUnknown(value) : readItem(machine, value, name);
    }
    const rest = dictOf();
    copyEntries(machine, rest, value);
    for (const name of taken.map(freeze)) {
      if (name.is === 'unknown') return asUnknown(name);
      rest.store.entries.delete(keyText(name));
    }
    return rest;
  };
}

/** Whatever the code mentions may have been changed by it. */
export function runUnsupported(machine: Machine, node: Unsupported, scope: Scope): Runtime {
  machine.at = node.at;
  const unknown = machine.unfollowed(node.what, node.hasCall);
  const declares = machine.language === 'python';
  for (const name of node.mentions) {
    const owner = scopeOf(name, scope);
    const value = owner?.variables.entries.get(name);
    if (value) machine.flow.forget(value, unknown);
    const mayBeAssigned = value ? isValue(value) : declares && !machine.library.knows(`py.${name}`);
    if (mayBeAssigned) machine.flow.write((owner ?? scope).variables, name, unknown);
  }
  return unknown;
}

function moduleOf(scope: Scope): Scope {
  return scope.parent ? moduleOf(scope.parent) : scope;
}
