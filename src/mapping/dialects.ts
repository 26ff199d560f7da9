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

/** Templates for a type's import id or physical id. The first that fits wins. */
export function physicalIdTemplates({ physicalId, attributes }: Source): readonly string[] {
  const fact = attributes.Ref ?? attributes.id;
  return physicalId ?? (fact === undefined ? [] : [`{${fact}}`]);
}
