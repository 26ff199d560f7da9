import { defineService } from '../../mapping/index.js';
import acl from './acl.js';
import cluster from './cluster.js';
import parameterGroup from './parameter-group.js';
import snapshot from './snapshot.js';
import subnetGroup from './subnet-group.js';
import user from './user.js';

export default defineService('memorydb', {
  tier: 'data',
  kinds: [acl, cluster, parameterGroup, snapshot, subnetGroup, user],
});
