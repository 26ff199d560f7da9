import {
  cannotExpress,
  convert,
  type Fold,
  type Input,
  into,
  type Kind,
  noField,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
  unless,
  withRules,
} from '../../mapping/index.js';
import { mapValue } from '../../model/value.js';
import { ON_DELETE, REQUEST_ONLY } from '../common-rules.js';
import { cannedAclOf } from './acl.js';
import {
  BUCKET_RULES,
  CORS_RULE,
  EXPIRATION,
  RETENTION,
  ROUTING_RULES_TEXT,
  TRANSITION,
} from './bucket-terraform-inline.js';
import { EVERY_OBJECT, prefixAndTags, TERRAFORM_KEY_FILTER, tagsOf } from './filters.js';
import { BLOCKED_ENCRYPTION, EVENTBRIDGE, INVENTORY_SSE_S3, MINIMUM_OBJECT_SIZE, PARTITIONED_LOGS } from './notes.js';

const OWNER: Rules = { expected_bucket_owner: REQUEST_ONLY };
const TAGS = convert('tags', tagsOf);

function child(rules: Rules): Fold {
  return { parent: 'bucket', rules };
}

/** A child that is one item of a list: `name` is its id, and the other attributes are its members. */
function listedChild(field: string, members: Rules): Fold {
  const rules = { name: 'id', ...members };
  const attributes = Object.keys(rules).map((path) => path.split('.')[0]);
  return child({ [[...new Set(attributes)].join(' + ')]: together(field, (item) => withRules(item, rules)) });
}

const SIZES: Rules = {
  object_size_greater_than: unless(0, 'objectSizeGreaterThan'),
  object_size_less_than: unless(0, 'objectSizeLessThan'),
};

function lifecycleScope(rule: Input): RuleResult {
  const prefix = rule.get('prefix');
  if (prefix.isSet()) return { prefix };
  const filter = rule.get('filter');
  // The provider sends an empty filter for none, and an empty prefix for an empty one.
  if (filter.items().length === 0) return { filter: mapValue() };
  const narrows = filter.entries().some(([, member]) => member.isSet() && member.value?.is !== 'number');
  const hasSize = Object.keys(SIZES).some((size) => filter.get(size).number());
  if (!narrows && !hasSize) return { filter: EVERY_OBJECT };
  return { filter: withRules(filter, { ...SIZES, and: into('and', { ...SIZES, tags: TAGS }) }) };
}

const NEWER_VERSIONS: Rules = { newer_noncurrent_versions: unless(0, 'newerNoncurrentVersions') };

const LIFECYCLE_RULE: Rules = {
  status: 'status',
  'status + prefix + filter': together('', lifecycleScope),
  expiration: into('expiration', EXPIRATION),
  transition: into('transitions', TRANSITION),
  noncurrent_version_expiration: into('noncurrentVersionExpiration', NEWER_VERSIONS),
  noncurrent_version_transition: into('noncurrentVersionTransitions', NEWER_VERSIONS),
};

const NOTIFICATION_TARGET: Rules = { 'filter_prefix + filter_suffix': TERRAFORM_KEY_FILTER };

function aclOf(acl: Input): RuleResult {
  const canned = acl.get('acl');
  if (canned.isSet()) return canned;
  const grants = acl.get('access_control_policy.grant').items();
  return cannedAclOf(
    grants.map((grant) => ({
      grantee: grant.get('grantee.uri').string() ?? grant.get('grantee.id').string(),
      permission: grant.get('permission').string(),
    })),
  );
}

/** With no argument at all, the resource still turns every block off. */
function accessBlocks(resource: Input): RuleResult {
  const orFalse = (name: string): RuleResult => (resource.get(name).isSet() ? resource.get(name) : false);
  return {
    blockPublicACLs: orFalse('block_public_acls'),
    blockPublicPolicy: orFalse('block_public_policy'),
    ignorePublicACLs: orFalse('ignore_public_acls'),
    restrictPublicBuckets: orFalse('restrict_public_buckets'),
  };
}

const OBJECTS = "It is the bucket's content, which the controller does not touch.";

export const TERRAFORM: Kind['terraform'] = {
  sources: [
    {
      type: 'aws_s3_bucket',
      attributes: {
        id: 'name',
        bucket: 'name',
        arn: 'arn',
        bucket_domain_name: 'domainName',
        bucket_regional_domain_name: 'regionalDomainName',
      },
      namePrefix: 'bucket_prefix',
      rules: BUCKET_RULES,
    },
  ],
  folds: {
    aws_s3_bucket_abac: child({ ...OWNER, abac_status: into('abac') }),
    aws_s3_bucket_accelerate_configuration: child({ ...OWNER, status: 'accelerate.status' }),
    aws_s3_bucket_acl: child({
      ...OWNER,
      'acl + access_control_policy': together('acl', aclOf),
      access_control_policy: noField('The controller leaves grants alone unless they make up a canned ACL.'),
    }),
    aws_s3_bucket_analytics_configuration: listedChild('analytics', {
      filter: convert('filter', (filter) => prefixAndTags(filter)),
      storage_class_analysis: into('storageClassAnalysis', {
        data_export: into('dataExport', {
          'destination.s3_bucket_destination': into('destination.s3BucketDestination', { bucket_arn: 'bucket' }),
        }),
      }),
    }),
    aws_s3_bucket_cors_configuration: child({ ...OWNER, cors_rule: into('cors.corsRules', CORS_RULE) }),
    aws_s3_bucket_intelligent_tiering_configuration: listedChild('intelligentTiering', {
      'name + status': together('status', (item) => (item.get('status').isSet() ? item.get('status') : 'Enabled')),
      filter: convert('filter', (filter) => prefixAndTags(filter)),
      tiering: 'tierings',
    }),
    aws_s3_bucket_inventory: listedChild('inventory', {
      'name + enabled': together('isEnabled', (item) => item.get('enabled').boolean() ?? true),
      included_object_versions: 'includedObjectVersions',
      optional_fields: 'optionalFields',
      filter: 'filter',
      schedule: 'schedule',
      'destination.bucket': into('destination.s3BucketDestination', {
        bucket_arn: 'bucket',
        encryption: into('encryption', { sse_s3: INVENTORY_SSE_S3 }),
      }),
    }),
    aws_s3_bucket_lifecycle_configuration: child({
      ...OWNER,
      rule: into('lifecycle.rules', LIFECYCLE_RULE),
      transition_default_minimum_object_size: MINIMUM_OBJECT_SIZE,
    }),
    aws_s3_bucket_logging: child({
      ...OWNER,
      target_bucket: 'logging.loggingEnabled.targetBucket',
      target_prefix: 'logging.loggingEnabled.targetPrefix',
      target_grant: into('logging.loggingEnabled.targetGrants'),
      'target_object_key_format.partitioned_prefix': PARTITIONED_LOGS,
      'target_object_key_format.simple_prefix': toolOnly('It is the default.'),
    }),
    aws_s3_bucket_metric: listedChild('metrics', {
      filter: convert('filter', (filter) => prefixAndTags(filter, { accessPointARN: filter.get('access_point') })),
    }),
    aws_s3_bucket_notification: child({
      eventbridge: cannotExpress(EVENTBRIDGE),
      lambda_function: into('notification.lambdaFunctionConfigurations', NOTIFICATION_TARGET),
      queue: into('notification.queueConfigurations', NOTIFICATION_TARGET),
      topic: into('notification.topicConfigurations', NOTIFICATION_TARGET),
    }),
    aws_s3_bucket_object_lock_configuration: child({
      ...OWNER,
      token: REQUEST_ONLY,
      bucket: convert('objectLockEnabledForBucket', () => true),
      object_lock_enabled: toolOnly('It can only be Enabled.'),
      rule: RETENTION,
    }),
    aws_s3_bucket_ownership_controls: child({ rule: into('ownershipControls.rules') }),
    aws_s3_bucket_policy: child({ policy: 'policy' }),
    aws_s3_bucket_public_access_block: child({
      'bucket + block_public_acls + block_public_policy + ignore_public_acls + restrict_public_buckets': together(
        'publicAccessBlock',
        accessBlocks,
      ),
      skip_destroy: ON_DELETE,
    }),
    aws_s3_bucket_replication_configuration: child({
      token: REQUEST_ONLY,
      role: 'replication.role',
      rule: into('replication.rules', { filter: into('filter', { and: into('and', { tags: TAGS }) }) }),
    }),
    aws_s3_bucket_request_payment_configuration: child({ ...OWNER, payer: 'requestPayment.payer' }),
    aws_s3_bucket_server_side_encryption_configuration: child({
      ...OWNER,
      rule: into('encryption.rules', { blocked_encryption_types: BLOCKED_ENCRYPTION }),
    }),
    aws_s3_bucket_versioning: child({
      ...OWNER,
      mfa: REQUEST_ONLY,
      'versioning_configuration.status': unless('Disabled', 'versioning.status'),
      'versioning_configuration.mfa_delete': noField(),
    }),
    aws_s3_bucket_website_configuration: child({
      ...OWNER,
      index_document: into('website.indexDocument'),
      error_document: into('website.errorDocument'),
      redirect_all_requests_to: into('website.redirectAllRequestsTo'),
      // State holds the rules in both forms; joining equal lists leaves one.
      routing_rule: into('website.routingRules'),
      routing_rules: ROUTING_RULES_TEXT,
    }),
  },
  leavesAlone: {
    aws_s3_object: OBJECTS,
    aws_s3_object_copy: OBJECTS,
    aws_s3_bucket_object: OBJECTS,
    aws_s3_bucket_metadata_configuration: 'The Bucket has no field for metadata tables, and leaves them as they are.',
  },
};
