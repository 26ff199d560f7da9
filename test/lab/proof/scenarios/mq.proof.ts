import { prove } from '../harness/prove.js';

prove({
  name: 'an ActiveMQ broker',
  folder: 'test/lab/proof/fixtures/mq',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
