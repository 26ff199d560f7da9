import { type ZoneQuery, zoneQuery } from '../../../eval/availability-zones.js';
import { policyDocument } from '../../../eval/policy-document.js';
import { listIn } from '../../../model/aws-call.js';
import { own } from '../../../model/collections.js';
import { partitionValue } from '../../../model/environment.js';
import { fromJson } from '../../../model/json.js';
import {
  asSecret,
  boolValue,
  listValue,
  type MapValue,
  mapValue,
  NULL,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { snakeCase } from '../bridge/names.js';
import { asUnknown, freeze, iterate, remark, thaw } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { interpolate } from '../interpreter/operators.js';
import { type Arguments, argument, arrayOf, dictOf, type Runtime } from '../interpreter/runtime.js';
import { type Functions, IDENTITY, type LibraryFunction, NO_EFFECT, positional } from '../library/define.js';
import { asDocument, dumps, parse, stringify } from '../library/json.js';
import { formatBraces } from '../library/strings.js';
import { mergeOptions, recordOf } from './options.js';
import { lookedUp, resourceObject } from './outputs.js';
import { fieldIn } from './providers.js';
import type { Provider, Stack } from './stack.js';

/** The blocks of look-ups whose names Pulumi made plural. */
const PLURAL_BLOCKS = new Map([
  ['statements', 'statement'],
  ['conditions', 'condition'],
  ['filters', 'filter'],
]);

const secret = positional((_, value) => remark(value, asSecret));
const concat: LibraryFunction = (machine, args) =>
  interpolate(machine, [...args.positional, ...(args.rest ? [args.rest] : [])]);
const options: LibraryFunction = (machine, args) => recordOf(machine, args, 'options');

/** Below `pulumi`, by folded name. An Output is kept as its value. */
export const PULUMI_FUNCTIONS: Functions = {
  output: IDENTITY,
  all: IDENTITY,
  secret,
  // Whoever unwraps a secret may mean it for one place only.
  unsecret: IDENTITY,
  concat,
  interpolate(machine, { positional: [strings = NULL, ...values] }) {
    const texts = iterate(strings);
    return Array.isArray(texts)
      ? interpolate(
          machine,
          texts.flatMap((text, index) => [text, ...values.slice(index, index + 1)]),
        )
      : undefined;
  },
  jsonstringify: stringify,
  jsonparse: parse,
  mergeoptions: mergeOptions,
  resourceoptions: options,
  invokeoptions: options,
  invokeoutputoptions: options,
  'resourceoptions.merge': mergeOptions,
  'output.create': IDENTITY,
  'output.frominput': IDENTITY,
  'output.unsecret': IDENTITY,
  'output.secret': secret,
  'output.concat': concat,
  'output.format': formatBraces,
  'output.jsondumps': dumps,
  'output.jsonloads': parse,
  'output.all': (_, args) => args.rest ?? args.keywords ?? arrayOf(args.positional),
  'runtime.isdryrun': () => boolValue(false),
  export: NO_EFFECT,
};

export function assumeRolePolicy(_: Machine, args: Arguments): Runtime {
  const fixed = thaw(fromJson({ Sid: 'AllowAssumeRole', Effect: 'Allow', Action: 'sts:AssumeRole' }));
  const statement = dictOf([
    ...(fixed.is === 'dict' ? fixed.store.entries : []),
    ['Principal', argument(args, 0) ?? NULL],
  ]);
  return dictOf(Object.entries({ Version: stringValue('2012-10-17'), Statement: arrayOf([statement]) }));
}

/** A `get...` function of the AWS package. `name` is folded, and has no `output` ending. */
export function lookUp(
  machine: Machine,
  stack: Stack,
  name: string,
  label: string,
  args: Arguments,
  provider: Provider,
): Runtime {
  const given = freeze((machine.language === 'python' ? args.keywords : args.positional[0]) ?? dictOf());
  const { region, account } = provider;
  const results: Record<string, () => Record<string, Value>> = {
    getcalleridentity: () => ({ accountId: account, id: account }),
    getregion() {
      const named = fieldIn(given, 'name') ?? fieldIn(given, 'region') ?? region;
      return { name: named, region: named, id: named };
    },
    getavailabilityzones() {
      const read = (attribute: string): Value =>
        zones(stack, zoneQuery(terraformArguments(given), fieldIn(given, 'region') ?? region, attribute), label);
      return { names: read('names'), zoneIds: read('zone_ids') };
    },
    getpartition() {
      const partition = partitionValue(region, 'name');
      return { partition, id: partition, dnsSuffix: partitionValue(region, 'dnsSuffix') };
    },
    'iam.getpolicydocument'() {
      const declared = terraformArguments(given);
      const json = declared.is === 'map' ? policyDocument(declared) : asUnknown(declared);
      return { json, minifiedJson: json };
    },
  };
  const known = own(results, name)?.();
  const isSecret = /secretversion|randompassword|authorizationtoken|^ssm\.getparameter|^kms\.getsecrets/.test(name);
  if (!known) return isSecret ? asSecret(lookedUp(label)) : lookedUp(label);
  return resourceObject(machine, {
    id: undefined,
    label,
    shape: {},
    known: [mapValue(Object.entries(known))],
    isSecret: () => false,
  });
}

function zones(stack: Stack, query: ZoneQuery | undefined, label: string): Value {
  const unknown = lookedUp(label);
  if (!query) return unknown;
  const listed = listIn(stack.discovery.reply(query.call), 'AvailabilityZones');
  if (listed) return query.answer(listed);
  stack.lookups.set(JSON.stringify(query.call), query.call);
  return unknownValue({
    ...unknown.why,
    remedy: 'Pass a stack export as --state, or run discover.sh and pass --discovered.',
  });
}

function terraformArguments(value: Value): Value {
  if (value.is === 'list') return { ...value, ...listValue(value.items.map(terraformArguments)) };
  if (value.is !== 'map') return asDocument(value);
  const entries = [...value.entries].filter(([key]) => key !== 'opts');
  const renamed: MapValue = mapValue(
    entries.map(([key, child]) => [PLURAL_BLOCKS.get(key) ?? snakeCase(key), terraformArguments(child)]),
  );
  return { ...value, ...renamed };
}

export function assetValue(): Value {
  return unknownValue({ cause: 'unsupported', message: 'it is a Pulumi asset or archive' });
}
