import { prove } from '../harness/prove.js';

prove({
  name: 'a cluster, its nodes and a Fargate profile',
  folder: 'test/kinds/fixtures/eks/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'state+discovery' }],
});
