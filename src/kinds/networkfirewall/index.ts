import { defineService } from '../../mapping/index.js';
import firewall from './firewall.js';
import firewallPolicy from './firewall-policy.js';
import ruleGroup from './rule-group.js';

export default defineService('networkfirewall', {
  tier: 'network',
  kinds: [firewall, firewallPolicy, ruleGroup],
  iam: { cli: 'network-firewall' },
});
