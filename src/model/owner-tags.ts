/** CloudFormation stamps these on what it makes, so a resource of any flavour can be told from a stack's. */
export const STACK_NAME_TAG = 'aws:cloudformation:stack-name';
export const LOGICAL_ID_TAG = 'aws:cloudformation:logical-id';

/** Whether the tags name the deployment that a resource belongs to. */
export function namesAnOwner(tags: ReadonlyMap<string, string>): boolean {
  return tags.has(STACK_NAME_TAG);
}
