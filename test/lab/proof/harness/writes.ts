import type { AwsCall, RecordingProxy } from '../../support/index.js';

const ADDS_TAGS = /^(Tag[A-Z]\w*|(Add|Create|CreateOrUpdate|Change)Tags\w*|PutBucketTagging)$/;
const ACK_TAG = /^(services\.k8s\.aws\/|app\.kubernetes\.io\/managed-by=|kro\.run\/kro-version=)/;
const LONGEST_BODY = 3000;

export function describeCall({ service, operation, path, body }: AwsCall): string {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return `${service}:${operation}${path === '/' ? '' : ` ${path}`} ${text.slice(0, LONGEST_BODY)}`;
}

/** Which tags it added is seen in the `Account`. */
export function isTagging({ operation }: AwsCall): boolean {
  return ADDS_TAGS.test(operation);
}

interface Answer {
  readonly status: number;
  /** `key=value`, once for each resource in the reply that has it. */
  readonly tags: readonly string[];
}

/** AWS as the controllers see it: the answers to the reads that they made. */
export type Account = ReadonlyMap<AwsCall, Answer>;

export async function readAccount(proxy: RecordingProxy, reads: Iterable<AwsCall>): Promise<Account> {
  const distinct = new Map(Array.from(reads, (read) => [JSON.stringify(read), read]));
  const account = new Map<AwsCall, Answer>();
  for (const read of distinct.values()) {
    const { status, body } = await proxy.repeat(read);
    account.set(read, { status, tags: tagsIn(body.toString()) });
  }
  return account;
}

/** What has vanished since, and which tags were lost or gained, other than ACK's. */
export async function changesSince(before: Account, proxy: RecordingProxy): Promise<string[]> {
  const now = await readAccount(proxy, before.keys());
  return [...before].flatMap(([read, earlier]) => {
    const { status, tags } = now.get(read) ?? earlier;
    const changes = [
      ...(earlier.status < 300 && status >= 300 ? [`is now answered with ${status}`] : []),
      ...missingFrom(tags, earlier.tags).map((tag) => `lost the tag ${tag}`),
      ...missingFrom(earlier.tags, tags).map((tag) => `gained the tag ${tag}`),
    ];
    return changes.map((change) => `${describeCall(read)} ${change}`);
  });
}

function missingFrom(tags: readonly string[], others: readonly string[]): string[] {
  const countIn = (list: readonly string[], tag: string): number => list.filter((other) => other === tag).length;
  return [...new Set(others)].filter((tag) => !ACK_TAG.test(tag) && countIn(tags, tag) < countIn(others, tag));
}

function tagsIn(body: string): string[] {
  if (body.startsWith('{')) return jsonTags(JSON.parse(body), false);
  const pairs = body.matchAll(/<key>([^<]*)<\/key>\s*(?:<value>([^<]*)<\/value>)?/gi);
  // SNS lists attributes in the same form.
  return body.includes('<Attributes>') ? [] : Array.from(pairs, ([, key, value = '']) => `${key}=${value}`);
}

function jsonTags(json: unknown, isTags: boolean): string[] {
  if (typeof json !== 'object' || json === null) return [];
  if (Array.isArray(json) && isTags)
    return json.map((tag) => `${tag.Key ?? tag.key ?? tag.TagKey}=${tag.Value ?? tag.value ?? tag.TagValue ?? ''}`);
  return Object.entries(json).flatMap(([key, value]) =>
    isTags && typeof value === 'string' ? `${key}=${value}` : jsonTags(value, /^tag(s|List|Set)$/i.test(key)),
  );
}
