import { valueAt } from '../../mapping/combine.js';
import { impliedWriters, tagsPathOf } from '../../mapping/fields.js';
import { type Input, Undecided } from '../../mapping/input.js';
import { effectiveTagsOf } from '../../mapping/map-resource.js';
import { Mapper } from '../../mapping/mapper.js';
import { tagEntries } from '../../mapping/tags.js';
import type { Writer, WriterContext } from '../../mapping/writer.js';
import type { Resource } from '../../model/estate.js';
import { mapValue } from '../../model/value.js';
import { liveAttributes, type Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { Settled } from '../spec/settle.js';
import type { Neighbours } from './neighbours.js';

/** A spec path, and a sentence's worth of who else writes it: words that the path can follow. */
export type Claim = readonly [path: string, who: string];

/** Asks each of the Kind's `writtenBy`. A setting counts in the source and in the evidence: neither clears the other. */
export function impliedClaims(subject: Subject, settled: Settled, survey: Survey, neighbours: Neighbours): Claim[] {
  const { kind, resource } = subject;
  if (impliedWriters(kind).size === 0) return [];

  const mapper = new Mapper(kind.crd.spec, survey.book.host(subject, 'source'));
  const attributesOf = (one: Resource): Input => mapper.root(one.attributes ?? one.deployed ?? mapValue());
  const [best, declared] = [mapValue(settled.fields), mapValue(settled.source.fields)];
  const live = liveAttributes(subject);
  const tags = [best, declared].map((spec) => valueAt(spec, tagsPathOf(kind) ?? 'tags'));
  const deployedTags = [valueAt(live, kind.live.tags ?? 'Tags'), effectiveTagsOf(resource)];
  const context: WriterContext = {
    type: resource.type,
    hasCode: !survey.deployments.get(resource.deployment)?.isCodeless,
    live: live && mapper.root(live),
    attributes: attributesOf(resource),
    tagKeys: [...tags, ...deployedTags].flatMap(tagEntries).map(([key]) => key),
    childTypes: survey.folds.childrenOf(subject).map((child) => child.resource.type),
    neighbours: (link, other) =>
      neighbours
        .of(subject, link, other && (other.value ?? mapValue()))
        .map(([one, isCertain]) => ({ address: one.address, isCertain, attributes: attributesOf(one) })),
  };

  function ask(writer: Writer): string | undefined {
    const [first, second] = [best, declared].map((spec) => attempt(() => writer(mapper.context.input(spec), context)));
    const name = [first, second].find((answer) => typeof answer === 'string');
    if (name) return `${name} changes`;
    return first instanceof Undecided
      ? `It cannot be told, because ${first.message}, whether others change`
      : undefined;
  }

  return [...impliedWriters(kind)].flatMap(([path, writers]): Claim[] => {
    const who = writers.map(ask).find(Boolean);
    return who ? [[path, who]] : [];
  });
}

function attempt<T>(check: () => T): T | Undecided {
  try {
    return check();
  } catch (error) {
    if (error instanceof Undecided) return error;
    throw error;
  }
}
