import { bySpec, defineKind, erases } from '../../mapping/index.js';
import { asReported } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const DESCRIBE = 'elasticache describe-user-groups --user-group-id {userGroupID}';

export default defineKind('UserGroup', {
  facts: nameAndArn('userGroupID', 'usergroup', 'userGroupID'),
  identity: bySpec('userGroupID'),
  fields: {
    userGroupID: { normalise: asReported },
    userIDs: {
      ifOmitted: erases('remove the users that are not listed'),
      evidence: 'discovery-or-trust',
      refersTo: 'elasticache/User',
    },
    engine: { ifOmitted: 'rewritten', normalise: asReported },
    // The controller never reads them, so it sees no difference.
    tags: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_user_group',
        attributes: { id: 'userGroupID', user_group_id: 'userGroupID', arn: 'arn' },
      },
    ],
    folds: { aws_elasticache_user_group_association: { parent: 'user_group_id', rules: { user_id: 'userIDs' } } },
  },

  cloudformation: {
    sources: [{ type: 'AWS::ElastiCache::UserGroup', attributes: { Ref: 'userGroupID', Arn: 'arn' } }],
  },

  live: {
    find: [{ call: 'elasticache describe-user-groups', each: 'UserGroups[].UserGroupId', as: 'userGroupID' }],
    reads: [{ call: DESCRIBE, pick: 'UserGroups[0]', absent: ['UserGroupNotFound'] }, tagsOf(DESCRIBE, 'UserGroups')],
  },
});
