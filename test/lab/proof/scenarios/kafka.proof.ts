import { prove } from '../harness/prove.js';

prove({
  name: 'a provisioned and a serverless cluster',
  folder: 'test/kinds/fixtures/kafka/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  // moto invents a configuration, and cannot update a cluster.
  neverUpdated: ['aws_msk_cluster.events'],
  runs: [{ evidence: 'state+discovery' }],
});
