import { type ZoneQuery, zoneQuery } from '../../../eval/availability-zones.js';
import { answer, type Question } from '../../../eval/data-sources/answer.js';
import { asLearnt } from '../../../eval/learnt.js';
import { policyDocument } from '../../../eval/policy-document.js';
import { listIn, replyTo } from '../../../model/aws-call.js';
import { own } from '../../../model/collections.js';
import { partitionValue } from '../../../model/environment.js';
import {
  asSecret,
  type MapValue,
  mapValue,
  NULL,
  printableText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { fold, snakeCase } from '../bridge/names.js';
import { asUnknown, freeze, thaw } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, argument, arrayOf, dictOf, type Runtime, type Selectable } from '../interpreter/runtime.js';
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

/** The data source behind a function, by its folded name. */
const SEARCHED = new Map<string, string>(
  Object.entries({
    ec2: `vpc vpcs subnet subnets security_group security_groups route_table route_tables internet_gateway nat_gateway
      nat_gateways vpc_endpoint vpc_endpoint_service`,
    iam: 'role user policy instance_profile',
    kms: 'key alias',
    route53: 'zone',
    secretsmanager: 'secret',
    sns: 'topic',
    acm: 'certificate',
    ecr: 'repository',
    eks: 'cluster',
  }).flatMap(([module, names]) =>
    names
      .split(/\s+/)
      .map(
        (name) => [`${module}.get${fold(name)}`, module === 'ec2' ? `aws_${name}` : `aws_${module}_${name}`] as const,
      ),
  ),
);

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
        zones(
          stack,
          account,
          zoneQuery(terraformArguments(given), fieldIn(given, 'region') ?? region, attribute),
          label,
        );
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
  const type = SEARCHED.get(name);
  // Python also takes arguments by position, in an order that only the SDK knows.
  const hasUnnamed = args.rest !== undefined || (machine.language === 'python' && args.positional.length > 0);
  if (type && !hasUnnamed) return searched(machine, stack, type, label, terraformArguments(given), provider);
  if (!known) return isSecret ? asSecret(lookedUp(label)) : lookedUp(label);
  return resourceObject(machine, {
    id: undefined,
    label,
    shape: {},
    declared: mapValue(Object.entries(known)),
    isSecret: () => false,
  });
}

/** The result of a look-up that discovery can answer, field by field. */
function searched(
  machine: Machine,
  stack: Stack,
  type: string,
  label: string,
  declared: Value,
  provider: Provider,
): Runtime {
  if (declared.is !== 'map') return asUnknown(declared);
  const { at } = machine;
  const question: Question = {
    type,
    declared,
    environment: { account: provider.account, region: fieldIn(declared, 'region') ?? provider.region },
    discovery: stack.discovery,
    label,
    at,
    otherwise: 'pass a stack export as --state',
    request: (call) => stack.lookups.set(JSON.stringify(call), call),
    assume: (message) => stack.findings.assume({ message, at }),
  };
  const select = (field: string | number): Runtime =>
    thaw(answer(question, snakeCase(String(field))) ?? lookedUp(label));
  const result: Selectable = { ...lookedUp(label), select };
  return result;
}

function zones(stack: Stack, account: Value, query: ZoneQuery | undefined, label: string): Value {
  const unknown = lookedUp(label);
  if (!query) return unknown;
  const lookup = { ...query.call, account: printableText(account) };
  const listed = listIn(replyTo(stack.discovery, lookup), 'AvailabilityZones');
  if (listed) return asLearnt(query.answer(listed));
  stack.lookups.set(JSON.stringify(lookup), lookup);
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
    entries.map(([key, child]) => [
      PLURAL_BLOCKS.get(key) ?? snakeCase(key),
      key === 'tags' ? child : terraformArguments(child),
    ]),
  );
  return { ...value, ...renamed };
}
