import { type Draft, entryOf, type Input } from '../../mapping/index.js';
import { compareText, isJsonObject, type Json } from '../../model/json.js';

// The controller compares inline policies as text, and URL-decodes one before it puts it.

const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;
const DECODED = /[+%]/g;
const ESCAPED = /\\u002[b5]/;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON as Go writes it: compact, with sorted keys, and safe for HTML. */
function goJson(json: Json | undefined): string {
  if (Array.isArray(json)) return `[${json.map(goJson).join(',')}]`;
  if (!isJsonObject(json)) return JSON.stringify(json).replace(/[<>&\u2028\u2029]/g, escaped);
  const keys = Object.keys(json).sort(compareText);
  return `{${keys.map((key) => `${goJson(key)}:${goJson(json[key])}`).join(',')}}`;
}

/** The text that Terraform sends for an inline policy: Go's JSON, with the current version moved to the front. */
function asTerraformSends(policy: Input): Draft {
  if (policy.value?.is !== 'string') return policy;
  let json: Json;
  try {
    json = JSON.parse(policy.value.value) as Json;
  } catch {
    return policy.refuse('is not JSON');
  }
  const sent = goJson(json).replace(/^\{(.*),("Version":"2012-10-17")\}$/s, '{$2,$1}');
  if (policy.value.value === sent) return policy;
  // Reading it passes its secrecy on to the new text.
  policy.string();
  return sent;
}

/** Terraform's blocks or resources, each with a `name` and a `policy`. */
export function terraformPolicies(blocks: readonly Input[]): Draft {
  const entries = blocks.flatMap((block) => entryOf(block, 'name', 'policy'));
  return new Map(entries.map(([name, policy]) => [name, asTerraformSends(policy)]));
}

/** Spells `+` and `%` so that a put, now or after any later edit, cannot change what a policy means. */
export function safeToPut(policies: Input): Draft {
  const isUnsafe = ({ value }: Input): boolean => value?.is === 'string' && value.value.search(DECODED) >= 0;
  const entries = policies.entries();
  if (!entries.some(([, policy]) => isUnsafe(policy))) return policies;

  const respelt = (policy: Input): Draft =>
    policy.string()?.replace(JSON_STRING, (text) => text.replace(DECODED, escaped));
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
