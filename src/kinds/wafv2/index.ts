import ipSet from './ip-set.js';
import ruleGroup from './rule-group.js';
import webAcl from './web-acl.js';

export default [ipSet, ruleGroup, webAcl];
