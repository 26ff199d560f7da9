import { printableText } from '../../../model/value.js';
import { field } from '../source/syntax.js';
import { addQueuePolicy, type Event, type Invocable } from './event.js';
import { arnOf, type Fragment, type FragmentMap, isOn, omit, pick, ref } from './fragment.js';
import { deliveryPolicy, trustPolicy } from './role.js';

const LONGEST_TARGET_ID = 64;

export const RULE_EVENTS = new Set(['Schedule', 'CloudWatchEvent', 'EventBridgeRule']);

export function addRule(event: Event, target: FragmentMap, targetSuffix: string): void {
  const { id, properties } = event;
  const deadLetters = addDeadLetterQueue(event);
  if (deadLetters?.queueId) {
    const queue = { arn: deadLetters.arn, url: ref(deadLetters.queueId) };
    addQueuePolicy(event, `${id}QueuePolicy`, queue, { Service: 'events.amazonaws.com' }, arnOf(id));
  }
  const enabled = field(properties, 'Enabled');
  const switched = isOn(enabled) ? 'ENABLED' : 'DISABLED';
  const generatedId = id.slice(0, LONGEST_TARGET_ID - targetSuffix.length) + targetSuffix;
  event.generator.add(id, 'AWS::Events::Rule', {
    ...pick(properties, 'EventBusName', 'Description'),
    Name: field(properties, event.type === 'Schedule' ? 'Name' : 'RuleName'),
    ScheduleExpression: field(properties, 'Schedule'),
    EventPattern: field(properties, 'Pattern'),
    State: enabled ? switched : field(properties, 'State'),
    Targets: [
      {
        ...target,
        ...pick(properties, 'Input', 'InputPath', 'InputTransformer', 'RetryPolicy'),
        Id: field(properties, 'Target', 'Id') ?? generatedId,
        DeadLetterConfig: deadLetters && { Arn: deadLetters.arn },
      },
    ],
  });
}

/** `ScheduleV2`, which is EventBridge Scheduler. */
export function addSchedule(event: Event, target: Invocable, kind: 'Lambda' | 'StateMachine'): void {
  const { id, properties, generator } = event;
  const deadLetters = addDeadLetterQueue(event);
  const givenRole = field(properties, 'RoleArn');
  if (!givenRole) {
    generator.add(`${id}Role`, 'AWS::IAM::Role', {
      AssumeRolePolicyDocument: trustPolicy('scheduler.amazonaws.com'),
      Policies: [deliveryPolicy(kind, id, target.arn), deadLetters && deliveryPolicy('SQS', id, deadLetters.arn)],
      ...pick(properties, 'PermissionsBoundary'),
    });
  }
  generator.add(id, 'AWS::Scheduler::Schedule', {
    ...omit(properties, 'PermissionsBoundary', 'Input', 'RoleArn', 'DeadLetterConfig', 'RetryPolicy', 'OmitName'),
    Name: isOn(field(properties, 'OmitName')) ? undefined : (field(properties, 'Name') ?? id),
    FlexibleTimeWindow: field(properties, 'FlexibleTimeWindow') ?? { Mode: 'OFF' },
    Target: {
      Arn: target.arn,
      RoleArn: givenRole ?? arnOf(`${id}Role`),
      ...pick(properties, 'Input', 'RetryPolicy'),
      DeadLetterConfig: deadLetters && { Arn: deadLetters.arn },
    },
  });
}

/** Creates the queue, unless the event names one. */
function addDeadLetterQueue({ id, properties, generator }: Event): { arn: Fragment; queueId?: string } | undefined {
  const config = field(properties, 'DeadLetterConfig');
  if (!config || field(config, 'Arn')) return config && { arn: field(config, 'Arn') };
  const queueId = printableText(field(config, 'QueueLogicalId')) ?? `${id}Queue`;
  generator.add(queueId, 'AWS::SQS::Queue', {});
  return { arn: arnOf(queueId), queueId };
}
