import { prove } from '../harness/prove.js';

prove({
  name: 'a replication group, a cluster, their subnet group and a user',
  folder: 'test/kinds/fixtures/elasticache/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  runs: [{ evidence: 'state+discovery' }],
});
