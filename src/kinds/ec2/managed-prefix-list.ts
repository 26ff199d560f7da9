import {
  ackArn,
  byAdoptionFields,
  type CheckContext,
  defineKind,
  erases,
  type Input,
  together,
  type Writer,
} from '../../mapping/index.js';
import { FIXED, skipUnlessOurs } from '../common-rules.js';
import { UPDATING_FUNCTION } from '../common-writers.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const PRESENT = "State!='delete-complete' && State!='delete-in-progress'";
const lists = listing('describe-managed-prefix-lists', `PrefixLists[?${PRESENT}]`, 'PrefixListId');

const PAGE = 100;

const IPAM: Writer = (_, { live }) =>
  live?.get('IpamPrefixListResolverTargetId').isSet() ? "IPAM's prefix list resolver" : undefined;

/** By its size alone: without discovery, the entries may be those of a controller's first page. */
function longerThanAPage(spec: Input, { live }: CheckContext): string | undefined {
  const size = live ? spec.get('entries').items().length : (spec.get('maxEntries').number() ?? 0);
  if (size <= PAGE) return undefined;
  return `The controller reads only the first ${PAGE} entries, and would add any others again at every pass.`;
}

export default defineKind('ManagedPrefixList', {
  facts: {
    id: { status: 'id', partOf: { arn: /[^/]+$/ } },
    name: { spec: 'name' },
    arn: ackArn({ ...ec2Arn('prefix-list'), live: 'PrefixListArn' }),
  },
  identity: byAdoptionFields({ id: 'id' }),
  awsOwned: { facts: { name: /^com\.amazonaws\./ } },
  fields: {
    entries: {
      ifOmitted: erases('remove the entries that are not listed, from every rule and route that uses the list'),
      // In any order but AWS's, they cause a ModifyManagedPrefixList at every pass.
      evidence: 'discovery',
      writtenBy: [IPAM, UPDATING_FUNCTION],
    },
    maxEntries: 'rewritten',
    name: 'rewritten',
    addressFamily: FIXED,
  },
  skip: skipUnlessOurs('OwnerId'),
  holds: [longerThanAPage],

  terraform: {
    sources: [{ type: 'aws_ec2_managed_prefix_list', attributes: { id: 'id', name: 'name', arn: 'arn' } }],
    folds: {
      ...TAG_FOLD,
      aws_ec2_managed_prefix_list_entry: {
        parent: 'prefix_list_id',
        rules: {
          'cidr + description': together('entries', (entry) => ({
            cidr: entry.get('cidr'),
            description: entry.get('description'),
          })),
        },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::PrefixList',
        attributes: { Ref: 'id', PrefixListId: 'id', Arn: 'arn' },
        rules: { PrefixListName: 'name' },
      },
    ],
  },

  live: {
    // AWS's own lists are long, and none of them is the source's.
    find: [{ call: lists.read.call, each: `PrefixLists[?OwnerId!='AWS' && ${PRESENT}].PrefixListId`, as: 'id' }],
    reads: [
      lists.read,
      { as: 'Entries', call: 'ec2 get-managed-prefix-list-entries --prefix-list-id {id}', pick: 'Entries' },
    ],
    rules: { PrefixListName: 'name' },
    match: ['addressFamily'],
    lookups: ['ec2 describe-managed-prefix-lists --filters Name=prefix-list-name,Values={name}'],
  },
});
