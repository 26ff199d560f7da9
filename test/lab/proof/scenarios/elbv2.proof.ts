import { prove } from '../harness/prove.js';

prove({
  name: 'a load balancer, its listener, a rule and a target group',
  folder: 'test/lab/proof/fixtures/elbv2',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
