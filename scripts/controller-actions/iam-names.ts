/** The prefix of a controller's IAM actions, where that is not the controller's name. */
export const PREFIXES: Readonly<Record<string, string>> = {
  apigatewayv2: 'apigateway',
  applicationautoscaling: 'application-autoscaling',
  cloudwatchlogs: 'logs',
  cognitoidentityprovider: 'cognito-idp',
  documentdb: 'rds',
  efs: 'elasticfilesystem',
  elbv2: 'elasticloadbalancing',
  eventbridge: 'events',
  networkfirewall: 'network-firewall',
  opensearchserverless: 'aoss',
  opensearchservice: 'es',
  prometheusservice: 'aps',
  s3control: 's3',
  sfn: 'states',
};

/** S3 names a bucket's settings otherwise in IAM than in its API. */
const S3_SETTINGS: Readonly<Record<string, string>> = {
  BucketAccelerateConfiguration: 'AccelerateConfiguration',
  BucketAnalyticsConfiguration: 'AnalyticsConfiguration',
  BucketCors: 'BucketCORS',
  BucketEncryption: 'EncryptionConfiguration',
  BucketIntelligentTieringConfiguration: 'IntelligentTieringConfiguration',
  BucketInventoryConfiguration: 'InventoryConfiguration',
  BucketLifecycle: 'LifecycleConfiguration',
  BucketLifecycleConfiguration: 'LifecycleConfiguration',
  BucketMetricsConfiguration: 'MetricsConfiguration',
  BucketNotificationConfiguration: 'BucketNotification',
  BucketOwnershipControls: 'BucketOwnershipControls',
  BucketReplication: 'ReplicationConfiguration',
  BucketTagging: 'BucketTagging',
  ObjectLockConfiguration: 'BucketObjectLockConfiguration',
  PublicAccessBlock: 'BucketPublicAccessBlock',
};

/** The operations that need something other than the action of their own name. */
const IRREGULAR: Readonly<Record<string, readonly string[]>> = {
  'cloudfront:CreateDistributionWithTags': ['cloudfront:CreateDistribution', 'cloudfront:TagResource'],
  'elasticfilesystem:DescribeMountTargetSecurityGroups': [
    'elasticfilesystem:DescribeMountTargetSecurityGroups',
    'ec2:DescribeNetworkInterfaceAttribute',
  ],
  'lambda:GetFunction': ['lambda:GetFunction', 'lambda:ListTags'],
  's3:HeadBucket': ['s3:ListBucket'],
  's3:ListBuckets': ['s3:ListAllMyBuckets'],
  's3:ListDirectoryBuckets': ['s3express:ListAllMyDirectoryBuckets'],
};

/** API Gateway has one action for each HTTP method. Which one tags a resource differs between its two APIs. */
const GATEWAY_METHODS: Readonly<Record<string, readonly string[]>> = {
  Get: ['GET'],
  Create: ['POST'],
  Update: ['PATCH'],
  Delete: ['DELETE'],
  Untag: ['DELETE'],
};

/** The IAM actions that an operation of an AWS API needs. */
export function actionsOf(prefix: string, operation: string): readonly string[] {
  const [, verb = '', noun = ''] = /^([A-Z][a-z]+)(.*)$/.exec(operation) ?? [];
  if (prefix === 'apigateway') return (GATEWAY_METHODS[verb] ?? ['POST', 'PUT']).map((method) => `${prefix}:${method}`);
  const setting = prefix === 's3' && S3_SETTINGS[noun.replace(/(?<=Configuration)s$/, '')];
  // Listing a setting counts as getting it, and deleting it as putting it.
  if (setting) return [`s3:${verb === 'Get' || verb === 'List' ? 'Get' : 'Put'}${setting}`];
  return IRREGULAR[`${prefix}:${operation}`] ?? [`${prefix}:${operation}`];
}
