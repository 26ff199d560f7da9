import { prove } from '../harness/prove.js';

prove({
  name: 'a distribution and its origin access control',
  folder: 'test/lab/proof/fixtures/cloudfront',
  flavour: 'terraform',
  // Discovery does not find the distribution: it is matched by its first origin, and the reply has another order.
  runs: [{ evidence: 'discovery', unconfirmed: true }],
});
