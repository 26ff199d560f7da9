import { ackArn, type CheckContext, type Fact, type Input, type Read, type Step } from '../../mapping/index.js';

/** Athena has no code of its own for a workgroup or a catalog that does not exist. */
export const NOT_FOUND = ['InvalidRequestException'];

function arnOf(resourceType: string): string {
  return `arn:{partition}:athena:{region}:{account}:${resourceType}/{name}`;
}

export function nameAndArn(resourceType: string): Record<string, Fact> {
  return { name: { spec: 'name', partOf: { arn: /[^/]+$/ } }, arn: ackArn({ built: arnOf(resourceType) }) };
}

export function readTags(resourceType: string): Read {
  return { as: 'Tags', call: `athena list-tags-for-resource --resource-arn ${arnOf(resourceType)}`, pick: 'Tags' };
}

export function eachWorkGroup(as: string): Step {
  return { call: 'athena list-work-groups', each: 'WorkGroups[].Name', as };
}

export function inAnotherPartition(_: Input, { input, text }: CheckContext): string | undefined {
  const partition = input(text('{partition}')).string();
  if (partition === 'aws') return undefined;
  return `The controller asks for its tags by an ARN that starts with arn:aws:, so it cannot read it in ${partition}.`;
}
