import { defineService } from '../../mapping/index.js';
import endpoint from './resolver-endpoint.js';
import queryLogConfig from './resolver-query-log-config.js';
import queryLogConfigAssociation from './resolver-query-log-config-association.js';
import rule from './resolver-rule.js';
import ruleAssociation from './resolver-rule-association.js';

export default defineService('route53resolver', {
  tier: 'network',
  kinds: [endpoint, rule, ruleAssociation, queryLogConfig, queryLogConfigAssociation],
});
