import { pascalCase } from 'change-case';
import { SERVICES } from '../../kinds/index.js';
import { TAGGING } from '../../live/calls.js';
import type { Service } from '../../mapping/service.js';
import type { JsonObject } from '../../model/json.js';
import type { Plan } from '../../plan/plan.js';
import { agendaOf } from './tasks.js';
import { readCalls } from './words.js';

/** The least IAM policy under which `discover.sh` gets every answer. */
export function discoveryPolicy(plan: Plan): JsonObject {
  const { kinds, listed, walksStacks, stackClues, selections } = agendaOf(plan);
  const calls = [
    'sts get-caller-identity',
    ...kinds.flatMap(readCalls),
    ...[...listed].flatMap(({ live }) => live.find.map(({ call }) => call)),
    ...plan.estate.lookups.map(({ args }) => args.join(' ')),
    ...selections.calls,
    ...(walksStacks ? ['cloudformation describe-stacks', 'cloudformation list-stack-resources'] : []),
    ...(stackClues.length > 0 ? ['cloudformation list-stacks'] : []),
  ];
  const actions = [...new Set(calls.flatMap(actionsFor))].sort();
  const decrypting = [...new Set(calls.flatMap(decryptsThrough))].sort();
  const decryption = {
    Sid: 'OnlyForResourcesWithCustomerKeys',
    Effect: 'Allow',
    Action: ['kms:Decrypt'],
    Resource: '*',
    Condition: { StringLike: { 'kms:ViaService': decrypting } },
  };
  return {
    Version: '2012-10-17',
    Statement: [{ Effect: 'Allow', Action: actions, Resource: '*' }, ...(decrypting.length > 0 ? [decryption] : [])],
  };
}

/** The IAM actions that an AWS CLI call needs. IAM ignores their case. */
export function actionsFor(call: string): string[] {
  const { operation, prefix, actions = {} } = partsOf(call);
  const names = actions[operation] ?? actions['*'] ?? [pascalCase(operation, { mergeAmbiguousCharacters: true })];
  return names.map((name) => (name.includes(':') ? name : `${prefix}:${name}`));
}

/** A pattern for the endpoints of the service, if it decrypts on the caller's behalf. */
function decryptsThrough(call: string): string[] {
  const { operation, prefix, decrypting } = partsOf(call);
  return decrypting?.includes(operation) ? [`${prefix}.*`] : [];
}

function partsOf(call: string): NonNullable<Service['iam']> & { operation: string; prefix: string } {
  const [cli = '', operation = ''] = call.split(' ');
  return {
    operation,
    prefix: cli === TAGGING[0] ? 'tag' : cli,
    ...SERVICES.find(({ name, iam }) => (iam?.cli ?? name) === cli)?.iam,
  };
}
