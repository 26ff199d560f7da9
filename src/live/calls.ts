import { tagsPathOf } from '../mapping/fields.js';
import type { Kind } from '../mapping/kind.js';
import type { Read } from '../mapping/live.js';
import type { TagFilter } from '../model/selection.js';

export const TAGGING = ['resourcegroupstaggingapi', 'get-resources'] as const;
export const LIST_STACKS = ['cloudformation', 'list-stacks'] as const;

export function taggedCall(tags: readonly TagFilter[]): string[] {
  const filters = tags.map(({ key, values }) => (values.length > 0 ? { Key: key, Values: values } : { Key: key }));
  return [...TAGGING, '--tag-filters', JSON.stringify(filters)];
}

/** Some Kinds' reads leave out the tags, which say who owns a resource. */
export function tagsOfArnCall(arn: string): string[] {
  return [...TAGGING, '--resource-arn-list', arn];
}

/**
 * The tagging API leaves out IAM's roles and users and Auto Scaling groups, and shows other global resources in one
 * region only. These Kinds are listed by their own service instead. A bucket is shown in its own region.
 */
export function isListedByItsService(kind: Kind): boolean {
  const isMissed = kind.foundInAnyRegion ? kind.service !== 's3' : kind.service === 'autoscaling';
  return isMissed && tagsPathOf(kind) !== undefined;
}

/** The fewest of a Kind's reads that show whether a resource exists, and its tags. */
export function tagReads({ live: { reads, tags = 'Tags' } }: Kind): readonly [Read, ...Read[]] {
  const [first, ...others] = reads;
  return [first, ...others.filter(({ as }) => as === tags)];
}
