import { all, cannotExpress, convert, into, type Rule, type Rules, toolOnly, unless } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { under } from './common.js';

const ANYCAST = cannotExpress('an anycast IP list');
const GRPC = cannotExpress('gRPC');
const HTTP_VERSION = cannotExpress('the HTTP version towards an origin');
const BY_MEDIA_QUALITY = cannotExpress(
  'origin selection by media quality',
  (criteria) => (criteria.string() ?? 'default') !== 'default',
);

/** The API has a flag beside the list. */
function trusted(to: string): Rule {
  return convert(to, (signers) => ({ enabled: signers.isSet(), items: signers }));
}

const LOG_BUCKET = ['bucket', convert('enabled', ({ value }) => value?.is !== 'string' || value.value !== '')];

const TERRAFORM_BEHAVIOR: Rules = {
  allowed_methods: 'allowedMethods.items',
  cached_methods: 'allowedMethods.cachedMethods.items',
  forwarded_values: into('forwardedValues', {
    cookies: into('cookies', { whitelisted_names: 'whitelistedNames.items' }),
    headers: 'headers.items',
    query_string_cache_keys: 'queryStringCacheKeys.items',
  }),
  function_association: 'functionAssociations.items',
  lambda_function_association: into('lambdaFunctionAssociations.items', { lambda_arn: 'lambdaFunctionARN' }),
  trusted_key_groups: trusted('trustedKeyGroups'),
  trusted_signers: trusted('trustedSigners'),
  'grpc_config.enabled': GRPC,
};

export const TERRAFORM: Rules = {
  ...under('distributionConfig', {
    aliases: 'aliases.items',
    cache_tag_config: 'cacheTagConfig',
    comment: 'comment',
    connection_function_association: 'connectionFunctionAssociation',
    continuous_deployment_policy_id: 'continuousDeploymentPolicyID',
    custom_error_response: into('customErrorResponses.items', { response_code: unless(0, 'responseCode') }),
    default_cache_behavior: into('defaultCacheBehavior', TERRAFORM_BEHAVIOR),
    default_root_object: 'defaultRootObject',
    enabled: 'enabled',
    http_version: 'httpVersion',
    is_ipv6_enabled: 'isIPV6Enabled',
    logging_config: into('logging', { bucket: LOG_BUCKET }),
    ordered_cache_behavior: into('cacheBehaviors.items', TERRAFORM_BEHAVIOR),
    origin: into('origins.items', {
      origin_id: 'id',
      custom_header: into('customHeaders.items', { name: 'headerName', value: 'headerValue' }),
      custom_origin_config: into('customOriginConfig', { origin_ssl_protocols: 'originSSLProtocols.items' }),
      response_completion_timeout: unless(0, 'responseCompletionTimeout'),
    }),
    origin_group: into('originGroups.items', {
      origin_id: 'id',
      'failover_criteria.status_codes': 'failoverCriteria.statusCodes.items',
      member: 'members.items',
    }),
    price_class: 'priceClass',
    'restrictions.geo_restriction': into('restrictions.geoRestriction', { locations: 'items' }),
    staging: 'staging',
    viewer_certificate: 'viewerCertificate',
    viewer_mtls_config: 'viewerMtlsConfig',
    web_acl_id: 'webACLID',
  }),
  anycast_ip_list_id: ANYCAST,
  retain_on_delete: ON_DELETE,
  wait_for_deployment: toolOnly('It makes Terraform wait.'),
};

const CLOUDFORMATION_BEHAVIOR: Rules = {
  AllowedMethods: 'allowedMethods.items',
  CachedMethods: 'allowedMethods.cachedMethods.items',
  ForwardedValues: into('forwardedValues', {
    Cookies: into('cookies', { WhitelistedNames: 'whitelistedNames.items' }),
    Headers: 'headers.items',
    QueryStringCacheKeys: 'queryStringCacheKeys.items',
  }),
  FunctionAssociations: 'functionAssociations.items',
  LambdaFunctionAssociations: 'lambdaFunctionAssociations.items',
  TrustedKeyGroups: trusted('trustedKeyGroups'),
  TrustedSigners: trusted('trustedSigners'),
  'GrpcConfig.Enabled': GRPC,
};

const COUNT = toolOnly('The controller counts the items itself.');

export const CLOUDFORMATION: Rules = {
  DistributionConfig: into('distributionConfig', {
    ...all(['Aliases', 'CNAMEs'], 'aliases.items'),
    AnycastIpListId: ANYCAST,
    CacheBehaviors: into('cacheBehaviors.items', CLOUDFORMATION_BEHAVIOR),
    CustomErrorResponses: 'customErrorResponses.items',
    DefaultCacheBehavior: into('defaultCacheBehavior', CLOUDFORMATION_BEHAVIOR),
    IPV6Enabled: 'isIPV6Enabled',
    Logging: into('logging', { Bucket: LOG_BUCKET }),
    OriginGroups: into('originGroups', {
      Quantity: COUNT,
      Items: into('items', {
        FailoverCriteria: into('failoverCriteria', { StatusCodes: into('statusCodes', { Quantity: COUNT }) }),
        Members: into('members', { Quantity: COUNT }),
        SelectionCriteria: [BY_MEDIA_QUALITY, toolOnly('CloudFront selects by default.')],
      }),
    }),
    Origins: into('origins.items', {
      OriginCustomHeaders: 'customHeaders.items',
      CustomOriginConfig: into('customOriginConfig', {
        OriginSSLProtocols: 'originSSLProtocols.items',
        OriginHttpVersion: HTTP_VERSION,
      }),
      VpcOriginConfig: into('vpcOriginConfig', { OriginHttpVersion: HTTP_VERSION }),
    }),
    ...all(
      ['CustomOrigin', 'S3Origin'],
      convert('origins', (origin) => origin.refuse('is a legacy form that does not give the id of the origin')),
    ),
    'Restrictions.GeoRestriction': into('restrictions.geoRestriction', { Locations: 'items' }),
  }),
};

const LIVE_BEHAVIOR: Rules = { 'GrpcConfig.Enabled': GRPC };

export const LIVE: Rules = {
  DistributionConfig: into('distributionConfig', {
    AnycastIpListId: ANYCAST,
    CacheBehaviors: into('cacheBehaviors', { Items: into('items', LIVE_BEHAVIOR) }),
    DefaultCacheBehavior: into('defaultCacheBehavior', LIVE_BEHAVIOR),
    OriginGroups: into('originGroups', { Items: into('items', { SelectionCriteria: BY_MEDIA_QUALITY }) }),
  }),
};
