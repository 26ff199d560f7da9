const MOST_NAMED = 3;
const MOST_CHARACTERS = 160;

export function firstOf(texts: readonly string[], separator: string): string {
  const named = texts.slice(0, MOST_NAMED);
  while (named.length > 1 && named.join(separator).length > MOST_CHARACTERS) named.pop();
  const more = texts.length > named.length ? [`and ${texts.length - named.length} more`] : [];
  return [...named, ...more].join(separator);
}
