import { prove } from '../harness/prove.js';

prove({
  name: 'a bus, its archive, and rules with targets',
  folder: 'test/kinds/fixtures/eventbridge/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }, { evidence: 'trust-source', unconfirmed: true }],
});
