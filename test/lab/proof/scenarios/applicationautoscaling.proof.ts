import { prove } from '../harness/prove.js';

prove({
  name: 'a scalable target and its policy',
  folder: 'test/kinds/fixtures/applicationautoscaling/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  async before({ aws }) {
    await aws('ecs', 'create-cluster', '--cluster-name', 'shop');
    await aws('ecs', 'create-service', '--cluster', 'shop', '--service-name', 'web', '--desired-count', '1');
  },
  runs: [{ evidence: 'discovery' }],
});
