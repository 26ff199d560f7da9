import { printableText } from '../../../model/value.js';
import { field, itemsOf } from '../source/syntax.js';
import type { Event, Invocable } from './event.js';
import { type FragmentMap, notExpanded, omit, pick } from './fragment.js';
import { allow, deliveryPolicy, type RolePolicies } from './role.js';

/** For each source that Lambda polls: the property that holds its ARN, and the managed policy that reads it. */
const SOURCES = new Map<string, { readonly arn: string; readonly policy?: string }>([
  ['SQS', { arn: 'Queue', policy: 'AWSLambdaSQSQueueExecutionRole' }],
  ['Kinesis', { arn: 'Stream', policy: 'AWSLambdaKinesisExecutionRole' }],
  ['DynamoDB', { arn: 'Stream', policy: 'AWSLambdaDynamoDBExecutionRole' }],
  ['MSK', { arn: 'Stream', policy: 'AWSLambdaMSKExecutionRole' }],
  ['MQ', { arn: 'Broker' }],
  ['DocumentDB', { arn: 'Cluster' }],
  ['SelfManagedKafka', { arn: 'KafkaBootstrapServers' }],
]);

const KAFKA_KEYS = ['ConsumerGroupId', 'SchemaRegistryConfig'];
const DOCUMENT_DB_KEYS = ['DatabaseName', 'CollectionName', 'FullDocument'];
const POLICY_KEYS = ['SecretsManagerKmsKeyId', 'DynamicPolicyName'];

export function isPolled({ type }: Event): boolean {
  return SOURCES.has(type);
}

export function addSourceMapping(event: Event, target: Invocable, role: RolePolicies): void {
  const { id, type, properties, generator } = event;
  const { arn = '', policy } = SOURCES.get(type) ?? {};
  const onFailure = field(properties, 'DestinationConfig', 'OnFailure');
  generator.add(id, 'AWS::Lambda::EventSourceMapping', {
    ...omit(properties, arn, ...KAFKA_KEYS, ...DOCUMENT_DB_KEYS, ...POLICY_KEYS),
    ...sourceOf(event, arn),
    ...(field(onFailure, 'Type') && { DestinationConfig: { OnFailure: omit(onFailure, 'Type') } }),
    FunctionName: target.name,
  });

  if (policy) role.attachServicePolicy(policy);
  if (!policy || field(properties, 'SchemaRegistryConfig')) role.embed(notExpanded(`the policy for the event ${id}`));
  else if (type === 'MSK') addCertificateAccess(event, role);
  const delivery = deliveryPolicy(printableText(field(onFailure, 'Type')), id, field(onFailure, 'Destination'));
  if (delivery) role.embedOnce(delivery);
}

function sourceOf({ type, properties }: Event, arnKey: string): FragmentMap {
  const kafka = KAFKA_KEYS.some((key) => field(properties, key)) ? pick(properties, ...KAFKA_KEYS) : undefined;
  if (type === 'SelfManagedKafka') {
    return {
      SelfManagedEventSource: { Endpoints: pick(properties, arnKey) },
      SelfManagedKafkaEventSourceConfig: kafka,
    };
  }
  return {
    EventSourceArn: field(properties, arnKey),
    AmazonManagedKafkaEventSourceConfig: kafka,
    DocumentDBEventSourceConfig: type === 'DocumentDB' ? pick(properties, ...DOCUMENT_DB_KEYS) : undefined,
  };
}

function addCertificateAccess({ properties }: Event, role: RolePolicies): void {
  const Statement = itemsOf(field(properties, 'SourceAccessConfigurations'))
    .filter((access) => printableText(field(access, 'Type')) === 'CLIENT_CERTIFICATE_TLS_AUTH')
    .map((access) => allow(['secretsmanager:GetSecretValue'], field(access, 'URI')));
  if (Statement.length > 0) role.embedOnce({ PolicyName: 'MSKExecutionRolePolicy', PolicyDocument: { Statement } });
}
