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
  printableText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { importIdOf } from '../../identifiers.js';
import { snakeCase } from '../bridge/names.js';
import { type AwsType, awsType, fieldOf } from '../bridge/table.js';
import { toTerraform } from '../bridge/translate.js';
import { PASS_EXPORT } from '../findings.js';
import { asUnknown, entriesOf, freeze } from '../interpreter/data.js';
import type { Flow } from '../interpreter/flow.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, argument, type Runtime, settled } from '../interpreter/runtime.js';
import { weightOf } from '../library/define.js';
import { deployedOf, environmentOf, ignoredChanges } from './deployed.js';
import { Options } from './options.js';
import { resourceObject, withId } from './outputs.js';
import { fieldIn, providerOf } from './providers.js';
import { logicalName, type Node, type Provider, type Stack, shortName, UNKNOWN_PART } from './stack.js';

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

interface Call {
  readonly name: string;
  readonly inputs: MapValue;
  /** Why there may be other arguments. */
  readonly open: Value | undefined;
  readonly options: Options;
}

/** Both `new Queue(name, args, opts)` and `Queue(name, opts=..., **args)`. */
function readCall(machine: Machine, stack: Stack, args: Arguments): Call {
  const [, second, third] = args.positional;
  const isOptions = second?.is === 'dict' && second.store.kind === 'options';
  const sources = [isOptions ? undefined : argument(args, 1, 'args'), args.keywords].flatMap((each) =>
    each ? [settled(each)] : [],
  );
  const entries = new Map<string, Value>();
  let open: Value | undefined;
  for (const source of sources) {
    machine.spend(source.is === 'dict' ? source.store.entries.size : 0);
    if (source.is !== 'null') open ??= source.is === 'dict' ? source.store.open : asUnknown(source);
    if (source.is !== 'dict') continue;
    for (const [key, value] of entriesOf(source)) {
      if (
        source === args.keywords &&
        (key === 'opts' || key === 'args' || (key === 'resource_name' && args.positional.length === 0))
      )
        continue;
      machine.spend(weightOf(value));
      entries.set(key, { ...freeze(value), at: source.store.positions?.get(key) ?? machine.at });
    }
  }
  const options = new Options(
    stack,
    isOptions ? second : (third ?? args.keywords?.store.entries.get('opts') ?? args.rest),
  );
  return {
    name: logicalName(freeze(argument(args, 0, 'resource_name') ?? NULL)),
    inputs: { ...mapValue(entries), at: machine.at },
    open,
    options,
  };
}

export function registerProvider(machine: Machine, stack: Stack, token: string, args: Arguments): Runtime {
  const { name, inputs, open, options } = readCall(machine, stack, args);
  const object = resourceObject(machine, {
    id: undefined,
    label: name,
    shape: {},
    known: [inputs],
    isSecret: (field) => /key|token/.test(field),
  });
  const provider = providerOf((setting) => fieldIn(inputs, setting) ?? open, stack.settings);
  stack.nodes.set(object.identity, { id: '', qualifiedType: options.qualify(token), provider, doubts: [] });
  return object;
}

/** `Bucket.get(name, id)`: a resource that exists already, and that the stack does not manage. */
export function readExisting(machine: Machine, stack: Stack, token: string, args: Arguments): Runtime {
  const name = logicalName(freeze(argument(args, 0, 'resource_name') ?? NULL));
  const type = awsType(token);
  const options = new Options(stack, argument(args, machine.language === 'python' ? 2 : 3, 'opts'));
  const entry = stack.entryOf(options.qualify(token), name, true);
  const given = mapValue([['id', freeze(argument(args, 1, 'id') ?? NULL)]]);
  const known = entry ? [withId(entry.outputs, entry.id), given] : [given];
  const isSecret = (field: string): boolean => type?.secrets?.includes(field) ?? false;
  return resourceObject(machine, {
    id: undefined,
    label: `${token}::${name}`,
    shape: type?.shape ?? {},
    known,
    isSecret,
  });
}

export function registerResource(
  machine: Machine,
  stack: Stack,
  declared: ResourceClass,
  args: Arguments,
  defaultProvider: Provider,
): Runtime {
  const { flow, at } = machine;
  const given = readCall(machine, stack, args);
  const { name, options } = given;
  const { token } = declared;
  const type = awsType(token);
  const shape = type?.shape ?? {};
  const label = `${token}::${name}`;
  const secrets = secretFields(type, given);
  const isSecret = (field: string): boolean => secrets.has(field) || (!type && GENERATED_SECRET.test(field));
  if (flow.rehearsing) return resourceObject(machine, { id: undefined, label, shape, known: [], isSecret });

  const qualifiedType = options.qualify(token);
  const entry = stack.entryOf(qualifiedType, name);
  const unit = options.parent?.unit;
  const { id, address } = stack.allocate(label, unit);
  const key = stack.keyAt(flow);
  const provider = options.provider ?? defaultProvider;
  const attributes = attributesOf(type, given.inputs, declared, isSecret);
  const environment = environmentOf(stack, entry, provider, attributes);
  const imported = importIdOf(freeze(options.get('import') ?? NULL));
  const sourceDoubts = [
    ...stack.doubts,
    ...options.doubts,
    ...(given.open ? ['some of its arguments are not known'] : []),
  ];
  // The export has an entry of its own for whatever this stands for.
  const isStoodFor =
    stack.stackExport && !entry && (`${qualifiedType}${name}`.includes(UNKNOWN_PART) || flow.doubt?.mayRepeat);

  const resource: Resource = {
    id,
    root: stack.project.id,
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
    ignoredChanges: ignoredChanges(shape, options.ignoreChanges),
    dependsOn: options.dependsOn.filter(Boolean),
    doubts: entry ? entry.doubts : sourceDoubts,
    skip: skipOf(declared, Boolean(isStoodFor)),
    urn: entry?.urn ?? stack.urnOf(qualifiedType, name),
  };
  stack.resources.push(resource);
  stack.reachedCalls.add(at);
  noteGaps(machine, declared, given, Boolean(isStoodFor));

  const declaredInputs = sourceDoubts.length === 0 ? [given.inputs] : [];
  const known = entry ? [withId(entry.outputs, entry.id), ...declaredInputs] : declaredInputs;
  const hides = (field: string): boolean => isSecret(field) || contentsOf(attributes.entries.get(field) ?? NULL).secret;
  const object = resourceObject(machine, { id, label, shape, known, isSecret: hides });
  const node: Node = { id, qualifiedType, entry, unit, provider: options.provider, doubts: options.doubts };
  stack.nodes.set(object.identity, node);
  if (entry) stack.matched.set(entry.urn, node);
  return object;
}

function secretFields(type: AwsType | undefined, { inputs, options }: Call): Set<string> {
  const named = options.additionalSecretOutputs.map((name) => fieldOf(type?.shape ?? {}, name).name);
  const isPlainParameter =
    type?.name === 'aws_ssm_parameter' && /^String(List)?$/.test(printableText(fieldIn(inputs, 'type')) ?? '');
  return new Set([...named, ...(isPlainParameter ? [] : (type?.secrets ?? []))]);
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

function skipOf({ hidesResources }: ResourceClass, isStoodFor: boolean): Skip | undefined {
  if (hidesResources) {
    return {
      reason: 'It is a component, whose AWS resources only a stack export shows.',
      alternative: 'Adopt those resources: pass the output of `pulumi stack export` as --state.',
    };
  }
  if (!isStoodFor) return undefined;
  return {
    reason: 'Its logical name, or how often it is created, is not known, so it cannot be paired with the stack export.',
    alternative: 'None is needed: the entries of the stack export are in the inventory in its place.',
  };
}

function noteGaps(
  { findings, flow, at }: Machine,
  declared: ResourceClass,
  { inputs }: Call,
  isStoodFor: boolean,
): void {
  if (declared.hidesResources) findings.gap(`${declared.token} creates resources that the source does not show`, at);
  if (declared.isCallbackFunction && !inputs.entries.has('role'))
    findings.gap('a CallbackFunction creates its own role', at);
  if (flow.doubt?.mayRepeat)
    findings.gap(`this is created an unknown number of times, because ${flow.doubt.why.message}`, at);
  else if (isStoodFor) findings.gap('the logical name of this resource is not known', at);
}
