import { oneLine } from './one-line.js';

/** Text that stays text: nothing in it becomes a link, a tag, emphasis or a table cell. */
export function plain(text: string): string {
  // Messages quote commands between backticks, which leaves those at the odd indexes.
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? code(part) : escaped(part)))
    .join('');
}

function escaped(text: string): string {
  return oneLine(text).replace(/[\\`*[\]<>|~&]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g, '\\$&');
}

/** A code span that is also safe in a table cell. */
export function code(text: string): string {
  const line = oneLine(text).replaceAll('|', '\\|');
  const ticks = fenceFor(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function codeBlock(language: string, lines: readonly string[]): string {
  const body = lines.join('\n');
  const fence = fenceFor(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** Cells are Markdown already. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** Joins the blocks that are there. */
export function blocks(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter((part) => part).join('\n\n');
}

const MOST_ROWS_IN_VIEW = 25;

/** Folds a long part away, so that the page stays readable in a pull request. */
export function foldedIfLong(rows: number, summary: string, body: string): string {
  return rows <= MOST_ROWS_IN_VIEW ? body : blocks(`<details><summary>${summary}</summary>`, body, '</details>');
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}
