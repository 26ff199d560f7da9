import { ackArn, all, bySpec, defineKind, noField } from '../../mapping/index.js';

export const BUS_ARN = 'arn:{partition}:events:{region}:{account}:event-bus/';

const POLICY = "The EventBus has no field for the bus's policy, and the controller leaves it as it is.";

export default defineKind('EventBus', {
  facts: {
    name: { spec: 'name', partOf: { arn: /(?<=:event-bus\/).+/ } },
    arn: ackArn({ built: `${BUS_ARN}{name}`, live: 'Arn' }),
  },
  identity: bySpec('name'),
  fields: {
    eventSourceName: { ifOmitted: 'ignored', unread: true },
  },

  terraform: {
    sources: [
      {
        type: 'aws_cloudwatch_event_bus',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: all(['dead_letter_config', 'description', 'kms_key_identifier', 'log_config'], noField()),
      },
    ],
    leavesAlone: { aws_cloudwatch_event_bus_policy: POLICY, aws_cloudwatch_event_permission: POLICY },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Events::EventBus',
        attributes: { Ref: 'name', Name: 'name', Arn: 'arn' },
        rules: all(['DeadLetterConfig', 'Description', 'KmsKeyIdentifier', 'LogConfig', 'Policy'], noField()),
      },
    ],
    leavesAlone: { 'AWS::Events::EventBusPolicy': POLICY },
  },

  live: {
    find: [{ call: 'events list-event-buses', each: 'EventBuses[].Name', as: 'name' }],
    reads: [
      { call: 'events describe-event-bus --name {name}', absent: ['ResourceNotFoundException'] },
      { as: 'Tags', call: `events list-tags-for-resource --resource-arn ${BUS_ARN}{name}`, pick: 'Tags' },
    ],
  },
});
