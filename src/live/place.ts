import { valueAt } from '../mapping/combine.js';
import type { Kind } from '../mapping/kind.js';
import { tagsIn } from '../mapping/tags.js';
import { type Discovery, discoveryIn, type Reply } from '../model/aws-call.js';
import { isKnown } from '../model/contents.js';
import { accountValue, partitionValue, regionValue } from '../model/environment.js';
import type { Environment } from '../model/estate.js';
import { printableText } from '../model/value.js';
import { LiveReader } from '../plan/identify/live-reader.js';
import type { Discovered } from '../plan/identify/subject.js';
import type { Match } from './patterns.js';

/** One region of one account, and what discovery saved of it. */
export class Place {
  readonly environment: Environment;
  /** For the placeholders of templates. */
  readonly bindings: ReadonlyMap<string, string>;
  readonly discovery: Discovery;
  readonly reader: LiveReader;

  constructor(
    all: Discovery,
    readonly account: string | undefined,
    readonly region: string | undefined,
  ) {
    this.environment = { region: regionValue(region), account: accountValue(account) };
    const known = {
      region,
      account,
      partition: printableText(partitionValue(this.environment.region, 'name')),
      dnsSuffix: printableText(partitionValue(this.environment.region, 'dnsSuffix')),
    };
    this.bindings = new Map(Object.entries(known).flatMap(([name, text]) => (text ? [[name, text]] : [])));
    this.discovery = discoveryIn(all, account);
    this.reader = new LiveReader(this.discovery);
  }

  reply(args: readonly string[]): Reply | undefined {
    return this.discovery.reply({ region: this.region, args });
  }

  /** Undefined if the key is not whole. */
  read({ kind, key }: Pick<Match, 'kind' | 'key'>): Discovered | undefined {
    const isWhole = key.size === kind.identity.key.length;
    return isWhole ? this.reader.read(kind, new Map([...this.bindings, ...key])) : undefined;
  }
}

/** The tags that a Kind's reads showed, and whether any may be missing from them. */
export function tagsOf(
  kind: Kind,
  discovered: Discovered | undefined,
): { tags: Map<string, string>; isWhole: boolean } {
  if (discovered?.is !== 'found') return { tags: new Map(), isWhole: false };
  const value = valueAt(discovered.attributes, kind.live.tags ?? 'Tags');
  return { tags: tagsIn(value), isWhole: !value || isKnown(value) };
}
