import {
  ackArn,
  bySpec,
  cannotExpress,
  convert,
  defineKind,
  into,
  type Rule,
  type Rules,
  unless,
} from '../../mapping/index.js';
import { EACH_TARGET, TARGET_ATTRIBUTES, TARGET_FACTS, TARGET_KEY, UNTIL_DISCOVERED } from './common.js';

const LIST =
  'application-autoscaling describe-scaling-policies --service-namespace {serviceNamespace} ' +
  '--resource-id {resourceID} --scalable-dimension {scalableDimension}';

const PREDICTIVE = cannotExpress('predictive scaling');
const METRIC_MATH = cannotExpress('a metric made of several others');

const API_RULES: Rules = {
  PredictiveScalingPolicyConfiguration: PREDICTIVE,
  TargetTrackingScalingPolicyConfiguration: into('targetTrackingScalingPolicyConfiguration', {
    CustomizedMetricSpecification: into('customizedMetricSpecification', { Metrics: METRIC_MATH }),
  }),
};

/** One part of a `ScalingTargetId`. A target that is referred to may know it before its whole id is known. */
function partOfTarget(field: string, position: number): Rule {
  return convert(field, (id, { factOf }) => {
    id.take();
    return factOf(id, field) ?? id.string()?.split('|')[position];
  });
}

export default defineKind('ScalingPolicy', {
  facts: { ...TARGET_FACTS, name: { spec: 'policyName' }, arn: ackArn({ live: 'PolicyARN' }) },
  identity: bySpec(...TARGET_KEY, 'name'),
  fields: {
    policyType: 'rewritten',
    stepScalingPolicyConfiguration: 'rewritten',
    targetTrackingScalingPolicyConfiguration: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_appautoscaling_policy',
        attributes: { ...TARGET_ATTRIBUTES, id: 'name', name: 'name', arn: 'arn' },
        physicalId: [],
        rules: {
          name: 'policyName',
          predictive_scaling_policy_configuration: PREDICTIVE,
          step_scaling_policy_configuration: into('stepScalingPolicyConfiguration', {
            min_adjustment_magnitude: unless(0, 'minAdjustmentMagnitude'),
          }),
          target_tracking_scaling_policy_configuration: into('targetTrackingScalingPolicyConfiguration', {
            customized_metric_specification: into('customizedMetricSpecification', { metrics: METRIC_MATH }),
          }),
        },
        defaults: { policyType: 'StepScaling' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApplicationAutoScaling::ScalingPolicy',
        attributes: { Ref: 'arn', Arn: 'arn' },
        rules: {
          ...API_RULES,
          ScalingTargetId: [
            partOfTarget('resourceID', 0),
            partOfTarget('scalableDimension', 1),
            partOfTarget('serviceNamespace', 2),
          ],
        },
      },
    ],
  },

  live: {
    find: [...EACH_TARGET, { call: LIST, each: 'ScalingPolicies[].PolicyName', as: 'name' }],
    reads: [{ call: LIST, pick: 'ScalingPolicies', where: { PolicyName: '{name}' } }],
    rules: API_RULES,
    match: TARGET_KEY,
  },
});
