import { prove } from '../harness/prove.js';

prove({
  name: 'a state machine and its activity',
  folder: 'test/kinds/fixtures/sfn/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  runs: [{ evidence: 'discovery' }, { evidence: 'trust-source' }],
});
