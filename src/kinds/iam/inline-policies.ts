import { entryOf, type Input, type RuleResult } from '../../mapping/index.js';
import { goJson, parseJsonIfValid } from '../../model/json.js';
import { unicodeEscape } from '../../text/json-escapes.js';

// The controller compares inline policies as text, and URL-decodes one before it puts it.

const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;
const DECODED = /[+%]/g;
const ESCAPED = /\\u002[b5]/;

/** The text that Terraform sends for an inline policy: Go's JSON, with the current version moved to the front. */
function asTerraformSends(policy: Input): RuleResult {
  if (policy.value?.is !== 'string') return policy;
  const json = parseJsonIfValid(policy.value.value);
  if (json === undefined) return policy.refuse('is not JSON');
  const sent = goJson(json).replace(/^\{(.*),("Version":"2012-10-17")\}$/s, '{$2,$1}');
  if (policy.value.value === sent) return policy;
  // Reading it passes its secrecy on to the new text.
  policy.string();
  return sent;
}

/** Terraform's blocks or resources, each with a `name` and a `policy`. */
export function terraformPolicies(blocks: readonly Input[]): RuleResult {
  const entries = blocks.flatMap((block) => entryOf(block, 'name', 'policy'));
  return new Map(entries.map(([name, policy]) => [name, asTerraformSends(policy)]));
}

/** Spells `+` and `%` so that a put, now or after any later edit, cannot change what a policy means. */
export function safeToPut(policies: Input): RuleResult {
  const isUnsafe = ({ value }: Input): boolean => value?.is === 'string' && value.value.search(DECODED) >= 0;
  const entries = policies.entries();
  if (!entries.some(([, policy]) => isUnsafe(policy))) return policies;

  const respelt = (policy: Input): RuleResult =>
    policy.string()?.replace(JSON_STRING, (text) => text.replace(DECODED, unicodeEscape));
  return new Map(entries.map(([name, policy]) => [name, isUnsafe(policy) ? respelt(policy) : policy]));
}

export function holdRespelt(spec: Input): string | undefined {
  const policies = spec.get('inlinePolicies');
  const entries = policies.value?.is === 'map' ? policies.entries() : [];
  const name = entries.find(([, { value }]) => value?.is === 'string' && ESCAPED.test(value.value))?.[0];
  if (name === undefined) return undefined;
  return (
    `The inline policy ${name} holds + or %, which ACK would corrupt, so the manifest spells them as JSON escapes. ` +
    'ACK would put that text once, with the same meaning. Remove read-only by hand to accept that.'
  );
}
