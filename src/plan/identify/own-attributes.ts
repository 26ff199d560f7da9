import { type Mapped, mapAttributes } from '../../mapping/map-attributes.js';
import type { MappingHost } from '../../mapping/mapper.js';
import { liveAttributes, type Subject } from './subject.js';

const NO_RULES = {};

/** Terraform arguments that every type has, and that the front end or the planner has dealt with. */
export const TERRAFORM_COMMON = ['timeouts', 'region', 'tags_all', 'id'];

/** Maps a subject's own attributes in the host's layer, without its children. Undefined if that layer has none. */
export function mapOwn(
  subject: Pick<Subject, 'resource' | 'kind' | 'source' | 'sighting'>,
  host: MappingHost,
  only?: string,
): Mapped | undefined {
  const { resource, kind, source } = subject;
  if (host.layer === 'live') {
    const attributes = liveAttributes(subject);
    const { rules = NO_RULES, tags = 'Tags' } = kind.live;
    return attributes && mapAttributes({ kind, attributes, rules, host, only, tags: { attribute: tags } });
  }

  const isTerraform = resource.dialect === 'terraform';
  const attributes = host.layer === 'state' ? resource.deployed : resource.attributes;
  if (!attributes) return undefined;

  const declaredTags = source.tags ?? (isTerraform ? 'tags' : 'Tags');
  const hasAllTags = host.layer === 'state' && attributes.entries.get('tags_all')?.is === 'map';
  const tags = hasAllTags ? { attribute: 'tags_all' } : { attribute: declaredTags, inherited: resource.inheritedTags };
  const handled = isTerraform ? [...TERRAFORM_COMMON, source.namePrefix ?? 'name_prefix'] : [];
  if (source.takesOver) handled.push(source.takesOver);
  if (hasAllTags) handled.push(declaredTags);
  return mapAttributes({ kind, attributes, rules: source.rules ?? NO_RULES, host, only, tags, handled });
}
