import { prove } from '../harness/prove.js';

prove({
  name: 'a workspace and its rules',
  folder: 'test/kinds/fixtures/prometheusservice/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
