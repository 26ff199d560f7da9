import { ackArn, byAdoptionFields, defineKind, erases } from '../../mapping/index.js';
import { setting } from '../common-writers.js';
import { needsWholeConfiguration } from './common.js';
import { CLOUDFORMATION, LIVE, TERRAFORM } from './distribution-rules.js';

const ARN = 'arn:{partition}:cloudfront::{account}:distribution/{id}';
const MONITORING = 'The Distribution has no field for it, and the controller leaves it as it is.';
const IDENTITY = 'The controller has no Kind for an origin access identity. Distributions keep using it, so retain it.';

export default defineKind('Distribution', {
  facts: {
    id: { status: 'id', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: ARN, live: 'ARN' }),
    domainName: { status: 'domainName', live: 'DomainName' },
  },
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  fields: {
    distributionConfig: {
      ifOmitted: erases('replace the whole configuration'),
      writtenBy: [
        setting('Promoting its staging distribution', (spec) =>
          spec.get('distributionConfig.continuousDeploymentPolicyID').isSet(),
        ),
      ],
      members: {
        'viewerCertificate.acmCertificateARN': { refersTo: 'acm/Certificate' },
        // Origins often check such a header to tell CloudFront from other callers.
        'origins.items.customHeaders.items.headerValue': { confidential: 'always' },
      },
    },
  },
  holds: [needsWholeConfiguration],

  terraform: {
    sources: [
      {
        type: 'aws_cloudfront_distribution',
        attributes: { id: 'id', arn: 'arn', domain_name: 'domainName' },
        rules: TERRAFORM,
      },
    ],
    leavesAlone: {
      aws_cloudfront_monitoring_subscription: MONITORING,
      aws_cloudfront_origin_access_identity: IDENTITY,
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CloudFront::Distribution',
        attributes: { Ref: 'id', Id: 'id', DomainName: 'domainName' },
        rules: CLOUDFORMATION,
      },
    ],
    leavesAlone: {
      'AWS::CloudFront::MonitoringSubscription': MONITORING,
      'AWS::CloudFront::CloudFrontOriginAccessIdentity': IDENTITY,
    },
  },

  live: {
    find: [{ call: 'cloudfront list-distributions', each: 'DistributionList.Items[].Id', as: 'id' }],
    reads: [
      {
        call: 'cloudfront get-distribution --id {id}',
        pick: 'Distribution',
        absent: ['NoSuchDistribution'],
        digest: 'Distribution.DistributionConfig.Origins.Items[].CustomHeaders.Items[].HeaderValue',
      },
      { as: 'Tags', call: `cloudfront list-tags-for-resource --resource ${ARN}`, pick: 'Tags.Items' },
    ],
    rules: LIVE,
    match: ['distributionConfig.aliases', 'distributionConfig.comment', 'distributionConfig.origins.items.domainName'],
  },
});
