import { byAdoptionFields, defineKind, erases, into } from '../../mapping/index.js';
import { FORWARDED, livePolicy, namedFacts, needsWholeConfiguration, under } from './common.js';

export default defineKind('CachePolicy', {
  facts: namedFacts('cachePolicyConfig', 'cache-policy'),
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  awsOwned: { facts: { name: /^Managed-/ } },
  fields: {
    cachePolicyConfig: erases('replace the whole policy'),
  },
  holds: [needsWholeConfiguration],

  terraform: {
    sources: [
      {
        type: 'aws_cloudfront_cache_policy',
        attributes: { id: 'id', name: 'name', arn: 'arn' },
        rules: under('cachePolicyConfig', {
          name: 'name',
          comment: 'comment',
          default_ttl: 'defaultTTL',
          max_ttl: 'maxTTL',
          min_ttl: 'minTTL',
          parameters_in_cache_key_and_forwarded_to_origin: 'parametersInCacheKeyAndForwardedToOrigin',
        }),
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CloudFront::CachePolicy',
        attributes: { Ref: 'id', Id: 'id' },
        rules: {
          CachePolicyConfig: into('cachePolicyConfig', {
            ParametersInCacheKeyAndForwardedToOrigin: into('parametersInCacheKeyAndForwardedToOrigin', FORWARDED),
          }),
        },
      },
    ],
  },

  live: livePolicy('cache-policy', 'CachePolicy'),
});
