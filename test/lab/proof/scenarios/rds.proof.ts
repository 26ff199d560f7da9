import { prove } from '../harness/prove.js';

prove({
  name: 'an instance, an Aurora cluster, their groups and a proxy',
  folder: 'test/kinds/fixtures/rds/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  runs: [{ evidence: 'state+discovery' }],
});
