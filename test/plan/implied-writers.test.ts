import { describe, expect, it } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';
import { impliedWriters } from '../../src/mapping/fields.js';
import { headOf } from '../../src/mapping/rules.js';
import { planOf, stateOf, template } from '../kinds/support.js';
import { discovered } from '../support/discovered.js';
import { sharedFieldsOf, state } from './support.js';

const block = (type: string, body: string, name = 'other') =>
  `resource "${type}" "${name}" {\n${body.replaceAll('; ', '\n')}\n}\n`;
/** `a.b.c = value`, as nested blocks. */
const nested = (path: string, value: string) =>
  path.split('.').reduceRight((inner, name) => (inner ? `${name} {\n${inner}\n}` : `${name} = ${value}`), '');
const scaler = (id: string, dimension: string) =>
  block('aws_appautoscaling_target', `resource_id = "${id}"; scalable_dimension = "${dimension}"`);
const tag = (key: string) => `tags = { "${key}" = "owned" }`;
const LISTENERS = 'load_balancer_info.target_group_pair_info.prod_traffic_route.listener_arns';
const ATTACHED = block(
  'aws_lb_target_group_attachment',
  'target_group_arn = aws_lb_target_group.it.arn; target_id = "i-0a"',
);
const IMAGES = 'aws_imagebuilder_distribution_configuration';
const DISK = 'engine = "postgres"; allocated_storage = 20; storage_type = "gp3"';

interface Row {
  readonly type: string;
  /** The resource and its surroundings with no other writer. */
  readonly body?: string;
  readonly beside?: string;
  /** What brings one: more arguments, or another resource. */
  readonly setting?: string;
  readonly neighbour?: string;
  readonly fields: string;
}

// biome-ignore format: one row for each writer
const ROWS: Row[] = [
  { type: 'aws_apigatewayv2_stage', setting: 'auto_deploy = true', fields: 'deploymentID' },
  { type: 'aws_appautoscaling_target', fields: 'maxCapacity minCapacity',
    neighbour: block('aws_appautoscaling_scheduled_action', 'resource_id = aws_appautoscaling_target.it.resource_id') },
  { type: 'aws_cloudfront_distribution', setting: 'continuous_deployment_policy_id = "p"', fields: 'distributionConfig' },
  { type: 'aws_dynamodb_table', body: 'name = "it"', beside: scaler('table/it-old', 'dynamodb:table:ReadCapacityUnits').replace('other', 'old'),
    neighbour: scaler('table/it', 'dynamodb:table:ReadCapacityUnits'), fields: 'provisionedThroughput' },
  { type: 'aws_dynamodb_table', body: 'name = "it"', fields: 'globalSecondaryIndexes',
    neighbour: scaler('table/it/index/by-day', 'dynamodb:index:ReadCapacityUnits') },
  { type: 'aws_security_group', setting: tag('kubernetes.io/cluster/prod'), fields: 'ingressRules' },
  { type: 'aws_security_group', setting: tag('karpenter.sh/discovery'), fields: 'ingressRules' },
  { type: 'aws_security_group', setting: tag('FMManaged'), fields: 'egressRules ingressRules' },
  { type: 'aws_security_group', fields: 'egressRules ingressRules',
    neighbour: block('aws_emr_cluster', nested('ec2_attributes.emr_managed_master_security_group', 'aws_security_group.it.id')) },
  { type: 'aws_route_table', setting: tag('kubernetes.io/cluster/prod'), fields: 'routes' },
  { type: 'aws_network_acl', setting: tag('FMManaged'), fields: 'associations entries' },
  { type: 'aws_launch_template', fields: 'data defaultVersion versionDescription',
    neighbour: block(IMAGES, nested('distribution.launch_template_configuration.launch_template_id', 'aws_launch_template.it.id')) },
  { type: 'aws_ecs_service', body: 'name = "it"', neighbour: scaler('service/shop/it', 'ecs:service:DesiredCount'), fields: 'desiredCount' },
  { type: 'aws_ecs_service', setting: 'scheduling_strategy = "DAEMON"', fields: 'desiredCount' },
  { type: 'aws_ecs_service', setting: nested('deployment_controller.type', '"CODE_DEPLOY"'),
    fields: 'capacityProviderStrategy loadBalancers networkConfiguration platformVersion taskDefinition' },
  { type: 'aws_ecs_service', body: 'name = "it"', fields: 'taskDefinition',
    neighbour: block('aws_codepipeline', nested('stage.action.configuration', '{ ServiceName = "it" }')) },
  { type: 'aws_elasticache_cluster', body: 'cluster_id = "it"; engine = "memcached"', fields: 'numCacheNodes',
    neighbour: scaler('cache-cluster/it', 'elasticache:cache-cluster:Nodes') },
  { type: 'aws_lb', body: 'idle_timeout = 30', setting: tag('elbv2.k8s.aws/cluster'), fields: 'attributes securityGroups tags' },
  { type: 'aws_lb_listener', setting: tag('elbv2.k8s.aws/cluster'), fields: 'certificates defaultActions' },
  { type: 'aws_lb_listener', fields: 'defaultActions',
    neighbour: block('aws_codedeploy_deployment_group', nested(LISTENERS, '[aws_lb_listener.it.arn]')) },
  { type: 'aws_lb_listener_rule', setting: tag('elbv2.k8s.aws/cluster'), fields: 'actions conditions priority' },
  { type: 'aws_lb_listener_rule', body: 'listener_arn = aws_lb_listener.http.arn; action { type = "forward" }', fields: 'actions',
    beside: block('aws_lb_listener', '', 'http'),
    neighbour: block('aws_codedeploy_deployment_group', nested(LISTENERS, '[aws_lb_listener.http.arn]')) },
  { type: 'aws_lb_listener_rule', fields: 'actions',
    neighbour: block('aws_ecs_service', nested('load_balancer.advanced_configuration.production_listener_rule', 'aws_lb_listener_rule.it.arn')) },
  { type: 'aws_lb_target_group', beside: ATTACHED, fields: 'targets',
    neighbour: block('aws_autoscaling_group', 'target_group_arns = [aws_lb_target_group.it.arn]') },
  { type: 'aws_lb_target_group', beside: ATTACHED, fields: 'targets',
    neighbour: block('aws_spot_fleet_request', 'target_group_arns = [aws_lb_target_group.it.arn]') },
  { type: 'aws_lb_target_group', body: 'name = "it"', beside: ATTACHED, fields: 'targets',
    neighbour: block('aws_codedeploy_deployment_group', nested('load_balancer_info.target_group_info.name', '"it"')) },
  { type: 'aws_msk_cluster', fields: 'brokerNodeGroupInfo',
    neighbour: scaler('${aws_msk_cluster.it.arn}', 'kafka:broker-storage:VolumeSize') },
  { type: 'aws_lambda_alias', body: 'name = "live"; function_name = "api"', fields: 'provisionedConcurrencyConfig',
    neighbour: scaler('function:api:live', 'lambda:function:ProvisionedConcurrency') },
  { type: 'aws_lambda_alias', beside: block('aws_codedeploy_app', 'compute_platform = "ECS"', 'ecs'), fields: 'functionVersion routingConfig',
    neighbour: block('aws_codedeploy_app', 'compute_platform = "Lambda"') },
  { type: 'aws_memorydb_cluster', body: 'auto_minor_version_upgrade = false', setting: 'multi_region_cluster_name = "world"', fields: 'nodeType numShards' },
  { type: 'aws_networkfirewall_firewall', setting: tag('FMManaged'), fields: 'firewallPolicyARN loggingConfiguration' },
  { type: 'aws_networkfirewall_firewall_policy', setting: tag('FMManaged'), fields: 'firewallPolicy' },
  { type: 'aws_networkfirewall_rule_group', setting: tag('FMManaged'), fields: 'ruleGroup' },
  { type: 'aws_networkfirewall_rule_group', fields: 'ruleGroup',
    neighbour: block('aws_lambda_function', nested('environment.variables', '{ GROUP = aws_networkfirewall_rule_group.it.arn }')) },
  { type: 'aws_db_instance', body: DISK, setting: 'max_allocated_storage = 200', fields: 'allocatedStorage' },
  { type: 'aws_db_instance', body: DISK, setting: 'max_allocated_storage = 400', fields: 'allocatedStorage iops storageThroughput' },
  { type: 'aws_rds_cluster', setting: 'global_cluster_identifier = "world"', fields: 'replicationSourceIdentifier' },
  { type: 'aws_route53_zone', body: 'name = "a.example"; vpc { vpc_id = "vpc-0a" }', fields: 'vpcs',
    neighbour: block('aws_route53_vpc_association_authorization', 'zone_id = aws_route53_zone.it.id') },
  { type: 'aws_route53_resolver_rule', fields: 'associations',
    beside: block('aws_route53_resolver_rule_association', 'resolver_rule_id = "rslvr-rr-0shared"', 'shared'),
    neighbour: block('aws_route53_resolver_rule_association', 'resolver_rule_id = aws_route53_resolver_rule.it.id') },
  { type: 'aws_ec2_managed_prefix_list', fields: 'entries',
    neighbour: block('aws_lambda_function', nested('environment.variables', '{ LIST = aws_ec2_managed_prefix_list.it.id }')) },
  { type: 'aws_wafv2_ip_set', fields: 'addresses',
    beside: `variable "token" {}\n${block('aws_lambda_function', nested('environment.variables', '{ TOKEN = var.token }'), 'api')}`,
    neighbour: block('aws_lambda_function', nested('environment.variables', '{ SET = aws_wafv2_ip_set.it.arn }')) },
];

async function sharedIn(files, address: string, options = {}) {
  return sharedFieldsOf((await planOf(files, options)).object(address));
}

it.each(ROWS)('$type: $fields', async ({ type, body = '', beside = '', setting = '', neighbour = '', fields }) => {
  const shared = (main: string) => sharedIn({ 'main.tf': main + beside }, `${type}.it`);
  expect(await shared(block(type, body, 'it'))).toEqual([]);
  expect(await shared(block(type, `${body}; ${setting}`, 'it') + neighbour)).toEqual(fields.split(' '));
});

it('has a case for each field that declares a writer', () => {
  const tested = ROWS.flatMap(({ type, fields }) => fields.split(' ').map((field) => `${type} ${field}`));
  const below = [
    'aws_elasticache_cluster engineVersion',
    'aws_memorydb_cluster engineVersion',
    'aws_ssm_parameter value',
    'aws_lambda_function code',
    'aws_db_instance backupRetentionPeriod',
    'aws_rds_cluster backupRetentionPeriod',
  ];
  const untested = KINDS.flatMap((kind) =>
    [...impliedWriters(kind).keys()]
      .map(headOf)
      .filter((field) => !kind.terraform.sources.some(({ type }) => [...tested, ...below].includes(`${type} ${field}`)))
      .map((field) => `${kind.id} ${field}`),
  );
  expect(untested).toEqual([]);
});

it.each(['aws_elasticache_cluster', 'aws_memorydb_cluster'])(
  'the engine of an %s is upgraded unless that is turned off',
  async (type) => {
    const shared = (more) => sharedIn({ 'main.tf': block(type, `engine = "redis"; ${more}`, 'it') }, `${type}.it`);
    expect(await shared('')).toEqual(['engineVersion']);
    expect(await shared('auto_minor_version_upgrade = false')).toEqual([]);
  },
);

it.each([
  ['Image', { image_uri: 'api:v1' }, ['code']],
  ['Zip', { s3_bucket: 'builds', s3_key: 'api.zip' }, []],
])('with no code, a pipeline may deploy a function of type %s', async (package_type, code, fields) => {
  const files = { 'a.tfstate': state({ 'aws_lambda_function.it': { function_name: 'api', package_type, ...code } }) };
  expect(await sharedIn(files, 'aws_lambda_function.it')).toEqual(fields);
});

it.each([
  ['aws_db_instance', 'identifier', 'instance', 'DBInstances'],
  ['aws_rds_cluster', 'cluster_identifier', 'cluster', 'DBClusters'],
])('AWS Backup sets the retention of an %s while it backs it up continuously', async (type, name, noun, list) => {
  const shared = (more: object) => {
    const call = `rds describe-db-${noun}s --db-${noun}-identifier it`;
    const options = { discovered: discovered({ [call]: { [list]: [{ BackupRetentionPeriod: 8, ...more }] } }) };
    return sharedIn({ 'main.tf': block(type, `${name} = "it"`, 'it') }, `${type}.it`, options);
  };
  const AwsBackupRecoveryPointArn = 'arn:aws:backup:eu-west-1:123456789012:recovery-point:continuous:db-0a';
  expect([await shared({}), await shared({ AwsBackupRecoveryPointArn })]).toEqual([[], ['backupRetentionPeriod']]);
});

it('a parameter that Image Builder sets is skipped', async () => {
  const builder = block(IMAGES, nested('distribution.ssm_parameter_configuration.parameter_name', '"/ami"'));
  const { entry } = await planOf({
    'main.tf': block('aws_ssm_parameter', 'name = "/ami"; type = "String"', 'it') + builder,
  });
  expect(entry('aws_ssm_parameter.it')).toMatchObject({
    verdict: 'skipped',
    reasons: [expect.stringContaining('Others change')],
  });
});

it("a default ACL's subnets come and go, and need no evidence once their drift is ignored", async () => {
  const files = { 'main.tf': block('aws_default_network_acl', 'default_network_acl_id = "acl-0a"', 'it') };
  expect(await sharedIn(files, 'aws_default_network_acl.it')).toEqual(['associations']);
  const { findings, ignoredDrift } = (await planOf(files, { ignoreDrift: true })).object('aws_default_network_acl.it');
  expect(ignoredDrift).toEqual(['associations']);
  expect(findings.flatMap(({ fields }) => fields)).not.toContain('associations');
});

it("an ACL's manifest names its subnets, and not the associations' ids, which change when one moves", async () => {
  const Associations = [{ NetworkAclAssociationId: 'aclassoc-0a', NetworkAclId: 'acl-0a', SubnetId: 'subnet-0a' }];
  const replies = {
    'ec2 describe-network-acls': { NetworkAcls: [{ NetworkAclId: 'acl-0a', VpcId: 'vpc-0a', Associations }] },
  };
  const files = { 'main.tf': block('aws_default_network_acl', 'default_network_acl_id = "acl-0a"', 'it') };
  const { object } = await planOf(files, { discovered: discovered(replies) });
  expect(object('aws_default_network_acl.it').spec.associations).toEqual([{ subnetID: 'subnet-0a' }]);
});

describe('a neighbour', () => {
  const TABLE = 'aws_dynamodb_table.it';
  const table = block('aws_dynamodb_table', 'name = "it"', 'it');
  const READS = 'dynamodb:table:ReadCapacityUnits';
  const provider = (region) => `provider "aws" { region = "${region}" }\n`;

  it.each([
    ['eu-west-1', ['provisionedThroughput']],
    ['us-east-1', []],
  ])('in another root counts only in the same region: %s', async (region, fields) => {
    const files = {
      'data/main.tf': provider('eu-west-1') + table,
      'scaling/main.tf': provider(region) + scaler('table/it', READS),
    };
    expect(await sharedIn(files, TABLE)).toEqual(fields);
  });

  it('counts when only state has it', async () => {
    const stored = stateOf({
      [TABLE]: { name: 'it' },
      'aws_appautoscaling_target.gone': { resource_id: 'table/it', scalable_dimension: READS },
    });
    expect(await sharedIn({ 'main.tf': table, ...stored }, TABLE)).toEqual(['provisionedThroughput']);
  });

  it('counts when what it names is unknown, until that is given', async () => {
    const files = { 'main.tf': `variable "table" {}\n${table}${scaler('table/${var.table}', READS)}` };
    expect((await planOf(files)).entry(TABLE).reasons).toContainEqual(
      expect.stringContaining('may be about this resource'),
    );
    expect(await sharedIn({ ...files, 'terraform.tfvars': 'table = "another"' }, TABLE)).toEqual([]);
  });

  it('counts in CloudFormation', async () => {
    const route = { ProdTrafficRoute: { ListenerArns: [{ Ref: 'Http' }] } };
    const files = template({
      Http: ['AWS::ElasticLoadBalancingV2::Listener', { Port: 80 }],
      Other: ['AWS::ElasticLoadBalancingV2::Listener', { Port: 81 }],
      Group: ['AWS::CodeDeploy::DeploymentGroup', { LoadBalancerInfo: { TargetGroupPairInfoList: [route] } }],
    });
    expect([await sharedIn(files, 'Http'), await sharedIn(files, 'Other')]).toEqual([['defaultActions'], []]);
  });
});

describe('a setting', () => {
  const DB = 'aws_db_instance.it';
  const db = (more) => ({
    'main.tf': `variable "limit" {}\n${block('aws_db_instance', `identifier = "it"; allocated_storage = 20; ${more}`, 'it')}`,
  });
  const live = (more) => ({
    discovered: discovered({
      'rds describe-db-instances --db-instance-identifier it': {
        DBInstances: [{ DBInstanceIdentifier: 'it', AllocatedStorage: 20, ...more }],
      },
    }),
  });

  it.each([
    ['only the source has it', 'max_allocated_storage = 200', {}, ['allocatedStorage']],
    ['only AWS has it', '', { MaxAllocatedStorage: 200 }, ['allocatedStorage']],
    ['the source leaves it unknown and AWS has none', 'max_allocated_storage = var.limit', {}, []],
  ])('where %s', async (_, declared, deployed, fields) => {
    expect(await sharedIn(db(declared), DB, live(deployed))).toEqual(fields);
  });

  it('that is unknown may imply a writer', async () => {
    expect(await sharedIn(db('max_allocated_storage = var.limit'), DB)).toContain('allocatedStorage');
  });
});
