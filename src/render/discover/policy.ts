import { pascalCase } from 'change-case';
import type { JsonObject } from '../../model/json.js';
import type { Plan } from '../../plan/plan.js';
import { agendaOf } from './tasks.js';
import { operationOf, readCalls } from './words.js';

/** IAM's prefix for a CLI service, where the two differ. */
const PREFIXES: ReadonlyMap<string, string> = new Map([
  ['efs', 'elasticfilesystem'],
  ['elbv2', 'elasticloadbalancing'],
  ['opensearch', 'es'],
  ['s3api', 's3'],
  ['stepfunctions', 'states'],
]);

/** The operations that need something other than the action of their own name. */
const ACTIONS: ReadonlyMap<string, readonly string[]> = new Map([
  // Without the second, the reply lacks the tags.
  ['lambda get-function', ['GetFunction', 'ListTags']],
  ['s3api get-bucket-accelerate-configuration', ['GetAccelerateConfiguration']],
  ['s3api get-bucket-encryption', ['GetEncryptionConfiguration']],
  ['s3api get-bucket-lifecycle-configuration', ['GetLifecycleConfiguration']],
  ['s3api get-bucket-notification-configuration', ['GetBucketNotification']],
  ['s3api get-bucket-replication', ['GetReplicationConfiguration']],
  ['s3api get-object-lock-configuration', ['GetBucketObjectLockConfiguration']],
  ['s3api get-public-access-block', ['GetBucketPublicAccessBlock']],
  ['s3api head-bucket', ['ListBucket']],
  ['s3api list-bucket-analytics-configurations', ['GetAnalyticsConfiguration']],
  ['s3api list-bucket-intelligent-tiering-configurations', ['GetIntelligentTieringConfiguration']],
  ['s3api list-bucket-inventory-configurations', ['GetInventoryConfiguration']],
  ['s3api list-bucket-metrics-configurations', ['GetMetricsConfiguration']],
  ['s3api list-buckets', ['ListAllMyBuckets']],
]);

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
  const [service = '', operation = ''] = call.split(' ');
  if (service.startsWith('apigateway')) return ['apigateway:GET'];
  const names = ACTIONS.get(operationOf(call)) ?? [pascalCase(operation, { mergeAmbiguousCharacters: true })];
  return names.map((name) => `${PREFIXES.get(service) ?? service}:${name}`);
}
