import { pascalCase } from 'change-case';
import { SERVICES } from '../../kinds/index.js';
import type { JsonObject } from '../../model/json.js';
import type { Plan } from '../../plan/plan.js';
import { agendaOf } from './tasks.js';
import { readCalls } from './words.js';

/** The least IAM policy under which `discover.sh` gets every answer. */
export function discoveryPolicy(plan: Plan): JsonObject {
  const { kinds, listed, walksStacks, stackClues } = agendaOf(plan);
  const calls = [
    'sts get-caller-identity',
    ...kinds.flatMap(readCalls),
    ...[...listed].flatMap(({ live }) => live.find.map(({ call }) => call)),
    ...plan.estate.lookups.map(({ args }) => args.join(' ')),
    ...(walksStacks ? ['cloudformation describe-stacks', 'cloudformation list-stack-resources'] : []),
    ...(stackClues.length > 0 ? ['cloudformation list-stacks'] : []),
  ];
  const actions = [...new Set(calls.flatMap(actionsFor))].sort();
  return { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: actions, Resource: '*' }] };
}

/** The IAM actions that an AWS CLI call needs. IAM ignores their case. */
export function actionsFor(call: string): string[] {
  const [cli = '', operation = ''] = call.split(' ');
  const { prefix = cli, actions = {} } = SERVICES.find(({ name, iam }) => (iam?.cli ?? name) === cli)?.iam ?? {};
  const names = actions[operation] ?? actions['*'] ?? [pascalCase(operation, { mergeAmbiguousCharacters: true })];
  return names.map((name) => `${prefix}:${name}`);
}
