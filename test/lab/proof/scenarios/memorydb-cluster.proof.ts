import { prove } from '../harness/prove.js';

prove({
  name: 'a cluster and its snapshot',
  folder: 'test/kinds/fixtures/memorydb-cluster/terraform',
  flavour: 'terraform',
  // moto reports no engine or network type, and Terraform would replace the cluster.
  neverUpdated: ['aws_memorydb_cluster.carts'],
  runs: [{ evidence: 'discovery' }],
});
