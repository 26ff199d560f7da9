import type { Read } from '../../mapping/index.js';

/** DocumentDB shares its API, its names and its ARNs with RDS and Neptune, so a reply may hold theirs too. */
export const OF_DOCUMENTDB = "[?Engine=='docdb']";

/** `arnPath` finds the resource's ARN in the reply to `describe`. */
export function tagsOf(describe: string, arnPath: string): Read {
  return {
    as: 'Tags',
    using: { call: describe, each: arnPath, as: 'arn' },
    call: 'docdb list-tags-for-resource --resource-name {arn}',
    pick: 'TagList',
  };
}
