import { MASK } from '../../../eval/data-sources/conditions.js';
import { asLearnt } from '../../../eval/learnt.js';
import { computedFrom, concat } from '../../../eval/operators.js';
import { RUN_DISCOVERY } from '../../../model/aws-call.js';
import { compareText, textAt } from '../../../model/json.js';
import type { Span } from '../../../model/span.js';
import {
  asSecret,
  childrenOf,
  listValue,
  printableText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { objectsAt } from '../deployment/replies.js';
import { mapChildren } from '../source/syntax.js';
import type { Reader } from './scope.js';

const DYNAMIC_REFERENCE = /\{\{resolve:ssm:([^{}]+)\}\}/;
const SECRET_REFERENCE = /\{\{resolve:(secretsmanager|ssm-secure)/;

/** As CloudFormation does: the zones that have a default subnet, or all of them if none has. */
export function availabilityZones(reader: Reader, given: Value): Value {
  const { region: own } = reader.scope.environment;
  const isOwn =
    printableText(given) === '' || (given.is === 'unknown' && own.is === 'unknown' && given.why === own.why);
  const region = printableText(isOwn ? own : given);
  const unknown = unknownValue({
    cause: 'lookup',
    message: 'Fn::GetAZs depends on the account',
    remedy: RUN_DISCOVERY,
  });
  if (!isOwn && region === undefined) return unknown;

  const zones = reader.lookUp({ region, args: ['ec2', 'describe-availability-zones'] });
  const subnets = reader.lookUp({
    region,
    args: ['ec2', 'describe-subnets', '--filters', 'Name=default-for-az,Values=true'],
  });
  if (!zones || !subnets) return unknown;

  const all = objectsAt(zones, 'AvailabilityZones')
    .filter((zone) => (textAt(zone, 'ZoneType') ?? 'availability-zone') === 'availability-zone')
    .flatMap((zone) => textAt(zone, 'ZoneName') ?? [])
    .sort(compareText);
  const withSubnet = new Set(objectsAt(subnets, 'Subnets').map((subnet) => textAt(subnet, 'AvailabilityZone')));
  const names = withSubnet.size > 0 ? all.filter((name) => withSubnet.has(name)) : all;
  reader.assume('Fn::GetAZs gives the zones that it gives today, in alphabetical order.', reader.scope.template.at);
  return computedFrom([given], asLearnt(listValue(names.map(stringValue))));
}

export function ssmParameter(reader: Reader, name: string, at: Span): Value {
  const region = printableText(reader.scope.environment.region);
  const [parameter] = objectsAt(reader.lookUp({ region, args: ['ssm', 'get-parameter', '--name', name] }), 'Parameter');
  const value = textAt(parameter, 'Value');
  if (textAt(parameter, 'Type') === 'SecureString' || value === MASK) return secretReference(at);
  if (value === undefined) {
    return unknownValue({ cause: 'lookup', message: `it is the SSM parameter ${name}`, remedy: RUN_DISCOVERY, at });
  }
  reader.assume(`The SSM parameter ${name} has not changed since the stack was last deployed.`, at);
  return asLearnt(stringValue(value));
}

/** The last step for a property: `{{resolve:…}}` is replaced only once its string is whole. Gives each value a place. */
export function withDynamicReferences(reader: Reader, value: Value, outer: Span): Value {
  const at = value.at ?? outer;
  const placed = value.at ? value : { ...value, at };
  if (value.is === 'list' || value.is === 'map') {
    return mapChildren(placed, (child) => withDynamicReferences(reader, child, at));
  }

  const texts = textsIn(value).filter((text) => text.includes('{{resolve:'));
  if (texts.length === 0) return placed;
  if (value.secret || texts.some((text) => SECRET_REFERENCE.test(text))) return { ...secretReference(at), at };
  if (value.is !== 'string') {
    const message = 'it holds a dynamic reference whose name is not known';
    return { ...unknownValue({ cause: 'lookup', message, at }), at };
  }
  const parts = value.value
    .split(DYNAMIC_REFERENCE)
    .map((piece, index) => (index % 2 === 0 ? stringValue(piece) : ssmParameter(reader, piece, at)));
  return { ...computedFrom([value], concat(parts)), at };
}

function secretReference(at: Span): Value {
  return asSecret(unknownValue({ cause: 'secret', message: 'it is read from a secret at deployment', at }));
}

/** The string itself, or the strings that an unfinished computation will put together. */
function textsIn(value: Value): string[] {
  if (value.is === 'string') return [value.value];
  if (value.is !== 'unknown' || !value.pending) return [];
  const reached = new Set<Value>([value]);
  for (const current of reached) {
    const inner = current.is === 'unknown' ? (current.pending?.args ?? []) : childrenOf(current);
    for (const child of inner) reached.add(child);
  }
  return [...reached].flatMap((part) => (part.is === 'string' ? part.value : []));
}
