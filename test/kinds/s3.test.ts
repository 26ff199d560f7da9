import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, heldFor, planOf, READY, stateOf, template, twinPlans, withDocumentsParsed } from './support.js';

const TRUSTED = { trustSource: true };
const BUCKET = 'resource "aws_s3_bucket" "b" {\n bucket = "b"\n}\n';
const QUEUE = 'arn:aws:sqs:eu-west-1:123456789012:uploads';

/** The bucket `b` with children, each given as the end of its type and its body. */
function withChildren(children) {
  const blocks = Object.entries(children).map(
    ([type, body]) => `resource "aws_s3_bucket_${type}" "c" {\n bucket = aws_s3_bucket.b.id\n ${body}\n}`,
  );
  return { 'main.tf': BUCKET + blocks.join('\n') };
}

/** What S3 answers for a bucket with nothing set, and then `replies`. */
function live(replies) {
  const all = {
    'get-bucket-tagging': 'NoSuchTagSet',
    'get-bucket-accelerate-configuration': null,
    'get-bucket-acl': { Grants: [{ Grantee: { ID: 'owner' }, Permission: 'FULL_CONTROL' }] },
    'list-bucket-analytics-configurations': { IsTruncated: false },
    'get-bucket-cors': 'NoSuchCORSConfiguration',
    'get-bucket-encryption': 'ServerSideEncryptionConfigurationNotFoundError',
    'list-bucket-intelligent-tiering-configurations': { IsTruncated: false },
    'list-bucket-inventory-configurations': { IsTruncated: false },
    'get-bucket-lifecycle-configuration': 'NoSuchLifecycleConfiguration',
    'get-bucket-logging': null,
    'list-bucket-metrics-configurations': { IsTruncated: false },
    'get-bucket-notification-configuration': null,
    'get-object-lock-configuration': 'ObjectLockConfigurationNotFoundError',
    'get-bucket-ownership-controls': 'OwnershipControlsNotFoundError',
    'get-bucket-policy': 'NoSuchBucketPolicy',
    'get-public-access-block': 'NoSuchPublicAccessBlockConfiguration',
    'get-bucket-replication': 'ReplicationConfigurationNotFoundError',
    'get-bucket-request-payment': { Payer: 'BucketOwner' },
    'get-bucket-versioning': null,
    'get-bucket-website': 'NoSuchWebsiteConfiguration',
    ...replies,
  };
  const calls = Object.entries(all).map(([operation, reply]) => [`s3api ${operation} --bucket b`, reply]);
  return {
    discovered: discovered({ 's3api list-buckets': { Buckets: [{ Name: 'b' }] }, ...Object.fromEntries(calls) }),
  };
}

describe('Bucket from source', () => {
  it('is the same in both dialects', async () => {
    const [spec, twin] = (await twinPlans('s3')).specs('aws_s3_bucket.assets', 'Assets');
    expect(twin).toEqual(spec);
    expect(spec).toMatchObject({
      versioning: { status: 'Enabled' },
      tagging: { tagSet: [{ key: 'Team', value: 'web' }] },
      publicAccessBlock: { blockPublicACLs: true, blockPublicPolicy: false },
      policy: { Statement: [{ Resource: 'arn:aws:s3:::acme-assets/public/*' }] },
      cors: { corsRules: [{ exposeHeaders: ['ETag'], maxAgeSeconds: 600 }] },
      website: { routingRules: [{ redirect: { replaceKeyPrefixWith: 'manual/' } }] },
    });
    expect(spec.lifecycle.rules.map(({ filter }) => filter)).toEqual([
      { prefix: '' },
      { prefix: 'archive/' },
      { tag: { key: 'Stale', value: 'yes' } },
    ]);
  });

  it("spells out a new bucket's settings only on the source's word, and needs no region", async () => {
    const nowhere = { region: undefined, account: undefined };
    const bare = (await planOf({ 'main.tf': BUCKET }, nowhere)).object('aws_s3_bucket.b');
    expect([bare.verdict, bare.spec]).toEqual(['observe', { name: 'b' }]);

    const trusted = (await planOf({ 'main.tf': BUCKET }, { ...nowhere, ...TRUSTED })).object('aws_s3_bucket.b');
    expect(trusted.verdict).toBe('ready');
    expect(trusted.spec).toMatchObject({
      publicAccessBlock: { restrictPublicBuckets: true },
      ownershipControls: { rules: [{ objectOwnership: 'BucketOwnerEnforced' }] },
      encryption: { rules: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: 'AES256' } }] },
    });
  });

  it('reads the old inline blocks', async () => {
    const main = `resource "aws_s3_bucket" "b" {
      bucket = "b"
      acl    = "public-read"
      versioning { enabled = true }
      logging { target_bucket = "logs" }
      website { redirect_all_requests_to = "https://example.com" }
      lifecycle_rule {
        id      = "old"
        enabled = true
        expiration { date = "2031-01-01" }
        noncurrent_version_expiration { days = 3 }
      }
    }`;
    const { object, unrecognised } = await planOf({ 'main.tf': main });
    expect(unrecognised).toEqual([]);
    expect(object('aws_s3_bucket.b').spec).toMatchObject({
      acl: 'public-read',
      versioning: { status: 'Enabled' },
      logging: { loggingEnabled: { targetBucket: 'logs', targetPrefix: '' } },
      website: { redirectAllRequestsTo: { protocol: 'https', hostName: 'example.com' } },
      lifecycle: {
        rules: [{ expiration: { date: '2031-01-01T00:00:00Z' }, noncurrentVersionExpiration: { noncurrentDays: 3 } }],
      },
    });
  });

  it('folds the children that are items of a list, and object lock', async () => {
    const { object, unrecognised } = await planOf(
      withChildren({
        metric: 'name = "all"',
        analytics_configuration: 'name = "a"\n filter {\n prefix = "a/"\n tags = { k = "v" }\n}',
        intelligent_tiering_configuration: 'name = "t"\n tiering {\n access_tier = "ARCHIVE_ACCESS"\n days = 90\n}',
        inventory: `name = "i"\n included_object_versions = "All"\n schedule { frequency = "Daily" }
          destination {\n bucket {\n format = "CSV"\n bucket_arn = "arn:aws:s3:::reports"\n}\n}`,
        object_lock_configuration: 'rule {\n default_retention {\n mode = "GOVERNANCE"\n days = 5\n}\n}',
      }),
    );
    expect(unrecognised).toEqual([]);
    expect(object('aws_s3_bucket.b').spec).toMatchObject({
      metrics: [{ id: 'all' }],
      analytics: [{ id: 'a', filter: { and: { prefix: 'a/', tags: [{ key: 'k', value: 'v' }] } } }],
      intelligentTiering: [{ id: 't', status: 'Enabled', tierings: [{ accessTier: 'ARCHIVE_ACCESS', days: 90 }] }],
      inventory: [
        { id: 'i', isEnabled: true, destination: { s3BucketDestination: { bucket: 'arn:aws:s3:::reports' } } },
      ],
      objectLockEnabledForBucket: true,
      objectLockConfiguration: { rule: { defaultRetention: { mode: 'GOVERNANCE', days: 5 } } },
    });
  });

  it("folds the CDK's notifications, and holds the bucket until their ids are known", async () => {
    const Filter = { Key: { FilterRules: [{ Name: 'suffix', Value: '.jpg' }] } };
    const NotificationConfiguration = {
      QueueConfigurations: [{ Events: ['s3:ObjectCreated:*'], QueueArn: QUEUE, Filter }],
    };
    const files = template({
      B: ['AWS::S3::Bucket', { BucketName: 'b' }],
      N: ['Custom::S3BucketNotifications', { BucketName: { Ref: 'B' }, Managed: true, NotificationConfiguration }],
    });
    const { entry, object } = await planOf(files, TRUSTED);
    expect(entry('N').verdict).toBe('folded');
    expect(entry('B').reasons).toEqual([expect.stringContaining('ids in notification.queueConfigurations')]);
    expect(object('B').spec.notification.queueConfigurations).toEqual([
      {
        events: ['s3:ObjectCreated:*'],
        queueARN: QUEUE,
        filter: { key: { filterRules: [{ name: 'Suffix', value: '.jpg' }] } },
      },
    ]);
  });

  it.each([
    ['cors_configuration', 'cors_rule {\n allowed_methods = ["GET", "PUT"]\n allowed_origins = ["*"]\n}', 'the order'],
    ['notification', 'eventbridge = true', 'EventBridge'],
    ['website_configuration', 'redirect_all_requests_to { host_name = "example.com" }', 'only redirects'],
    ['replication_configuration', 'role = "r"\n rule {\n status = "Enabled"\n}', 'replication rule'],
    [
      'lifecycle_configuration',
      'rule {\n id = "r"\n status = "Enabled"\n filter {\n and { tags = { k = "v" } }\n}\n}',
      'combined lifecycle filter',
    ],
    [
      'logging',
      `target_bucket = "logs"\n target_prefix = ""
       target_object_key_format {\n partitioned_prefix { partition_date_source = "EventTime" }\n}`,
      'partitioned key format',
    ],
  ])('holds a bucket whose %s the controller might put again', async (type, body, reason) => {
    const { entry } = await planOf(withChildren({ [type]: body }), TRUSTED);
    expect(entry('aws_s3_bucket.b').reasons).toEqual([expect.stringContaining(reason)]);
  });
});

describe('Bucket from state', () => {
  it("takes the children's entries over the parent's stale copies", async () => {
    const files = fixture('s3', 'state');
    const entries = JSON.parse(files['terraform.tfstate']).resources;
    const parent = entries.find(({ type, name }) => type === 'aws_s3_bucket' && name === 'assets');
    expect(parent.instances[0].attributes).toMatchObject({
      policy: '',
      versioning: [{ enabled: false }],
      cors_rule: [],
    });

    const { spec, verdict } = (await planOf(files, TRUSTED)).object('aws_s3_bucket.assets');
    const [declared] = (await twinPlans('s3')).specs('aws_s3_bucket.assets', 'Assets');
    expect(verdict).toBe('ready');
    // moto keeps no tags at creation.
    expect(withDocumentsParsed(spec)).toEqual({ ...declared, tagging: undefined });
  });

  it('is held by lifecycle rules that the source does not declare', async () => {
    const lifecycle_rule = [{ id: 'old', enabled: true, prefix: 'logs/', expiration: [{ days: 30 }] }];
    const state = stateOf({ 'aws_s3_bucket.b': { id: 'b', bucket: 'b', lifecycle_rule } });
    const entryWith = async (main) => (await planOf({ 'main.tf': main, ...state }, TRUSTED)).entry('aws_s3_bucket.b');
    expect(await entryWith(BUCKET)).toMatchObject(heldFor('may be managed elsewhere'));

    const rule = 'lifecycle_rule {\n id = "old"\n enabled = true\n prefix = "logs/"\n expiration { days = 30 }\n}';
    expect(await entryWith(BUCKET.replace('}', `${rule}\n}`))).toMatchObject(READY);
  });

  it('is held while a child is missing from the state', async () => {
    const files = fixture('s3', 'state');
    const state = JSON.parse(files['terraform.tfstate']);
    const resources = state.resources.filter(({ type }) => type !== 'aws_s3_bucket_policy');
    const { entry } = await planOf({ ...files, 'terraform.tfstate': { ...state, resources } }, TRUSTED);
    expect(entry('aws_s3_bucket.assets').reasons).toEqual([
      expect.stringContaining('aws_s3_bucket_policy.assets is in'),
    ]);
  });
});

describe('Bucket from discovery', () => {
  const bucket = async (replies) => (await planOf({ 'main.tf': BUCKET }, live(replies))).object('aws_s3_bucket.b');
  const QueueConfigurations = [{ Id: 'generated', QueueArn: QUEUE, Events: ['s3:ObjectCreated:*'] }];

  it('assumes nothing of an old bucket', async () => {
    const { verdict, spec } = await bucket({});
    expect([verdict, spec]).toEqual(['ready', { name: 'b' }]);
  });

  it('gives the spec that the controller reads', async () => {
    const everyone = { Grantee: { URI: 'http://acs.amazonaws.com/groups/global/AllUsers' }, Permission: 'READ' };
    const { verdict, spec } = await bucket({
      'get-bucket-acl': { Grants: [{ Grantee: { ID: 'owner' }, Permission: 'FULL_CONTROL' }, everyone] },
      'get-bucket-notification-configuration': { QueueConfigurations },
      'get-bucket-lifecycle-configuration': {
        Rules: [{ ID: 'r', Filter: {}, Status: 'Enabled', Expiration: { Date: '2031-01-01T00:00:00+00:00' } }],
      },
      'get-object-lock-configuration': { ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled' } },
    });
    expect(verdict).toBe('ready');
    expect(spec).toEqual({
      name: 'b',
      acl: 'public-read',
      notification: { queueConfigurations: [{ id: 'generated', queueARN: QUEUE, events: ['s3:ObjectCreated:*'] }] },
      lifecycle: { rules: [{ id: 'r', filter: {}, status: 'Enabled', expiration: { date: '2031-01-01T00:00:00Z' } }] },
      objectLockEnabledForBucket: true,
    });
  });

  it('is held by EventBridge only beside other notifications', async () => {
    const call = 'get-bucket-notification-configuration';
    expect((await bucket({ [call]: { EventBridgeConfiguration: {} } })).verdict).toBe('ready');
    expect((await bucket({ [call]: { EventBridgeConfiguration: {}, QueueConfigurations } })).verdict).toBe('observe');
  });

  it('is held when a setting could not be read', async () => {
    const { verdict, findings } = await bucket({ 'get-bucket-policy': 'AccessDenied' });
    expect([verdict, findings[0].fields]).toEqual(['observe', ['policy']]);
  });
});
