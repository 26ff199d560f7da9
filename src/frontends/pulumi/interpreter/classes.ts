import { type Access, type ClassNode, type FunctionNode, type Parameter, UNDEFINED } from '../syntax.js';
import { lookUp } from './bindings.js';
import { callClosure, callUnknown } from './calls.js';
import type { Construction, Machine } from './machine.js';
import { classMember } from './members.js';
import {
  type Arguments,
  type ClassObject,
  type Closure,
  childScope,
  type Dict,
  dictOf,
  external,
  isGeneralPurpose,
  native,
  type Runtime,
  type Scope,
} from './runtime.js';

export function defineClass(machine: Machine, node: ClassNode, scope: Scope): ClassObject {
  const bases = node.bases.map((base) => machine.evaluate(base, scope));
  const body = childScope(scope);
  const type: ClassObject = { is: 'class', node, scope, bases, members: body.variables };
  // Its static members may name it.
  const isUnbound = machine.language === 'javascript' && !scope.variables.entries.has(node.name);
  if (isUnbound) scope.variables.entries.set(node.name, type);
  machine.execute(node.body, body);
  // A method sees the variables around its class, not the other members.
  for (const [name, member] of body.variables.entries) {
    if (member.is === 'closure' && member.scope === body) body.variables.entries.set(name, { ...member, scope });
  }
  return type;
}

export function instantiate(machine: Machine, type: ClassObject, args: Arguments): Runtime {
  const bases = packageBases(type);
  if (bases.some((base) => base.endsWith('.TypedDict'))) return args.keywords ?? args.positional[0] ?? dictOf();
  if (bases.some((base) => base.startsWith('py.enum.'))) return args.positional[0] ?? UNDEFINED;

  const instance = dictOf();
  instance.store.class = type;
  const sdkBase = bases.find((base) => !isGeneralPurpose(base)) ?? '';
  const construction = machine.library.construct(machine, sdkBase, type, instance, args);
  try {
    initialise(machine, [type], instance, args, construction);
  } finally {
    construction?.finish();
  }
  return instance;
}

/** The paths of the classes outside the program that it descends from. */
function packageBases(type: Runtime): string[] {
  if (type.is === 'external') return [type.path];
  return type.is === 'class' ? type.bases.flatMap(packageBases) : [];
}

/** Runs the constructor of the first of `classes` that has one. */
function initialise(
  machine: Machine,
  classes: readonly Runtime[],
  instance: Dict,
  args: Arguments,
  construction?: Construction,
): void {
  const type = classes.find((each) => each.is !== 'external' || !isGeneralPurpose(each.path));
  if (!type) return;
  if (type.is === 'external') {
    machine.call(external(`${type.path}.__init__`), { ...args, positional: [instance, ...args.positional] });
    return;
  }
  if (type.is !== 'class') {
    instance.store.delegate = callUnknown(machine, type, args);
    return;
  }

  const own = type.members.entries.get('__init__');
  const node = own?.is === 'closure' ? own.node : (type.node.initialiser ?? recordInitialiser(type));
  const setFields = (scope: Scope): void => void machine.execute(type.node.fields, scope);
  if (!node) {
    initialise(machine, type.bases, instance, args, construction);
    const scope = childScope(type.scope);
    scope.variables.entries.set('this', instance);
    setFields(scope);
    return;
  }

  const prologue = (scope: Scope): void => {
    if (type.node.record && !own) storeRecord(node, scope, instance);
    // Fields are set once the base class is, by `callBase`.
    if (type.bases.length === 0) setFields(scope);
  };
  const defaults = own?.is === 'closure' ? own.defaults : undefined;
  const closure: Closure = { is: 'closure', node, scope: type.scope, defaults, receiver: instance, owner: type };
  callClosure(machine, closure, args, { construction, prologue });
  const afterwards = type.node.record && classMember(machine, [type], '__post_init__', instance);
  if (afterwards) machine.call(afterwards, { positional: [] });
}

function recordFields(type: Runtime): Parameter[] {
  return type.is === 'class' ? [...type.bases.flatMap(recordFields), ...(type.node.record ?? [])] : [];
}

function recordInitialiser(type: ClassObject): FunctionNode | undefined {
  return type.node.record && { is: 'function', parameters: recordFields(type), body: [], receives: 'nothing' };
}

function storeRecord(node: FunctionNode, scope: Scope, instance: Dict): void {
  for (const { target } of node.parameters) {
    if (target.is === 'name') {
      instance.store.entries.set(target.name, scope.variables.entries.get(target.name) ?? UNDEFINED);
    }
  }
  instance.store.changed();
}

function enclosingMethod(machine: Machine, scope: Scope): { owner: Runtime; self: Runtime } {
  const self = lookUp(machine, machine.language === 'python' ? '%self' : 'this', scope);
  return { owner: lookUp(machine, '%class', scope), self };
}

/** `super(...)` */
export function callBase(machine: Machine, args: Arguments, scope: Scope): Runtime {
  const { owner, self } = enclosingMethod(machine, scope);
  if (owner.is !== 'class' || self.is !== 'dict') return machine.unfollowed('this call of super', true);
  initialise(machine, owner.bases, self, args);
  machine.execute(owner.node.fields, scope);
  return UNDEFINED;
}

/** `super.name` */
export function superMember(machine: Machine, node: Access, scope: Scope): Runtime {
  const key = machine.evaluate(node.key, scope);
  const name = key.is === 'string' ? key.value : '';
  if (name === '__init__') return native((args) => callBase(machine, args, scope));

  const { owner, self } = enclosingMethod(machine, scope);
  const inherited = owner.is === 'class' ? classMember(machine, owner.bases, name, self) : undefined;
  const result = inherited ?? machine.library.method(machine, self, name);
  if (result) return result;
  return self.is === 'dict' && self.store.delegate
    ? machine.member(self.store.delegate, name)
    : machine.unfollowed('this use of super', false);
}
