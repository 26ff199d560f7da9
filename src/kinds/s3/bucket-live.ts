import { convert, into, type Live, type Read } from '../../mapping/index.js';
import { cannedAclOf } from './acl.js';
import { timestamp } from './filters.js';
import { EVENTBRIDGE_AMONG_OTHERS, INVENTORY_SSE_S3, PARTITIONED_LOGS } from './notes.js';

function read(as: string, operation: string, pick?: string, ...absent: string[]): Read {
  return { as, call: `s3api ${operation} --bucket {name}`, pick, absent };
}

/** The AWS CLI does not page these lists. */
function configurations(as: string, what: string): Read {
  return {
    ...read(as, `list-bucket-${what}-configurations`, `${as}ConfigurationList`),
    errors: { [as]: 'IsTruncated' },
  };
}

const DATE = { Date: timestamp('date') };

export const LIVE: Live = {
  find: [{ call: 's3api list-buckets', each: 'Buckets[].Name', as: 'name' }],
  reads: [
    // The controller, too, looks among the account's own buckets only.
    { call: 's3api list-buckets', pick: 'Buckets', where: { Name: '{name}' } },
    read('Tags', 'get-bucket-tagging', 'TagSet', 'NoSuchTagSet'),
    read('Accelerate', 'get-bucket-accelerate-configuration', 'Status', 'MethodNotAllowed', 'UnsupportedArgument'),
    read('Grants', 'get-bucket-acl', 'Grants'),
    configurations('Analytics', 'analytics'),
    read('Cors', 'get-bucket-cors', 'CORSRules', 'NoSuchCORSConfiguration'),
    read(
      'Encryption',
      'get-bucket-encryption',
      'ServerSideEncryptionConfiguration',
      'ServerSideEncryptionConfigurationNotFoundError',
    ),
    configurations('IntelligentTiering', 'intelligent-tiering'),
    configurations('Inventory', 'inventory'),
    read('Lifecycle', 'get-bucket-lifecycle-configuration', 'Rules', 'NoSuchLifecycleConfiguration'),
    read('Logging', 'get-bucket-logging', 'LoggingEnabled'),
    configurations('Metrics', 'metrics'),
    read('Notification', 'get-bucket-notification-configuration'),
    read(
      'ObjectLock',
      'get-object-lock-configuration',
      'ObjectLockConfiguration',
      'ObjectLockConfigurationNotFoundError',
    ),
    read('OwnershipControls', 'get-bucket-ownership-controls', 'OwnershipControls', 'OwnershipControlsNotFoundError'),
    read('Policy', 'get-bucket-policy', 'Policy', 'NoSuchBucketPolicy'),
    read(
      'PublicAccessBlock',
      'get-public-access-block',
      'PublicAccessBlockConfiguration',
      'NoSuchPublicAccessBlockConfiguration',
    ),
    read('Replication', 'get-bucket-replication', 'ReplicationConfiguration', 'ReplicationConfigurationNotFoundError'),
    read('Payer', 'get-bucket-request-payment', 'Payer'),
    read('Versioning', 'get-bucket-versioning', 'Status'),
    read('Website', 'get-bucket-website', undefined, 'NoSuchWebsiteConfiguration'),
  ],
  rules: {
    Accelerate: 'accelerate.status',
    Grants: convert('acl', (grants) =>
      cannedAclOf(
        grants.items().map((grant) => ({
          grantee: grant.get('Grantee.URI').string() ?? grant.get('Grantee.ID').string(),
          permission: grant.get('Permission').string(),
        })),
      ),
    ),
    Cors: 'cors.corsRules',
    Inventory: into('inventory', {
      'Destination.S3BucketDestination': into('destination.s3BucketDestination', {
        Encryption: into('encryption', { SSES3: INVENTORY_SSE_S3 }),
      }),
    }),
    Lifecycle: into('lifecycle.rules', {
      Expiration: into('expiration', DATE),
      Transitions: into('transitions', DATE),
    }),
    Logging: into('logging.loggingEnabled', { 'TargetObjectKeyFormat.PartitionedPrefix': PARTITIONED_LOGS }),
    Notification: EVENTBRIDGE_AMONG_OTHERS,
    'Notification.LambdaFunctionConfigurations': 'notification.lambdaFunctionConfigurations',
    'Notification.QueueConfigurations': 'notification.queueConfigurations',
    'Notification.TopicConfigurations': 'notification.topicConfigurations',
    'ObjectLock.ObjectLockEnabled': convert('objectLockEnabledForBucket', (status) => status.string() === 'Enabled'),
    'ObjectLock.Rule': 'objectLockConfiguration.rule',
    Payer: 'requestPayment.payer',
    Versioning: 'versioning.status',
  },
};
