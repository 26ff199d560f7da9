import { prove } from '../harness/prove.js';

prove({
  name: 'a trail and its bucket',
  folder: 'test/lab/proof/fixtures/cloudtrail',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
