import { defineService } from '../../mapping/index.js';
import ipSet from './ip-set.js';
import ruleGroup from './rule-group.js';
import webAcl from './web-acl.js';

export default defineService('wafv2', { tier: 'workload', kinds: [ipSet, ruleGroup, webAcl] });
