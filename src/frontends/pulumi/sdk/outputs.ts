import { contentsOf } from '../../../model/contents.js';
import {
  asSecret,
  type MapValue,
  referenceValue,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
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
  /** In Pulumi's shape, the most trusted first. */
  readonly known: readonly MapValue[];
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
  const candidates = outputs.known.flatMap((source) => entryIn(source, name) ?? []);
  const isSecret = outputs.isSecret(field.name) || candidates.some((candidate) => candidate.secret);
  const [deployed] = candidates;
  // The provider fills in the fields that a declared block leaves out.
  const isWhole = deployed && (deployed.at === undefined || (field.form !== 'block' && field.form !== 'object'));
  const refersTo = outputs.id === undefined ? undefined : { resource: outputs.id, attribute: field.name };

  let value: Value;
  if (deployed?.is === 'unknown' && deployed.refersTo) value = deployed;
  else if (isWhole) value = { ...deployed, refersTo };
  else value = reference(outputs, field.name, field, false);
  return isSecret || (deployed && !isWhole && contentsOf(deployed).secret) ? asSecret(value) : value;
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
