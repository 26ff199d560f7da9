import { compareText } from '../../../model/json.js';
import { printableText } from '../../../model/value.js';
import { entriesOf, field, type Syntax } from '../source/syntax.js';
import type { Fragment, FragmentMap } from './fragment.js';
import type { Generator } from './output.js';

/** One entry of `Events`. */
export interface Event {
  readonly generator: Generator;
  /** The logical id that its resources are named after. */
  readonly id: string;
  readonly type: string;
  readonly properties: Syntax | undefined;
}

/** The function, alias or state machine that an event starts. */
export interface Invocable {
  readonly logicalId: string;
  readonly name: Fragment;
  readonly arn: Fragment;
}

/** In SAM's order, which decides the order of a role's policies. */
export function eventsOf(generator: Generator): Event[] {
  const orderOf = ([name, body]: [string, Syntax]): string => printableText(field(body, 'Properties', 'Path')) ?? name;
  return [...entriesOf(generator.property('Events'))]
    .sort((a, b) => compareText(orderOf(a), orderOf(b)))
    .map(([name, body]) => ({
      generator: generator.placedAt(body.at),
      id: generator.logicalId + name,
      type: printableText(field(body, 'Type')) ?? '',
      properties: field(body, 'Properties'),
    }));
}

export function addPermission(
  event: Event,
  target: Invocable,
  service: string,
  more: FragmentMap,
  id?: string,
): string {
  const logicalId = id ?? `${event.id}Permission`;
  const properties = {
    Action: 'lambda:InvokeFunction',
    FunctionName: target.name,
    Principal: `${service}.amazonaws.com`,
  };
  event.generator.add(logicalId, 'AWS::Lambda::Permission', { ...properties, ...more });
  return logicalId;
}

interface Queue {
  readonly arn: Fragment;
  readonly url: Fragment;
}

export function addQueuePolicy(event: Event, id: string, queue: Queue, principal: Fragment, sourceArn: Fragment): void {
  const statement = {
    Action: 'sqs:SendMessage',
    Effect: 'Allow',
    Principal: principal,
    Resource: queue.arn,
    Condition: { ArnEquals: { 'aws:SourceArn': sourceArn } },
  };
  const PolicyDocument = { Version: '2012-10-17', Statement: [statement] };
  event.generator.add(id, 'AWS::SQS::QueuePolicy', { PolicyDocument, Queues: [queue.url] });
}
