import type { Fact, Fold, Read } from '../../mapping/index.js';

export const NOT_FOUND = ['NotFoundException'];

/** An ARN ends in the name and then an id. */
export const NAME: Fact = { spec: 'name', partOf: { arn: /[^/]+(?=\/[^/]+$)/ } };

export const TERRAFORM_POLICY: Fold = { parent: 'cluster_arn', rules: { policy: 'policy' } };
export const CLOUDFORMATION_POLICY: Fold = { parent: 'ClusterArn', rules: { Policy: 'policy' } };

export const READ_POLICY: Read = {
  as: 'Policy',
  call: 'kafka get-cluster-policy --cluster-arn {arn}',
  pick: 'Policy',
  absent: NOT_FOUND,
};
