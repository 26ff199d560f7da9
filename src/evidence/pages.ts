import type { AwsCall, Reply, SavedCall } from '../model/aws-call.js';
import { isJsonObject, type Json, memberAt, nonEmptyText } from '../model/json.js';

const MORE_TO_COME = ['NextToken', 'nextToken', 'NextMarker', 'IsTruncated', 'HasMoreTags'];
/** The members that name the next page, the flag that `discover.sh` asks for it with, and the part that has them. */
const FLAGS = [
  ['NextMarker', '--next-marker', itself],
  ['NextToken', '--next-token', itself],
  ['nextToken', '--next-token', itself],
  ['NextContinuationToken', '--continuation-token', itself],
  ['NextMarker', '--marker', wrappedList],
] as const;

const INCOMPLETE: Reply = { is: 'error', code: 'IncompleteReply' };

/** Part of a list must not pass for all of it. */
export function isPartial(body: Json): boolean {
  return [body, wrappedList(body)].some((part) => MORE_TO_COME.some((member) => memberAt(part, member)));
}

function itself(body: Json): Json {
  return body;
}

/** CloudFront keeps a page and its marker in one member, such as `VpcOriginList`. */
function wrappedList(body: Json): Json | undefined {
  return isJsonObject(body) ? Object.entries(body).find(([name]) => name.endsWith('List'))?.[1] : undefined;
}

/** The CLI cannot page a few operations, so their pages are saved as calls. Each first page gets the whole reply. */
export function joinPages(calls: readonly SavedCall[]): SavedCall[] {
  const idOf = ({ region, args }: AwsCall): string => JSON.stringify([region, args]);
  const replies = new Map(calls.filter(isLaterPage).map((call) => [idOf(call), call.reply]));

  function whole({ region, args, reply }: SavedCall): Reply {
    const asked = new Set<string>();
    let body: Json = null;
    for (let page: Reply | undefined = reply; page?.is === 'answer'; ) {
      body = joined(body, page.body);
      if (!isPartial(page.body)) return { is: 'answer', body };
      const next = nextPageOf(page.body);
      if (next === undefined) break;
      // WAF may repeat its marker on the empty page that ends a list.
      if (asked.has(next)) return hasItems(page.body) ? INCOMPLETE : { is: 'answer', body };
      asked.add(next);
      page = replies.get(idOf({ region, args: [...args, next] }));
    }
    return INCOMPLETE;
  }

  return calls
    .filter((call) => !isLaterPage(call))
    .map((call) => (call.reply.is === 'answer' && isPartial(call.reply.body) ? { ...call, reply: whole(call) } : call));
}

function isLaterPage({ args }: AwsCall): boolean {
  return FLAGS.some(([, flag]) => args.at(-1)?.startsWith(`${flag}=`));
}

function nextPageOf(body: Json): string | undefined {
  return FLAGS.flatMap(([member, flag, partOf]) => {
    const token = nonEmptyText(memberAt(partOf(body), member));
    return token === undefined ? [] : `${flag}=${token}`;
  })[0];
}

function joined(earlier: Json | undefined, later: Json | undefined): Json {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (!isJsonObject(earlier) || !isJsonObject(later)) return earlier ?? later ?? null;
  return Object.fromEntries(
    Object.keys({ ...earlier, ...later }).map((key) => [key, joined(earlier[key], later[key])]),
  );
}

function hasItems(json: Json | undefined): boolean {
  return Array.isArray(json) ? json.length > 0 : isJsonObject(json) && Object.values(json).some(hasItems);
}
