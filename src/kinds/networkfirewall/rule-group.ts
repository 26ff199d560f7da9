import { bySpec, cannotExpress, convert, defineKind, erases, into, withheld } from '../../mapping/index.js';
import { FIREWALL_MANAGER, UPDATING_FUNCTION } from '../common-writers.js';
import { keyedBlocks, NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

const DESCRIBE = 'network-firewall describe-rule-group --rule-group-name {name} --type {type}';
const SUMMARY = { 'SummaryConfiguration.RuleOptions': cannotExpress('a summary configuration') };

export default defineKind('RuleGroup', {
  facts: {
    name: { spec: 'ruleGroupName', partOf: { arn: /[^/]+$/ } },
    // A stateful and a stateless group may have the same name.
    type: { spec: 'type_' },
    arn: { status: 'ruleGroupResponse.ruleGroupARN', live: 'RuleGroupArn' },
    id: { status: 'ruleGroupResponse.ruleGroupID', live: 'RuleGroupId' },
  },
  identity: bySpec('name', 'type'),
  awsOwned: { facts: { arn: /:aws-managed:/ } },
  fields: {
    ruleGroup: {
      ifOmitted: erases('drop the rules that are not listed'),
      writtenBy: [FIREWALL_MANAGER, UPDATING_FUNCTION],
    },
    description: 'rewritten',
    encryptionConfiguration: 'rewritten',
    sourceMetadata: 'rewritten',
    rules: withheld('AWS reports the rules under ruleGroup, and refuses an update that has both.'),

    // The controller never reads these back, so it sees no difference.
    analyzeRuleGroup: 'ignored',
    capacity: 'ignored',
    dryRun: 'ignored',
    tags: 'ignored',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_networkfirewall_rule_group',
        attributes: { id: 'arn', arn: 'arn', name: 'name', type: 'type' },
        rules: {
          name: 'ruleGroupName',
          // State has them under rule_group too.
          rules: convert('ruleGroup.rulesSource.rulesString', (rules, { layer }) =>
            layer === 'source' ? rules : undefined,
          ),
          rule_group: into('ruleGroup', {
            reference_sets: into('referenceSets', {
              ip_set_references: keyedBlocks('ipSetReferences', 'ip_set_reference'),
            }),
            rule_variables: into('ruleVariables', {
              ip_sets: keyedBlocks('ipSets', 'ip_set'),
              port_sets: keyedBlocks('portSets', 'port_set'),
            }),
          }),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::NetworkFirewall::RuleGroup',
        attributes: { Ref: 'arn', RuleGroupArn: 'arn', RuleGroupId: 'id' },
        rules: SUMMARY,
      },
    ],
  },

  live: {
    find: [{ call: 'network-firewall list-rule-groups --type {type}', each: 'RuleGroups[].Name', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'RuleGroupResponse', absent: NOT_FOUND },
      { as: 'RuleGroup', call: DESCRIBE, pick: 'RuleGroup' },
    ],
    rules: SUMMARY,
  },
});
