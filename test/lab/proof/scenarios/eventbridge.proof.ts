import { prove } from '../harness/prove.js';

prove({
  name: 'a bus, its archive, and rules with targets',
  folder: 'test/kinds/fixtures/eventbridge/terraform',
  flavour: 'terraform',
  runs: [
    { evidence: 'discovery' },
    { evidence: 'trust-source', notReady: { 'aws_cloudwatch_event_rule.nightly': /empty lists/ } },
  ],
});
