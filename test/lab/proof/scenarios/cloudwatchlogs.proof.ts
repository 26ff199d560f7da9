import { prove } from '../harness/prove.js';

prove({
  name: 'log groups, one with a subscription',
  folder: 'test/kinds/fixtures/cloudwatchlogs/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }, { evidence: 'trust-source' }],
});
