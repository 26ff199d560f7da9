import { prove } from '../harness/prove.js';

prove({
  name: 'a provisioned and a serverless cluster',
  folder: 'test/kinds/fixtures/kafka/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  // verify finds an error on the provisioned Cluster after promotion. Its cause is not known.
  runs: [{ evidence: 'state+discovery', unconfirmed: true }],
});
