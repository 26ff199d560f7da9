import { type Step, untilDiscovered } from '../../mapping/index.js';

export const UNTIL_DISCOVERED = untilDiscovered('The controller compares it with what ECS filled in.');

/** ECS lists clusters by ARN only, so a second call gives each one's name. */
export function eachCluster(as: string): Step[] {
  return [
    { call: 'ecs list-clusters', each: 'clusterArns', as: 'clusterArn' },
    { call: 'ecs describe-clusters --clusters {clusterArn}', each: 'clusters[].clusterName', as },
  ];
}
