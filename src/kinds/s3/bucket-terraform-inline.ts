import {
  convert,
  flag,
  type Input,
  into,
  noField,
  type RuleResult,
  type Rules,
  together,
  unless,
} from '../../mapping/index.js';
import { fromJson, type Json } from '../../model/json.js';
import type { Value } from '../../model/value.js';
import { ON_DELETE } from '../common-rules.js';
import { cannedAclOf } from './acl.js';
import { EVERY_OBJECT, prefixAndTags, tagsOf, timestamp, timestampOf } from './filters.js';

// The blocks that aws_s3_bucket had before each became a resource. State still fills them in for every bucket.

export const CORS_RULE: Rules = { max_age_seconds: unless(0, 'maxAgeSeconds') };
export const RETENTION = into('objectLockConfiguration.rule', {
  default_retention: into('defaultRetention', { days: unless(0, 'days'), years: unless(0, 'years') }),
});
export const EXPIRATION: Rules = {
  date: timestamp('date'),
  days: unless(0, 'days'),
  expired_object_delete_marker: unless(false, 'expiredObjectDeleteMarker'),
};
export const TRANSITION: Rules = {
  'date + days + storage_class': together('', (transition) => {
    const date = timestampOf(transition.get('date'));
    const days = transition.get('days').take();
    const daysOrZero = days === undefined || days.is === 'null' ? 0 : days;
    return { date, days: date ? undefined : daysOrZero, storageClass: transition.get('storage_class') };
  }),
};

/** Routing rules given as JSON text are in the API's own shape. */
export const ROUTING_RULES_TEXT = convert('website.routingRules', parsed);

function parsed(text: Input): Value | undefined {
  const json = text.string();
  try {
    return json === undefined ? undefined : fromJson(JSON.parse(json) as Json);
  } catch {
    return text.refuse('is not JSON');
  }
}

const LIFECYCLE_RULE: Rules = {
  enabled: flag('status', 'Enabled', 'Disabled'),
  'enabled + prefix + tags': together('filter', (rule) => {
    const tags = tagsOf(rule.get('tags'));
    const prefix = rule.get('prefix');
    if (tags.length > 0) return { and: { prefix: prefix.isSet() ? prefix : '', tags } };
    return prefix.isSet() ? { prefix } : EVERY_OBJECT;
  }),
  abort_incomplete_multipart_upload_days: unless(0, 'abortIncompleteMultipartUpload.daysAfterInitiation'),
  expiration: into('expiration', EXPIRATION),
  transition: into('transitions', TRANSITION),
  noncurrent_version_expiration: into('noncurrentVersionExpiration', { days: 'noncurrentDays' }),
  noncurrent_version_transition: into('noncurrentVersionTransitions', { days: 'noncurrentDays' }),
};

const REPLICATION_RULE: Rules = {
  delete_marker_replication_status: 'deleteMarkerReplication.status',
  filter: convert('filter', (filter) => prefixAndTags(filter)),
  destination: into('destination', {
    account_id: 'account',
    replica_kms_key_id: 'encryptionConfiguration.replicaKMSKeyID',
    metrics: into('metrics', { minutes: 'eventThreshold.minutes' }),
    replication_time: into('replicationTime', { minutes: 'time.minutes' }),
  }),
  'source_selection_criteria.sse_kms_encrypted_objects.enabled': flag(
    'sourceSelectionCriteria.sseKMSEncryptedObjects.status',
    'Enabled',
    'Disabled',
  ),
};

function redirectOf(target: Input): RuleResult {
  const text = target.string();
  if (text === undefined) return undefined;
  const [, protocol, hostName] = /^(?:(https?):\/\/)?(.*)$/.exec(text) ?? [];
  return { protocol, hostName };
}

function aclOf(bucket: Input): RuleResult {
  const grants = bucket
    .get('grant')
    .items()
    .flatMap((grant) => {
      const uri = grant.get('uri').string();
      const id = grant.get('id').string();
      // Which of those is set says the same.
      grant.get('type').take();
      const permissions = grant.get('permissions').items();
      return permissions.map((permission) => ({ grantee: uri ?? id, permission: permission.string() }));
    });
  const acl = bucket.get('acl');
  return acl.isSet() ? acl : cannedAclOf(grants);
}

export const BUCKET_RULES: Rules = {
  bucket: 'name',
  bucket_namespace: unless('global', 'namespace'),
  force_destroy: ON_DELETE,
  acceleration_status: 'accelerate.status',
  'acl + grant': together('acl', aclOf),
  cors_rule: into('cors.corsRules', CORS_RULE),
  lifecycle_rule: into('lifecycle.rules', LIFECYCLE_RULE),
  logging: into('logging.loggingEnabled'),
  object_lock_enabled: unless(false, 'objectLockEnabledForBucket'),
  'object_lock_configuration.object_lock_enabled': convert('objectLockEnabledForBucket', (status) =>
    status.string() === 'Enabled' ? true : undefined,
  ),
  'object_lock_configuration.rule': RETENTION,
  replication_configuration: into('replication', { rules: into('rules', REPLICATION_RULE) }),
  request_payer: 'requestPayment.payer',
  'server_side_encryption_configuration.rule': into('encryption.rules'),
  // False stands both for a bucket that never had versions and for a suspended one. Omission suits either.
  'versioning.enabled': flag('versioning.status', 'Enabled', undefined),
  'versioning.mfa_delete': noField(),
  'website.index_document': 'website.indexDocument.suffix',
  'website.error_document': 'website.errorDocument.key',
  'website.redirect_all_requests_to': convert('website.redirectAllRequestsTo', redirectOf),
  'website.routing_rules': ROUTING_RULES_TEXT,
};
