// What Terraform and discover.sh would save of the estate `terraform`. Deploying 50,000 resources to moto would take hours.
import { type Files, services, TRUST, WHERE } from './estates.js';

const { region, account } = WHERE;
const OWNER = 'a'.repeat(64);

const queueArn = (name: string): string => `arn:aws:sqs:${region}:${account}:${name}`;
const queueUrl = (name: string): string => `https://sqs.${region}.amazonaws.com/${account}/${name}`;
const roleArn = (name: string): string => `arn:aws:iam::${account}:role/${name}`;
const redrive = (name: string): string =>
  JSON.stringify({ deadLetterTargetArn: queueArn(`${name}-dead`), maxReceiveCount: 5 });
const readPolicy = (name: string): object => ({
  Statement: [{ Action: 's3:GetObject', Effect: 'Allow', Resource: `arn:aws:s3:::${name}-data/*` }],
  Version: '2012-10-17',
});

function storedBucket(service: string): object {
  const bucket = `${service}-data`;
  const encryption = {
    apply_server_side_encryption_by_default: [{ kms_master_key_id: '', sse_algorithm: 'AES256' }],
    bucket_key_enabled: false,
  };
  return {
    acceleration_status: '',
    acl: null,
    arn: `arn:aws:s3:::${bucket}`,
    bucket,
    bucket_domain_name: `${bucket}.s3.amazonaws.com`,
    bucket_prefix: '',
    bucket_region: region,
    bucket_regional_domain_name: `${bucket}.s3.${region}.amazonaws.com`,
    cors_rule: [],
    force_destroy: false,
    grant: [{ id: OWNER, permissions: ['FULL_CONTROL'], type: 'CanonicalUser', uri: '' }],
    hosted_zone_id: 'Z3AQBSTGFYJSTF',
    id: bucket,
    lifecycle_rule: [],
    logging: [],
    object_lock_configuration: [],
    object_lock_enabled: false,
    policy: '',
    region,
    replication_configuration: [],
    request_payer: 'BucketOwner',
    server_side_encryption_configuration: [{ rule: [encryption] }],
    tags: { Service: service },
    tags_all: { Service: service },
    timeouts: null,
    versioning: [{ enabled: false, mfa_delete: false }],
    website: [],
    website_domain: null,
    website_endpoint: null,
  };
}

function storedQueue(name: string, redrivePolicy: string): object {
  return {
    arn: queueArn(name),
    content_based_deduplication: false,
    deduplication_scope: '',
    delay_seconds: 0,
    fifo_queue: false,
    fifo_throughput_limit: '',
    id: queueUrl(name),
    kms_data_key_reuse_period_seconds: 300,
    kms_master_key_id: '',
    max_message_size: 262144,
    message_retention_seconds: 345600,
    name,
    name_prefix: '',
    policy: '',
    receive_wait_time_seconds: 0,
    redrive_allow_policy: '',
    redrive_policy: redrivePolicy,
    region,
    sqs_managed_sse_enabled: true,
    tags: null,
    tags_all: {},
    timeouts: null,
    url: queueUrl(name),
    visibility_timeout_seconds: 30,
  };
}

function storedRole(name: string, policy: string): object {
  return {
    arn: roleArn(name),
    assume_role_policy: TRUST,
    create_date: '2025-01-01T00:00:00Z',
    description: '',
    force_detach_policies: false,
    id: name,
    inline_policy: [{ name: 'read', policy }],
    managed_policy_arns: [],
    max_session_duration: 3600,
    name,
    name_prefix: '',
    path: '/',
    permissions_boundary: '',
    tags: null,
    tags_all: {},
    unique_id: `AROA-${name}`,
  };
}

/** The services are named `PREFIX-N`. */
export function stateOf(resources: number, prefix = 'service'): string {
  const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
  const stored = services(resources).flatMap((n) => {
    const name = `${prefix}-${n}`;
    const policy = JSON.stringify(readPolicy(name));
    const resource = (type: string, label: string, attributes: object): object => ({
      mode: 'managed',
      type,
      name: `${label}${n}`,
      provider,
      instances: [{ schema_version: 0, attributes, sensitive_attributes: [] }],
    });
    return [
      resource('aws_s3_bucket', 'data', storedBucket(name)),
      resource('aws_sqs_queue', 'dead', storedQueue(`${name}-dead`, '')),
      resource('aws_sqs_queue', 'work', storedQueue(`${name}-work`, redrive(name))),
      resource('aws_iam_role', 'app', storedRole(name, policy)),
      resource('aws_iam_role_policy', 'read', {
        id: `${name}:read`,
        name: 'read',
        name_prefix: '',
        policy,
        role: name,
      }),
    ];
  });
  return JSON.stringify(
    { version: 4, terraform_version: '1.15.0', serial: 1, lineage: prefix, outputs: {}, resources: stored },
    null,
    2,
  );
}

/** What follows `aws`, and the reply or AWS's error code. */
type Call = readonly [string, object | string];

function bucketCalls(service: string): Call[] {
  const encryption = { ApplyServerSideEncryptionByDefault: { SSEAlgorithm: 'AES256' }, BucketKeyEnabled: false };
  const blocked = {
    BlockPublicAcls: true,
    IgnorePublicAcls: true,
    BlockPublicPolicy: true,
    RestrictPublicBuckets: true,
  };
  const lists = ['analytics', 'intelligent-tiering', 'inventory', 'metrics'];
  const replies = {
    'get-bucket-tagging': { TagSet: [{ Key: 'Service', Value: service }] },
    'get-bucket-accelerate-configuration': {},
    'get-bucket-acl': {
      Owner: { ID: OWNER },
      Grants: [{ Grantee: { ID: OWNER, Type: 'CanonicalUser' }, Permission: 'FULL_CONTROL' }],
    },
    'get-bucket-cors': 'NoSuchCORSConfiguration',
    'get-bucket-encryption': { ServerSideEncryptionConfiguration: { Rules: [encryption] } },
    'get-bucket-lifecycle-configuration': 'NoSuchLifecycleConfiguration',
    'get-bucket-logging': {},
    'get-bucket-notification-configuration': {},
    'get-object-lock-configuration': 'ObjectLockConfigurationNotFoundError',
    'get-bucket-ownership-controls': { OwnershipControls: { Rules: [{ ObjectOwnership: 'BucketOwnerEnforced' }] } },
    'get-bucket-policy': 'NoSuchBucketPolicy',
    'get-public-access-block': { PublicAccessBlockConfiguration: blocked },
    'get-bucket-replication': 'ReplicationConfigurationNotFoundError',
    'get-bucket-request-payment': { Payer: 'BucketOwner' },
    'get-bucket-versioning': {},
    'get-bucket-website': 'NoSuchWebsiteConfiguration',
    ...Object.fromEntries(lists.map((what) => [`list-bucket-${what}-configurations`, { IsTruncated: false }])),
  };
  return Object.entries(replies).map(([operation, reply]) => [`s3api ${operation} --bucket ${service}-data`, reply]);
}

function queueCalls(name: string, more: object = {}): Call[] {
  const Attributes = {
    QueueArn: queueArn(name),
    DelaySeconds: '0',
    MaximumMessageSize: '262144',
    MessageRetentionPeriod: '345600',
    ReceiveMessageWaitTimeSeconds: '0',
    SqsManagedSseEnabled: 'true',
    VisibilityTimeout: '30',
    ...more,
  };
  return [
    [`sqs get-queue-attributes --queue-url ${queueUrl(name)} --attribute-names All`, { Attributes }],
    [`sqs list-queue-tags --queue-url ${queueUrl(name)}`, {}],
  ];
}

function roleCalls(RoleName: string): Call[] {
  const Role = {
    Path: '/',
    RoleName,
    RoleId: `AROA-${RoleName}`,
    Arn: roleArn(RoleName),
    AssumeRolePolicyDocument: JSON.parse(TRUST),
    MaxSessionDuration: 3600,
  };
  return [
    [`iam get-role --role-name ${RoleName}`, { Role }],
    [`iam list-attached-role-policies --role-name ${RoleName}`, { AttachedPolicies: [] }],
    [`iam list-role-policies --role-name ${RoleName}`, { PolicyNames: ['read'] }],
    [
      `iam get-role-policy --role-name ${RoleName} --policy-name read`,
      { RoleName, PolicyName: 'read', PolicyDocument: readPolicy(RoleName) },
    ],
  ];
}

/** One file for each call, as the script saves them. */
export function discoveryOf(resources: number, folder: string): Files {
  const names = services(resources).map((n) => `service-${n}`);
  const calls: Call[] = [
    ['s3api list-buckets', { Buckets: names.map((name) => ({ Name: `${name}-data` })) }],
    ...names.flatMap((name) => [
      ...bucketCalls(name),
      ...queueCalls(`${name}-dead`),
      ...queueCalls(`${name}-work`, { RedrivePolicy: redrive(name) }),
      ...roleCalls(name),
    ]),
  ];
  const files = calls.map(([command, reply], index) => {
    const outcome = typeof reply === 'string' ? { error: reply } : { answer: { reply } };
    return [`${folder}/calls/${index}.json`, JSON.stringify({ region, args: command.split(' '), ...outcome })];
  });
  const marker = { formatVersion: 3, account, defaultRegion: region, finished: true, startedAt: new Date() };
  return { [`${folder}/ack-adopt-discovery`]: JSON.stringify(marker), ...Object.fromEntries(files) };
}
