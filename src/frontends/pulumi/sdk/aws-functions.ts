import { type ZoneQuery, zoneQuery } from '../../../eval/availability-zones.js';
import { asLearnt } from '../../../eval/learnt.js';
import { policyDocument } from '../../../eval/policy-document.js';
import { listIn } from '../../../model/aws-call.js';
import { own } from '../../../model/collections.js';
import { partitionValue } from '../../../model/environment.js';
import {
  asSecret,
  type MapValue,
  mapValue,
  NULL,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { snakeCase } from '../bridge/names.js';
import { asUnknown, freeze } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, argument, arrayOf, dictOf, type Runtime } from '../interpreter/runtime.js';
import { asDocument } from '../library/json.js';
import { lookedUp, resourceObject } from './outputs.js';
import { fieldIn } from './providers.js';
import type { Provider, Stack } from './stack.js';

/** The blocks of look-ups whose names Pulumi made plural. */
const PLURAL_BLOCKS = new Map([
  ['statements', 'statement'],
  ['conditions', 'condition'],
  ['filters', 'filter'],
]);

export function assumeRolePolicy(_: Machine, args: Arguments): Runtime {
  const statement = dictOf([
    ['Sid', stringValue('AllowAssumeRole')],
    ['Effect', stringValue('Allow')],
    ['Action', stringValue('sts:AssumeRole')],
    ['Principal', argument(args, 0) ?? NULL],
  ]);
  return dictOf(Object.entries({ Version: stringValue('2012-10-17'), Statement: arrayOf([statement]) }));
}

/** A `get...` function of the AWS package. `name` is folded, and has no `output` ending. */
export function callGetter(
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
    declared: mapValue(Object.entries(known)),
    isSecret: () => false,
  });
}

function zones(stack: Stack, query: ZoneQuery | undefined, label: string): Value {
  const unknown = lookedUp(label);
  if (!query) return unknown;
  const listed = listIn(stack.discovery.reply(query.call), 'AvailabilityZones');
  if (listed) return asLearnt(query.answer(listed));
  stack.lookups.set(JSON.stringify(query.call), query.call);
  return unknownValue({
    ...unknown.why,
    remedy: 'Pass a stack export as --state, or run discover.sh and pass --discovered.',
  });
}

function terraformArguments(value: Value): Value {
  if (value.is === 'list') return { ...value, items: value.items.map(terraformArguments) };
  if (value.is !== 'map') return asDocument(value);
  const entries = [...value.entries].filter(([key]) => key !== 'opts');
  const renamed: MapValue = mapValue(
    entries.map(([key, child]) => [PLURAL_BLOCKS.get(key) ?? snakeCase(key), terraformArguments(child)]),
  );
  return { ...value, ...renamed };
}
