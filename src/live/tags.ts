import { valueAt } from '../mapping/combine.js';
import type { Kind } from '../mapping/kind.js';
import { fillText } from '../mapping/template.js';
import type { Skip } from '../model/estate.js';
import { compareText } from '../model/json.js';
import type { TagFilter } from '../model/selection.js';
import { printableText } from '../model/value.js';
import type { Discovered } from '../plan/identify/subject.js';
import { addArn, tagKeysByArn } from './arns.js';
import { isListedByItsService, taggedCall, tagReads } from './calls.js';
import { arnPatterns, type Match, matchOf } from './patterns.js';
import { type Place, tagsOf } from './place.js';
import type { Reading } from './reading.js';

const NOTHING_TO_DO = 'Nothing needs adopting. The tagging API can lag behind.';

/** The resources that have the tags: those that the tagging API lists, and those that only their own service does. */
export function readTagged(reading: Reading, filters: readonly TagFilter[]): void {
  const { home: place } = reading;
  const reply = place.reply(taggedCall(filters));
  const listed = tagKeysByArn(reply);
  if (!listed) reading.lacks('the resources with these tags', reply?.is === 'error' ? reply.code : undefined);
  if (!reply) return;

  const matches = new Map(Array.from(listed?.keys() ?? [], (arn) => [arn, reading.matchArn(arn, place)]));
  for (const kind of [...reading.wanted].filter(isListedByItsService)) {
    for (const [arn, match] of withTags(reading, kind, filters)) matches.set(arn, match);
  }

  for (const [arn, match] of [...matches].sort(([a], [b]) => compareText(a, b))) {
    if (!reading.admits(match?.kind)) continue;
    addArn(reading, { arn, place, match, tagKeys: listed?.get(arn), skip: match && ifStale(match, place, filters) });
  }
  reading.note(
    'not-selected-by-tag',
    `Tags select only in ${place.region}, and in IAM, CloudFront and Route 53. They cannot select what has none of its ` +
      "own, such as a DNS record, an alias or a subscription, nor a type that has no Kind and that AWS's tagging API omits.",
    'Name such a resource with --arn, and another region with --region.',
  );
}

function withTags(reading: Reading, kind: Kind, filters: readonly TagFilter[]): [string, Match][] {
  const { home: place } = reading;
  const rows = place.reader.list(kind, place.bindings);
  const tagsOnly = { ...kind, live: { ...kind.live, reads: tagReads(kind) } };
  let isWhole = rows !== undefined;
  const found = (rows ?? []).flatMap((row): [string, Match][] => {
    const key = new Map([...row].filter(([name]) => kind.identity.key.includes(name)));
    const discovered = place.reader.read(tagsOnly, row);
    if (discovered.is === 'missing') return [];
    const shown = tagsOf(kind, discovered);
    if (!passes(shown.tags, filters)) {
      isWhole &&= shown.isWhole || filters.every((one) => shown.tags.has(one.key));
      return [];
    }
    const arn = arnOf(kind, row, discovered);
    isWhole &&= arn !== undefined;
    const own = arnPatterns(reading.kinds).filter((pattern) => pattern.kind === kind);
    return arn ? [[arn, { kind, key, facts: matchOf(own, arn, place.bindings)?.facts ?? key }]] : [];
  });
  if (!isWhole) reading.lacks(`the tags of every ${kind.id}`, 'a call was not answered, or a tag is secret');
  return found;
}

function arnOf({ facts: { arn } }: Kind, row: ReadonlyMap<string, string>, discovered: Discovered): string | undefined {
  const live = discovered.is === 'found' && arn?.live ? valueAt(discovered.attributes, arn.live) : undefined;
  return row.get('arn') ?? printableText(live) ?? (arn?.built && fillText(arn.built, (name) => row.get(name)));
}

function passes(tags: ReadonlyMap<string, string>, filters: readonly TagFilter[]): boolean {
  return filters.every(
    ({ key, values }) => tags.has(key) && (values.length === 0 || values.includes(tags.get(key) ?? '')),
  );
}

/** The tagging API goes on listing what was deleted or retagged. A Kind whose reads show no tags cannot gainsay it. */
function ifStale(match: Match, place: Place, filters: readonly TagFilter[]): Skip | undefined {
  const discovered = place.read(match);
  if (discovered?.is === 'missing') {
    return { reason: `The tagging API lists it, but AWS has no such ${match.kind.name}.`, alternative: NOTHING_TO_DO };
  }
  const { tags, isWhole } = tagsOf(match.kind, discovered);
  if (!isWhole || tags.size === 0 || passes(tags, filters)) return undefined;
  return { reason: 'The tagging API lists it, but it no longer has the tags.', alternative: NOTHING_TO_DO };
}
