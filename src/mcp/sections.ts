import { UsageError } from '../model/diagnostic.js';
import { compareText } from '../model/json.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { PREREQUISITES_FILE, REPORT_FILE } from '../workspace/output-paths.js';

interface Section {
  readonly file: string;
  readonly title: string;
  readonly text: string;
}

/** By second-level headings. What comes before the first has the empty title. */
function sectionsIn(pages: readonly FileToWrite[]): Section[] {
  return pages
    .toSorted((a, b) => compareText(a.path, b.path))
    .flatMap(({ path: file, content }) =>
      file === PREREQUISITES_FILE
        ? [{ file, title: 'Prerequisites', text: content }]
        : content.split(/^(?=## )/m).map((text) => ({ file, title: /^## (.*)/.exec(text)?.[1] ?? '', text })),
    );
}

export function titlesIn(pages: readonly FileToWrite[]): string[] {
  return [...new Set(sectionsIn(pages).flatMap(({ title }) => title || []))];
}

/** Without a title, the opening. Where each deployment has a report of its own, their sections follow each other. */
export function sectionOf(pages: readonly FileToWrite[], wanted = ''): string {
  const all = sectionsIn(pages);
  if (wanted === '') return all.find(({ file }) => file === REPORT_FILE)?.text ?? '';
  const title = all.find((one) => one.title.toLowerCase().includes(wanted.toLowerCase()))?.title;
  if (title === undefined)
    throw new UsageError(`There is no section "${wanted}". It has: ${titlesIn(pages).join('; ')}.`);

  const found = all.filter((one) => one.title === title);
  const shared = found.find(({ file }) => file === PREREQUISITES_FILE);
  // Their commands are run from the folder that holds the page.
  return (shared ? [shared] : found)
    .map(({ file, text }) => (pages.length > 1 ? `From ${file}:\n\n${text}` : text))
    .join('');
}
