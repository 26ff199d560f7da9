import { defineService } from '../../mapping/index.js';
import cachePolicy from './cache-policy.js';
import distribution from './distribution.js';
import cloudFrontFunction from './function.js';
import originAccessControl from './origin-access-control.js';
import originRequestPolicy from './origin-request-policy.js';
import responseHeadersPolicy from './response-headers-policy.js';
import vpcOrigin from './vpc-origin.js';

export default defineService('cloudfront', {
  tier: 'workload',
  kinds: [
    distribution,
    originAccessControl,
    cachePolicy,
    originRequestPolicy,
    responseHeadersPolicy,
    cloudFrontFunction,
    vpcOrigin,
  ],
});
