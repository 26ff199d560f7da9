import { call } from '../../../eval/call.js';
import { contentsOf } from '../../../model/contents.js';
import type { Resource, Skip } from '../../../model/estate.js';
import { fromJson } from '../../../model/json.js';
import {
  asSecret,
  boolValue,
  type MapValue,
  mapValue,
  NULL,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { importIdOf } from '../../import-id.js';
import { pulumiNaming } from '../../naming.js';
import { fold, snakeCase } from '../bridge/names.js';
import { type NativeType, nativeType, toCloudFormation } from '../bridge/native.js';
import { type AwsType, awsType, fieldOf } from '../bridge/table.js';
import { toTerraform } from '../bridge/translate.js';
import { PASS_EXPORT } from '../findings.js';
import { freeze } from '../interpreter/data.js';
import type { Flow } from '../interpreter/flow.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, argument, type Runtime } from '../interpreter/runtime.js';
import type { ExportEntry } from '../project/stack-export.js';
import { type ConstructorCall, nameIn, readCall } from './constructor-call.js';
import { deployedOf, environmentOf, ignoredChanges, isPlainParameter, nativeMembers } from './deployed.js';
import { shortName, UNKNOWN_PART } from './logical-names.js';
import { MAY_IGNORE_CHANGES, Options } from './options.js';
import { resourceObject, withId } from './outputs.js';
import { type DefaultProviders, fieldIn, providerOf } from './providers.js';
import type { Stack } from './stack.js';

/** Arguments of `CallbackFunction` that the function itself does not have. */
const CALLBACK_ARGUMENTS = ['callback', 'callbackFactory', 'policies', 'codePathOptions'];
const GENERATED_SECRET = /^(result|private_key\w*|\w*password|\w*secret\w*|kubeconfig\w*)$/;

/** A class of a provider, as the program names it. */
export interface ResourceClass {
  readonly token: string;
  /** It creates AWS resources that its arguments do not show. */
  readonly hidesResources?: boolean;
  readonly isCallbackFunction?: boolean;
}

export function registerProvider(machine: Machine, stack: Stack, token: string, args: Arguments): Runtime {
  const { name, inputs, open, options } = readCall(machine, stack, args);
  const object = resourceObject(machine, {
    id: undefined,
    label: name,
    shape: {},
    declared: inputs,
    isSecret: (field) => /key|token/.test(field),
  });
  const provider = providerOf((setting) => fieldIn(inputs, setting) ?? open, stack.deployment, name);
  stack.nodes.set(object.identity, { id: '', qualifiedType: options.qualify(token), provider, doubts: [] });
  return object;
}

/** `Bucket.get(name, id)`: a resource that exists already, and that the stack does not manage. */
export function readExisting(machine: Machine, stack: Stack, token: string, args: Arguments): Runtime {
  const name = nameIn(args);
  const type = awsType(token);
  const options = new Options(stack, argument(args, machine.language === 'python' ? 2 : 3, 'opts'));
  const entry = stack.entryOf(options.qualify(token), name, true);
  const given = mapValue([['id', freeze(argument(args, 1, 'id') ?? NULL)]]);
  const isSecret = (field: string): boolean => type?.secrets?.includes(field) ?? false;
  return resourceObject(machine, {
    id: undefined,
    label: `${token}::${name}`,
    shape: type?.shape ?? {},
    exported: entry && withId(entry.outputs, entry.id),
    declared: given,
    isSecret,
  });
}

export function registerResource(
  machine: Machine,
  stack: Stack,
  declared: ResourceClass,
  args: Arguments,
  defaults: DefaultProviders,
): Runtime {
  const { flow, at } = machine;
  const given = readCall(machine, stack, args);
  const { name, options } = given;
  const { token } = declared;
  const type = awsType(token);
  const native = nativeType(token);
  const shape = (type ?? native)?.shape ?? {};
  const label = `${token}::${name}`;
  const secrets = secretFields(type, given);
  const isSecret = (field: string): boolean => secrets.has(field) || (!type && GENERATED_SECRET.test(snakeCase(field)));
  if (flow.rehearsing) return resourceObject(machine, { id: undefined, label, shape, isSecret });

  const qualifiedType = options.qualify(token);
  const entry = stack.entryOf(qualifiedType, name);
  const unit = options.parent?.unit;
  const { id, address } = stack.allocate(label, unit);
  const key = stack.keyAt(flow);
  const provider = native ? (options.nativeProvider ?? defaults.native()) : (options.provider ?? defaults.aws);
  const attributes = native
    ? nativeAttributes(native, given, entry)
    : attributesOf(type, given.inputs, declared, isSecret);
  const environment = environmentOf(stack, entry, provider, attributes);
  const imported = importIdOf(freeze(options.get('import') ?? NULL));
  const sourceDoubts = [
    ...stack.doubts,
    ...options.doubts,
    ...(given.open ? ['some of its arguments are not known'] : []),
  ];
  // The export has the options as the transformations left them.
  const alsoIgnored = entry?.ignoreChanges ?? (sourceDoubts.includes(MAY_IGNORE_CHANGES) ? ['*'] : []);
  // The export has an entry of its own for whatever this stands for.
  const isVague = `${qualifiedType}${name}`.includes(UNKNOWN_PART) || flow.doubt?.mayRepeat === true;
  const isLeftToExport = stack.stackExport !== undefined && !entry && isVague;

  const urn = entry?.urn ?? stack.urnOf(qualifiedType, name);
  const resource: Resource = {
    id,
    deployment: stack.deployment.id,
    unit: unit?.id,
    address,
    dialect: 'terraform',
    type: type?.name ?? entry?.token ?? token,
    declaredType: type ? token : undefined,
    name: shortName(name, unit, key) || snakeCase(token.split(':').at(-1) ?? ''),
    key,
    declaration: stack.declarationAt(flow, at),
    at,
    attributes,
    deployed: entry && deployedOf(entry, provider, attributes),
    physicalId: imported?.id,
    exists: existence(flow, entry !== undefined),
    environment: imported?.region && !entry ? { ...environment, region: stringValue(imported.region) } : environment,
    inheritedTags: provider.defaultTags,
    ignoredTags: provider.ignoredTags,
    provider: provider.outline,
    ignoredChanges: ignoredChanges(shape, [...options.ignoreChanges, ...alsoIgnored]),
    dependsOn: options.dependsOn.filter(Boolean),
    doubts: entry ? entry.doubts : sourceDoubts,
    skip: skipOf(declared, isLeftToExport),
    naming: pulumiNaming(urn ?? address),
    urn,
    ...(native && nativeMembers(native, token, entry?.id ?? imported?.id)),
  };
  stack.resources.push(resource);
  stack.reachedCalls.add(at);
  noteGaps(machine, declared, given, isLeftToExport);

  const hides = (field: string): boolean => isSecret(field) || contentsOf(attributes.entries.get(field) ?? NULL).secret;
  const object = resourceObject(machine, {
    id,
    label,
    shape,
    type: native ? undefined : resource.type,
    exported: entry && withId(entry.outputs, entry.id),
    declared: sourceDoubts.length === 0 ? given.inputs : undefined,
    isSecret: hides,
  });
  stack.nodes.set(object.identity, {
    id,
    qualifiedType,
    unit,
    provider: options.provider,
    nativeProvider: options.nativeProvider,
    doubts: options.doubts,
  });
  if (entry) stack.matched.add(entry.urn);
  return object;
}

function secretFields(type: AwsType | undefined, { inputs, options }: ConstructorCall): Set<string> {
  const named = options.additionalSecretOutputs.map((name) => fieldOf(type?.shape ?? {}, name).name);
  const ofProvider = isPlainParameter(type, fieldIn(inputs, 'type')) ? [] : (type?.secrets ?? []);
  return new Set([...named, ...ofProvider]);
}

/** What the program or the export keeps secret is secret here too. */
function nativeAttributes(
  type: NativeType,
  { inputs, options }: ConstructorCall,
  entry: ExportEntry | undefined,
): MapValue {
  const hidden = [...(entry?.outputs.entries ?? [])].flatMap(([name, value]) => (contentsOf(value).secret ? name : []));
  const secrets = new Set([...options.additionalSecretOutputs, ...hidden].map(fold));
  const translated = toCloudFormation(inputs, type);
  const entries = [...translated.entries].map(
    ([name, value]) => [name, secrets.has(fold(name)) ? asSecret(value) : value] as const,
  );
  return { ...translated, entries: new Map(entries) };
}

function attributesOf(
  type: AwsType | undefined,
  inputs: MapValue,
  declared: ResourceClass,
  isSecret: (field: string) => boolean,
): MapValue {
  const own = [...inputs.entries].filter(([key]) => !declared.isCallbackFunction || !CALLBACK_ARGUMENTS.includes(key));
  const entries = new Map(toTerraform({ ...inputs, entries: new Map(own) }, type?.shape ?? {}, 'source').entries);
  for (const [name, value] of Object.entries(type?.defaults ?? {})) {
    if ((entries.get(name)?.is ?? 'null') === 'null') entries.set(name, { ...fromJson(value), at: inputs.at });
  }
  if (declared.isCallbackFunction) {
    const generated = unknownValue({
      cause: 'computed',
      message: 'Pulumi generates it for a CallbackFunction',
      remedy: PASS_EXPORT,
    });
    for (const name of ['filename', 'handler', 'runtime', 'role', 'timeout']) {
      if (!entries.has(name)) entries.set(name, { ...generated, at: inputs.at });
    }
  }
  for (const [name, value] of entries) if (isSecret(name)) entries.set(name, asSecret(value));
  return { is: 'map', entries, at: inputs.at };
}

function existence({ doubt, controls }: Flow, isDeployed: boolean): Value {
  if (doubt && !isDeployed) return unknownValue(doubt.why);
  const conditions = controls.filter(({ isCondition }) => isCondition).map(({ value }) => value);
  const both = (left: Value, right: Value): Value =>
    call({ operator: 'and', run: () => boolValue(true) }, [left, right]);
  return conditions.length > 0 ? conditions.reduce(both) : boolValue(true);
}

function skipOf({ hidesResources }: ResourceClass, isLeftToExport: boolean): Skip | undefined {
  if (hidesResources) {
    return {
      reason: 'It is a component, whose AWS resources only a stack export shows.',
      alternative: 'Adopt those resources: pass the output of `pulumi stack export` as --state.',
    };
  }
  if (!isLeftToExport) return undefined;
  return {
    reason: 'Its logical name, or how often it is created, is not known, so it cannot be paired with the stack export.',
    alternative: 'None is needed: the entries of the stack export are in the inventory in its place.',
  };
}

function noteGaps(
  { findings, flow, at }: Machine,
  declared: ResourceClass,
  { inputs }: ConstructorCall,
  isLeftToExport: boolean,
): void {
  if (declared.hidesResources) findings.gap(`${declared.token} creates resources that the source does not show`, at);
  if (declared.isCallbackFunction && !inputs.entries.has('role')) {
    findings.gap('a CallbackFunction creates its own role', at);
  }
  if (flow.doubt?.mayRepeat) {
    findings.gap(`this is created an unknown number of times, because ${flow.doubt.why.message}`, at);
  } else if (isLeftToExport) {
    findings.gap('the logical name of this resource is not known', at);
  }
}
