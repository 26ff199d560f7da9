import { asInput } from '../../../eval/operators.js';
import type { InputType, Unit, UnitInput } from '../../../model/estate.js';
import { LIMITS } from '../../../model/limits.js';
import { NULL, type Value } from '../../../model/value.js';
import { capitalised } from '../bridge/names.js';
import { scopeOf } from '../interpreter/bindings.js';
import { freeze, limitExceeded, remark, takenFrom } from '../interpreter/data.js';
import type { Construction, Machine } from '../interpreter/machine.js';
import {
  type Arguments,
  argument,
  type ClassObject,
  type Dict,
  dictOf,
  type HostObject,
  isContainer,
  isValue,
  type Runtime,
} from '../interpreter/runtime.js';
import { type Annotation, type Parameter, UNDEFINED } from '../syntax.js';
import { logicalName, shortName } from './logical-names.js';
import { Options } from './options.js';
import type { Node, Stack } from './stack.js';

const OPTIONS_PARAMETER = /^_*(opts?|options|resource_?options)$/i;
const BUNDLE_PARAMETER = /(args|props|params|config|settings|inputs|options)$/i;
const ANY: InputType = { is: 'any' };

type OpenUnit = { -readonly [Key in keyof Unit]: Unit[Key] } & {
  inputs: Map<string, UnitInput>;
  outputs: Map<string, Value>;
};

/** Makes a unit of each instance of a `ComponentResource` class. */
export class Components {
  readonly #stack: Stack;
  readonly #units = new WeakMap<object, OpenUnit>();

  constructor(stack: Stack) {
    this.#stack = stack;
  }

  /** Before the constructor runs, since its arguments must be stamped with the unit. */
  begin(machine: Machine, type: ClassObject, instance: Dict, args: Arguments): Construction | undefined {
    const stack = this.#stack;
    const { flow } = machine;
    if (flow.rehearsing) return undefined;
    if (stack.starts.length >= LIMITS.unitDepth) {
      throw limitExceeded(`${LIMITS.unitDepth} components inside one another`);
    }

    const first = argument(args, 0, 'name') ?? argument(args, 0, 'resource_name');
    const name = first && isValue(first) ? logicalName(first) : type.node.name;
    const unit: OpenUnit = {
      ...stack.allocate(`${type.node.name}::${name}`, undefined),
      deployment: stack.deployment.id,
      name: shortName(name, undefined, undefined) || type.node.name,
      key: stack.keyAt(flow),
      definition: `${type.node.at.file}#${type.node.name}`,
      definitionName: type.node.name,
      at: machine.at,
      inputs: new Map(),
      outputs: new Map(),
    };
    stack.units.push(unit);
    this.#units.set(instance.store, unit);
    stack.starts.push({ calls: flow.calls.length, loops: flow.loopKeys.length });
    return {
      pass: (parameter, value, isDefault) => passArgument(unit, type, parameter, value, isDefault),
      finish() {
        stack.starts.pop();
        instance.store.onRead = (field, found) =>
          found && watch(found, field, (output, value) => unit.outputs.set(output, value));
      },
    };
  }

  /** `super(type, name, args, opts)`, with the instance first. */
  register(args: Arguments): Runtime {
    const [instance] = args.positional;
    if (instance?.is !== 'dict') return UNDEFINED;
    const stack = this.#stack;
    const options = new Options(stack, argument(args, 4, 'opts'));
    const qualifiedType = options.qualify(logicalName(freeze(argument(args, 1, 't') ?? NULL)));
    const unit = this.#units.get(instance.store);
    if (unit) place(unit, options.parent?.unit);
    const node: Node = {
      id: '',
      qualifiedType,
      unit: unit ?? options.parent?.unit,
      provider: options.provider,
      nativeProvider: options.nativeProvider,
      doubts: options.doubts,
    };
    stack.nodes.set(instance.store, node);
    return UNDEFINED;
  }
}

function place(unit: OpenUnit, parent: Unit | undefined): void {
  unit.parent = parent?.id;
  // At the top, its logical name alone tells it from the others that a loop creates.
  if (parent) unit.name = shortName(unit.name, parent, unit.key) || unit.definitionName;
  else unit.key = undefined;
}

function passArgument(
  unit: OpenUnit,
  type: ClassObject,
  parameter: Parameter,
  value: Runtime,
  isDefault: boolean,
): Runtime {
  const name = parameter.target.is === 'name' ? parameter.target.name : 'args';
  const declared = resolveType(parameter.type, type);
  const isOptions = value.is === 'dict' && value.store.kind === 'options';
  const isTyped = declared?.is === 'object';
  if (isOptions || parameter.isRest || (OPTIONS_PARAMETER.test(name) && !isTyped)) return value;

  const isBundle = value.is === 'dict' && (isTyped || parameter.collectsKeywords || BUNDLE_PARAMETER.test(name));
  if (isBundle && !value.store.lost) return stampFields(unit, value, isTyped ? declared.fields : new Map());
  return value.is === 'null' && BUNDLE_PARAMETER.test(name) ? value : stamp(unit, name, value, declared, isDefault);
}

/** A copy of the arguments object in which each field is an input, even one that is read but was not given. */
function stampFields(unit: OpenUnit, bundle: Dict, types: ReadonlyMap<string, InputType>): Dict {
  const { store } = bundle;
  const stamped = dictOf(
    Array.from(store.entries, ([key, value]) => [key, stamp(unit, key, takenFrom(bundle, key, value), types.get(key))]),
    store.kind,
  );
  const { positions, open, unsureKeys, class: type } = store;
  Object.assign(stamped.store, { positions: new Map(positions), open, unsureKeys, class: type, copyOf: store });
  stamped.store.onRead = (key, found) => found ?? stamp(unit, key, UNDEFINED, types.get(key));
  return stamped;
}

function stamp(
  unit: OpenUnit,
  name: string,
  given: Runtime,
  declared: InputType | undefined,
  isDefault = false,
): Runtime {
  const record = (input: string, value: Value): Value => {
    const stamped = asInput(unit.id, input, value);
    const isOwn = input === name;
    const type = isOwn && declared && declared.is !== 'any' ? declared : typeOf(value);
    unit.inputs.set(input, {
      type,
      value: stamped,
      default: isOwn && isDefault && value.is !== 'null' ? value : undefined,
    });
    return stamped;
  };
  if (given.is === 'host') return watchResource(given, name, record);
  return isData(given, 0) ? remark(given, (value) => record(name, value)) : given;
}

/** Resources, components and functions are not inputs, though what is read from a resource is. */
function isData(runtime: Runtime, depth: number): boolean {
  if (!isContainer(runtime)) return isValue(runtime);
  const isComponent = runtime.is === 'dict' && runtime.store.onRead && !runtime.store.copyOf;
  if (isComponent || depth > LIMITS.syntaxDepth) return false;
  const children = runtime.is === 'array' ? runtime.store.items : [...runtime.store.entries.values()];
  return children.every((child) => isData(child, depth + 1));
}

function watch(found: Runtime, name: string, see: (name: string, value: Value) => void): Runtime {
  if (found.is === 'host') {
    return watchResource(found, name, (output, value) => {
      see(output, value);
      return value;
    });
  }
  if (isData(found, 0)) see(name, freeze(found));
  return found;
}

/** A view of a resource that shows each output that is read to `see`, as `bucketArn` for `bucket.arn`. */
function watchResource(resource: HostObject, name: string, see: (name: string, value: Value) => Value): HostObject {
  const nameOf = (field: string): string => name + capitalised(field);
  return {
    ...resource,
    value: () => see(nameOf('id'), resource.value()),
    member: (field) => remark(resource.member(field), (value) => see(nameOf(field), value)),
  };
}

function resolveType(annotation: Annotation | undefined, owner: ClassObject): InputType | undefined {
  if (typeof annotation !== 'string') return annotation;
  const declared = owner.scope.program.types.get(annotation);
  const found = scopeOf(annotation, owner.scope)?.variables.entries.get(annotation);
  if (declared || found?.is !== 'class') return declared;

  const initialiser = found.members.entries.get('__init__');
  const parameters = found.node.record ?? (initialiser?.is === 'closure' ? initialiser.node.parameters : undefined);
  const fields = parameters?.flatMap(({ target, type }) =>
    target.is === 'name' && typeof type === 'object' ? [[target.name, type] as const] : [],
  );
  return fields && { is: 'object', fields: new Map(fields) };
}

function typeOf(value: Value): InputType {
  if (value.is === 'string' || value.is === 'number' || value.is === 'bool') return { is: value.is };
  if (value.is === 'unknown') {
    return /(^|_)(id|arn|name)$/.test(value.refersTo?.attribute ?? '') ? { is: 'string' } : ANY;
  }
  if (value.is === 'null') return ANY;
  const types = (value.is === 'list' ? value.items : [...value.entries.values()]).map(typeOf);
  const [first = ANY] = types;
  const isUniform = !('of' in first) && types.every((type) => type.is === first.is);
  return { is: value.is, of: isUniform ? first : ANY };
}
