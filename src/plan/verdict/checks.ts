import { valueAt } from '../../mapping/combine.js';
import { type Input, Undecided } from '../../mapping/input.js';
import type { CheckContext } from '../../mapping/kind.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { effectiveTagsOf } from '../../mapping/map-resource.js';
import { Mapper } from '../../mapping/mapper.js';
import { ACK_TAG_PREFIX, tagsIn } from '../../mapping/tags.js';
import type { Skip } from '../../model/estate.js';
import { mapValue } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import { liveAttributes, type Subject } from '../identify/subject.js';
import { chosenNamespace } from '../options.js';
import type { OtherWriters } from '../writers/other-writers.js';

export interface CheckResults {
  readonly skip: Skip | undefined;
  /** Why the Kind's own rules keep the object read-only. */
  readonly holds: readonly string[];
  readonly lacksAckTags: boolean;
}

/** Runs the checks that a Kind declares for itself. */
export function runChecks(
  subject: Subject,
  fields: Fields,
  book: FactBook,
  referrerTypes: () => ReadonlySet<string>,
  { shared }: OtherWriters,
): CheckResults {
  const { kind, resource } = subject;
  if (!kind.skip && !kind.holds && !kind.needsAckTagsFirst) return { skip: undefined, holds: [], lacksAckTags: false };

  const mapper = new Mapper(kind.crd.spec, book.host(subject, 'source'));
  const live = liveAttributes(subject);
  const tags = live ? valueAt(live, kind.live.tags ?? 'Tags') : effectiveTagsOf(resource);
  const spec: Input = mapper.context.input(mapValue(fields));
  const context: CheckContext = {
    ...mapper.context,
    live: live && mapper.root(live),
    attributes: mapper.root(resource.attributes ?? resource.deployed ?? mapValue()),
    dialect: resource.dialect,
    sharedPaths: shared.flatMap(({ path, outcome }) => (outcome === 'taken-over' ? [] : path)),
    deployedTags: tagsIn(tags),
    referrerTypes,
  };

  const holds: string[] = [];
  function attempt<T>(check: (spec: Input, context: CheckContext) => T | undefined): T | undefined {
    try {
      return check(spec, context);
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      holds.push(`Whether it is safe to adopt cannot be told, because ${error.value.why.message}.`);
      return undefined;
    }
  }

  const skip = kind.skip && attempt(kind.skip);
  for (const hold of kind.holds ?? []) {
    const reason = attempt(hold);
    if (reason) holds.push(reason);
  }
  const lacksAckTags = Boolean(kind.needsAckTagsFirst) && !hasAckTags(subject, book, context.deployedTags);
  return { skip, holds: [...new Set(holds)], lacksAckTags };
}

/** A tag with another value would be written too. Which version the cluster runs cannot be told from here. */
function hasAckTags(subject: Subject, book: FactBook, tags: ReadonlyMap<string, string>): boolean {
  const namespace = tags.get(`${ACK_TAG_PREFIX}namespace`);
  const isOurNamespace =
    namespace !== undefined &&
    namespace === (chosenNamespace(subject.choices, book.text(subject, 'account')) ?? namespace);
  return isOurNamespace && tags.has(`${ACK_TAG_PREFIX}controller-version`);
}
