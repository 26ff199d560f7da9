import { prove } from '../harness/prove.js';

prove({
  name: 'a firewall and its logging',
  folder: 'test/kinds/fixtures/networkfirewall/terraform',
  flavour: 'terraform',
  // moto turns every protection on, and cannot change a firewall.
  neverUpdated: ['aws_networkfirewall_firewall.edge'],
  runs: [{ evidence: 'discovery' }],
});
