import type { Dialect, Resource } from '../model/estate.js';
import type { Source } from './kind.js';

/** How a dialect spells what all its types have. */
interface Spelling {
  readonly tags: string;
  /** The attribute of state that has the provider's default tags too. */
  readonly effectiveTags?: string;
  /** The attribute that holds the start of a generated name. */
  readonly namePrefix?: string;
  /** Arguments that are no setting of the resource, or that the front end has dealt with. */
  readonly common: readonly string[];
  /** The attribute whose value is the resource's physical id, whatever its type. */
  readonly physicalId?: string;
}

const SPELLINGS: Readonly<Record<Dialect, Spelling>> = {
  terraform: {
    tags: 'tags',
    effectiveTags: 'tags_all',
    namePrefix: 'name_prefix',
    common: ['timeouts', 'region', 'tags_all', 'id'],
  },
  cloudformation: { tags: 'Tags', common: [], physicalId: 'Ref' },
};

export const DIALECTS = Object.keys(SPELLINGS) as readonly Dialect[];

export function spellingOf({ dialect }: Pick<Resource, 'dialect'>): Spelling {
  return SPELLINGS[dialect];
}

export function isAwsType(type: string): boolean {
  return /^(aws_|AWS::)/.test(type);
}

/** What runs the user's code, or reaches AWS by a provider that has no Kinds. CDK's cleaners act on deletion alone. */
const OPAQUE_TYPES = [
  /^(Custom::(?!(S3|ECR)AutoDelete)|AWS::CloudFormation::CustomResource$|AWS(QS|Community)::)/,
  /^(awscc_|null_resource$|terraform_data$|shell_script$)/,
  /^(command:|aws-native:|pulumi-\w+:dynamic)/,
];

/** Whether a resource of this type may do anything at all to what it names. */
export function isOpaqueType(type: string): boolean {
  return OPAQUE_TYPES.some((pattern) => pattern.test(type));
}

/** Whether the type is a resource in an AWS service, and not CloudFormation's or CDK's own bookkeeping. */
export function isServiceType(type: string): boolean {
  return isAwsType(type) && !/^AWS::(CloudFormation|CDK)::/.test(type);
}

/** Whether a top-level attribute can only mention a resource: tags, prose, a policy, a custom resource's handler. */
export function onlyMentions(attribute: string): boolean {
  return /^(tags(_all)?|description|ServiceToken)$|policy(_?document)?$/i.test(attribute);
}

/** The source as it holds for one resource. */
export function sourceFor(source: Source, resource: Resource): Source {
  return source.refGives ? { ...source, attributes: { ...source.attributes, Ref: source.refGives(resource) } } : source;
}

/** Templates for a type's import id or physical id. The first that fits wins. */
export function physicalIdTemplates({ physicalId, attributes }: Source): readonly string[] {
  const fact = attributes.Ref ?? attributes.id;
  return physicalId ?? (fact === undefined ? [] : [`{${fact}}`]);
}
