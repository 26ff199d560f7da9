import { withEvidentSecrets, withSecretAt, withSecretsOf } from '../../../eval/secrets.js';
import type { Diagnostic } from '../../../model/diagnostic.js';
import { arrayOf, fromJson, isJsonObject, type Json, type JsonObject } from '../../../model/json.js';
import { asSecret, mapValue, type Value } from '../../../model/value.js';
import { isTerraformState, notState } from '../../state-files.js';
import { type AddressStep, addressOf, stepsOf } from '../address.js';
import { parseExpressionText } from '../syntax/native.js';
import { StateNode } from './tree.js';

export interface State {
  readonly file: string;
  readonly tree: StateNode;
  /** The root module's. */
  readonly outputs: ReadonlyMap<string, Value>;
  readonly diagnostics: readonly Diagnostic[];
}

/** One resource instance, in either format. */
interface Instance {
  readonly module: Json | undefined;
  readonly resource: JsonObject;
  readonly key: Json | undefined;
  readonly attributes: Value;
  readonly isDeposed: boolean;
}

/** A state file wraps their values together with their types, since the schema has none. */
const DYNAMICALLY_TYPED = new Set(['terraform_remote_state', 'terraform_data']);

/** Reads a version 4 state file, or what `terraform show -json` prints. Throws an `InputError`. */
export function parseState(json: Json, file: string): State {
  const tree = new StateNode();
  const diagnostics: Diagnostic[] = [];
  const paths = new Map<Json | undefined, AddressStep[]>();

  for (const { module, resource, key, attributes, isDeposed } of instancesIn(json, file)) {
    const { mode, type, name } = resource;
    const path = paths.get(module) ?? modulePath(module, file);
    paths.set(module, path);
    if (typeof type !== 'string' || typeof name !== 'string' || attributes.is !== 'map') throw notState(file);
    const isManaged = mode !== 'data';
    const step = {
      name: isManaged ? `${type}.${name}` : `data.${type}.${name}`,
      key: typeof key === 'string' || typeof key === 'number' ? key : undefined,
    };
    if (isDeposed) {
      const address = [...path, step].reduce(addressOf, '');
      diagnostics.push({
        severity: 'warning',
        code: 'deposed-resource',
        message: `${address} has an older copy that waits to be destroyed; it is left out.`,
        remedy: 'Finish the interrupted `terraform apply` before adopting.',
        at: { file, line: 1 },
      });
    } else {
      tree.reach([...path, step]).entry = { isManaged, type, attributes: withEvidentSecrets(type, attributes) };
    }
  }
  return { file, tree, outputs: outputsIn(json), diagnostics };
}

function outputsIn(json: Json): Map<string, Value> {
  const whole = isJsonObject(json) ? json : {};
  const { values } = isJsonObject(whole.prior_state) ? whole.prior_state : whole;
  const { outputs } = isJsonObject(values) ? values : whole;
  const found = new Map<string, Value>();
  for (const [name, output] of Object.entries(isJsonObject(outputs) ? outputs : {})) {
    if (!isJsonObject(output) || output.value === undefined) continue;
    const value = fromJson(output.value);
    found.set(name, output.sensitive === true ? asSecret(value) : value);
  }
  return found;
}

function instancesIn(json: Json, file: string): Iterable<Instance> {
  if (!isTerraformState(json)) throw notState(file);
  if (json.version === 4 && Array.isArray(json.resources)) return storedInstances(json.resources);
  const { values } = isJsonObject(json.prior_state) ? json.prior_state : json;
  return isJsonObject(values) && isJsonObject(values.root_module) ? shownInstances(values.root_module) : [];
}

/** One at a time, so that each is garbage once the tree has its marked copy. */
function* storedInstances(resources: Json): Generator<Instance> {
  for (const resource of objectsIn(resources)) {
    for (const instance of objectsIn(resource.instances)) {
      let attributes = fromJson(instance.attributes ?? instance.attributes_flat ?? {});
      if (DYNAMICALLY_TYPED.has(String(resource.type))) attributes = withoutTypes(attributes);
      for (const path of Array.isArray(instance.sensitive_attributes) ? instance.sensitive_attributes : []) {
        if (Array.isArray(path)) attributes = withSecretAt(attributes, path);
      }
      const isDeposed = instance.deposed !== undefined;
      yield { module: resource.module, resource, key: instance.index_key, attributes, isDeposed };
    }
  }
}

function* shownInstances(module: JsonObject): Generator<Instance> {
  for (const resource of objectsIn(module.resources)) {
    const attributes = withSecretsOf(fromJson(resource.values ?? {}), resource.sensitive_values);
    const isDeposed = resource.deposed_key !== undefined;
    yield { module: module.address, resource, key: resource.index, attributes, isDeposed };
  }
  for (const child of objectsIn(module.child_modules)) yield* shownInstances(child);
}

function withoutTypes(attributes: Value): Value {
  if (attributes.is !== 'map') return attributes;
  const unwrap = (value: Value): Value =>
    (value.is === 'map' && value.entries.has('type') && value.entries.get('value')) || value;
  return mapValue(Array.from(attributes.entries, ([name, value]) => [name, unwrap(value)]));
}

function modulePath(address: Json | undefined, file: string): AddressStep[] {
  if (address === undefined) return [];
  const steps = stepsOf(parseExpressionText(String(address), { file, line: 1 }));
  if (!steps) throw notState(file);
  return steps;
}

function objectsIn(list: Json | undefined): JsonObject[] {
  return arrayOf(list).filter(isJsonObject);
}
