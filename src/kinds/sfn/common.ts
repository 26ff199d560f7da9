import { ackArn, type Fact, type Read } from '../../mapping/index.js';

export function factsOf(resourceType: string): Record<string, Fact> {
  return {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: `arn:{partition}:states:{region}:{account}:${resourceType}:{name}` }),
  };
}

export const READ_TAGS: Read = {
  as: 'Tags',
  call: 'stepfunctions list-tags-for-resource --resource-arn {arn}',
  pick: 'tags',
  absent: ['ResourceNotFound'],
};
