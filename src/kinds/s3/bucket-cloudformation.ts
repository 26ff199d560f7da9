import {
  all,
  cannotExpress,
  convert,
  type Input,
  into,
  type Kind,
  noField,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
  unless,
} from '../../mapping/index.js';
import { EVERY_OBJECT, filterOf, keyFilterRule, timestamp } from './filters.js';
import {
  BLOCKED_ENCRYPTION,
  EVENTBRIDGE_ALONE,
  EVENTBRIDGE_AMONG_OTHERS,
  MINIMUM_OBJECT_SIZE,
  PARTITIONED_LOGS,
} from './notes.js';

/** The filter that `Prefix`, `TagFilters` and the properties in `more` make up. */
function filterIn(item: Input, more: Readonly<Record<string, string>> = {}): RuleResult {
  const conditions = Object.entries({ prefix: 'Prefix', ...more }).map(([field, name]) => [field, item.get(name)]);
  return filterOf(Object.fromEntries(conditions), item.get('TagFilters').items());
}

const FILTER: Rules = { 'Prefix + TagFilters': together('filter', (item) => filterIn(item)) };
const SIZES = { objectSizeGreaterThan: 'ObjectSizeGreaterThan', objectSizeLessThan: 'ObjectSizeLessThan' };
const TRANSITION = into('transitions', { TransitionDate: timestamp('date'), TransitionInDays: 'days' });
const NONCURRENT_TRANSITION = into('noncurrentVersionTransitions', { TransitionInDays: 'noncurrentDays' });

const LIFECYCLE_RULE: Rules = {
  Status: 'status',
  'Status + Prefix + TagFilters + ObjectSizeGreaterThan + ObjectSizeLessThan': together(
    'filter',
    (rule) => filterIn(rule, SIZES) ?? EVERY_OBJECT,
  ),
  ExpirationDate: timestamp('expiration.date'),
  ExpirationInDays: 'expiration.days',
  ExpiredObjectDeleteMarker: unless(false, 'expiration.expiredObjectDeleteMarker'),
  NoncurrentVersionExpirationInDays: 'noncurrentVersionExpiration.noncurrentDays',
  ...all(['Transition', 'Transitions'], TRANSITION),
  ...all(['NoncurrentVersionTransition', 'NoncurrentVersionTransitions'], NONCURRENT_TRANSITION),
};

const KEY_FILTER = convert('filter.key.filterRules', (rules) =>
  rules.items().map((rule) => keyFilterRule(rule.get('Name').string(), rule.get('Value'))),
);
const TARGET: Rules = { Event: 'events', 'Filter.S3Key.Rules': KEY_FILTER };
const CDK_TARGET: Rules = { 'Filter.Key.FilterRules': KEY_FILTER };

/** CloudFormation's `PublicRead` is the API's `public-read`. */
function cannedAcl(acl: Input): RuleResult {
  const name = acl.string();
  return name?.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();
}

const BUCKET_RULES: Rules = {
  BucketName: 'name',
  BucketNamespace: unless('global', 'namespace'),
  BucketNamePrefix: toolOnly('The deployed name is used.'),
  AbacStatus: 'abac.status',
  'AccelerateConfiguration.AccelerationStatus': 'accelerate.status',
  AccessControl: convert('acl', cannedAcl),
  AnalyticsConfigurations: into('analytics', {
    ...FILTER,
    StorageClassAnalysis: into('storageClassAnalysis', {
      DataExport: into('dataExport', { Destination: into('destination.s3BucketDestination', { BucketArn: 'bucket' }) }),
    }),
  }),
  'BucketEncryption.ServerSideEncryptionConfiguration': into('encryption.rules', {
    ServerSideEncryptionByDefault: into('applyServerSideEncryptionByDefault'),
    BlockedEncryptionTypes: BLOCKED_ENCRYPTION,
  }),
  'CorsConfiguration.CorsRules': into('cors.corsRules', { ExposedHeaders: 'exposeHeaders', MaxAge: 'maxAgeSeconds' }),
  IntelligentTieringConfigurations: into('intelligentTiering', FILTER),
  InventoryConfigurations: into('inventory', {
    Destination: into('destination.s3BucketDestination', { BucketArn: 'bucket', BucketAccountId: 'accountID' }),
    Enabled: 'isEnabled',
    Prefix: 'filter.prefix',
    ScheduleFrequency: 'schedule.frequency',
  }),
  'LifecycleConfiguration.Rules': into('lifecycle.rules', LIFECYCLE_RULE),
  'LifecycleConfiguration.TransitionDefaultMinimumObjectSize': MINIMUM_OBJECT_SIZE,
  LoggingConfiguration: convert('logging.loggingEnabled', (logging, { text }) => {
    const bucket = logging.get('DestinationBucketName');
    // Without a destination, a bucket takes its own logs.
    return { targetBucket: bucket.isSet() ? bucket : text('{name}'), targetPrefix: logging.get('LogFilePrefix') };
  }),
  'LoggingConfiguration.TargetObjectKeyFormat.PartitionedPrefix': PARTITIONED_LOGS,
  'LoggingConfiguration.TargetObjectKeyFormat.SimplePrefix': toolOnly('It is the default.'),
  ...all(['MetadataConfiguration', 'MetadataTableConfiguration', 'DefaultStorageClass'], noField()),
  MetricsConfigurations: into('metrics', {
    'Prefix + TagFilters + AccessPointArn': together('filter', (item) =>
      filterIn(item, { accessPointARN: 'AccessPointArn' }),
    ),
  }),
  NotificationConfiguration: EVENTBRIDGE_AMONG_OTHERS,
  'NotificationConfiguration.EventBridgeConfiguration': EVENTBRIDGE_ALONE,
  'NotificationConfiguration.LambdaConfigurations': into('notification.lambdaFunctionConfigurations', {
    ...TARGET,
    Function: 'lambdaFunctionARN',
  }),
  'NotificationConfiguration.QueueConfigurations': into('notification.queueConfigurations', {
    ...TARGET,
    Queue: 'queueARN',
  }),
  'NotificationConfiguration.TopicConfigurations': into('notification.topicConfigurations', {
    ...TARGET,
    Topic: 'topicARN',
  }),
  ObjectLockEnabled: unless(false, 'objectLockEnabledForBucket'),
  'ObjectLockConfiguration.ObjectLockEnabled': convert('objectLockEnabledForBucket', (status) =>
    status.string() === 'Enabled' ? true : undefined,
  ),
  'ObjectLockConfiguration.Rule': into('objectLockConfiguration.rule', {
    DefaultRetention: into('defaultRetention', { DefaultEventHold: cannotExpress('the default event hold') }),
  }),
  PublicAccessBlockConfiguration: into('publicAccessBlock'),
  ReplicationConfiguration: into('replication', {
    Rules: into('rules', { Filter: into('filter', { TagFilter: 'tag', And: into('and', { TagFilters: 'tags' }) }) }),
  }),
  'VersioningConfiguration.Status': 'versioning.status',
  WebsiteConfiguration: into('website', {
    IndexDocument: 'indexDocument.suffix',
    ErrorDocument: 'errorDocument.key',
    RoutingRules: into('routingRules', { RedirectRule: 'redirect', RoutingRuleCondition: 'condition' }),
  }),
};

export const CLOUDFORMATION: Kind['cloudformation'] = {
  sources: [
    {
      type: 'AWS::S3::Bucket',
      attributes: { Ref: 'name', Arn: 'arn', DomainName: 'domainName', RegionalDomainName: 'regionalDomainName' },
      rules: BUCKET_RULES,
    },
  ],
  folds: {
    'AWS::S3::BucketPolicy': { parent: 'Bucket', rules: { PolicyDocument: 'policy' } },
    // The CDK sets notifications through a function of its own, which takes the API's shape.
    'Custom::S3BucketNotifications': {
      parent: 'BucketName',
      rules: {
        ...all(['ServiceToken', 'Managed', 'SkipDestinationValidation'], toolOnly("It steers the CDK's handler.")),
        NotificationConfiguration: EVENTBRIDGE_AMONG_OTHERS,
        'NotificationConfiguration.EventBridgeConfiguration': EVENTBRIDGE_ALONE,
        'NotificationConfiguration.LambdaFunctionConfigurations': into(
          'notification.lambdaFunctionConfigurations',
          CDK_TARGET,
        ),
        'NotificationConfiguration.QueueConfigurations': into('notification.queueConfigurations', CDK_TARGET),
        'NotificationConfiguration.TopicConfigurations': into('notification.topicConfigurations', CDK_TARGET),
      },
    },
  },
};
