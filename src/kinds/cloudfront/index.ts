import cachePolicy from './cache-policy.js';
import distribution from './distribution.js';
import cloudFrontFunction from './function.js';
import originAccessControl from './origin-access-control.js';
import originRequestPolicy from './origin-request-policy.js';
import responseHeadersPolicy from './response-headers-policy.js';

export default [
  distribution,
  originAccessControl,
  cachePolicy,
  originRequestPolicy,
  responseHeadersPolicy,
  cloudFrontFunction,
];
