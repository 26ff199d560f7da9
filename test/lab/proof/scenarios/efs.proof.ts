import { prove } from '../harness/prove.js';

prove({
  name: 'a file system, its mount target and an access point',
  folder: 'test/kinds/fixtures/efs/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  runs: [{ evidence: 'state+discovery' }],
});
