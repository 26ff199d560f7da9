import { prove } from '../harness/prove.js';

prove({
  name: 'a named subnet group and one with a generated name',
  folder: 'test/kinds/fixtures/memorydb/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }, { evidence: 'trust-source' }],
});
