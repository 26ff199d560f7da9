import { type Merge, type Option, takesMany } from '../../src/request/option.js';
import { ALL_OPTIONS } from '../../src/request/options.js';
import { code, table } from '../../src/text/markdown.js';

export const OPTIONS_PAGE = new URL('../../docs/command-line.md', import.meta.url);

const START = '<!-- Generated from src/request/options.ts by `npm run references`. -->';
const END = '<!-- End of the generated part. -->';

const UNDER_A_ROOT: Readonly<Record<Merge, string>> = {
  narrowest: 'Overrides',
  safest: 'Cannot undo the flag',
  add: 'Adds',
};

/** The page, with its table of options brought up to date. */
export function withOptionsTable(page: string): string {
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`The page needs the lines ${START} and ${END}`);
  const rows = ALL_OPTIONS.map(([name, option]) => [
    flagOf(option),
    code(name),
    option.perRoot ? UNDER_A_ROOT[option.merge ?? 'narrowest'] : 'No',
    `${option.help}. ${option.details ?? ''}`.trim(),
  ]);
  const options = table(['Flag', 'In `ack-adopt.yaml`', 'Under a root', 'Meaning'], rows);
  return `${page.slice(0, start)}${START}\n\n${options}\n\n${page.slice(end)}`;
}

function flagOf(option: Option): string {
  if (option.flag === undefined) return '';
  return code(`--${option.flag} ${option.placeholder ?? ''}`.trim()) + (takesMany(option) ? '...' : '');
}
