import { entryOf, type Fact, type Fold, type Input, type Read, type Step, together } from '../../mapping/index.js';

/** One call lists every resource of a Kind in the region, so the same reply both finds and reads them. */
export function listing(operation: string, list: string, idMember: string): { find: Step[]; read: Read } {
  const call = `ec2 ${operation}`;
  return {
    find: [{ call, each: `${list}.${idMember}`, as: 'id' }],
    read: { call, pick: list, where: { [idMember]: '{id}' } },
  };
}

/** Most EC2 Kinds leave the ARN out of their status. */
export function ec2Arn(resourceType: string): Fact {
  return { built: `arn:{partition}:ec2:{region}:{account}:${resourceType}/{id}` };
}

/** Set, or unknown. Unlike `isSet`, it lets an unknown pass through with its derivation. */
export function isGiven(input: Input): boolean {
  return input.value?.is === 'unknown' || input.isSet();
}

/** `aws_ec2_tag` puts one tag on any EC2 resource. */
export const TAG_FOLD: Readonly<Record<string, Fold>> = {
  aws_ec2_tag: {
    parent: 'resource_id',
    rules: {
      'key + value': together('tags', (tag) =>
        entryOf(tag, 'key', 'value').map(([key, value]) => ({ key, value: value.take() })),
      ),
    },
  },
};
