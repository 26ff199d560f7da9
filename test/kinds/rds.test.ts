import { describe, expect, it } from 'vitest';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree, SUBNETS, stateWith, terraformOf } from './deployed.js';
import { heldFor, planOf } from './support.js';

const ARN = 'arn:aws:rds:eu-west-1:123456789012';

it('maps the same specs from Terraform and CloudFormation', async () => {
  const { terraform } = await expectDialectsToAgree('rds', {
    'aws_db_subnet_group.data': 'Data',
    'aws_db_parameter_group.tuned': 'Tuned',
    'aws_db_instance.orders': 'Orders',
    'aws_rds_cluster_parameter_group.strict': 'Strict',
    'aws_rds_cluster.ledger': 'Ledger',
    'aws_rds_cluster_instance.writer': 'Writer',
    'aws_rds_global_cluster.world': 'World',
    'aws_db_proxy.pool': 'Pool',
  });
  const spec = (address) => terraform.object(address).spec;
  expect(spec('aws_db_subnet_group.data')).toMatchObject({ description: 'Managed by Terraform', subnetIDs: SUBNETS });
  expect(spec('aws_db_parameter_group.tuned').parameterOverrides).toEqual({ log_min_duration_statement: '500' });
  expect(spec('aws_db_instance.orders')).toMatchObject({
    dbInstanceIdentifier: 'orders',
    dbParameterGroupName: 'tuned',
    enableCloudwatchLogsExports: ['postgresql'],
  });
  expect(spec('aws_db_instance.orders')).not.toHaveProperty('masterUserPassword');
  expect(spec('aws_rds_cluster.ledger').serverlessV2ScalingConfiguration).toEqual({ minCapacity: 0.5, maxCapacity: 8 });
  expect(spec('aws_rds_cluster_instance.writer')).toMatchObject({ engine: 'aurora-postgresql', promotionTier: 0 });
  expect(spec('aws_db_proxy.pool').auth).toMatchObject([{ authScheme: 'SECRETS', iamAuth: 'DISABLED' }]);
});

describe('an instance', () => {
  const ORDERS = {
    DBInstanceIdentifier: 'orders',
    DBInstanceClass: 'db.r7g.large',
    Engine: 'postgres',
    EngineVersion: '16.6',
    AllocatedStorage: 80,
    AvailabilityZone: 'eu-west-1b',
    MasterUsername: 'orders',
    Endpoint: { Address: 'orders.example.com', Port: 5432 },
    DbInstancePort: 0,
    StorageThroughput: 0,
    DBParameterGroups: [{ DBParameterGroupName: 'tuned', ParameterApplyStatus: 'in-sync' }],
    VpcSecurityGroups: [{ VpcSecurityGroupId: 'sg-0a', Status: 'active' }],
    EnabledCloudwatchLogsExports: ['postgresql', 'upgrade'],
    PendingModifiedValues: {},
    TagList: ACK_TAGS,
  };
  const ordersWith = (changes, options = {}) =>
    afterDiscovery(
      'rds',
      'aws_db_instance.orders',
      {
        'rds describe-db-instances --db-instance-identifier orders': { DBInstances: [{ ...ORDERS, ...changes }] },
      },
      options,
    );

  it('is written as it runs, without its zone', async () => {
    const { spec, reasons } = await ordersWith({});
    expect(reasons).toEqual([]);
    expect(spec).toEqual({
      dbInstanceIdentifier: 'orders',
      dbInstanceClass: 'db.r7g.large',
      engine: 'postgres',
      engineVersion: '16.6',
      allocatedStorage: 80,
      masterUsername: 'orders',
      port: 5432,
      storageThroughput: 0,
      dbParameterGroupName: 'tuned',
      vpcSecurityGroupIDs: ['sg-0a'],
      enableCloudwatchLogsExports: ['postgresql', 'upgrade'],
    });
  });

  it("stays read-only until it has ACK's tags", async () => {
    expect((await ordersWith({ TagList: [] })).reasons).toEqual([expect.stringContaining('its own tags')]);
    expect((await ordersWith({}, { namespace: 'prod' })).reasons).toEqual([expect.stringContaining('its own tags')]);
  });

  it('stays read-only while a change is pending', async () => {
    const { reasons } = await ordersWith({ PendingModifiedValues: { DBInstanceClass: 'db.r7g.xlarge' } });
    expect(reasons).toEqual([expect.stringContaining('DBInstanceClass')]);
  });

  it('leaves to its cluster what the cluster owns', async () => {
    const { spec } = await ordersWith({ DBClusterIdentifier: 'ledger' });
    expect(Object.keys(spec).sort()).toEqual([
      'dbClusterIdentifier',
      'dbInstanceClass',
      'dbInstanceIdentifier',
      'dbParameterGroupName',
      'engine',
      'storageThroughput',
    ]);
  });

  it('takes the running version from state, but neither its zeros nor its word for the size', async () => {
    const state = stateWith('aws_db_instance.orders', {
      identifier: 'orders',
      instance_class: 'db.t4g.medium',
      engine_version: '16',
      engine_version_actual: '16.6',
      iops: 0,
      password: 'hunter2-hunter2',
      tags_all: Object.fromEntries(ACK_TAGS.map(({ Key, Value }) => [Key, Value])),
    });
    const { object } = await planOf({ ...terraformOf('rds'), 'terraform.tfstate': state }, { trustSource: true });
    const { spec, findings, drift } = object('aws_db_instance.orders');
    expect(spec.engineVersion).toBe('16.6');
    expect(spec).not.toHaveProperty('iops');
    expect(findings.flatMap(({ fields }) => fields)).toContain('dbInstanceClass');
    expect(JSON.stringify([spec, findings, drift])).not.toContain('hunter2');
  });
});

describe('an Aurora cluster', () => {
  const AvailabilityZones = ['eu-west-1c', 'eu-west-1a', 'eu-west-1b'];
  const ledgerWith = (changes) =>
    afterDiscovery('rds', 'aws_rds_cluster.ledger', {
      'rds describe-db-clusters --db-cluster-identifier ledger': {
        DBClusters: [
          {
            Engine: 'aurora-postgresql',
            AllocatedStorage: 1,
            AvailabilityZones,
            DBClusterParameterGroup: 'strict',
            TagList: ACK_TAGS,
            ...changes,
          },
        ],
      },
    });

  it("has all of AWS's zones and no storage size", async () => {
    const { spec, reasons } = await ledgerWith({});
    expect(reasons).toEqual([]);
    expect(spec).toMatchObject({ availabilityZones: AvailabilityZones, dbClusterParameterGroupName: 'strict' });
    expect(spec).not.toHaveProperty('allocatedStorage');
  });

  it('stays read-only while a change is pending', async () => {
    const upgrading = await ledgerWith({ PendingModifiedValues: { EngineVersion: '17.4' } });
    expect(upgrading).toMatchObject(heldFor('Changes to EngineVersion wait for the maintenance window'));
  });
});

it('lists every parameter that the controller would otherwise reset, and no other', async () => {
  const parameter = (ParameterName, ParameterValue, Source, IsModifiable = true) => ({
    ParameterName,
    ParameterValue,
    Source,
    IsModifiable,
  });
  const { spec, reasons } = await afterDiscovery('rds', 'aws_db_parameter_group.tuned', {
    'rds describe-db-parameter-groups --db-parameter-group-name tuned': {
      DBParameterGroups: [
        { DBParameterGroupFamily: 'postgres16', Description: 'Slow', DBParameterGroupArn: `${ARN}:pg:tuned` },
      ],
    },
    [`rds list-tags-for-resource --resource-name ${ARN}:pg:tuned`]: { TagList: [] },
    'rds describe-db-parameters --db-parameter-group-name tuned': {
      Parameters: [
        parameter('by_user', '1', 'user'),
        parameter('older_default', '1', 'system'),
        parameter('same', '2', 'system'),
        parameter('fixed', '1', 'system', false),
        parameter('no_default', '1', 'system'),
      ],
    },
    'rds describe-engine-default-parameters --db-parameter-group-family postgres16': {
      EngineDefaults: { Parameters: ['older_default', 'same', 'fixed'].map((name) => parameter(name, '2', 'system')) },
    },
  });
  expect(reasons).toEqual([]);
  expect(spec.parameterOverrides).toEqual({ by_user: '1', older_default: '1' });
});
