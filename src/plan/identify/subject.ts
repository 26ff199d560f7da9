import type { Kind, Source } from '../../mapping/kind.js';
import type { Mapped } from '../../mapping/map-attributes.js';
import { mapLive, mapResource } from '../../mapping/map-resource.js';
import type { MappingHost } from '../../mapping/mapper.js';
import type { AwsCall } from '../../model/aws-call.js';
import type { Resource } from '../../model/estate.js';
import type { MapValue } from '../../model/value.js';
import type { RootChoices } from '../options.js';

/** A resource that has a Kind, with what is known of it in AWS. A step that learns more returns a new one. */
export interface Subject {
  readonly resource: Resource;
  readonly kind: Kind;
  /** The Kind's mapping of its IaC type. Absent if no IaC declares it, so that only AWS describes it. */
  readonly source?: Source;
  readonly choices: RootChoices;
  /** Facts from the user, an import, state or discovery. They outrank the source. */
  readonly given: ReadonlyMap<string, string>;
  /** What an earlier run knew and this one does not. With `key`, that includes the identifier in `given`. */
  readonly remembered?: { readonly account?: string; readonly region?: string; readonly key: boolean };
  readonly discovered?: Discovered;
  /** Why a resource that was selected in AWS may be one that the code declares. */
  readonly mayBeDeclared?: string;
  /** The key facts that only a listing gave. */
  readonly listedFacts?: readonly string[];
  /** The keys of the resources that might be it, when discovery could not tell. */
  readonly candidates?: readonly ReadonlyMap<string, string>[];
}

/** What discovery says about one key. */
export type Discovered =
  | { readonly is: 'found'; readonly attributes: MapValue; readonly unanswered: readonly AwsCall[] }
  | { readonly is: 'missing' }
  /** `code` is AWS's error, or undefined if the call was never made. */
  | { readonly is: 'unanswered'; readonly unanswered: readonly AwsCall[]; readonly code: string | undefined };

export function liveAttributes({ discovered }: Subject): MapValue | undefined {
  return discovered?.is === 'found' ? discovered.attributes : undefined;
}

/** Maps a subject's own attributes in the host's layer, without its children. Undefined if that layer has none. */
export function mapOwn(subject: Subject, host: MappingHost, only?: string): Mapped | undefined {
  const { resource, kind, source } = subject;
  if (host.layer !== 'live') return source && mapResource(kind, source, resource, host, only);
  const attributes = liveAttributes(subject);
  return attributes && mapLive(kind, attributes, host, only);
}
