import { printableText } from '../../../model/value.js';
import { field, itemsOf, type Syntax } from '../source/syntax.js';
import { addHttpPermission, addRestPermission } from './api-events.js';
import { addPermission, addQueuePolicy, type Event, type Invocable } from './event.js';
import {
  arnOf,
  conditional,
  type Fragment,
  isOn,
  notExpanded,
  omit,
  pick,
  ref,
  referredId,
  toSyntax,
} from './fragment.js';
import { addSourceMapping, isPolled } from './poll-events.js';
import type { RolePolicies } from './role.js';
import { addRule, addSchedule, RULE_EVENTS } from './rule-events.js';

type Expander = (event: Event, target: Invocable, role: RolePolicies) => void;

const EXPANDERS = new Map<string, Expander>([
  ['Api', addRestPermission],
  ['HttpApi', addHttpPermission],
  ['ScheduleV2', (event, target) => addSchedule(event, target, 'Lambda')],
  ['S3', addBucketNotification],
  ['SNS', addSubscription],
  ['CloudWatchLogs', addLogSubscription],
  ['IoTRule', addTopicRule],
  ['Cognito', addUserPoolTrigger],
  ['AlexaSkill', addSkillPermission],
]);

export function expandFunctionEvent(event: Event, target: Invocable, role: RolePolicies): void {
  const expander = isPolled(event) ? addSourceMapping : EXPANDERS.get(event.type);
  if (expander) {
    expander(event, target, role);
  } else if (RULE_EVENTS.has(event.type)) {
    addRule(event, { Arn: target.arn }, 'LambdaTarget');
    addPermission(event, target, 'events', { SourceArn: arnOf(event.id) });
  } else {
    event.generator.leave(`the ${event.type} event`, 'resources');
    role.embed(notExpanded(`the event ${event.id}`));
  }
}

function addBucketNotification(event: Event, target: Invocable): void {
  const { generator, properties } = event;
  const permission = addPermission(event, target, 's3', { SourceAccount: ref('AWS::AccountId') });
  const bucketId = referredId(field(properties, 'Bucket')) ?? '';
  const bucket = generator.output.declarations.get(bucketId)?.body;
  const condition = printableText(field(generator.source.body, 'Condition'));
  const existing = field(bucket, 'Properties', 'NotificationConfiguration');
  const added = itemsOf(field(properties, 'Events')).map((name): Fragment => {
    const notification = { Function: target.arn, ...pick(properties, 'Filter'), Event: name };
    return condition ? conditional(condition, notification, undefined) : notification;
  });
  const LambdaConfigurations = [...itemsOf(field(existing, 'LambdaConfigurations')), ...added];
  const NotificationConfiguration = { ...omit(existing), LambdaConfigurations };

  if (condition === undefined) {
    const DependsOn = [...itemsOf(field(bucket, 'DependsOn')), permission];
    generator.amend(bucketId, { NotificationConfiguration }, { DependsOn });
    return;
  }
  // DependsOn cannot be conditional, so SAM orders the two through a tag.
  const tag = {
    Key: `sam:ConditionalDependsOn:${permission}`,
    Value: conditional(condition, ref(permission), 'no dependency'),
  };
  generator.amend(bucketId, {
    NotificationConfiguration,
    Tags: [...itemsOf(field(bucket, 'Properties', 'Tags')), tag],
  });
}

function addSubscription(event: Event, target: Invocable, role: RolePolicies): void {
  const { id, generator, properties } = event;
  const topic = field(properties, 'Topic');
  const subscription = { TopicArn: topic, ...omit(properties, 'Topic', 'SqsSubscription') };
  const options = field(properties, 'SqsSubscription');
  if (!isOn(options)) {
    addPermission(event, target, 'sns', { SourceArn: topic });
    generator.add(id, 'AWS::SNS::Subscription', { ...subscription, Protocol: 'lambda', Endpoint: target.arn });
    return;
  }

  const queue = {
    arn: field(options, 'QueueArn') ?? arnOf(`${id}Queue`),
    url: field(options, 'QueueUrl') ?? ref(`${id}Queue`),
  };
  if (options?.is !== 'map') generator.add(`${id}Queue`, 'AWS::SQS::Queue', { FifoQueue: fifoSetting(event, topic) });
  addQueuePolicy(event, printableText(field(options, 'QueuePolicyLogicalId')) ?? `${id}QueuePolicy`, queue, '*', topic);
  generator.add(id, 'AWS::SNS::Subscription', { ...subscription, Protocol: 'sqs', Endpoint: queue.arn });
  const mapping = toSyntax(
    { Queue: queue.arn, BatchSize: field(options, 'BatchSize') ?? 10, Enabled: true },
    generator.at,
  );
  addSourceMapping({ generator, id: `${id}EventSourceMapping`, type: 'SQS', properties: mapping }, target, role);
}

function fifoSetting({ generator }: Event, topic: Syntax | undefined): Fragment {
  const fifo = field(generator.output.declarations.get(referredId(topic) ?? '')?.body, 'Properties', 'FifoTopic');
  return isOn(fifo) ? fifo : undefined;
}

function addLogSubscription(event: Event, target: Invocable): void {
  const { id, generator, properties } = event;
  const SourceArn = regionalArn('logs', 'log-group:${Name}:*', field(properties, 'LogGroupName'));
  const DependsOn = [addPermission(event, target, 'logs', { SourceArn })];
  generator.add(
    id,
    'AWS::Logs::SubscriptionFilter',
    { ...omit(properties), DestinationArn: target.arn },
    { DependsOn },
  );
}

function addTopicRule(event: Event, target: Invocable): void {
  const { id, generator, properties } = event;
  const SourceArn = regionalArn('iot', 'rule/${Name}', ref(id));
  addPermission(event, target, 'iot', { SourceArn, SourceAccount: ref('AWS::AccountId') });
  const TopicRulePayload = {
    ...omit(properties),
    RuleDisabled: false,
    Actions: [{ Lambda: { FunctionArn: target.arn } }],
  };
  generator.add(id, 'AWS::IoT::TopicRule', { TopicRulePayload });
}

function addUserPoolTrigger(event: Event, target: Invocable): void {
  const { declarations } = event.generator.output;
  const poolId = referredId(field(event.properties, 'UserPool')) ?? '';
  const permission = `${target.logicalId}CognitoPermission`;
  if (!declarations.has(permission)) {
    addPermission(event, target, 'cognito-idp', { SourceArn: arnOf(poolId) }, permission);
  }
  const triggers = itemsOf(field(event.properties, 'Trigger')).map((name) => [printableText(name) ?? '', target.arn]);
  const existing = omit(field(declarations.get(poolId)?.body, 'Properties', 'LambdaConfig'));
  event.generator.amend(poolId, { LambdaConfig: { ...existing, ...Object.fromEntries(triggers) } });
}

function addSkillPermission(event: Event, target: Invocable): void {
  const EventSourceToken = field(event.properties, 'SkillId');
  addPermission(event, target, 'alexa', { Principal: 'alexa-appkit.amazon.com', EventSourceToken });
}

function regionalArn(service: string, resource: string, name: Fragment): Fragment {
  return {
    'Fn::Sub': [`arn:\${AWS::Partition}:${service}:\${AWS::Region}:\${AWS::AccountId}:${resource}`, { Name: name }],
  };
}
