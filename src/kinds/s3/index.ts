import { defineService } from '../../mapping/index.js';
import bucket from './bucket.js';

export default defineService('s3', {
  tier: 'data',
  kinds: [bucket],
  iam: {
    cli: 's3api',
    prefix: 's3',
    actions: {
      'get-bucket-accelerate-configuration': ['GetAccelerateConfiguration'],
      'get-bucket-encryption': ['GetEncryptionConfiguration'],
      'get-bucket-lifecycle-configuration': ['GetLifecycleConfiguration'],
      'get-bucket-notification-configuration': ['GetBucketNotification'],
      'get-bucket-replication': ['GetReplicationConfiguration'],
      'get-object-lock-configuration': ['GetBucketObjectLockConfiguration'],
      'get-public-access-block': ['GetBucketPublicAccessBlock'],
      'head-bucket': ['ListBucket'],
      'list-bucket-analytics-configurations': ['GetAnalyticsConfiguration'],
      'list-bucket-intelligent-tiering-configurations': ['GetIntelligentTieringConfiguration'],
      'list-bucket-inventory-configurations': ['GetInventoryConfiguration'],
      'list-bucket-metrics-configurations': ['GetMetricsConfiguration'],
      'list-buckets': ['ListAllMyBuckets'],
    },
  },
});
