import { prove } from '../harness/prove.js';

prove({
  name: 'a provisioned and an on-demand stream',
  folder: 'test/kinds/fixtures/kinesis/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }, { evidence: 'trust-source' }],
});
