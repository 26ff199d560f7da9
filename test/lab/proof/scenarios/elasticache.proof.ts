import { prove } from '../harness/prove.js';

prove({
  name: 'a replication group, a cluster, their subnet group and a user',
  folder: 'test/kinds/fixtures/elasticache/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  // moto cannot modify a replication group.
  neverUpdated: ['aws_elasticache_replication_group.sessions'],
  runs: [{ evidence: 'state+discovery' }],
});
