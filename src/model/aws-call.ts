import { agree } from './environment.js';
import { isJsonObject, type Json, type JsonObject } from './json.js';

/** A read-only AWS CLI call. The product never makes one: `discover.sh` does, and saves the reply. */
export interface AwsCall {
  /** Undefined for the region that the user's CLI is configured with. */
  readonly region: string | undefined;
  /** What follows `aws`, without `--region` and `--output`: `['iam', 'get-role', '--role-name', 'web']`. */
  readonly args: readonly string[];
}

/** A call that the code's own evaluation waits for. */
export interface Lookup extends AwsCall {
  /** Undefined if the code names none. */
  readonly account: string | undefined;
}

export type Reply =
  /** `body` is null when the call printed nothing. */
  | { readonly is: 'answer'; readonly body: Json }
  /** `code` is AWS's: `NoSuchBucketPolicy`, `AccessDenied`. */
  | { readonly is: 'error'; readonly code: string };

export interface SavedCall extends AwsCall {
  /** Only for a reply that the user saved by hand. */
  readonly file?: string;
  readonly reply: Reply;
}

/** What the user saved from AWS. Ask it through `discoveryIn` or `replyTo`, which keep accounts apart. */
export interface Discovery {
  /** The account that the calls were made in. Code that names none is taken to be there. */
  readonly account: string | undefined;
  /** The region of the calls that named none. */
  readonly defaultRegion: string | undefined;
  /** The reply to exactly this call, if it was made. */
  reply(call: AwsCall): Reply | undefined;
  /** Every saved call of one operation, whatever its region and arguments. */
  callsOf(service: string, operation: string): readonly SavedCall[];
  /** The results of further accounts, by id. Each answers only what is known to be in it. */
  readonly others?: ReadonlyMap<string, Discovery>;
}

export const NO_DISCOVERY: Discovery = {
  account: undefined,
  defaultRegion: undefined,
  reply: () => undefined,
  callsOf: () => [],
};

/** The results that may answer for something in this account. */
export function discoveryIn(discovery: Discovery, account: string | undefined): Discovery {
  const own = account === undefined ? undefined : discovery.others?.get(account);
  if (own) return own;
  const hasOnlyOthers = discovery.others !== undefined && discovery.account === undefined;
  return !hasOnlyOthers && agree(discovery.account, account) ? discovery : NO_DISCOVERY;
}

export function replyTo(discovery: Discovery, lookup: Lookup): Reply | undefined {
  return discoveryIn(discovery, lookup.account).reply(lookup);
}

export function accountsRead({ account, others }: Discovery): string[] {
  return [...(account === undefined ? [] : [account]), ...(others?.keys() ?? [])];
}

/** The items of one list in a reply; undefined if the call was not answered. */
export function listIn(reply: Reply | undefined, list: string): JsonObject[] | undefined {
  const listed = reply?.is === 'answer' && isJsonObject(reply.body) ? reply.body[list] : undefined;
  return Array.isArray(listed) ? listed.filter(isJsonObject) : undefined;
}

/** The remedy for whatever only discovery can settle. */
export const RUN_DISCOVERY = 'Run discover.sh, then generate with --discovered.';
