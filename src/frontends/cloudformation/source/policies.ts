import { printableText } from '../../../model/value.js';
import { field, type Syntax } from './syntax.js';

export const POLICIES = ['DeletionPolicy', 'UpdateReplacePolicy'] as const;
export type Policy = (typeof POLICIES)[number];

/** CDK adds it after every Aspect has run, and nothing in AWS stands behind it. */
export const CDK_METADATA = 'AWS::CDK::Metadata';

/** The policies under which CloudFormation may delete the resource. Only a literal value counts. */
export function lackingPolicies(declaration: Syntax | undefined): Policy[] {
  return POLICIES.filter((policy) => {
    const value = printableText(field(declaration, policy));
    return value !== 'Retain' && !(value === 'RetainExceptOnCreate' && policy === 'DeletionPolicy');
  });
}
