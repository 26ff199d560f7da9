/** A Markdown page by its second-level headings. What comes before the first has the empty title. */
export function splitSections(markdown: string): Map<string, string> {
  return new Map(markdown.split(/^(?=## )/m).map((part) => [/^## (.*)/.exec(part)?.[1] ?? '', part]));
}
