import { ackArn, bySpec, defineKind, noField } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { ENGINE_VERSION } from './common.js';

export default defineKind('GlobalCluster', {
  facts: {
    name: { spec: 'globalClusterIdentifier', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds::{account}:global-cluster:{name}', live: 'GlobalClusterArn' }),
    engine: { spec: 'engine' },
  },
  identity: bySpec('name'),
  fields: {
    databaseName: 'rewritten',
    deletionProtection: { ifOmitted: 'rewritten', default: false },
    engine: 'rewritten',
    engineVersion: { ifOmitted: 'rewritten', evidence: 'discovery' },
    storageEncrypted: 'rewritten',
    sourceDBClusterIdentifier: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_rds_global_cluster',
        attributes: { id: 'name', global_cluster_identifier: 'name', arn: 'arn', engine: 'engine' },
        rules: { ...ENGINE_VERSION, force_destroy: ON_DELETE, engine_lifecycle_support: noField() },
      },
    ],
  },

  cloudformation: {
    sources: [
      { type: 'AWS::RDS::GlobalCluster', attributes: { Ref: 'name' }, rules: { EngineLifecycleSupport: noField() } },
    ],
  },

  live: {
    find: [{ call: 'rds describe-global-clusters', each: 'GlobalClusters[].GlobalClusterIdentifier', as: 'name' }],
    reads: [
      {
        call: 'rds describe-global-clusters --global-cluster-identifier {name}',
        pick: 'GlobalClusters[0]',
        absent: ['GlobalClusterNotFoundFault'],
      },
    ],
    tags: 'TagList',
  },
});
