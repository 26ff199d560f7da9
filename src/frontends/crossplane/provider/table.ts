import { own } from '../../../model/collections.js';
import { readPackageJson } from '../../../package-files.js';
import type { KubeObject } from '../objects.js';
import type { Shape, StoredField, StoredTable } from './stored.js';

/** A kind of provider-upjet-aws, in one API version. */
export interface UpjetType {
  /** `sqs/Queue` */
  readonly key: string;
  /** Terraform's. */
  readonly name: string;
  readonly nameArgument: string | undefined;
  readonly shape: Shape;
  /** False for a version that the table lacks, for which the newest one's shape stands in. */
  readonly isExact: boolean;
}

const TABLE = readPackageJson<StoredTable>('data/crossplane-aws.json');
const UPJET_GROUP = /^(\w+)\.aws(\.m)?\.upbound\.io$/;
const PROVIDER_GROUP = /\.(upbound|crossplane)\.io$/;

type Identity = Pick<KubeObject, 'group' | 'version' | 'kind'>;

export function upjetType({ group, version, kind }: Identity): UpjetType | undefined {
  const [, service, namespaced] = UPJET_GROUP.exec(group) ?? [];
  const key = `${service}/${kind}`;
  const stored = own(TABLE.kinds, key);
  if (!stored) return undefined;
  const exact = own(stored.versions, namespaced ? `m/${version}` : version);
  const shape = TABLE.shapes[exact ?? Object.values(stored.versions).at(-1) ?? -1] ?? {};
  return { key, name: stored.type, nameArgument: stored.nameArgument, shape, isExact: exact !== undefined };
}

export function innerShape({ shape }: StoredField): Shape {
  return TABLE.shapes[shape ?? -1] ?? {};
}

/** Of provider-upjet-aws or the community's provider-aws. Their ProviderConfigs have no service in the group. */
export function isAwsManaged({ group }: Pick<KubeObject, 'group'>): boolean {
  return UPJET_GROUP.test(group) || /^\w+\.aws\.crossplane\.io$/.test(group);
}

/** Of any provider. */
export function isManaged(object: KubeObject): boolean {
  const spec = object.body.entries.get('spec');
  const hasParameters = spec?.is === 'map' && spec.entries.has('forProvider');
  return isAwsManaged(object) || (PROVIDER_GROUP.test(object.group) && hasParameters);
}
