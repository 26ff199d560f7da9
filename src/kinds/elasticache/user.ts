import { all, bySpec, defineKind, into, toolOnly } from '../../mapping/index.js';
import { asReported, nameAndArn, tagsOf } from './common.js';

const DESCRIBE = 'elasticache describe-users --user-id {userID}';
const UNTOUCHED = 'Adoption leaves the passwords, and the way the user signs in, as they are.';

export default defineKind('elasticache', 'User', {
  facts: nameAndArn('userID', 'user', 'userID'),
  identity: bySpec('userID'),
  ifOmitted: {
    rewritten: ['accessString', 'engine', 'userName'],
    // The controller never reads them, so it sees no difference.
    ignored: ['tags'],
    withheld: { authenticationMode: UNTOUCHED, noPasswordRequired: UNTOUCHED, passwords: UNTOUCHED },
  },
  // AWS expands it, and the controller compares the expanded text.
  onlyDiscovered: ['accessString'],
  normalise: { engine: asReported, userID: asReported },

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
