import { prove } from '../harness/prove.js';

prove({
  name: 'a state machine and its activity',
  folder: 'test/kinds/fixtures/sfn/terraform',
  flavour: 'terraform',
  runs: [
    { evidence: 'discovery', unconfirmed: true },
    { evidence: 'trust-source', unconfirmed: true },
  ],
});
