import { prove } from '../harness/prove.js';

prove({
  name: 'a distribution and its origin access control',
  folder: 'test/lab/proof/fixtures/cloudfront',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
