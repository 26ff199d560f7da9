import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, template, twinPlans } from './support.js';

const TRUSTED = { trustSource: true };
const ARN = 'arn:aws:dynamodb:eu-west-1:123456789012:table/locks';
const KEYS = {
  AttributeDefinitions: [{ AttributeName: 'LockID', AttributeType: 'S' }],
  KeySchema: [{ AttributeName: 'LockID', KeyType: 'HASH' }],
};
const ON_DEMAND = { ...KEYS, TableName: 'locks', BillingMode: 'PAY_PER_REQUEST' };

function live(table, ScalableTargets = []) {
  const replies = {
    'dynamodb describe-table --table-name locks': { Table: { ...KEYS, TableName: 'locks', ...table } },
    [`dynamodb list-tags-of-resource --resource-arn ${ARN}`]: { Tags: [] },
    [`dynamodb get-resource-policy --resource-arn ${ARN}`]: 'PolicyNotFoundException',
    'dynamodb describe-time-to-live --table-name locks': { TimeToLiveDescription: { TimeToLiveStatus: 'DISABLED' } },
    'dynamodb describe-continuous-backups --table-name locks': {
      ContinuousBackupsDescription: { PointInTimeRecoveryDescription: { PointInTimeRecoveryStatus: 'ENABLED' } },
    },
    'dynamodb describe-contributor-insights --table-name locks': { ContributorInsightsStatus: 'DISABLED' },
    'application-autoscaling describe-scalable-targets --service-namespace dynamodb': { ScalableTargets },
  };
  return { discovered: discovered(replies) };
}

describe('Table', () => {
  it('is the same in both dialects and in state', async () => {
    const [spec, twin] = (await twinPlans('dynamodb')).specs('aws_dynamodb_table.orders', 'Orders');
    expect(twin).toEqual(spec);
    expect((await planOf(fixture('dynamodb', 'state'))).object('aws_dynamodb_table.orders').spec).toEqual(spec);
    expect(spec).toMatchObject({
      deletionProtectionEnabled: true,
      continuousBackups: { pointInTimeRecoveryEnabled: true },
      globalSecondaryIndexes: [{ indexName: 'by-status', projection: { nonKeyAttributes: ['total'] } }],
      localSecondaryIndexes: [{ keySchema: [{ attributeName: 'customer' }, { attributeName: 'placed' }] }],
      timeToLive: { attributeName: 'expires', enabled: true },
    });
  });

  it('names its key by ARN, as DynamoDB does, and leaves out what is switched off', async () => {
    const id = '1234abcd-12ab-34cd-56ef-1234567890ab';
    const SSESpecification = { SSEEnabled: true, KMSMasterKeyId: id };
    const TimeToLiveSpecification = { AttributeName: 'expires', Enabled: false };
    const files = template({
      T: ['AWS::DynamoDB::Table', { ...ON_DEMAND, SSESpecification, TimeToLiveSpecification }],
    });
    const { spec } = (await planOf(files)).object('T');
    const kmsMasterKeyID = `arn:aws:kms:eu-west-1:123456789012:key/${id}`;
    expect(spec.sseSpecification).toEqual({ enabled: true, sseType: 'KMS', kmsMasterKeyID });
    expect(spec.timeToLive).toBeUndefined();
  });

  it('leaves out the capacity of an on-demand index', async () => {
    const main = fixture('dynamodb', 'terraform')['main.tf'].replace('non_key_attributes', 'read_capacity = 5\n $&');
    const { spec } = (await planOf({ 'main.tf': main })).object('aws_dynamodb_table.orders');
    expect(Object.keys(spec.globalSecondaryIndexes[0])).toEqual(['indexName', 'keySchema', 'projection']);
  });

  it("takes a global table's settings from the replica in its own region", async () => {
    const Replicas = [
      { Region: 'us-east-1', DeletionProtectionEnabled: false },
      { Region: 'eu-west-1', DeletionProtectionEnabled: true, Tags: [{ Key: 'Team', Value: 'shop' }] },
    ];
    const files = template({ T: ['AWS::DynamoDB::GlobalTable', { ...ON_DEMAND, Replicas }] });
    const { object, unrecognised } = await planOf(files, TRUSTED);
    expect(unrecognised).toEqual([]);
    expect(object('T').verdict).toBe('observe');
    expect(object('T').spec).toMatchObject({
      deletionProtectionEnabled: true,
      tags: [{ key: 'Team', value: 'shop' }],
      tableReplicas: [{ regionName: 'us-east-1' }],
    });
  });

  it('gives the spec that the controller reads', async () => {
    const table = {
      BillingModeSummary: { BillingMode: 'PAY_PER_REQUEST' },
      ProvisionedThroughput: { ReadCapacityUnits: 0, WriteCapacityUnits: 0 },
      SSEDescription: { Status: 'ENABLED', SSEType: 'KMS', KMSMasterKeyArn: 'arn' },
    };
    const { verdict, spec } = (await planOf(fixture('dynamodb', 'cloudformation'), live(table))).object('Locks');
    expect(verdict).toBe('ready');
    expect(spec).toEqual({
      tableName: 'locks',
      attributeDefinitions: [{ attributeName: 'LockID', attributeType: 'S' }],
      keySchema: [{ attributeName: 'LockID', keyType: 'HASH' }],
      billingMode: 'PAY_PER_REQUEST',
      tableClass: 'STANDARD',
      continuousBackups: { pointInTimeRecoveryEnabled: true },
      sseSpecification: { enabled: true, sseType: 'KMS', kmsMasterKeyID: 'arn' },
    });
  });
});

describe('an autoscaled Table', () => {
  const source = fixture('dynamodb', 'terraform')['main.tf'];
  const capacity = { ProvisionedThroughput: { ReadCapacityUnits: 9, WriteCapacityUnits: 2 } };
  const reasons = async (main, options) =>
    (await planOf({ 'main.tf': main }, options)).entry('aws_dynamodb_table.locks').reasons;
  const HELD = expect.stringContaining('Auto Scaling');

  it('is held when a scaling target refers to it', async () => {
    const target = `resource "aws_appautoscaling_target" "t" { resource_id = "table/\${aws_dynamodb_table.locks.name}" }`;
    expect(await reasons(source + target, TRUSTED)).toEqual([HELD]);
  });

  it('is held when the source ignores its capacity', async () => {
    const main = source.replace('write_capacity = 2', '$&\n lifecycle { ignore_changes = [read_capacity] }');
    expect(await reasons(main, TRUSTED)).toEqual([expect.stringContaining('lets others change provisionedThroughput')]);
  });

  it('is held when discovery shows a target for it or an index, and not for another table', async () => {
    expect(await reasons(source, live(capacity, [{ ResourceId: 'table/locks/index/i' }]))).toEqual([HELD]);
    expect(await reasons(source, live(capacity, [{ ResourceId: 'table/locks-old' }]))).toEqual([]);
  });
});
