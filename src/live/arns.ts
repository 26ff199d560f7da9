import { valueAt } from '../mapping/combine.js';
import { listIn, type Reply } from '../model/aws-call.js';
import type { Skip } from '../model/estate.js';
import { arrayOf, textAt } from '../model/json.js';
import { parseArn } from '../model/selection.js';
import { printableText } from '../model/value.js';
import { isListedByItsService, tagsOfArnCall } from './calls.js';
import { ownerOf, tagNamingTool } from './owners.js';
import type { Match } from './patterns.js';
import { type Place, tagsOf } from './place.js';
import type { Reading } from './reading.js';

const NO_KIND: Skip = {
  reason: 'No Kind that ack-adopt maps can be identified by such an ARN.',
  alternative: "Leave it as it is. ACK's roadmap is at https://github.com/aws-controllers-k8s/community/issues.",
};

/** The resources that the user named, each in the account and region of its ARN. */
export function readArns(reading: Reading, arns: readonly string[]): void {
  for (const arn of arns) {
    const { account, region } = parseArn(arn) ?? {};
    const place = reading.placeIn(account, region);
    const match = reading.matchArn(arn, place);
    if (!reading.admits(match?.kind)) continue;
    const listed = tagKeysByArn(place.reply(tagsOfArnCall(arn)));
    const lacksTags = !listed && match !== undefined && !isListedByItsService(match.kind);
    addArn(reading, {
      arn,
      place,
      match,
      tagKeys: listed?.get(arn),
      doubt: lacksTags ? 'its tags were not listed' : undefined,
    });
  }
  if (reading.resources.some(({ exists }) => exists.is === 'unknown'))
    reading.incomplete.push('discovery has not read it all');
}

/** What the tagging API said. The script saves no tag's value from it, since code may hold one to be a secret. */
export function tagKeysByArn(reply: Reply | undefined): Map<string, string[]> | undefined {
  const isEmpty = reply?.is === 'answer' && reply.body === null;
  const rows = isEmpty ? [] : listIn(reply, 'ResourceTagMappingList');
  const keysIn = (row: NonNullable<typeof rows>[number]): string[] =>
    arrayOf(row.Tags).flatMap((tag) => textAt(tag, 'Key') ?? []);
  return rows && new Map(rows.map((row) => [textAt(row, 'ResourceARN') ?? '', keysIn(row)]));
}

interface Sighting {
  readonly arn: string;
  readonly place: Place;
  /** Undefined if no Kind has such ARNs. */
  readonly match: Match | undefined;
  readonly tagKeys?: readonly string[];
  /** Why it may have an owner that was not seen. */
  readonly doubt?: string;
  readonly skip?: Skip;
}

export function addArn(reading: Reading, { arn, place, match, tagKeys = [], doubt, skip }: Sighting): void {
  const discovered = match && place.read(match);
  const shown = match ? tagsOf(match.kind, discovered).tags : new Map<string, string>();
  const tags = new Map<string, string | undefined>([...tagKeys.map((key) => [key, undefined] as const), ...shown]);
  const stacks = reading.stackOwnersIn(place);
  const live = discovered?.is === 'found' ? discovered.attributes : undefined;
  const marked = ownerOf(match?.kind, tags, live);
  // ACK's tags may be this folder's own, and must not hide a stack.
  const owner = marked && !marked.isAck ? marked : (stacks.of(arn, match, tags) ?? marked);

  const { service = '', resource = '' } = parseArn(arn) ?? {};
  const [noun] = /^[^:/]+(?=[:/])/.exec(resource.replace(/^\//, '')) ?? [];
  const type = match?.kind.cloudformation.sources[0]?.type ?? (noun ? `${service}:${noun}` : service);
  const path = match?.kind.facts.name?.live;
  const name =
    match?.facts.get('name') ??
    shown.get('Name') ??
    (path && printableText(valueAt(live, path))) ??
    resource.split(/[:/]/).at(-1) ??
    '';
  const unseen = stacks.doubt ?? doubt;
  reading.resources.push({
    ...reading.resource(arn, type, name, place, discovered),
    skip: skip ?? (match ? undefined : (owner ?? NO_KIND)),
    selected: {
      arn,
      // An ARN may name one revision or spelling of a resource, so it serves only to find the rest of a key.
      facts: new Map([...(match?.key ?? []), ...(match && !discovered ? [['arn', arn] as const] : [])]),
      hasNoKind: !match,
      owner,
      toolTag: tagNamingTool(shown),
      doubt: unseen && `A stack or a controller may own it, since ${unseen}.`,
    },
  });
}
