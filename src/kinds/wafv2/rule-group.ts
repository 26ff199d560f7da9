import { all, cannotExpress, defineKind, erases, toolOnly } from '../../mapping/index.js';
import { cloudFormationSource, terraformSource, UNTIL_DISCOVERED, wafIdentity, wafLive } from './common.js';
import { API_RULES, TERRAFORM_RULES, untranslated, whyRulesAreHeld } from './rules.js';

export default defineKind('RuleGroup', {
  ...wafIdentity('rulegroup'),
  fields: {
    customResponseBodies: erases('remove the response bodies that are not listed'),
    rules: erases('remove the rules that are not listed'),
    capacity: 'rewritten',
    description: 'rewritten',
    visibilityConfig: 'rewritten',
    tags: 'ignored',
  },
  holds: [UNTIL_DISCOVERED, whyRulesAreHeld],
  terraform: {
    sources: [terraformSource('aws_wafv2_rule_group', { ...TERRAFORM_RULES, rules_json: untranslated('rules') })],
  },
  cloudformation: {
    sources: [
      cloudFormationSource('AWS::WAFv2::RuleGroup', {
        ...API_RULES,
        ...all(['AvailableLabels', 'ConsumedLabels'], toolOnly('WAF works them out from the rules.')),
        MonetizationConfig: cannotExpress('monetization'),
      }),
    ],
  },
  live: wafLive('rule-group', 'RuleGroup', API_RULES),
});
