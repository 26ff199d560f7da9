/** Gives the line, from 1, that an offset into the text is on. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);

  // Offsets come in the order of the text, or nearly, so each search starts where the last one ended.
  let line = 1;
  return (offset) => {
    while (offset >= (starts[line] ?? Number.POSITIVE_INFINITY)) line += 1;
    while (offset < (starts[line - 1] ?? Number.NEGATIVE_INFINITY)) line -= 1;
    return Math.max(1, line);
  };
}
