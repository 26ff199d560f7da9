import { defineService } from '../../mapping/index.js';
import accessEntry from './access-entry.js';
import addon from './addon.js';
import cluster from './cluster.js';
import fargateProfile from './fargate-profile.js';
import identityProviderConfig from './identity-provider-config.js';
import nodegroup from './nodegroup.js';
import podIdentityAssociation from './pod-identity-association.js';

export default defineService('eks', {
  tier: 'workload',
  kinds: [accessEntry, addon, cluster, fargateProfile, identityProviderConfig, nodegroup, podIdentityAssociation],
  isPartOfCluster: () => true,
});
