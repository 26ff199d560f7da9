import { printableText, stringValue, unknownValue, type Value } from './value.js';

interface Partition {
  readonly name: string;
  readonly dnsSuffix: string;
}

const ARN = /^arn:[^:]+:[^:]*:([a-z\d-]*):(\d{12})?/;

const COMMERCIAL: Partition = { name: 'aws', dnsSuffix: 'amazonaws.com' };

const PARTITION_BY_REGION_PREFIX: readonly (readonly [string, Partition])[] = [
  ['cn-', { name: 'aws-cn', dnsSuffix: 'amazonaws.com.cn' }],
  ['us-gov-', { name: 'aws-us-gov', dnsSuffix: 'amazonaws.com' }],
  ['us-iso-', { name: 'aws-iso', dnsSuffix: 'c2s.ic.gov' }],
  ['us-isob-', { name: 'aws-iso-b', dnsSuffix: 'sc2s.sgov.gov' }],
  ['us-isof-', { name: 'aws-iso-f', dnsSuffix: 'csp.hci.ic.gov' }],
  ['eu-isoe-', { name: 'aws-iso-e', dnsSuffix: 'cloud.adc-e.uk' }],
  ['eusc-', { name: 'aws-eusc', dnsSuffix: 'amazonaws.eu' }],
];

export const PARTITIONS: readonly Partition[] = [COMMERCIAL, ...PARTITION_BY_REGION_PREFIX.map(([, one]) => one)];

function partitionOf(region: string): Partition {
  return PARTITION_BY_REGION_PREFIX.find(([prefix]) => region.startsWith(prefix))?.[1] ?? COMMERCIAL;
}

/** One property of the region's partition; unknown, for the same reason, when the region is. */
export function partitionValue(region: Value, property: keyof Partition): Value {
  if (region.is === 'string') return stringValue(partitionOf(region.value)[property]);
  return region.is === 'unknown' ? unknownValue(region.why) : regionValue(undefined);
}

export function regionValue(region: string | undefined): Value {
  if (region !== undefined) return stringValue(region);
  const [message, remedy] = ['the region is not given', 'Pass --region.'];
  return unknownValue({ cause: 'environment', message, remedy, blocker: { kind: 'region', cause: message, remedy } });
}

export function accountValue(account: string | undefined): Value {
  if (account !== undefined) return stringValue(account);
  return unknownValue({ cause: 'environment', message: 'the account is not given', remedy: 'Pass --account.' });
}

/** Two regions, accounts or other facts agree unless both are known and they differ. */
export function agree(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

/** The region and account in an ARN, as far as it has them and is no secret. */
export function locationIn(arn: Value | undefined): { readonly region?: string; readonly account?: string } {
  const [, region, account] = ARN.exec(printableText(arn) ?? '') ?? [];
  return { region: region || undefined, account };
}
