import { prove } from '../harness/prove.js';

prove({
  name: 'a configuration set',
  folder: 'test/kinds/fixtures/ses/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
