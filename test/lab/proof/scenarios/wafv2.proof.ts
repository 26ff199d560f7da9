import { prove } from '../harness/prove.js';

prove({
  name: 'an IP set and a rule group',
  folder: 'test/lab/proof/fixtures/wafv2',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
