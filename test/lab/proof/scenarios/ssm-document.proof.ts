import { prove } from '../harness/prove.js';

prove({
  name: 'a command document',
  folder: 'test/kinds/fixtures/ssm-operations/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
