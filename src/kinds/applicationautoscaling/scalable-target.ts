import { all, bySpec, defineKind, noField, type Writer } from '../../mapping/index.js';
import { links, neighbour } from '../common-writers.js';
import {
  DESCRIBE_TARGETS,
  EACH_TARGET,
  TARGET_ATTRIBUTES,
  TARGET_FACTS,
  TARGET_KEY,
  UNTIL_DISCOVERED,
} from './common.js';

const SCHEDULES: readonly Writer[] = [
  neighbour('A scheduled action', links({ aws_appautoscaling_scheduled_action: ['resource_id'] })),
  (_, { live, attributes }) =>
    [live, attributes].some((target) => target?.get('ScheduledActions').isSet()) ? 'A scheduled action' : undefined,
];

export default defineKind('ScalableTarget', {
  facts: { ...TARGET_FACTS, id: { built: '{resourceID}|{scalableDimension}|{serviceNamespace}' } },
  identity: bySpec(...TARGET_KEY),
  fields: {
    maxCapacity: { ifOmitted: 'rewritten', evidence: 'discovery', writtenBy: SCHEDULES },
    minCapacity: { ifOmitted: 'rewritten', evidence: 'discovery', writtenBy: SCHEDULES },
    roleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    suspendedState: 'kept',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_appautoscaling_target',
        attributes: { ...TARGET_ATTRIBUTES, id: 'resourceID' },
        // An import id cannot be split, since the resource id inside it holds slashes.
        physicalId: [],
        rules: { tags: noField() },
      },
    ],
    leavesAlone: { aws_appautoscaling_scheduled_action: 'ACK neither reads nor changes scheduled actions.' },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApplicationAutoScaling::ScalableTarget',
        attributes: { Ref: 'id' },
        physicalId: ['{resourceID}|{scalableDimension}|{serviceNamespace}'],
        rules: all(['ScheduledActions', 'Tags'], noField()),
      },
    ],
  },

  live: {
    find: EACH_TARGET,
    reads: [
      { call: DESCRIBE_TARGETS, pick: 'ScalableTargets', where: { ScalableDimension: '{scalableDimension}' } },
      {
        as: 'ScheduledActions',
        call:
          'application-autoscaling describe-scheduled-actions --service-namespace {serviceNamespace} ' +
          '--resource-id {resourceID} --scalable-dimension {scalableDimension}',
        pick: 'ScheduledActions',
      },
    ],
    match: TARGET_KEY,
  },
});
