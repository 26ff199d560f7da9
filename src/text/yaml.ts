import { DEFAULT_SCALAR_STYLE_RULES, type DumpOptions, dump, SCALAR_STYLE, type ScalarLayout } from 'js-yaml';
import type { JsonObject } from '../model/json.js';
import { oneLine } from './one-line.js';

// Kubernetes' YAML reader takes more for a number than any specification does: `0o17`, `0X1F`, `1e_3`.
const NEEDS_QUOTES = /^[-+.\d\s]|[\x7f-\x9f\u2028\u2029\ufeff]/;

function quoteLookalikes(layout: ScalarLayout): void {
  const { tag, value } = layout.node;
  if (tag.endsWith(':str') && NEEDS_QUOTES.test(value)) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
}

/** JSON reads better without escapes. */
function quoteJson(layout: ScalarLayout): void {
  const isJson = /^[[{][ -~]*"[ -~]*$/.test(layout.node.value);
  if (isJson && layout.style === SCALAR_STYLE.PLAIN) layout.style = SCALAR_STYLE.SINGLE_QUOTED;
}

/** So do kro's expressions and markers. */
function quoteKro(layout: ScalarLayout): void {
  const hasQuotes = /^(\$\{|[\w[\]]+ \| )[ -&(-~]*$/.test(layout.node.value) && layout.node.value.includes('"');
  if (hasQuotes && layout.style === SCALAR_STYLE.DOUBLE_QUOTED) layout.style = SCALAR_STYLE.SINGLE_QUOTED;
}

const OPTIONS: DumpOptions = {
  lineWidth: -1,
  noRefs: true,
  skipInvalid: true,
  quoteStyle: 'double',
  scalarStyleRules: [quoteLookalikes, quoteJson, ...Object.values(DEFAULT_SCALAR_STYLE_RULES), quoteKro],
};

/** A YAML document under comment lines. */
export function yamlText(json: JsonObject, comments: readonly string[]): string {
  return `${comments.map((comment) => `# ${oneLine(comment)}\n`).join('')}${dump(json, OPTIONS)}`;
}
