import { type Doubt, type DoubtContext, pointers, sideEffectOf } from '../../mapping/index.js';
import { grantsToAnyone } from '../resource-policy.js';

const LOG_SENDERS = pointers(
  {
    aws_flow_log: 'log_destination',
    aws_msk_cluster: 'logging_info.broker_logs.s3.bucket',
    aws_pipes_pipe: 'log_configuration.s3_log_destination.bucket_name',
    aws_route53_resolver_query_log_config: 'destination_arn',
    aws_wafv2_web_acl_logging_configuration: 'log_destination_configs',
    'AWS::EC2::FlowLog': 'LogDestination',
    'AWS::MSK::Cluster': 'LoggingInfo.BrokerLogs.S3.Bucket',
    'AWS::Pipes::Pipe': 'LogConfiguration.S3LogDestination.BucketName',
    'AWS::Route53Resolver::ResolverQueryLoggingConfig': 'DestinationArn',
    'AWS::WAFv2::LoggingConfiguration': 'LogDestinationConfigs',
  },
  { nameIn: /^[^/]+/ },
);

const DISTRIBUTIONS = pointers(
  {
    aws_cloudfront_distribution: 'logging_config.bucket',
    'AWS::CloudFront::Distribution': 'DistributionConfig.Logging.Bucket',
  },
  { nameIn: /^.+(?=\.s3[.-])/ },
);

const ACL_USERS = [
  ...DISTRIBUTIONS,
  ...pointers({ aws_s3_bucket_acl: 'bucket' }),
  ...pointers(
    { aws_s3_object: 'bucket', aws_s3_bucket_object: 'bucket', aws_s3_object_copy: 'bucket' },
    { ifSet: 'acl' },
  ),
];

export const logDeliveryPolicy = sideEffectOf(LOG_SENDERS, 'adds statements for log delivery to its policy');

const cloudFrontGrant = sideEffectOf(DISTRIBUTIONS, 'adds a grant for log delivery to its ACL');

/** The controller leaves grants alone, unless it has a canned ACL to put back. */
export const logDeliveryGrant: Doubt = (acl, context) => (acl.isSet() ? cloudFrontGrant(acl, context) : undefined);

const backupEvents = sideEffectOf(
  pointers({ aws_backup_selection: 'resources', 'AWS::Backup::BackupSelection': 'BackupSelection.Resources' }),
  'may send its events to EventBridge, for continuous backups',
);

/** The controller leaves EventBridge alone, unless it has other notifications to put back. */
export const backupNotification: Doubt = (notification, context) =>
  notification.isSet() ? backupEvents(notification, context) : undefined;

/** What the source does that the defaults of a new bucket would refuse, or make useless. */
function signOfAge({ spec, attributes, namerAt }: DoubtContext): string | undefined {
  if (grantsToAnyone(spec.get('policy')).length > 0) return 'its policy grants access to anyone';
  if (spec.has('website') && !spec.get('website').has('redirectAllRequestsTo')) return 'it is a website';
  if (/^(public|authenticated)-/.test(spec.get('acl').string() ?? '')) return 'its ACL is public';
  if (spec.get('publicAccessBlock.ignorePublicACLs').boolean() === false) return 'it honours public ACLs';
  if (spec.has('ownershipControls')) return undefined;

  const setsAcl = ['acl', 'grant', 'AccessControl'].some((attribute) => attributes.get(attribute).isSet());
  if (setsAcl || spec.has('acl')) return 'it has an ACL';
  const user = namerAt(ACL_USERS);
  return user && `${user} may need its ACLs`;
}

/** Until April 2023 a new bucket had neither a public access block nor ownership controls. */
export const olderThanDefault: Doubt = (field, context) => {
  const sign = field.value ? undefined : signOfAge(context);
  return (
    sign &&
    `The default that S3 has had since April 2023 does not fit, since ${sign}. With it, ACK could lock readers out.`
  );
};
