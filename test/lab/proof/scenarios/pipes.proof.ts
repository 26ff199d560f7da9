import { prove } from '../harness/prove.js';

prove({
  name: 'a pipe',
  folder: 'test/kinds/fixtures/pipes/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
