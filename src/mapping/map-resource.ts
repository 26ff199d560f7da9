import { asContext } from '../eval/operators.js';
import type { Resource } from '../model/estate.js';
import type { MapValue, Value } from '../model/value.js';
import { spellingOf } from './dialects.js';
import { type Fold, type Kind, parentAttributes, type Source } from './kind.js';
import { type Mapped, mapAttributes } from './map-attributes.js';
import type { MappingHost } from './mapper.js';

const NO_RULES = {};

/** Maps what the source or the state, as the host's layer says, has of a resource. Undefined if it has nothing. */
export function mapResource(
  kind: Kind,
  source: Source,
  resource: Resource,
  host: MappingHost,
  only?: string,
): Mapped | undefined {
  const attributes = attributesIn(resource, host);
  if (!attributes) return undefined;

  const spelling = spellingOf(resource);
  const declaredTags = source.tags ?? spelling.tags;
  const hasAllTags = host.layer === 'state' && effectiveTagsOf(resource)?.is === 'map';
  const allTags = hasAllTags ? spelling.effectiveTags : undefined;
  const tags = allTags ? { attribute: allTags } : { attribute: declaredTags, inherited: inheritedTagsOf(resource) };
  const others = [source.namePrefix ?? spelling.namePrefix, source.takesOver, allTags && declaredTags];
  const handled = [...spelling.common, ...others.filter((attribute) => attribute !== undefined)];
  return mapAttributes({ kind, attributes, rules: source.rules ?? NO_RULES, host, only, tags, handled });
}

/** Maps a child into its parent's Kind. */
export function mapChild(kind: Kind, fold: Fold, resource: Resource, host: MappingHost): Mapped | undefined {
  const attributes = attributesIn(resource, host);
  const handled = [...parentAttributes(fold), ...spellingOf(resource).common];
  return attributes && mapAttributes({ kind, attributes, rules: fold.rules, host, handled, isChild: true });
}

/** Maps what AWS replied. */
export function mapLive(kind: Kind, attributes: MapValue, host: MappingHost, only?: string): Mapped {
  const { rules = NO_RULES, tags = 'Tags' } = kind.live;
  return mapAttributes({ kind, attributes, rules, host, only, tags: { attribute: tags } });
}

/** Every tag that state shows, the provider's default ones included. */
export function effectiveTagsOf(resource: Resource): Value | undefined {
  const { effectiveTags } = spellingOf(resource);
  return effectiveTags === undefined ? undefined : resource.deployed?.entries.get(effectiveTags);
}

/** A module's kro graph says them once. Those that the module works out itself keep their own derivation. */
function inheritedTagsOf({ inheritedTags: tags, addedTags, unit }: Resource): Value | undefined {
  if (addedTags) return addedTags;
  return tags?.is === 'map' && unit !== undefined && !tags.from ? asContext('tags', tags) : tags;
}

function attributesIn({ attributes, deployed }: Resource, { layer }: MappingHost): MapValue | undefined {
  return layer === 'state' ? deployed : attributes;
}
