import type { Fold, Kind, Source } from '../../mapping/kind.js';
import type { AwsCall } from '../../model/aws-call.js';
import type { Resource } from '../../model/estate.js';
import type { MapValue } from '../../model/value.js';
import type { RootChoices } from '../options.js';

/** A resource that has a Kind, with what planning has learnt about it so far. */
export interface Subject {
  readonly resource: Resource;
  readonly kind: Kind;
  readonly source: Source;
  readonly choices: RootChoices;
  /** Facts from the user, an import, state or discovery. They outrank the source. */
  readonly given: Map<string, string>;
  readonly children: Child[];
  /** Children whose parent could not be told, and might be this one. Shared by the subjects of a Kind. */
  readonly strays: readonly Child[];
  sighting?: Sighting;
  /** The key facts that only a listing gave. */
  listedFacts?: readonly string[];
  candidates: readonly ReadonlyMap<string, string>[];
}

export interface Child {
  readonly resource: Resource;
  readonly fold: Fold;
}

/** What discovery says about one key. */
export type Sighting =
  | { readonly is: 'found'; readonly attributes: MapValue; readonly unanswered: readonly AwsCall[] }
  | { readonly is: 'missing' }
  /** `code` is AWS's error, or undefined if the call was never made. */
  | { readonly is: 'unanswered'; readonly unanswered: readonly AwsCall[]; readonly code: string | undefined };

export function liveAttributes({ sighting }: Pick<Subject, 'sighting'>): MapValue | undefined {
  return sighting?.is === 'found' ? sighting.attributes : undefined;
}
