import { byAdoptionFields, defineKind, erases, into } from '../../mapping/index.js';
import { FORWARDED, livePolicy, namedFacts, needsWholeConfiguration, under } from './common.js';

export default defineKind('OriginRequestPolicy', {
  facts: namedFacts('originRequestPolicyConfig', 'origin-request-policy'),
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  awsOwned: { facts: { name: /^Managed-/ } },
  fields: {
    originRequestPolicyConfig: erases('replace the whole policy'),
  },
  holds: [needsWholeConfiguration],

  terraform: {
    sources: [
      {
        type: 'aws_cloudfront_origin_request_policy',
        attributes: { id: 'id', name: 'name', arn: 'arn' },
        rules: under('originRequestPolicyConfig', {
          name: 'name',
          comment: 'comment',
          cookies_config: 'cookiesConfig',
          headers_config: 'headersConfig',
          query_strings_config: 'queryStringsConfig',
        }),
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CloudFront::OriginRequestPolicy',
        attributes: { Ref: 'id', Id: 'id' },
        rules: { OriginRequestPolicyConfig: into('originRequestPolicyConfig', FORWARDED) },
      },
    ],
  },

  live: livePolicy('origin-request-policy', 'OriginRequestPolicy'),
});
