import { defineService } from '../../mapping/index.js';
import group from './group.js';
import instanceProfile from './instance-profile.js';
import openIdConnectProvider from './open-id-connect-provider.js';
import policy from './policy.js';
import role from './role.js';
import serviceLinkedRole from './service-linked-role.js';
import user from './user.js';

/** The roles that pods and clusters assume. */
const TRUSTS_KUBERNETES = /eks\.amazonaws\.com|oidc\.eks\./;

export default defineService('iam', {
  tier: 'access',
  kinds: [role, policy, user, group, instanceProfile, openIdConnectProvider, serviceLinkedRole],
  isPartOfCluster: (kind, spec) => kind === 'Role' && TRUSTS_KUBERNETES.test(String(spec.assumeRolePolicyDocument)),
  underliesClusters: true,
});
