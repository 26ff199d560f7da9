import { InputError } from '../../../model/diagnostic.js';
import { arrayOf, fromJson, isJsonObject, type Json, type JsonObject, nonEmptyText } from '../../../model/json.js';
import { asSecret, listValue, type MapValue, mapValue, unknownValue, type Value } from '../../../model/value.js';
import { isStackExport } from '../../state-files.js';

/** The key and values by which Pulumi marks what is not plain data. */
const SIGNATURE = '4dabf18193072939515e22adb298388d';
const SECRET = '1b47061264138c4ac30d75fd1eb44270';
const RESOURCE_REFERENCE = '5cf8f73096256a8f31e491e813e4eb8e';
const NOT_YET_KNOWN = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';

export interface ExportEntry {
  readonly urn: string;
  readonly token: string;
  /** The tokens of its parents and its own, joined by `$`. */
  readonly qualifiedType: string;
  readonly name: string;
  readonly id: string | undefined;
  readonly isCustom: boolean;
  /** Read with `.get()`, and not managed by the stack. */
  readonly isExternal: boolean;
  readonly parent: string | undefined;
  /** The URN of its provider. */
  readonly provider: string | undefined;
  /** In Pulumi's shape. */
  readonly outputs: MapValue;
  readonly ignoreChanges: readonly string[];
  /** Why it may not describe what is deployed. */
  readonly doubts: readonly string[];
}

/** What `pulumi stack export` prints. */
export interface StackExport {
  readonly file: string;
  readonly stack: string | undefined;
  readonly project: string | undefined;
  readonly entries: ReadonlyMap<string, ExportEntry>;
  /** The URNs of old copies that await deletion, and of operations that were cut short. */
  readonly unsettled: readonly string[];
}

/** Undefined for any other JSON. Throws an `InputError`. */
export function parseStackExport(json: Json, file: string): StackExport | undefined {
  if (!isStackExport(json)) return undefined;
  const { deployment } = json;
  const resources = isJsonObject(deployment) ? (deployment.resources ?? []) : undefined;
  if (!isJsonObject(deployment) || !Array.isArray(resources) || !resources.every(hasUrn)) {
    throw new InputError({
      code: 'invalid-state',
      message: `${file} is not a whole Pulumi stack export.`,
      remedy: 'Save it again with `pulumi stack export --file`.',
      at: { file, line: 1 },
    });
  }

  const interrupted = arrayOf(deployment.pending_operations).flatMap((operation) =>
    isJsonObject(operation) && hasUrn(operation.resource) ? [operation.resource.urn] : [],
  );
  const current = resources.filter((resource) => resource.delete !== true);
  const [, stack, project] = /^urn:pulumi:(.*?)::(.*?)::/.exec(resources[0]?.urn ?? '') ?? [];
  return {
    file,
    stack,
    project,
    entries: new Map(current.map((resource) => [resource.urn, entryOf(resource, interrupted)])),
    unsettled: [...resources.filter((resource) => resource.delete === true).map(({ urn }) => urn), ...interrupted],
  };
}

function hasUrn(json: Json | undefined): json is JsonObject & { urn: string } {
  return isJsonObject(json) && typeof json.urn === 'string' && json.urn.split('::').length >= 4;
}

function entryOf(resource: JsonObject & { urn: string }, interrupted: readonly string[]): ExportEntry {
  const [, , qualifiedType = '', ...name] = resource.urn.split('::');
  const token = qualifiedType.split('$').at(-1) ?? '';
  const isProvider = token.startsWith('pulumi:providers:');
  const outputs = new Map([...(isProvider ? entriesOf(resource.inputs) : []), ...entriesOf(resource.outputs)]);
  const secretInputs = entriesOf(resource.inputs).flatMap(([key, value]) => (value.secret ? [key] : []));
  for (const key of [...secretInputs, ...textsOf(resource.additionalSecretOutputs)]) {
    const value = outputs.get(key);
    if (value && key !== 'tagsAll') outputs.set(key, asSecret(value));
  }

  const isUnfinished = interrupted.includes(resource.urn) || resource.pendingReplacement === true;
  const hasFailed = arrayOf(resource.initErrors).length > 0;
  return {
    urn: resource.urn,
    token,
    qualifiedType,
    name: name.join('::'),
    id: nonEmptyText(resource.id),
    isCustom: resource.custom === true,
    isExternal: resource.external === true,
    parent: nonEmptyText(resource.parent),
    provider: nonEmptyText(resource.provider)?.replace(/::[^:]*$/, ''),
    outputs: mapValue(outputs),
    ignoreChanges: textsOf(resource.ignoreChanges),
    doubts: isUnfinished || hasFailed ? ['the last Pulumi operation on it did not finish'] : [],
  };
}

function entriesOf(json: Json | undefined): [string, Value][] {
  return isJsonObject(json) ? Object.entries(json).map(([key, child = null]) => [key, decode(child)]) : [];
}

function decode(json: Json): Value {
  if (json === NOT_YET_KNOWN) return unknownValue({ cause: 'computed', message: 'the stack export does not hold it' });
  if (Array.isArray(json)) return listValue(json.map(decode));
  if (!isJsonObject(json)) return fromJson(json);
  if (json[SIGNATURE] === undefined) return mapValue(entriesOf(json));
  if (json[SIGNATURE] === SECRET) return asSecret(revealed(json.plaintext));
  if (json[SIGNATURE] === RESOURCE_REFERENCE && json.id) return decode(json.id);
  return unknownValue({ cause: 'unsupported', message: 'it is a Pulumi asset, archive or component' });
}

/** `--show-secrets` writes a secret's JSON as text. */
function revealed(plaintext: Json | undefined): Value {
  try {
    return decode(JSON.parse(nonEmptyText(plaintext) ?? '') as Json);
  } catch {
    return unknownValue({ cause: 'secret', message: 'it is encrypted in the stack export' });
  }
}

function textsOf(json: Json | undefined): string[] {
  return arrayOf(json).flatMap((item) => nonEmptyText(item) ?? []);
}
