import { itemOf } from '../../../eval/operators.js';
import { listValue, type MapValue, type Value } from '../../../model/value.js';
import { readPackageJson } from '../../../package-files.js';
import { withoutUndefined } from '../library/json.js';
import { capitalised, fold } from './names.js';
import type { Shape } from './table.js';
import { reshaped } from './translate.js';

// The aws-native provider is generated from CloudFormation's schemas, and changes only the case of their names.

export interface NativeType {
  /** CloudFormation's. */
  readonly name: string;
  /** Gives each output CloudFormation's name for it. */
  readonly shape: Shape;
  /** As in data/cloudformation-types.json: `Name Enabled? Rules=2`, the first being the resource's own. */
  readonly members: readonly string[];
}

const TOKEN = /^aws-native:(\w+):(\w+)$/;
const RENAMED_MODULES: ReadonlyMap<string, string> = new Map([['configuration', 'config']]);

let typesByFoldedName: ReadonlyMap<string, readonly [string, readonly string[]]> | undefined;

/** Undefined for another provider's token, and for a type that CloudFormation's table lacks. */
export function nativeType(token: string): NativeType | undefined {
  const [, module, className] = TOKEN.exec(token) ?? [];
  if (!module || !className) return undefined;
  typesByFoldedName ??= new Map(
    Object.entries(readPackageJson<Record<string, string[]>>('data/cloudformation-types.json')).map((entry) => [
      fold(entry[0]),
      entry,
    ]),
  );
  const found = typesByFoldedName.get(fold(`AWS::${RENAMED_MODULES.get(module) ?? module}::${className}`));
  if (!found) return undefined;
  const [name, [attributes = '', ...members]] = found;
  const outputs = [...membersOf(members[0]).values(), ...membersOf(attributes).values()];
  const shape: Shape = Object.fromEntries(outputs.map((output) => [fold(output.name), [output.name]]));
  return { name, members, shape: { ...shape, id: ['Ref'], awsid: ['Id'] } };
}

/** Arguments as Pulumi has them, in CloudFormation's names. Documents and maps keep the user's keys. */
export function toCloudFormation(object: MapValue, type: NativeType, shapeIndex = 0): MapValue {
  const members = membersOf(type.members[shapeIndex]);
  const anyKey = members.get('*');
  const entries = new Map<string, Value>();
  for (const [key, child] of object.entries) {
    if (key.startsWith('__') || child.is === 'null') continue;
    const named = anyKey ? undefined : members.get(fold(key));
    const value = translate(itemOf(object, key, child), type, (named ?? anyKey)?.shape);
    entries.set(anyKey ? key : (named?.name ?? capitalised(key)), { ...value, at: child.at ?? object.at });
  }
  return reshaped(object, { is: 'map', entries });
}

function translate(value: Value, type: NativeType, shapeIndex: number | undefined): Value {
  if (shapeIndex === undefined) return value.is === 'map' || value.is === 'list' ? withoutUndefined(value) : value;
  if (value.is === 'map') return toCloudFormation(value, type, shapeIndex);
  // A computation that is finished later would give Pulumi's names.
  if (value.is === 'unknown') return { ...value, pending: undefined };
  if (value.is !== 'list') return value;
  return reshaped(
    value,
    listValue(value.items.map((item, index) => translate(itemOf(value, index, item), type, shapeIndex))),
  );
}

function membersOf(description = ''): Map<string, { readonly name: string; readonly shape?: number }> {
  return new Map(
    description.split(' ').map((member) => {
      const [name = '', index] = member.replace(/\?$/, '').split('=');
      return [fold(name), { name, shape: index === undefined ? undefined : Number(index) }];
    }),
  );
}
