import {
  ackArn,
  all,
  bySpec,
  defineKind,
  erases,
  filledIn,
  type Input,
  type RuleResult,
  withheld,
} from '../../mapping/index.js';
import { storedOtherwise } from '../resource-policy.js';
import { isOwnerOnly } from './acl.js';
import { CLOUDFORMATION } from './bucket-cloudformation.js';
import { backupNotification, logDeliveryGrant, logDeliveryPolicy, olderThanDefault } from './bucket-doubts.js';
import { HOLDS } from './bucket-holds.js';
import { LIVE } from './bucket-live.js';
import { TERRAFORM } from './bucket-terraform.js';

const ACCESS_BLOCKS = ['blockPublicACLs', 'blockPublicPolicy', 'ignorePublicACLs', 'restrictPublicBuckets'];
const GRANTS = ['grantFullControl', 'grantRead', 'grantReadACP', 'grantWrite', 'grantWriteACP'];

function allBlocks(isOn: boolean): Record<string, boolean> {
  return Object.fromEntries(ACCESS_BLOCKS.map((block) => [block, isOn]));
}

/** S3 reports some members even when they were never sent, and the controller tells that from their absence. */
function completed(struct: Input, reported: Readonly<Record<string, RuleResult>>): RuleResult {
  return struct.value?.is === 'map' ? filledIn(struct, reported) : struct;
}

export default defineKind('Bucket', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:s3:::{name}' }),
    domainName: { built: '{name}.s3.{dnsSuffix}' },
    regionalDomainName: { built: '{name}.s3.{region}.{dnsSuffix}' },
  },
  identity: bySpec('name'),
  foundInAnyRegion: true,
  tags: 'tagging.tagSet',
  fields: {
    publicAccessBlock: {
      ifOmitted: erases('delete the public access block'),
      default: allBlocks(true),
      defaultSince: 'April 2023',
      doubt: olderThanDefault,
      normalise: (block, _, { layer }) => (layer === 'live' ? block : completed(block, allBlocks(false))),
    },
    encryption: {
      ifOmitted: erases('delete the default encryption'),
      // S3 gave this to older buckets too.
      default: {
        rules: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: 'AES256' }, bucketKeyEnabled: false }],
      },
      normalise: (encryption, _, { layer }) => {
        if (layer === 'live') return encryption;
        const rules = encryption.get('rules').items();
        return { rules: rules.map((rule) => completed(rule, { bucketKeyEnabled: false })) };
      },
    },
    policy: { ifOmitted: erases('delete the bucket policy'), doubt: [storedOtherwise, logDeliveryPolicy] },
    ownershipControls: {
      ifOmitted: erases('delete the ownership controls'),
      default: { rules: [{ objectOwnership: 'BucketOwnerEnforced' }] },
      defaultSince: 'April 2023',
      doubt: olderThanDefault,
    },
    versioning: erases('suspend versioning'),
    lifecycle: erases('delete the lifecycle rules'),
    replication: { ifOmitted: erases('delete the replication rules'), members: { role: { refersTo: 'iam/Role' } } },
    notification: { ifOmitted: erases('remove the event notifications'), doubt: backupNotification },
    logging: {
      ifOmitted: erases('turn access logging off'),
      normalise: (logging, _, { layer }) =>
        layer === 'live' ? logging : { loggingEnabled: completed(logging.get('loggingEnabled'), { targetPrefix: '' }) },
    },
    cors: erases('delete the CORS rules'),
    website: erases('delete the website configuration'),
    acl: {
      ifOmitted: erases('make a canned ACL private'),
      doubt: logDeliveryGrant,
      normalise: (acl) => (isOwnerOnly(acl) ? undefined : acl),
    },
    accelerate: erases('suspend transfer acceleration'),
    requestPayment: {
      ifOmitted: erases('make the owner pay for requests'),
      normalise: (payment) => (payment.get('payer').string() === 'BucketOwner' ? undefined : payment),
    },
    analytics: erases('delete the analytics configurations'),
    intelligentTiering: erases('delete the Intelligent-Tiering configurations'),
    inventory: erases('delete the inventory configurations'),
    metrics: erases('delete the metrics configurations'),
    objectLockConfiguration: erases('remove the default retention'),
    objectLockEnabledForBucket: 'rewritten',
    createBucketConfiguration: 'ignored',
    namespace: 'ignored',
    objectOwnership: 'ignored',
    abac: {
      ifOmitted: withheld('The controller leaves it as it is, and copies it into the object by itself.'),
      unread: true,
    },
    ...all(GRANTS, withheld('The controller leaves grants alone while none is given.')),
  },
  holds: HOLDS,
  terraform: TERRAFORM,
  cloudformation: CLOUDFORMATION,
  live: LIVE,
});
