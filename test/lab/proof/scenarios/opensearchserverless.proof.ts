import { prove } from '../harness/prove.js';

prove({
  name: 'an encryption and a network policy of one name',
  folder: 'test/kinds/fixtures/opensearchserverless/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
