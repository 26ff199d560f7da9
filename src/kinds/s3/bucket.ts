import { ackArn, bySpec, type Draft, defineKind, filledIn, type Input } from '../../mapping/index.js';
import { isOwnerOnly } from './acl.js';
import { CLOUDFORMATION } from './bucket-cloudformation.js';
import { HOLDS } from './bucket-holds.js';
import { LIVE } from './bucket-live.js';
import { TERRAFORM } from './bucket-terraform.js';

const ACCESS_BLOCKS = ['blockPublicACLs', 'blockPublicPolicy', 'ignorePublicACLs', 'restrictPublicBuckets'];
const GRANTS = ['grantFullControl', 'grantRead', 'grantReadACP', 'grantWrite', 'grantWriteACP'];

function allBlocks(isOn: boolean): Record<string, boolean> {
  return Object.fromEntries(ACCESS_BLOCKS.map((block) => [block, isOn]));
}

/** S3 reports some members even when they were never sent, and the controller tells that from their absence. */
function completed(struct: Input, reported: Readonly<Record<string, Draft>>): Draft {
  return struct.value?.is === 'map' ? filledIn(struct, reported) : struct;
}

export default defineKind('s3', 'Bucket', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:s3:::{name}' }),
    domainName: { built: '{name}.s3.{dnsSuffix}' },
    regionalDomainName: { built: '{name}.s3.{region}.{dnsSuffix}' },
  },
  identity: bySpec('name'),
  foundInAnyRegion: true,
  tags: 'tagging.tagSet',
  ifOmitted: {
    erased: {
      publicAccessBlock: 'delete the public access block',
      encryption: 'delete the default encryption',
      policy: 'delete the bucket policy',
      ownershipControls: 'delete the ownership controls',
      versioning: 'suspend versioning',
      lifecycle: 'delete the lifecycle rules',
      replication: 'delete the replication rules',
      notification: 'remove the event notifications',
      logging: 'turn access logging off',
      cors: 'delete the CORS rules',
      website: 'delete the website configuration',
      acl: 'make a canned ACL private',
      accelerate: 'suspend transfer acceleration',
      requestPayment: 'make the owner pay for requests',
      analytics: 'delete the analytics configurations',
      intelligentTiering: 'delete the Intelligent-Tiering configurations',
      inventory: 'delete the inventory configurations',
      metrics: 'delete the metrics configurations',
      objectLockConfiguration: 'remove the default retention',
    },
    rewritten: ['objectLockEnabledForBucket'],
    ignored: ['createBucketConfiguration', 'namespace', 'objectOwnership'],
    withheld: {
      abac: 'The controller leaves it as it is, and copies it into the object by itself.',
      ...Object.fromEntries(GRANTS.map((grant) => [grant, 'The controller leaves grants alone while none is given.'])),
    },
  },
  // What a bucket made since April 2023 has.
  defaults: {
    publicAccessBlock: allBlocks(true),
    ownershipControls: { rules: [{ objectOwnership: 'BucketOwnerEnforced' }] },
    encryption: {
      rules: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: 'AES256' }, bucketKeyEnabled: false }],
    },
  },
  references: { 'replication.role': 'iam/Role' },
  normalise: {
    acl: (acl) => (isOwnerOnly(acl) ? undefined : acl),
    requestPayment: (payment) => (payment.get('payer').string() === 'BucketOwner' ? undefined : payment),
    publicAccessBlock: (block, _, { layer }) => (layer === 'live' ? block : completed(block, allBlocks(false))),
    logging: (logging, _, { layer }) =>
      layer === 'live' ? logging : { loggingEnabled: completed(logging.get('loggingEnabled'), { targetPrefix: '' }) },
    encryption: (encryption, _, { layer }) => {
      if (layer === 'live') return encryption;
      const rules = encryption.get('rules').items();
      return { rules: rules.map((rule) => completed(rule, { bucketKeyEnabled: false })) };
    },
  },
  holds: HOLDS,
  terraform: TERRAFORM,
  cloudformation: CLOUDFORMATION,
  live: LIVE,
});
