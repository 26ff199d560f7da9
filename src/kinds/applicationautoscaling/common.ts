import { type Fact, type Step, untilDiscovered } from '../../mapping/index.js';

export const UNTIL_DISCOVERED = untilDiscovered(
  'The controller compares it with what Application Auto Scaling filled in.',
);

export const TARGET_KEY = ['serviceNamespace', 'resourceID', 'scalableDimension'];
export const TARGET_FACTS: Readonly<Record<string, Fact>> = {
  serviceNamespace: { spec: 'serviceNamespace' },
  resourceID: { spec: 'resourceID', ofAnother: true },
  scalableDimension: { spec: 'scalableDimension' },
};
export const TARGET_ATTRIBUTES = {
  service_namespace: 'serviceNamespace',
  resource_id: 'resourceID',
  scalable_dimension: 'scalableDimension',
};

const LIST_TARGETS = 'application-autoscaling describe-scalable-targets --service-namespace {serviceNamespace}';
export const DESCRIBE_TARGETS = `${LIST_TARGETS} --resource-ids {resourceID}`;

export const EACH_TARGET: readonly Step[] = [
  { call: LIST_TARGETS, each: 'ScalableTargets[].ResourceId', as: 'resourceID' },
  { call: DESCRIBE_TARGETS, each: 'ScalableTargets[].ScalableDimension', as: 'scalableDimension' },
];
