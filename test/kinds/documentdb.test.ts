import { describe, expect, it } from 'vitest';
import { folderWith, tagged } from '../without-code/support.js';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree, SUBNETS } from './deployed.js';

const ARN = 'arn:aws:rds:eu-west-1:123456789012';
const tags = (suffix: string, TagList = ACK_TAGS) => ({
  [`rds list-tags-for-resource --resource-name ${ARN}:${suffix}`]: { TagList },
});

const CATALOG = {
  DBClusterIdentifier: 'catalog',
  DBClusterArn: `${ARN}:cluster:catalog`,
  Engine: 'docdb',
  EngineVersion: '5.0.0',
  AvailabilityZones: ['eu-west-1b', 'eu-west-1a'],
  DBClusterParameterGroup: 'default.docdb5.0',
  MasterUsername: 'catalog',
  Port: 27017,
  DeletionProtection: false,
  VpcSecurityGroups: [{ VpcSecurityGroupId: 'sg-0a', Status: 'active' }],
};
const cluster = (changes = {}) => ({
  'rds describe-db-clusters --db-cluster-identifier catalog': { DBClusters: [{ ...CATALOG, ...changes }] },
});

it('maps the same specs from Terraform and CloudFormation, without the password', async () => {
  const { terraform } = await expectDialectsToAgree('documentdb', {
    'aws_docdb_subnet_group.docs': 'Docs',
    'aws_docdb_cluster.catalog': 'Catalog',
    'aws_docdb_cluster_instance.writer': 'Writer',
  });
  expect(terraform.object('aws_docdb_cluster_instance.writer').spec).toEqual({
    dbInstanceIdentifier: 'catalog-1',
    dbClusterIdentifier: 'catalog',
    dbInstanceClass: 'db.r6g.large',
    engine: 'docdb',
    caCertificateIdentifier: 'rds-ca-rsa2048-g1',
    performanceInsightsEnabled: false,
  });
});

describe('a cluster', () => {
  const catalog = (changes = {}, TagList = ACK_TAGS) =>
    afterDiscovery('documentdb', 'aws_docdb_cluster.catalog', {
      ...cluster(changes),
      ...tags('cluster:catalog', TagList),
    });

  it('is written as it runs', async () => {
    expect(await catalog()).toMatchObject({
      verdict: 'ready',
      spec: {
        port: 27017,
        deletionProtection: false,
        dbClusterParameterGroupName: 'default.docdb5.0',
        vpcSecurityGroupIDs: ['sg-0a'],
      },
    });
  });

  it('always says whether AWS manages its password, as the controller reads it', async () => {
    expect((await catalog()).spec.manageMasterUserPassword).toBe(false);
    expect((await catalog({ MasterUserSecret: { SecretArn: 'arn:secret' } })).spec.manageMasterUserPassword).toBe(true);
  });

  it('has the settings that only a recent `aws docdb` shows', async () => {
    const ServerlessV2ScalingConfiguration = { MinCapacity: 0.5, MaxCapacity: 4 };
    expect(
      await catalog({ NetworkType: 'IPV4', ServerlessV2ScalingConfiguration, EngineMode: 'provisioned' }),
    ).toMatchObject({
      verdict: 'ready',
      spec: { networkType: 'IPV4', serverlessV2ScalingConfiguration: { minCapacity: 0.5, maxCapacity: 4 } },
    });
  });

  it("waits for ACK's tags", async () => {
    expect(await catalog({}, [])).toMatchObject({
      verdict: 'observe',
      reasons: [expect.stringContaining('its own tags')],
    });
  });

  it('is not an Aurora cluster of that name', async () => {
    expect((await catalog({ Engine: 'aurora-postgresql' })).verdict).toBe('needs-discovery');
  });
});

it('holds an instance whose changes are pending', async () => {
  const writer = (PendingModifiedValues: object) => {
    const instance = {
      DBInstanceIdentifier: 'catalog-1',
      DBInstanceArn: `${ARN}:db:catalog-1`,
      DBClusterIdentifier: 'catalog',
      DBInstanceClass: 'db.r6g.large',
      Engine: 'docdb',
      PromotionTier: 0,
      PendingModifiedValues,
    };
    return afterDiscovery('documentdb', 'aws_docdb_cluster_instance.writer', {
      'rds describe-db-instances --db-instance-identifier catalog-1': { DBInstances: [instance] },
      ...tags('db:catalog-1'),
    });
  };
  expect(await writer({})).toMatchObject({ verdict: 'ready', spec: { promotionTier: 0 } });
  expect((await writer({ DBInstanceClass: 'db.r6g.xlarge' })).reasons).toEqual([
    expect.stringContaining('DBInstanceClass wait for the maintenance window, and ACK would undo'),
  ]);
});

it('holds an instance until discovery shows whether changes are pending', async () => {
  const { reasons } = await afterDiscovery('documentdb', 'aws_docdb_cluster_instance.writer', {});
  expect(reasons).toContainEqual(expect.stringContaining('no log shows those'));
});

it('never makes a subnet group writable', async () => {
  const group = {
    DBSubnetGroupName: 'docs',
    DBSubnetGroupDescription: 'Managed by Terraform',
    DBSubnetGroupArn: `${ARN}:subgrp:docs`,
    Subnets: SUBNETS.map((SubnetIdentifier) => ({ SubnetIdentifier })),
  };
  const replies = {
    'rds describe-db-subnet-groups --db-subnet-group-name docs': { DBSubnetGroups: [group] },
    ...tags('subgrp:docs'),
  };
  expect(await afterDiscovery('documentdb', 'aws_docdb_subnet_group.docs', replies)).toMatchObject({
    verdict: 'observe',
    reasons: [expect.stringContaining('at every resync')],
  });
});

describe('an ARN that RDS and DocumentDB share', () => {
  async function selected(arn: string, replies: object) {
    const { row } = await folderWith().generate({ tags: ['Team=shop'] }, { ...tagged([arn]), ...replies });
    return row(arn);
  }

  it.each([
    ['docdb', 'documentdb'],
    ['aurora-mysql', 'rds'],
  ])('with the engine %s goes to the %s controller', async (Engine, service) => {
    const replies = { ...cluster({ Engine }), ...tags('cluster:catalog', []) };
    expect(await selected(CATALOG.DBClusterArn, replies)).toMatchObject({ service, kind: 'DBCluster' });
  });

  it("is not given to RDS because DocumentDB's read of its tags was refused", async () => {
    const replies = { ...cluster(), [Object.keys(tags('cluster:catalog'))[0]]: 'AccessDenied' };
    expect(await selected(CATALOG.DBClusterArn, replies)).toMatchObject({ service: 'documentdb', verdict: 'observe' });
  });

  it.each(['cluster', 'subgrp'])("of a %s is taken for RDS's until it is read", async (type) => {
    expect((await selected(`${ARN}:${type}:catalog`, {})).type).toMatch(/^AWS::RDS::/);
  });
});
