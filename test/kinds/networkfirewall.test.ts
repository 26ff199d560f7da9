import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { afterDiscovery, expectDialectsToAgree, terraformOf } from './deployed.js';
import { heldFor, planOf, template } from './support.js';

const ARN = 'arn:aws:network-firewall:eu-west-1:123456789012';

it('maps the same specs from Terraform and CloudFormation', async () => {
  const { terraform } = await expectDialectsToAgree('networkfirewall', {
    'aws_networkfirewall_firewall.edge': 'Edge',
    'aws_networkfirewall_firewall_policy.egress': 'Egress',
    'aws_networkfirewall_rule_group.web': 'Web',
    'aws_networkfirewall_rule_group.admin': 'Admin',
    'aws_networkfirewall_rule_group.telnet': 'Telnet',
  });
  expect(terraform.object('aws_networkfirewall_firewall.edge').spec).toMatchObject({
    subnetMappings: [{ subnetID: 'subnet-0a' }],
    loggingConfiguration: { logDestinationConfigs: [{ logType: 'ALERT', logDestination: { logGroup: 'alerts' } }] },
  });
  expect(terraform.object('aws_networkfirewall_rule_group.admin').spec.ruleGroup.ruleVariables).toEqual({
    portSets: { ADMIN: { definition: ['22'] } },
  });
});

it("is not content with the source's word for a policy or a rule group", async () => {
  const { entry } = await planOf(terraformOf('networkfirewall'), { trustSource: true });
  expect(entry('aws_networkfirewall_firewall.edge').verdict).toBe('ready');
  expect(entry('aws_networkfirewall_firewall_policy.egress')).toMatchObject(heldFor('what Network Firewall filled in'));
  expect(entry('aws_networkfirewall_rule_group.web')).toMatchObject(heldFor('what Network Firewall filled in'));
});

describe('a firewall', () => {
  const edge = (logging: object) =>
    afterDiscovery('networkfirewall', 'aws_networkfirewall_firewall.edge', {
      'network-firewall describe-firewall --firewall-name edge': {
        Firewall: {
          FirewallName: 'edge',
          FirewallPolicyArn: `${ARN}:firewall-policy/strict`,
          VpcId: 'vpc-0a',
          SubnetMappings: [{ SubnetId: 'subnet-0a', IPAddressType: 'IPV4' }],
        },
      },
      'network-firewall describe-logging-configuration --firewall-name edge': logging,
    });
  const stack = (more: object) =>
    template({
      Edge: ['AWS::NetworkFirewall::Firewall', { FirewallName: 'edge', FirewallPolicyArn: 'arn:policy', ...more }],
    });

  it('has the policy and the logs that AWS shows', async () => {
    const log = { LogType: 'FLOW', LogDestinationType: 'S3', LogDestination: { bucketName: 'flows' } };
    const { verdict, spec } = await edge({ LoggingConfiguration: { LogDestinationConfigs: [log] } });
    expect(verdict).toBe('ready');
    expect(spec.firewallPolicyARN).toBe(`${ARN}:firewall-policy/strict`);
    expect(spec.subnetMappings).toEqual([{ subnetID: 'subnet-0a' }]);
    expect(spec.loggingConfiguration.logDestinationConfigs).toEqual([
      { logType: 'FLOW', logDestinationType: 'S3', logDestination: { bucketName: 'flows' } },
    ]);
  });

  it('is held where the controller would panic', async () => {
    expect((await edge({ FirewallArn: `${ARN}:firewall/edge` })).reasons).toEqual([expect.stringContaining('panics')]);
    expect((await edge({ LoggingConfiguration: { LogDestinationConfigs: [] } })).verdict).toBe('ready');
    const { entry } = await planOf(stack({ VpcId: 'vpc-0a', SubnetMappings: [{ SubnetId: 'subnet-0a' }] }), {
      trustSource: true,
    });
    expect(entry('Edge')).toMatchObject(heldFor('panics'));
  });

  it('is skipped on a transit gateway', async () => {
    const { entry } = await planOf(stack({ TransitGatewayId: 'tgw-0a' }));
    expect(entry('Edge')).toMatchObject({ verdict: 'skipped', reasons: [expect.stringContaining('requires a VPC')] });
  });
});

describe('a policy', () => {
  const ACTIONS = { StatelessDefaultActions: ['aws:pass'], StatelessFragmentDefaultActions: ['aws:drop'] };
  async function egress(live: object, source = {}) {
    const reply = {
      FirewallPolicyResponse: {
        FirewallPolicyName: 'egress',
        EncryptionConfiguration: { Type: 'CUSTOMER_KMS', KeyId: 'k' },
      },
      FirewallPolicy: { ...ACTIONS, ...live },
    };
    const { entry } = await planOf(
      template({
        Egress: [
          'AWS::NetworkFirewall::FirewallPolicy',
          { FirewallPolicyName: 'egress', FirewallPolicy: { ...ACTIONS, ...source } },
        ],
      }),
      { discovered: discovered({ 'network-firewall describe-firewall-policy --firewall-policy-name egress': reply }) },
    );
    return entry('Egress');
  }

  it("keeps AWS's order, its empty blocks and its key", async () => {
    const groups = ['z', 'a'].map((ResourceArn) => ({ ResourceArn, DeepThreatInspection: false }));
    const { verdict, object } = await egress({ StatefulRuleGroupReferences: groups, PolicyVariables: {} });
    expect(verdict).toBe('ready');
    expect(object.spec.encryptionConfiguration).toEqual({ type_: 'CUSTOMER_KMS', keyID: 'k' });
    expect(object.spec.firewallPolicy).toMatchObject({
      statefulRuleGroupReferences: [{ resourceARN: 'z' }, { resourceARN: 'a' }],
      policyVariables: {},
    });
  });

  it.each([
    [{ StatefulEngineOptions: { FlowTimeouts: { TcpIdleTimeoutSeconds: 60 } } }, {}, 'a TCP idle timeout'],
    [{ StatefulRuleGroupReferences: [{ ResourceArn: 'a', DeepThreatInspection: true }] }, {}, 'deep threat inspection'],
    [{ EnableTLSSessionHolding: true }, {}, 'TLS session holding'],
    [{}, { Route53ResolvedIPValidation: { Action: 'DROP' } }, 'Route53ResolvedIPValidation'],
  ])('is held by what the CRD lacks: %j %j', async (live, source, reason) => {
    expect(await egress(live, source)).toMatchObject(heldFor(reason));
  });
});

it('reads a rule group by its name and type', async () => {
  const RulesString = 'drop tcp any any -> any 23 (sid:9;)\n';
  const replies = {
    'network-firewall describe-rule-group --rule-group-name web --type STATEFUL': {
      RuleGroupResponse: { RuleGroupName: 'web', Type: 'STATEFUL', Capacity: 100 },
      RuleGroup: { RulesSource: { RulesString } },
    },
  };
  const { verdict, spec } = await afterDiscovery('networkfirewall', 'aws_networkfirewall_rule_group.web', replies);
  expect(verdict).toBe('ready');
  expect(spec).toEqual({
    ruleGroupName: 'web',
    type_: 'STATEFUL',
    capacity: 100,
    ruleGroup: { rulesSource: { rulesString: RulesString } },
  });
  expect((await afterDiscovery('networkfirewall', 'aws_networkfirewall_rule_group.telnet', replies)).verdict).toBe(
    'observe',
  );
});
