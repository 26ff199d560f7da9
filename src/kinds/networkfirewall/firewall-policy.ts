import {
  bySpec,
  type CheckContext,
  cannotExpress,
  defineKind,
  erases,
  type Input,
  into,
  unless,
} from '../../mapping/index.js';
import { FIREWALL_MANAGER } from '../common-writers.js';
import { keyedBlocks, NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

const DESCRIBE = 'network-firewall describe-firewall-policy --firewall-policy-name {name}';

const DEFAULT_IDLE_SECONDS = 350;
const IDLE_TIMEOUT = cannotExpress(
  'a TCP idle timeout',
  (seconds) => ![undefined, 0, DEFAULT_IDLE_SECONDS].includes(seconds.number()),
);
const THREAT_INSPECTION = cannotExpress('deep threat inspection', (flag) => flag.boolean() === true);
const SESSION_HOLDING = cannotExpress('TLS session holding', (flag) => flag.boolean() === true);

/** CloudFormation and AWS's reply spell these alike. */
const POLICY = into('firewallPolicy', {
  StatefulEngineOptions: into('statefulEngineOptions', { 'FlowTimeouts.TcpIdleTimeoutSeconds': IDLE_TIMEOUT }),
  StatefulRuleGroupReferences: into('statefulRuleGroupReferences', { DeepThreatInspection: THREAT_INSPECTION }),
  EnableTLSSessionHolding: SESSION_HOLDING,
});

/** An older AWS CLI leaves this out of the reply, so the source counts even after discovery. */
function validatesResolvedAddresses(_: Input, { live, attributes }: CheckContext): string | undefined {
  const isOn = [live, attributes].some((policy) => policy?.get('FirewallPolicy.Route53ResolvedIPValidation').isSet());
  return isOn
    ? 'ACK cannot express Route53ResolvedIPValidation, and an update would erase that. Keep it in the IaC.'
    : undefined;
}

export default defineKind('FirewallPolicy', {
  facts: {
    name: { spec: 'firewallPolicyName', partOf: { arn: /[^/]+$/ } },
    arn: {
      status: 'firewallPolicyResponse.firewallPolicyARN',
      built: 'arn:{partition}:network-firewall:{region}:{account}:firewall-policy/{name}',
      live: 'FirewallPolicyArn',
    },
    id: { status: 'firewallPolicyResponse.firewallPolicyID', live: 'FirewallPolicyId' },
  },
  identity: bySpec('name'),
  fields: {
    firewallPolicy: {
      ifOmitted: erases('drop the rule groups and actions that are not listed'),
      writtenBy: [FIREWALL_MANAGER],
    },
    description: 'rewritten',
    encryptionConfiguration: 'rewritten',
    // The controller never reads them, so it sees no difference.
    tags: 'ignored',
  },
  holds: [UNTIL_DISCOVERED, validatesResolvedAddresses],

  terraform: {
    sources: [
      {
        type: 'aws_networkfirewall_firewall_policy',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        rules: {
          name: 'firewallPolicyName',
          firewall_policy: into('firewallPolicy', {
            policy_variables: into('policyVariables', { rule_variables: keyedBlocks('ruleVariables', 'ip_set') }),
            stateful_engine_options: into('statefulEngineOptions', {
              'flow_timeouts.tcp_idle_timeout_seconds': IDLE_TIMEOUT,
            }),
            stateful_rule_group_reference: into('statefulRuleGroupReferences', {
              priority: unless(0, 'priority'),
              deep_threat_inspection: THREAT_INSPECTION,
            }),
            enable_tls_session_holding: SESSION_HOLDING,
          }),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::NetworkFirewall::FirewallPolicy',
        attributes: { Ref: 'arn', FirewallPolicyArn: 'arn', FirewallPolicyId: 'id' },
        rules: { FirewallPolicy: POLICY },
      },
    ],
  },

  live: {
    find: [{ call: 'network-firewall list-firewall-policies', each: 'FirewallPolicies[].Name', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'FirewallPolicyResponse', absent: NOT_FOUND },
      { as: 'FirewallPolicy', call: DESCRIBE, pick: 'FirewallPolicy' },
    ],
    rules: { FirewallPolicy: POLICY },
  },
});
