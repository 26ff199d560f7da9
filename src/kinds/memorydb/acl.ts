import { bySpec, type CheckContext, defineKind, erases, type Input } from '../../mapping/index.js';
import { asReported } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'memorydb describe-acls';
const DESCRIBE = `${LIST} --acl-name {name}`;

function isChanging(_: Input, { live }: CheckContext): string | undefined {
  const isPending = live
    ?.get('PendingChanges')
    .entries()
    .some(([, users]) => users.isSet());
  return isPending
    ? 'Its users are being changed, and ACK would undo that. Discover again once it is done.'
    : undefined;
}

export default defineKind('ACL', {
  facts: nameAndArn('acl'),
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^open-access$/ } },
  fields: {
    name: { normalise: asReported },
    userNames: {
      ifOmitted: erases('remove the users that are not listed'),
      evidence: 'discovery-or-trust',
      refersTo: 'memorydb/User',
    },
  },
  holds: [isChanging],

  terraform: { sources: [{ type: 'aws_memorydb_acl', attributes: { id: 'name', name: 'name', arn: 'arn' } }] },

  cloudformation: {
    sources: [{ type: 'AWS::MemoryDB::ACL', attributes: { Ref: 'name', Arn: 'arn' }, rules: { ACLName: 'name' } }],
  },

  live: {
    find: [{ call: LIST, each: 'ACLs[].Name', as: 'name' }],
    reads: [{ call: DESCRIBE, pick: 'ACLs[0]', absent: ['ACLNotFoundFault'] }, tagsOf(DESCRIBE, 'ACLs')],
    match: ['userNames'],
  },
});
