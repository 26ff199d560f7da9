import { all, bySpec, defineKind, into, toolOnly, withheld } from '../../mapping/index.js';
import { asReported } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const DESCRIBE = 'elasticache describe-users --user-id {userID}';
const UNTOUCHED = 'Adoption leaves the passwords, and the way the user signs in, as they are.';

export default defineKind('User', {
  facts: nameAndArn('userID', 'user', 'userID'),
  identity: bySpec('userID'),
  awsOwned: { facts: { userID: /^default$/ } },
  fields: {
    userID: { normalise: asReported },
    accessString: {
      ifOmitted: 'rewritten',
      // AWS expands it, and the controller compares the expanded text.
      evidence: 'discovery',
    },
    engine: { ifOmitted: 'rewritten', normalise: asReported },
    userName: 'rewritten',
    // The controller never reads them, so it sees no difference.
    tags: 'ignored',
    authenticationMode: withheld(UNTOUCHED),
    noPasswordRequired: withheld(UNTOUCHED),
    passwords: withheld(UNTOUCHED),
  },

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_user',
        attributes: { id: 'userID', user_id: 'userID', arn: 'arn' },
        rules: {
          ...all(['passwords', 'passwords_wo'], 'passwords'),
          authentication_mode: into('authenticationMode', { passwords: 'passwords' }),
          passwords_wo_version: toolOnly('It tells Terraform when to send the passwords.'),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElastiCache::User',
        attributes: { Ref: 'userID', Arn: 'arn' },
        rules: { Passwords: 'passwords', AuthenticationMode: into('authenticationMode', { Passwords: 'passwords' }) },
      },
    ],
  },

  live: {
    find: [{ call: 'elasticache describe-users', each: 'Users[].UserId', as: 'userID' }],
    reads: [{ call: DESCRIBE, pick: 'Users[0]', absent: ['UserNotFound'] }, tagsOf(DESCRIBE, 'Users')],
    match: ['userName'],
  },
});
