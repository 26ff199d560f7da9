import listener from './listener.js';
import loadBalancer from './load-balancer.js';
import rule from './rule.js';
import targetGroup from './target-group.js';

export default [listener, loadBalancer, rule, targetGroup];
