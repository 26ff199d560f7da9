import { bySpec, defineKind, into, noField, withheld } from '../../mapping/index.js';
import { asReported, COMPARED_WITH_AWS } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'memorydb describe-users';
const DESCRIBE = `${LIST} --user-name {name}`;
const UNTOUCHED = 'Adoption leaves the passwords as they are.';

export default defineKind('User', {
  facts: nameAndArn('user'),
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default$/ } },
  fields: {
    name: { normalise: asReported },
    // AWS expands it, and the controller compares the expanded text.
    accessString: COMPARED_WITH_AWS,
    // It is never read back, but every update sends it.
    authenticationMode: { ifOmitted: 'rewritten', members: { passwords: withheld(UNTOUCHED) } },
  },

  terraform: {
    sources: [
      {
        type: 'aws_memorydb_user',
        attributes: { id: 'name', user_name: 'name', arn: 'arn' },
        rules: {
          user_name: 'name',
          authentication_mode: into('authenticationMode', { passwords: noField(UNTOUCHED) }),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::MemoryDB::User',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: { UserName: 'name', AuthenticationMode: into('authenticationMode', { Passwords: noField(UNTOUCHED) }) },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'Users[].Name', as: 'name' }],
    reads: [{ call: DESCRIBE, pick: 'Users[0]', absent: ['UserNotFoundFault'] }, tagsOf(DESCRIBE, 'Users')],
    rules: { Authentication: into('authenticationMode') },
  },
});
