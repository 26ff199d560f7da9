import { Document, Scalar, visit } from 'yaml';
import type { JsonObject } from '../model/json.js';

// With these, Kubernetes' YAML 1.1 reader gets back every string as it was: `on`, `1_000`, `0o17`, a leading tab.
const OPTIONS = { compat: 'yaml-1.1', aliasDuplicateObjects: false } as const;
const PRINTING = { lineWidth: 0, doubleQuotedAsJSON: true } as const;
const NEEDS_QUOTES = /^[-+.\d\s]|[\x7f-\x9f\u2028\u2029\ufeff]/;
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff]/g;

/** A YAML document under comment lines. */
export function yamlText(json: JsonObject, comments: readonly string[]): string {
  const document = new Document(json, OPTIONS);
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && NEEDS_QUOTES.test(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  const body = document.toString(PRINTING).replace(UNPRINTABLE, escaped);
  return `${comments.map((comment) => `# ${oneLine(comment)}\n`).join('')}${body}`;
}

/** Text from the IaC must not end the comment or table row that holds it. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\ufeff]+/gu, ' ');
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
