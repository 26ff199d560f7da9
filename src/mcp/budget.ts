/** Text and structured content each get this many characters, which keeps a result under about 8,000 tokens. */
export const BUDGET = 10_000;

/** As many items from the start as fit, and always one. */
export function fitting<T>(items: readonly T[], characters: number): T[] {
  const kept: T[] = [];
  let used = 0;
  for (const item of items) {
    used += JSON.stringify(item).length;
    if (used > characters && kept.length > 0) break;
    kept.push(item);
  }
  return kept;
}

/** For a message, which may quote any amount of the user's text. A command in it is kept whole. Not for a remedy. */
export function clipped(text: string, characters: number): string {
  const end = Math.max(characters, text.lastIndexOf('`') + 1);
  return text.length > end ? `${text.slice(0, end)}… (${text.length - end} more characters)` : text;
}

export interface Paging {
  readonly offset?: number;
  readonly limit?: number;
}

export interface Page<T> {
  readonly items: T[];
  readonly nextOffset: number | undefined;
  /** A sentence on what was left out, if anything was. */
  readonly note: string | undefined;
}

export function page<T, Shown>(
  all: readonly T[],
  { offset = 0, limit = 200 }: Paging,
  characters: number,
  show: (item: T) => Shown,
): Page<Shown> {
  const items = fitting(all.slice(offset, offset + limit).map(show), characters);
  const end = offset + items.length;
  if (end >= all.length) {
    const note =
      offset > 0 && items.length === 0
        ? `There are only ${all.length}, so offset ${offset} is past the end.`
        : undefined;
    return { items, nextOffset: undefined, note };
  }
  const note = `Shown: ${offset + 1} to ${end} of ${all.length}. For the ${all.length - end} more, call again with offset ${end}.`;
  return { items, nextOffset: end, note };
}

/** The lines of a file from `offset`. A page of Markdown never ends inside a block of commands. */
export function pageOfText(
  file: string,
  text: string,
  { offset = 0, limit = Number.POSITIVE_INFINITY }: Paging,
  characters: number,
): Page<string> {
  const all = text.replace(/\n$/, '').split('\n');
  const fits = page(all, { offset, limit }, characters, (line) => line).items.length;
  const breaks = breaksIn(all, file.endsWith('.md')).filter((place) => place > offset);
  const end = breaks.findLast((place) => place <= offset + fits) ?? breaks[0] ?? all.length;
  return page(all, { offset, limit: end - offset }, Number.POSITIVE_INFINITY, (line) => line);
}

/** The numbers of lines after which a text may be cut. */
function breaksIn(all: readonly string[], isMarkdown: boolean): number[] {
  let fence: string | undefined;
  const breaks = all.flatMap((line, index) => {
    const mark = isMarkdown ? /^\s*(`{3,})[^`]*$/.exec(line)?.[1] : undefined;
    if (mark && mark.length >= (fence?.length ?? 0)) fence = fence ? undefined : mark;
    return fence || /(\\|&&|\|\|)$/.test(line) ? [] : index + 1;
  });
  return [...breaks, all.length];
}

export function lines(...parts: readonly (string | false | undefined | readonly string[])[]): string {
  return parts.flatMap((part) => part || []).join('\n');
}
