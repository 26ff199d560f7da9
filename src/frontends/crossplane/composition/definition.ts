import { asInput, itemOf } from '../../../eval/operators.js';
import { isSecretAttribute } from '../../../eval/secrets.js';
import type { InputType, UnitInput } from '../../../model/estate.js';
import { asSecret, NULL, type Value } from '../../../model/value.js';
import { entriesIn, fieldIn, itemsIn, type KubeObject, textIn } from '../objects.js';
import { snakeCase } from '../provider/stored.js';
import type { FieldPath } from './field-path.js';

/** A CompositeResourceDefinition (XRD), in the version that an instance uses. */
export interface Definition {
  readonly object: KubeObject;
  /** The composite's kind. */
  readonly kind: string;
  readonly claimKind: string | undefined;
  /** The OpenAPI schema of `spec`. */
  readonly schema: Value | undefined;
}

/** Undefined if the XRD does not define the instance's kind and version. */
export function definitionIn(object: KubeObject, instance: KubeObject): Definition | undefined {
  const spec = fieldIn(object.body, 'spec');
  const [kind, claimKind] = ['names', 'claimNames'].map((names) => textIn(spec, names, 'kind'));
  const version = itemsIn(spec, 'versions').find((one) => textIn(one, 'name') === instance.version);
  const isDefined = textIn(spec, 'group') === instance.group && [kind, claimKind].includes(instance.kind);
  if (!isDefined || !kind || !version) return undefined;
  return { object, kind, claimKind, schema: fieldIn(version, 'schema', 'openAPIV3Schema', 'properties', 'spec') };
}

/** One input for each field of the XRD, with the value that the API server would store. */
export function inputsOf(unit: string, { schema }: Definition, spec: Value | undefined): Map<string, UnitInput> {
  const inputs = new Map<string, UnitInput>();
  for (const [name, field] of entriesIn(schema, 'properties')) {
    const byDefault = fieldIn(field, 'default');
    const given = fieldIn(spec, name) ?? byDefault;
    const allowed = itemsIn(field, 'enum');
    inputs.set(name, {
      type: inputType(field),
      value: asInput(unit, name, given ? asStored(name, given, field) : NULL),
      default: stated(name, field),
      description: textIn(field, 'description'),
      allowed: allowed.length > 0 ? allowed : undefined,
    });
  }
  return inputs;
}

/** An object without a default of its own still has those of its members. */
function stated(name: string, schema: Value): Value | undefined {
  const byDefault = fieldIn(schema, 'default');
  if (byDefault) return asStored(name, byDefault, schema);
  const members = [...entriesIn(schema, 'properties')].flatMap(([key, member]) => {
    const value = stated(key, member);
    return value ? [[key, value] as const] : [];
  });
  return members.length > 0 ? { is: 'map', entries: new Map(members) } : undefined;
}

/** With defaults filled in, what the schema lacks pruned, and passwords marked. */
function asStored(name: string, value: Value, schema: Value | undefined): Value {
  if (value.is === 'list') {
    return { ...value, items: value.items.map((item) => asStored(name, item, fieldIn(schema, 'items'))) };
  }
  if (value.is !== 'map') {
    const isSecret = textIn(schema, 'format') === 'password' || isSecretAttribute('', snakeCase(name));
    return isSecret && value.is === 'string' && value.value !== '' ? asSecret(value) : value;
  }
  const properties = entriesIn(schema, 'properties');
  if (fieldIn(schema, 'additionalProperties') || properties.size === 0) {
    const inner = fieldIn(schema, 'additionalProperties');
    const keepsAll =
      inner !== undefined || !schema || textIn(schema, 'x-kubernetes-preserve-unknown-fields') === 'true';
    const entries = Array.from(value.entries, ([key, child]) => [key, asStored('', child, inner)] as const);
    return { ...value, collection: 'map', entries: new Map(keepsAll ? entries : []) };
  }
  const keepsAll = textIn(schema, 'x-kubernetes-preserve-unknown-fields') === 'true';
  const entries = new Map(keepsAll ? value.entries : []);
  for (const [key, member] of properties) {
    const own = value.entries.get(key);
    const given = own && own.is !== 'null' ? own : fieldIn(member, 'default');
    if (given) entries.set(key, asStored(key, given === own ? itemOf(value, key, given) : given, member));
  }
  return { ...value, entries };
}

function inputType(schema: Value | undefined): InputType {
  switch (textIn(schema, 'type')) {
    case 'string':
      return { is: 'string' };
    case 'integer':
    case 'number':
      return { is: 'number' };
    case 'boolean':
      return { is: 'bool' };
    case 'array':
      return { is: 'list', of: inputType(fieldIn(schema, 'items')) };
    case 'object': {
      const fields = Array.from(entriesIn(schema, 'properties'), ([key, member]) => [key, inputType(member)] as const);
      if (fields.length > 0) return { is: 'object', fields: new Map(fields) };
      return { is: 'map', of: inputType(fieldIn(schema, 'additionalProperties')) };
    }
    default:
      return { is: 'any' };
  }
}

/** Whether an instance may lack what is at this path below `spec`. */
export function isOptional(schema: Value | undefined, [step, ...rest]: FieldPath): boolean {
  if (step === undefined) return false;
  const member = fieldIn(schema, 'properties', String(step));
  const isRequired = itemsIn(schema, 'required').some((one) => one.is === 'string' && one.value === step);
  return !(isRequired || fieldIn(member, 'default')) || isOptional(member, rest);
}
