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

export function clipped(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters)}… (cut short)` : text;
}

interface Page<T> {
  readonly items: T[];
  readonly nextOffset: number | undefined;
  /** A sentence on what was left out, if anything was. */
  readonly note: string | undefined;
}

export function page<T, Shown>(
  all: readonly T[],
  { offset = 0, limit = 200 }: { readonly offset?: number; readonly limit?: number },
  characters: number,
  show: (item: T) => Shown,
): Page<Shown> {
  const items = fitting(all.slice(offset, offset + limit).map(show), characters);
  const end = offset + items.length;
  if (end >= all.length) return { items, nextOffset: undefined, note: undefined };
  return {
    items,
    nextOffset: end,
    note: `Shown: ${offset + 1} to ${end} of ${all.length}. For more, call again with offset ${end}.`,
  };
}

export function lines(...parts: readonly (string | false | undefined | readonly string[])[]): string {
  return parts.flatMap((part) => part || []).join('\n');
}
