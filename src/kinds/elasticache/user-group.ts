import { bySpec, defineKind } from '../../mapping/index.js';
import { asReported, nameAndArn, tagsOf } from './common.js';

const DESCRIBE = 'elasticache describe-user-groups --user-group-id {userGroupID}';

export default defineKind('elasticache', 'UserGroup', {
  facts: nameAndArn('userGroupID', 'usergroup', 'userGroupID'),
  identity: bySpec('userGroupID'),
  ifOmitted: {
    erased: { userIDs: 'remove the users that are not listed' },
    rewritten: ['engine'],
    // The controller never reads them, so it sees no difference.
    ignored: ['tags'],
  },
  shared: ['userIDs'],
  normalise: { engine: asReported, userGroupID: asReported },
  references: { userIDs: 'elasticache/User' },

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_user_group',
        attributes: { id: 'userGroupID', user_group_id: 'userGroupID', arn: 'arn' },
      },
    ],
    folds: { aws_elasticache_user_group_association: { via: 'user_group_id', rules: { user_id: 'userIDs' } } },
  },

  cloudformation: {
    sources: [{ type: 'AWS::ElastiCache::UserGroup', attributes: { Ref: 'userGroupID', Arn: 'arn' } }],
  },

  live: {
    find: [{ call: 'elasticache describe-user-groups', each: 'UserGroups[].UserGroupId', as: 'userGroupID' }],
    reads: [{ call: DESCRIBE, pick: 'UserGroups[0]', absent: ['UserGroupNotFound'] }, tagsOf(DESCRIBE, 'UserGroups')],
  },
});
