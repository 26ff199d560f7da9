import type { Input } from '../../mapping/index.js';

interface Grant {
  /** A group's URI, or a canonical user's id. */
  readonly grantee: string | undefined;
  readonly permission: string | undefined;
}

const EC2_BUNDLE_READER = '6aa5a366c34c1cbe25dc49211496e913e0351eb0e8c37aa3477e40942ec6b97c';

/** What each canned ACL grants besides the owner's full control. */
const CANNED = new Map([
  ['AllUsers READ', 'public-read'],
  ['AllUsers READ, AllUsers WRITE', 'public-read-write'],
  ['AuthenticatedUsers READ', 'authenticated-read'],
  ['LogDelivery READ_ACP, LogDelivery WRITE', 'log-delivery-write'],
  [`${EC2_BUNDLE_READER} READ`, 'aws-exec-read'],
]);

/** The canned ACL that the controller would see in these grants. It leaves any other grants alone. */
export function cannedAclOf(grants: readonly Grant[]): string | undefined {
  const others = grants.filter(({ permission }) => permission !== 'FULL_CONTROL');
  if (grants.length - others.length !== 1) return undefined;
  const described = others.map(({ grantee, permission }) => `${grantee?.split('/').at(-1)} ${permission}`);
  return CANNED.get(described.sort().join(', '));
}

/** On a bucket these all grant the same as no ACL, and the controller takes them so. */
export function isOwnerOnly({ value }: Input): boolean {
  return value?.is === 'string' && ['private', 'bucket-owner-read', 'bucket-owner-full-control'].includes(value.value);
}
