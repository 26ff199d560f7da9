import type { Fact, Step } from '../../mapping/index.js';

export const NOT_FOUND = ['ResourceNotFoundException'];

/** The cluster that a resource belongs to. Its ARN names the cluster first. */
export const CLUSTER_NAME: Fact = { spec: 'clusterName', ofAnother: true, partOf: { arn: /(?<=^[^/]+\/)[^/]+/ } };

export const EACH_CLUSTER: Step = { call: 'eks list-clusters', each: 'clusters', as: 'clusterName' };
