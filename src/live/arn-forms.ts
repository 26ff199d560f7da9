/**
 * What follows the account in an ARN, after its service. `{fact}` and `*` are one segment, `{fact+}` may hold slashes and
 * `{fact*}` anything. `**` is any number of whole segments, and `?` one character. Templates for further facts may follow.
 */
export type ArnForm = string | readonly [form: string, facts: Readonly<Record<string, string>>];

const waf = (type: string): ArnForm[] => [
  [`wafv2:regional/${type}/{name}/{id}`, { scope: 'REGIONAL' }],
  [`wafv2:global/${type}/{name}/{id}`, { scope: 'CLOUDFRONT' }],
];
const balancers = (form: (type: string) => string): ArnForm[] =>
  ['app', 'net', 'gwy'].map((type) => `elasticloadbalancing:${form(type)}`);

/** By Kind, for those whose `arn` fact is not built, or not from single segments. Any other's form is that template. */
export const ARN_FORMS: Readonly<Record<string, readonly ArnForm[]>> = {
  'acm/Certificate': ['acm:certificate/*'],
  'apigateway/VPCLink': ['apigateway:/vpclinks/{id}'],
  'autoscaling/AutoScalingGroup': ['autoscaling:autoScalingGroup:*:autoScalingGroupName/{name*}'],
  'backup/BackupPlan': ['backup:backup-plan:{id+}'],
  'backup/BackupVault': ['backup:backup-vault:{name+}'],
  'cloudwatch/MetricAlarm': ['cloudwatch:alarm:{name*}'],
  'cloudwatchlogs/LogGroup': ['logs:log-group:{name+}', 'logs:log-group:{name+}:?'],
  // Nothing in AWS tells it from RDS's, whose controller can adopt it.
  'documentdb/DBSubnetGroup': [],
  'ec2/EgressOnlyInternetGateway': ['ec2:egress-only-internet-gateway/{id}'],
  'ec2/NATGateway': ['ec2:natgateway/{id}'],
  'ec2/TransitGatewayVPCAttachment': ['ec2:transit-gateway-attachment/{id}'],
  'ec2/VPCPeeringConnection': ['ec2:vpc-peering-connection/{id}'],
  'ecr/Repository': ['ecr:repository/{name+}'],
  'ecs/Service': ['ecs:service/{cluster}/{name}', 'ecs:service/{name}'],
  'ecs/TaskDefinition': ['ecs:task-definition/{name}:*'],
  'eks/AccessEntry': ['eks:access-entry/{clusterName}/***'],
  'eks/Addon': ['eks:addon/{clusterName}/{name}/*'],
  'eks/FargateProfile': ['eks:fargateprofile/{clusterName}/{name}/*'],
  'eks/IdentityProviderConfig': ['eks:identityproviderconfig/{clusterName}/oidc/{name}/*'],
  'eks/Nodegroup': ['eks:nodegroup/{clusterName}/{name}/*'],
  'eks/PodIdentityAssociation': ['eks:podidentityassociation/{clusterName}/*'],
  'elbv2/Listener': balancers((type) => `listener/${type}/*/*/*`),
  'elbv2/LoadBalancer': balancers((type) => `loadbalancer/${type}/{name}/*`),
  'elbv2/Rule': balancers((type) => `listener-rule/${type}/*/*/*/*`),
  'elbv2/TargetGroup': ['elasticloadbalancing:targetgroup/{name}/*'],
  'eventbridge/EventBus': ['events:event-bus/{name+}'],
  'eventbridge/Rule': ['events:rule/{eventBusName+}/{name}', 'events:rule/{name}'],
  'iam/Group': ['iam:group/**{name}'],
  'iam/InstanceProfile': ['iam:instance-profile/**{name}'],
  'iam/OpenIDConnectProvider': ['iam:oidc-provider/{issuer*}'],
  'iam/Policy': ['iam:policy/**{name}'],
  'iam/Role': ['iam:role/**{name}'],
  'iam/User': ['iam:user/**{name}'],
  'kafka/Cluster': ['kafka:cluster/{name}/*'],
  'kafka/Configuration': ['kafka:configuration/{name}/*'],
  'kafka/ServerlessCluster': ['kafka:cluster/{name}/*-s?'],
  'kms/Alias': [['kms:alias/{alias+}', { name: 'alias/{alias}' }]],
  'lambda/CodeSigningConfig': ['lambda:code-signing-config:{id}'],
  'networkfirewall/RuleGroup': [
    ['network-firewall:stateful-rulegroup/{name}', { type: 'STATEFUL' }],
    ['network-firewall:stateless-rulegroup/{name}', { type: 'STATELESS' }],
  ],
  'rds/DBProxy': ['rds:db-proxy:*'],
  'secretsmanager/Secret': ['secretsmanager:secret:{name+}-??????'],
  'sns/Subscription': ['sns:*:*'],
  // The ARN of `/a/b` has one slash before `a`. Those of `a` and `/a` are the same, and the first is taken.
  'ssm/Parameter': ['ssm:parameter/{name}', ['ssm:parameter/{head}/{rest+}', { name: '/{head}/{rest}' }]],
  'wafv2/IPSet': waf('ipset'),
  'wafv2/RuleGroup': waf('rulegroup'),
  'wafv2/WebACL': waf('webacl'),
};
