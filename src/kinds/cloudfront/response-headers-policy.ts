import { byAdoptionFields, defineKind, erases } from '../../mapping/index.js';
import { livePolicy, namedFacts, needsWholeConfiguration, under } from './common.js';

export default defineKind('ResponseHeadersPolicy', {
  facts: namedFacts('responseHeadersPolicyConfig', 'response-headers-policy'),
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  awsOwned: { facts: { name: /^Managed-/ } },
  fields: {
    responseHeadersPolicyConfig: erases('replace the whole policy'),
  },
  holds: [needsWholeConfiguration],

  terraform: {
    sources: [
      {
        type: 'aws_cloudfront_response_headers_policy',
        attributes: { id: 'id', name: 'name', arn: 'arn' },
        rules: under('responseHeadersPolicyConfig', {
          name: 'name',
          comment: 'comment',
          cors_config: 'corsConfig',
          custom_headers_config: 'customHeadersConfig',
          remove_headers_config: 'removeHeadersConfig',
          security_headers_config: 'securityHeadersConfig',
          server_timing_headers_config: 'serverTimingHeadersConfig',
        }),
      },
    ],
  },

  cloudformation: {
    sources: [{ type: 'AWS::CloudFront::ResponseHeadersPolicy', attributes: { Ref: 'id', Id: 'id' } }],
  },

  live: livePolicy('response-headers-policy', 'ResponseHeadersPolicy'),
});
