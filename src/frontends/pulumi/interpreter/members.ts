import { call, EvaluationError } from '../../../eval/call.js';
import { itemOf } from '../../../eval/operators.js';
import { isKnown } from '../../../model/contents.js';
import type { Span } from '../../../model/span.js';
import { stringValue, type UnknownValue, unknownValue, type Value } from '../../../model/value.js';
import { fold } from '../bridge/names.js';
import { setterName, UNDEFINED } from '../syntax.js';
import { asUnknown, compute, entriesOf, freeze, isMarked, lose, remark, takenFrom } from './data.js';
import type { Machine } from './machine.js';
import { keyText, sizeOf } from './operators.js';
import {
  type ArrayObject,
  type ClassObject,
  type Dict,
  external,
  isContainer,
  type Runtime,
  type Selectable,
} from './runtime.js';

/** `object.name` */
export function readMember(machine: Machine, object: Runtime, name: string): Runtime {
  const isPython = machine.language === 'python';
  switch (object.is) {
    case 'external': {
      const path = name === 'default' ? object.path : `${object.path}.${name}`;
      return machine.library.constant(path) ?? external(path);
    }
    case 'host':
      return machine.library.method(machine, object, name) ?? object.member(name);
    case 'class':
      if (name === 'name' || name === '__name__') return stringValue(object.node.name);
      return classMember(machine, [object], name, object) ?? missing(machine, name);
    case 'dict':
      return dictMember(machine, object, name);
  }

  if (!isPython && (name === 'length' || (name === 'size' && object.is === 'array'))) return sizeOf(object);
  if (object.is === 'unknown') return readItem(machine, object, stringValue(name));
  const method = machine.library.method(machine, object, name);
  if (method) return method;
  // The members of a Python enum are kept as their values.
  if (isPython && name === 'value') return object;
  if (object.is === 'null') throw new EvaluationError(`${name} is read from a value that is not set`);
  return object.is === 'array' && object.store.lost ? object.store.lost : machine.unfollowed(`.${name}`, false);
}

function dictMember(machine: Machine, dict: Dict, name: string): Runtime {
  const { store } = dict;
  const isPython = machine.language === 'python';
  const hasMethodsFirst = store.kind === 'map' || (isPython && !store.class && !store.kind);
  if (store.kind === 'map' && name === 'size') return sizeOf(dict);
  const method = store.entries.has(name) && !hasMethodsFirst ? undefined : machine.library.method(machine, dict, name);
  if (method && hasMethodsFirst) return method;

  // An output's fields are stored as TypeScript spells them.
  const isAbsent = !store.entries.has(name);
  const key =
    isAbsent && isPython && !store.class ? [...store.entries.keys()].find((each) => fold(each) === fold(name)) : name;
  const inherited = isAbsent && store.class && classMember(machine, [store.class], name, dict);
  if (inherited) return inherited;
  if (isAbsent && store.delegate) return machine.member(store.delegate, name);
  if (isAbsent && method && !store.onRead) return method;

  const found = readEntry(dict, stringValue(key ?? name));
  if (found?.is === 'closure' && !isPython) return { ...found, receiver: found.receiver ?? dict };
  return found ?? method ?? (store.kind === 'options' || store.kind === 'record' ? UNDEFINED : missing(machine, name));
}

/** Looks in the classes and their bases. A method is bound to `receiver`. */
export function classMember(
  machine: Machine,
  classes: readonly Runtime[],
  name: string,
  receiver: Runtime,
): Runtime | undefined {
  for (const owner of classes) {
    if (owner.is !== 'class') continue;
    const found = owner.members.entries.get(name);
    const result = found ? bound(machine, found, owner, receiver) : classMember(machine, owner.bases, name, receiver);
    if (result) return result;
  }
  return undefined;
}

function bound(machine: Machine, found: Runtime, owner: ClassObject, receiver: Runtime): Runtime {
  if (found.is !== 'closure') return found;
  const { receives, isGetter } = found.node;
  if (receives === 'self' && receiver.is === 'class') return { ...found, owner };
  const type = receiver.is === 'dict' ? receiver.store.class : receiver;
  const method = { ...found, owner, receiver: receives === 'class' ? type : receiver };
  return isGetter ? machine.call(method, { positional: [] }) : method;
}

/** Undefined when the key is certainly absent. */
export function readEntry(dict: Dict, key: Value): Runtime | undefined {
  const { store } = dict;
  if (store.lost) return store.lost;
  const text = keyText(key);
  const stored = store.entries.get(text) ?? store.open;
  const found = store.onRead ? store.onRead(text, stored) : stored;
  return found && takenFrom(dict, key, found);
}

/** `object[key]` */
export function readItem(machine: Machine, object: Runtime, index: Runtime): Runtime {
  const key = freeze(index);
  const isPython = machine.language === 'python';
  if (object.is === 'unknown') return selectFrom(object, key);
  if (isContainer(object) && (object.store.lost || !isKnown(key))) {
    const candidates = object.is === 'array' ? object.store.items : [...object.store.entries.values()];
    machine.spend(candidates.length >> 4);
    return machine.flow.oneOf(pendingItem(freeze(object), key), candidates);
  }
  if (!isKnown(key)) return machine.flow.oneOf(asUnknown(key), [object]);
  if (object.is === 'dict' && (isPython || object.store.entries.has(keyText(key)))) {
    return readEntry(object, key) ?? missing(machine, 'a key');
  }
  const position = Number(keyText(key));
  if (object.is === 'array' && Number.isInteger(position)) return arrayItem(machine, object, key, position);
  if (object.is === 'string' && key.is === 'number') {
    return compute((text: string, at: number) => (isPython ? [...text].at(at) : text[at]), [object, key]);
  }
  if (key.secret) return asUnknown(key);
  return machine.member(object, keyText(key));
}

function arrayItem(machine: Machine, array: ArrayObject, key: Value, position: number): Runtime {
  const { items } = array.store;
  const item = machine.language === 'python' ? items.at(position) : items[position];
  if (!item) return missing(machine, 'an item');
  return takenFrom(array, position < 0 ? items.length + position : key, item);
}

function selectFrom(object: Selectable, key: Value): Runtime {
  const isIndex = key.is === 'number' && !key.value.isNegative();
  if (!object.select || (key.is !== 'string' && !isIndex)) return pendingItem(object, key);
  const selected = object.select(isIndex ? Number(keyText(key)) : keyText(key));
  return isMarked(object) || isMarked(key) ? remark(selected, (value) => itemOf(object, key, value)) : selected;
}

function pendingItem(collection: Value, key: Value): UnknownValue {
  const run = ([within = collection, sought = key]: readonly Value[]): Value => itemIn(within, keyText(sought));
  const item = call({ operator: 'get', needs: 'shape', run }, [collection, key]);
  return item.is === 'unknown' ? item : asUnknown(item);
}

function itemIn(collection: Value, key: string): Value {
  let item: Value | undefined;
  if (collection.is === 'list' && !Number.isNaN(Number(key))) item = collection.items.at(Number(key));
  if (collection.is === 'map') item = collection.entries.get(key);
  if (!item) throw new EvaluationError('there is no such item');
  return item;
}

function missing(machine: Machine, what: string): Runtime {
  if (machine.language === 'javascript') return UNDEFINED;
  throw new EvaluationError(`${what} that is read does not exist`);
}

/** `object[key] = value`; without a value, `delete object[key]`. */
export function writeItem(
  machine: Machine,
  object: Runtime,
  index: Runtime,
  value: Runtime | undefined,
  at?: Span,
): void {
  const key = freeze(index);
  if (object.is === 'external' || object.is === 'host' || object.is === 'closure') return;
  if (object.is === 'class' && key.is === 'string') {
    machine.flow.write(object.members, key.value, value);
  } else if (!isContainer(object)) {
    machine.flow.forget(object, asUnknown(object));
  } else if (!isKnown(key)) {
    lose(object.store, asUnknown(key));
  } else if (object.is === 'dict') {
    const setter = setterOf(machine, object, key);
    if (setter && value) machine.call(setter, { positional: [value] });
    else writeEntry(machine, object, key, value, at);
  } else {
    const position = Number(keyText(key));
    const fits = Number.isInteger(position) && position >= 0 && position <= object.store.items.length;
    if (fits && value) machine.flow.changeItems(object.store, (items) => items.splice(position, 1, value));
    else lose(object.store, machine.unfollowed('this change to a list', false));
  }
}

/** Pulumi's decorators replace the setters of a record with plain ones. */
function setterOf(machine: Machine, instance: Dict, key: Value): Runtime | undefined {
  const type = instance.store.class;
  return type && !type.node.record ? classMember(machine, [type], setterName(keyText(key)), instance) : undefined;
}

function writeEntry(machine: Machine, { store }: Dict, key: Value, value: Runtime | undefined, at?: Span): void {
  const text = keyText(key);
  // A key is stored as bare text, which could not stay secret.
  if (key.secret) lose(store, unknownValue({ cause: 'secret', message: 'one of its keys is a secret', at }));
  if (key.is === 'number' && (machine.language === 'python' || store.kind === 'map')) {
    store.keys ??= new Map();
    store.keys.set(text, key);
  }
  if (at) {
    store.positions ??= new Map();
    store.positions.set(text, at);
  }
  machine.flow.write(store, text, value);
}

/** `{...source}`, `update` and `Object.assign`. */
export function copyEntries(machine: Machine, target: Dict, source: Runtime): void {
  if (source.is === 'null' || source.is === 'bool') return;
  const open = source.is === 'dict' ? (source.store.lost ?? source.store.open) : asUnknown(source);
  if (open) {
    for (const key of target.store.entries.keys()) machine.flow.write(target.store, key, asUnknown(open));
    target.store.open = asUnknown(open);
    target.store.changed();
  }
  if (source.is !== 'dict' || source.store.lost) return;

  machine.spend(source.store.entries.size);
  target.store.unsureKeys ??= source.store.unsureKeys;
  if (source.origin) target.store.influences = new Set([...(target.store.influences ?? []), freeze(source)]);
  for (const [key, value] of entriesOf(source)) {
    const name = source.store.keys?.get(key) ?? stringValue(key);
    // An entry that may be absent leaves the earlier one in place, which its pending value does not know.
    const mayKeepEarlier = source.store.unsureKeys && value.is === 'unknown';
    writeEntry(machine, target, name, mayKeepEarlier ? asUnknown(value) : value, source.store.positions?.get(key));
  }
}
