/** The choice that a mistyped word most likely stands for: one that it starts, or that few edits turn it into. */
export function nearestOf(word: string, choices: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const ranked = choices
    .map((choice) => ({ choice, edits: editsBetween(typed, choice) }))
    .sort((a, b) => a.edits - b.edits);
  const isNear = ({ edits }: { edits: number }): boolean => edits <= Math.min(2, typed.length / 2);
  const isStarted = ({ choice }: { choice: string }): boolean =>
    typed.length > 2 && (choice.startsWith(typed) || typed.startsWith(choice));
  return (ranked.find(isNear) ?? ranked.find(isStarted))?.choice;
}

/** Whether two names differ only in case, or by two edits. Short names get one edit or a swap, since two would turn any into any. */
export function isNearMiss(a: string, b: string): boolean {
  const [one, other] = [a.toLowerCase(), b.toLowerCase()];
  if (Math.abs(one.length - other.length) > 2) return false;
  const letters = (word: string): string => [...word].sort().join('');
  const isLong = Math.max(one.length, other.length) > 4;
  return editsBetween(one, other) <= (isLong || letters(one) === letters(other) ? 2 : 1);
}

function editsBetween(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (const [j, other] of [...b].entries()) {
      next.push(Math.min((row[j] ?? 0) + Number(letter !== other), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
