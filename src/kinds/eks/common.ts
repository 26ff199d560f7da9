import { type Fact, type Step, toolOnly } from '../../mapping/index.js';

export const NOT_FOUND = ['ResourceNotFoundException'];

/** The cluster that a resource belongs to. Its ARN names the cluster first. */
export const CLUSTER_NAME: Fact = { spec: 'clusterName', ofAnother: true, partOf: { arn: /(?<=^[^/]+\/)[^/]+/ } };

/** The ARN of what belongs to a cluster ends in its name and then an id. */
export const NAME_IN_ARN: Fact['partOf'] = { arn: /[^/]+(?=\/[^/]+$)/ };

export const ON_UPGRADE = toolOnly('It affects upgrades only.');

export const EACH_CLUSTER: Step = { call: 'eks list-clusters', each: 'clusters', as: 'clusterName' };
