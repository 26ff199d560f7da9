import { asLearnt } from '../../../eval/learnt.js';
import { contentsOf } from '../../../model/contents.js';
import {
  asSecret,
  type MapValue,
  referenceValue,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { isLeftAsWritten } from '../../as-written.js';
import { entryNamed } from '../bridge/names.js';
import { type Field, fieldOf, type Shape } from '../bridge/table.js';
import { thaw } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { type HostObject, native, type Runtime, type Selectable } from '../interpreter/runtime.js';

/** The `onEvent`, `onObjectCreated` and like methods, each of which creates a function and its permissions. */
const SUBSCRIBES = /^on(?!Demand|Premise|Failure)[A-Z]/;

/** What is known of one resource's outputs. */
interface Outputs {
  /** Undefined for a resource that is only read, which nothing can refer to. */
  readonly id: string | undefined;
  readonly label: string;
  readonly shape: Shape;
  /** Its outputs in the stack export. Like the other maps, it is in Pulumi's shape. */
  readonly exported?: MapValue;
  /** What the program gives it. */
  readonly declared?: MapValue;
  /** Its type in Terraform's dialect, if a provider stands between its arguments and its outputs. */
  readonly type?: string;
  isSecret(terraformName: string): boolean;
}

/** A resource as the program sees it. */
export function resourceObject(machine: Machine, outputs: Outputs): HostObject {
  return {
    is: 'host',
    identity: {},
    value: () => readOutput(outputs, 'id'),
    member(name) {
      if (SUBSCRIBES.test(name) && outputs.label.startsWith('aws:')) {
        return native(() => machine.unfollowed(`${name}()`, true));
      }
      return thaw(readOutput(outputs, name));
    },
  };
}

function readOutput(outputs: Outputs, name: string): Value {
  const field = fieldOf(outputs.shape, name);
  const [exported, declared] = [outputs.exported, outputs.declared].map((source) => source && entryIn(source, name));
  const isSecret = outputs.isSecret(field.name) || exported?.secret || declared?.secret;
  const refersTo = outputs.id === undefined ? undefined : { resource: outputs.id, attribute: field.name };
  // The provider fills in the fields that a declared block leaves out.
  const isBlock = declared?.at !== undefined && (field.form === 'block' || field.form === 'object');
  const stands =
    declared && !isBlock && (outputs.type === undefined || isLeftAsWritten(outputs.type, field.name, declared));

  let value: Value;
  if (exported) value = { ...asLearnt(exported, refersTo, declared), refersTo };
  else if (stands) value = declared.is === 'unknown' && declared.refersTo ? declared : { ...declared, refersTo };
  else value = reference(outputs, field.name, field, false);
  return isSecret || (declared && !exported && !stands && contentsOf(declared).secret) ? asSecret(value) : value;
}

function entryIn(source: MapValue, name: string): Value | undefined {
  const value = source.entries.get(name) ?? entryNamed(source.entries, name);
  return value?.is === 'null' ? undefined : value;
}

/** `isIndexed` tells that the path already ends in the position of a block. */
function reference(outputs: Outputs, path: string, field: Field, isIndexed: boolean): Selectable {
  const label = `${path} of ${outputs.label}`;
  if (outputs.id === undefined) return lookedUp(label);
  const select = (key: string | number): Runtime => {
    if (typeof key === 'number') return reference(outputs, `${path}.${key}`, field, true);
    if (field.form === undefined) return reference(outputs, `${path}.${key}`, field, false);
    const inner = fieldOf(field.shape, key);
    const position = field.form === 'block' && !isIndexed ? '.0' : '';
    return reference(outputs, `${path}${position}.${inner.name}`, inner, false);
  };
  const attribute = field.form === 'list' ? `${path}.0` : path;
  return { ...referenceValue({ resource: outputs.id, attribute }, label), select };
}

export function lookedUp(label: string): Selectable {
  return unknownValue({
    cause: 'lookup',
    message: `${label} is looked up when Pulumi runs`,
    remedy: 'Pass a stack export as --state.',
  });
}

export function withId(outputs: MapValue, id: string | undefined): MapValue {
  return id === undefined ? outputs : { ...outputs, entries: new Map([...outputs.entries, ['id', stringValue(id)]]) };
}
