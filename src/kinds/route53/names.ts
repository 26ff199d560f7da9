import type { Input, RuleResult, Step } from '../../mapping/index.js';
import { printableText } from '../../model/value.js';

/** Lower case and without the final dot. */
export function bareName(name: string): string {
  return name.toLowerCase().replace(/\.$/, '');
}

/** A name or id in another spelling. One that is unknown, or is spelt so already, keeps its derivation. */
export function respelt(input: Input, spell: (text: string) => string): RuleResult {
  const text = printableText(input.value);
  if (!text || spell(text) === text) return input;
  return spell(input.string() ?? text);
}

/** Route 53 answers with `\052` for the `*` of a wildcard. The controller undoes that, and no other escape. */
export function unescapeWildcard(name: string): string {
  return name.replaceAll('\\052', '*');
}

export function eachZoneAs(fact: string): Step {
  return { call: 'route53 list-hosted-zones', each: 'HostedZones[].Id', after: '/hostedzone/', as: fact };
}
