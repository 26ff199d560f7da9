// Pulumi and Crossplane are translated to Terraform's dialect. Each program here is a service's Terraform fixture again.
import { describe, expect, it } from 'vitest';
import { managed, manifests } from '../crossplane/support.js';
import { typescript } from '../pulumi/support.js';
import { SUBNETS, terraformOf } from './deployed.js';
import { planOf, withDocumentsParsed } from './support.js';

const PASSWORD = 'hunter2hunter2hunter2';
const SECRET = { name: 'passwords', namespace: 'shop', key: 'main' };
const SHOP = { Team: 'shop' };
const FIREWALL_ARN = 'arn:aws:network-firewall:eu-west-1:123456789012';

/** A resource's arguments in Pulumi, and what Crossplane spells otherwise. Its first argument is its name. */
type Twin = [pulumi: string, crossplane: string, args: object, otherwise?: object];

const NAMED = { name: undefined };
const ENGINE = { statefulEngineOptions: { ruleOrder: 'STRICT_ORDER' } };
const ACTIONS = { statelessDefaultActions: ['aws:forward_to_sfe'], statelessFragmentDefaultActions: ['aws:drop'] };
const WEB_GROUP = { priority: 1, resourceArn: `${FIREWALL_ARN}:stateful-rulegroup/web`, deepThreatInspection: 'false' };
const ANYWHERE = { source: 'ANY', sourcePort: 'ANY', destination: 'ANY' };
const DROP = {
  action: 'DROP',
  header: { protocol: 'TCP', direction: 'FORWARD', ...ANYWHERE, destinationPort: '22' },
};
const SID = [{ keyword: 'sid', settings: ['2'] }];
const [ALL, TELNET, SYN] = [[{ addressDefinition: '0.0.0.0/0' }], [{ fromPort: 23, toPort: 23 }], [{ flags: ['SYN'] }]];
const ALERTS = { logType: 'ALERT', logDestinationType: 'CloudWatchLogs', logDestination: { logGroup: 'alerts' } };
const RULES = [{ ResourceType: 'collection', Resource: ['collection/search'] }];
const READERS = {
  Effect: 'Allow',
  Principal: { AWS: 'arn:aws:iam::123456789012:root' },
  Action: 's3:GetObject',
  Resource: 'arn:aws:s3:eu-west-1:123456789012:accesspoint/reports/object/*',
};

function stateless(list: string, matches: object) {
  const ruleDefinition = { actions: ['aws:drop'], matchAttributes: { protocols: [6], ...matches } };
  return {
    ruleGroup: { rulesSource: { statelessRulesAndCustomActions: { [list]: [{ priority: 1, ruleDefinition }] } } },
  };
}

const TWINS: Record<string, Twin[]> = {
  documentdb: [
    ['docdb.SubnetGroup', 'docdb/SubnetGroup', { name: 'docs', subnetIds: SUBNETS }, NAMED],
    [
      'docdb.Cluster',
      'docdb/Cluster',
      {
        clusterIdentifier: 'catalog',
        engineVersion: '5.0.0',
        masterUsername: 'catalog',
        masterPassword: PASSWORD,
        dbSubnetGroupName: 'docs',
        vpcSecurityGroupIds: ['sg-0a'],
        backupRetentionPeriod: 7,
        storageEncrypted: true,
        enabledCloudwatchLogsExports: ['audit'],
        tags: SHOP,
      },
      { clusterIdentifier: undefined, masterPassword: undefined, masterPasswordSecretRef: SECRET },
    ],
    [
      'docdb.ClusterInstance',
      'docdb/ClusterInstance',
      {
        identifier: 'catalog-1',
        clusterIdentifier: 'catalog',
        instanceClass: 'db.r6g.large',
        caCertIdentifier: 'rds-ca-rsa2048-g1',
        enablePerformanceInsights: false,
      },
      { identifier: undefined },
    ],
  ],
  'memorydb-cluster': [
    [
      'memorydb.Cluster',
      'memorydb/Cluster',
      {
        name: 'carts',
        aclName: 'shop',
        nodeType: 'db.t4g.small',
        numShards: 2,
        numReplicasPerShard: 1,
        autoMinorVersionUpgrade: false,
        securityGroupIds: ['sg-0a'],
        snapshotRetentionLimit: 7,
        tlsEnabled: true,
        tags: SHOP,
      },
      NAMED,
    ],
    ['memorydb.Snapshot', 'memorydb/Snapshot', { name: 'launch', clusterName: 'carts' }, NAMED],
    [
      'memorydb.User',
      'memorydb/User/v1beta2',
      {
        userName: 'web',
        accessString: 'on ~* +@read',
        authenticationMode: { type: 'password', passwords: [PASSWORD] },
      },
      { userName: undefined, authenticationMode: { type: 'password', passwordsSecretRef: [SECRET] } },
    ],
    ['memorydb.Acl', 'memorydb/ACL', { name: 'shop', userNames: ['web'] }, NAMED],
    [
      'memorydb.ParameterGroup',
      'memorydb/ParameterGroup',
      { name: 'tuned', family: 'memorydb_redis7', parameters: [{ name: 'timeout', value: '300' }] },
      { ...NAMED, parameters: undefined, parameter: [{ name: 'timeout', value: '300' }] },
    ],
  ],
  mq: [
    [
      'mq.Broker',
      'mq/Broker/v1beta2',
      {
        brokerName: 'events',
        engineType: 'ActiveMQ',
        engineVersion: '5.18',
        hostInstanceType: 'mq.t3.micro',
        autoMinorVersionUpgrade: true,
        securityGroups: ['sg-0a'],
        subnetIds: ['subnet-0a'],
        logs: { general: true },
        users: [{ username: 'app', password: PASSWORD }],
        tags: SHOP,
      },
      { users: undefined, user: [{ username: 'app', passwordSecretRef: SECRET }] },
    ],
  ],
  networkfirewall: [
    [
      'networkfirewall.Firewall',
      'networkfirewall/Firewall/v1beta2',
      {
        name: 'edge',
        firewallPolicyArn: `${FIREWALL_ARN}:firewall-policy/egress`,
        vpcId: 'vpc-0a',
        deleteProtection: true,
        subnetMappings: [{ subnetId: 'subnet-0a' }],
        tags: { Team: 'net' },
      },
      { subnetMappings: undefined, subnetMapping: [{ subnetId: 'subnet-0a' }] },
    ],
    [
      'networkfirewall.LoggingConfiguration',
      'networkfirewall/LoggingConfiguration/v1beta2',
      { firewallArn: `${FIREWALL_ARN}:firewall/edge`, loggingConfiguration: { logDestinationConfigs: [ALERTS] } },
      { loggingConfiguration: { logDestinationConfig: [ALERTS] } },
    ],
    [
      'networkfirewall.FirewallPolicy',
      'networkfirewall/FirewallPolicy/v1beta2',
      {
        name: 'egress',
        description: 'What may leave',
        firewallPolicy: {
          ...{ ...ACTIONS, ...ENGINE, statefulRuleGroupReferences: [WEB_GROUP] },
          policyVariables: { ruleVariables: [{ key: 'HOME_NET', ipSet: { definitions: ['10.0.0.0/8'] } }] },
        },
      },
      {
        ...NAMED,
        firewallPolicy: {
          ...{ ...ACTIONS, ...ENGINE, statefulRuleGroupReference: [WEB_GROUP] },
          policyVariables: { ruleVariables: [{ key: 'HOME_NET', ipSet: { definition: ['10.0.0.0/8'] } }] },
        },
      },
    ],
    [
      'networkfirewall.RuleGroup',
      'networkfirewall/RuleGroup/v1beta2',
      { name: 'web', type: 'STATEFUL', capacity: 100, rules: 'pass tcp any any -> any 443 (sid:1;)' },
    ],
    [
      'networkfirewall.RuleGroup',
      'networkfirewall/RuleGroup/v1beta2',
      {
        ...{ name: 'admin', type: 'STATEFUL', capacity: 10 },
        ruleGroup: {
          ruleVariables: { portSets: [{ key: 'ADMIN', portSet: { definitions: ['22'] } }] },
          rulesSource: { statefulRules: [{ ...DROP, ruleOptions: SID }] },
        },
      },
      {
        ruleGroup: {
          ruleVariables: { portSets: [{ key: 'ADMIN', portSet: { definition: ['22'] } }] },
          rulesSource: { statefulRule: [{ ...DROP, ruleOption: SID }] },
        },
      },
    ],
    [
      'networkfirewall.RuleGroup',
      'networkfirewall/RuleGroup/v1beta2',
      {
        ...{ name: 'web', type: 'STATELESS', capacity: 10 },
        ...stateless('statelessRules', { sources: ALL, destinationPorts: TELNET, tcpFlags: SYN }),
      },
      stateless('statelessRule', { source: ALL, destinationPort: TELNET, tcpFlag: SYN }),
    ],
  ],
  opensearchserverless: [
    { type: 'encryption', description: "AWS's own key", policy: JSON.stringify({ AWSOwnedKey: true, Rules: RULES }) },
    {
      type: 'network',
      policy: JSON.stringify([
        { AllowFromPublic: true, Rules: [{ Resource: ['collection/search'], ResourceType: 'collection' }] },
      ]),
    },
  ].map((args) => [
    'opensearch.ServerlessSecurityPolicy',
    'opensearchserverless/SecurityPolicy',
    { name: 'search', ...args },
    NAMED,
  ]),
  prometheusservice: [
    ['amp.Workspace', 'amp/Workspace/v1beta2', { alias: 'metrics', tags: { Team: 'ops' } }],
    [
      'amp.RuleGroupNamespace',
      'amp/RuleGroupNamespace',
      {
        name: 'uptime',
        data: 'groups:\n  - name: uptime\n    rules: [{ record: "job:up:avg", expr: avg(up) by (job) }]\n',
      },
      NAMED,
    ],
    [
      'amp.AlertManagerDefinition',
      'amp/AlertManagerDefinition',
      { definition: 'alertmanager_config: |\n  route: { receiver: ops }\n  receivers: [{ name: ops }]\n' },
    ],
  ],
  s3control: [
    [
      's3.AccessPoint',
      's3control/AccessPoint/v1beta2',
      {
        name: 'reports',
        bucket: 'acme-lake',
        vpcConfiguration: { vpcId: 'vpc-0a' },
        publicAccessBlockConfiguration: { blockPublicAcls: true },
      },
    ],
    [
      's3control.AccessPointPolicy',
      's3control/AccessPointPolicy',
      {
        accessPointArn: 'arn:aws:s3:eu-west-1:123456789012:accesspoint/reports',
        policy: JSON.stringify({ Version: '2012-10-17', Statement: [READERS] }),
      },
    ],
  ],
  ses: [['ses.ConfigurationSet', 'ses/ConfigurationSet', { name: 'receipts' }, NAMED]],
};

const DIALECTS = {
  Pulumi: (twins: Twin[]) =>
    typescript(
      twins.map(([type, , args], index) => `new aws.${type}("r${index}", ${JSON.stringify(args)});`).join('\n'),
    ),
  Crossplane(twins: Twin[]) {
    const objects = twins.map(([, kind, args, otherwise], index) => {
      const metadata = { annotations: { 'crossplane.io/external-name': Object.values(args)[0] } };
      return managed(kind, `r${index}`, { ...args, ...otherwise }, { metadata });
    });
    return { 'managed.yaml': manifests(...objects) };
  },
};

/** Without what each tool adds of its own: Crossplane's tags, and Pulumi's signature. */
async function specsOf(files: object, service: string) {
  const { plan, unrecognised } = await planOf(files);
  expect(unrecognised).toEqual([]);
  expect(JSON.stringify(plan.objects.map(({ spec, findings }) => [spec, findings]))).not.toContain(PASSWORD);
  return plan.objects
    .filter(({ kind }) => service.startsWith(kind.service) && kind.service !== 's3')
    .map(({ kind, spec: { tags = {}, workspaceRef: _, ...spec } }) => {
      const pairs = Array.isArray(tags) ? tags.map(({ key, value }) => [key, value]) : Object.entries(tags);
      const unsigned = JSON.parse(JSON.stringify(spec).replace('by Pulumi', 'by Terraform'));
      return [kind.name, withDocumentsParsed(unsigned), pairs.filter(([key]) => !key.startsWith('crossplane-'))];
    });
}

describe.each(Object.entries(DIALECTS))('%s', (_, filesOf) => {
  it.each(Object.entries(TWINS))("gives %s Terraform's specs", async (service, twins) => {
    const [actual, expected] = [await specsOf(filesOf(twins), service), await specsOf(terraformOf(service), service)];
    expect(actual).toHaveLength(expected.length);
    for (const spec of expected) expect(actual).toContainEqual(spec);
  });
});
