import group from './group.js';
import instanceProfile from './instance-profile.js';
import openIdConnectProvider from './open-id-connect-provider.js';
import policy from './policy.js';
import role from './role.js';
import serviceLinkedRole from './service-linked-role.js';
import user from './user.js';

export default [role, policy, user, group, instanceProfile, openIdConnectProvider, serviceLinkedRole];
