import { ackArn, type CheckContext, type Fact, type FieldOptions, type Input, type Read } from '../../mapping/index.js';
import type { Skip } from '../../model/estate.js';
import { ANOTHER_OWNER } from '../common-rules.js';

export const NOT_FOUND = ['ResourceNotFoundException'];

/** Resolver has a rule of its own for the internet, and associates every VPC with it. */
export const AUTODEFINED = /^rslvr-autodefined-/;

/** A name is optional and need not be unique, so it is no fact. Where the source has none, only evidence can tell. */
export const OPTIONAL_NAME: FieldOptions = {
  ifOmitted: 'rewritten',
  default: () => ({ is: 'unknown', why: { cause: 'computed', message: 'the IaC tool may have made one up' } }),
};

function arnOf(resourceType: string): string {
  return `arn:{partition}:route53resolver:{region}:{account}:${resourceType}/{id}`;
}

export function idAndArn(resourceType: string): Record<string, Fact> {
  return {
    id: { status: 'id', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: arnOf(resourceType), live: 'Arn' }),
  };
}

export function readTags(resourceType: string): Read {
  const call = `route53resolver list-tags-for-resource --resource-arn ${arnOf(resourceType)}`;
  return { as: 'Tags', call, pick: 'Tags' };
}

export function skipIfSharedWithUs(_: Input, { live }: CheckContext): Skip | undefined {
  return live?.get('ShareStatus').string() === 'SHARED_WITH_ME' ? ANOTHER_OWNER : undefined;
}
