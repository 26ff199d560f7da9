import { ackArn, type Fact, type Read } from '../../mapping/index.js';

/** `type` is the resource's word in an ARN. */
export function nameAndArn(type: string): Record<string, Fact> {
  return {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: `arn:{partition}:memorydb:{region}:{account}:${type}/{name}`, live: 'ARN' }),
  };
}

/** The tags of the resource that `describe` lists under `list`. */
export function tagsOf(describe: string, list: string): Read {
  return {
    as: 'Tags',
    using: { call: describe, each: `${list}[].ARN`, as: 'arn' },
    call: 'memorydb list-tags --resource-arn {arn}',
    pick: 'TagList',
  };
}
