import { prove } from '../harness/prove.js';

prove({
  name: 'a provisioned and a serverless cluster',
  folder: 'test/kinds/fixtures/kafka/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  runs: [{ evidence: 'state+discovery' }],
});
