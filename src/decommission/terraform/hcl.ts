import { unicodeEscape } from '../../text/json-escapes.js';

const BARE_KEY = /^(?!(for|null|true|false)$)[a-z_][\w-]*$/i;
const LONGEST_INLINE_LIST = 80;

export function quoted(text: string): string {
  const escaped = text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  return `"${escaped.replace(/[\p{Cc}\u2028\u2029]/gu, unicodeEscape).replace(/([$%])\{/g, '$1$1{')}"`;
}

export function tuple(items: readonly string[]): string {
  const inline = `[${items.join(', ')}]`;
  if (inline.length <= LONGEST_INLINE_LIST && !inline.includes('\n')) return inline;
  return `[\n${items.map((item) => `${indented(item)},\n`).join('')}]`;
}

/** An object, or the body of a block, aligned as `terraform fmt` does it. */
export function object(entries: readonly (readonly [key: string, value: string])[]): string {
  const runs: (readonly [string, string])[][] = [[]];
  for (const [key, value] of entries) {
    const entry = [BARE_KEY.test(key) ? key : quoted(key), value] as const;
    if (value.includes('\n')) runs.push([entry], []);
    else runs.at(-1)?.push(entry);
  }
  const lines = runs.flatMap((run) => {
    const width = run.reduce((widest, [key]) => Math.max(widest, key.length), 0);
    return run.map(([key, value]) => `${indented(`${key.padEnd(width)} = ${value}`)}\n`);
  });
  return lines.length === 0 ? '{}' : `{\n${lines.join('')}}`;
}

export function movedBlock(from: string, to: string): string {
  return ['moved {', `  from = ${from}`, `  to   = ${to}`, '}'].join('\n');
}

export function removedBlock(address: string): string {
  return ['removed {', `  from = ${address}`, '  lifecycle {', '    destroy = false', '  }', '}'].join('\n');
}

function indented(text: string): string {
  return text.replace(/^/gm, '  ');
}
