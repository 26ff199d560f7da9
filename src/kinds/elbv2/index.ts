import { defineService } from '../../mapping/index.js';
import listener from './listener.js';
import loadBalancer from './load-balancer.js';
import rule from './rule.js';
import targetGroup from './target-group.js';

export default defineService('elbv2', {
  tier: 'network',
  kinds: [listener, loadBalancer, rule, targetGroup],
  iam: { prefix: 'elasticloadbalancing' },
});
