/** Indentation, list dashes, a key, then tags and anchors: all that can come before a value on its line. */
const BEFORE_VALUE = /^\s*(?:- +)*(?:(?:"[^"]*"|'[^']*'|[^\s"'[{#][^#]*?):(?: +|$))?(?:[!&]\S*(?: +|$))*/;

/**
 * CloudFormation lets a quoted string or a bracket run on over lines that YAML 1.2 finds indented too little.
 * Leading space means nothing there, so adding some changes neither a value nor a line number.
 */
export function indentContinuations(text: string): string {
  const scanner = new FlowScanner();
  let padding = '';
  let blockScalarIndent: number | undefined;

  return text
    .split('\n')
    .map((line) => {
      if (scanner.isOpen) {
        scanner.scan(line);
        return padding + line;
      }
      const indent = line.search(/\S/);
      if (indent === -1 || (blockScalarIndent !== undefined && indent > blockScalarIndent)) return line;

      const column = BEFORE_VALUE.exec(line)?.[0].length ?? 0;
      const value = line.slice(column);
      blockScalarIndent = /^[|>]/.test(value) ? keyColumn(line, indent) : undefined;
      if (/^["'[{]/.test(value)) {
        padding = ' '.repeat(keyColumn(line, indent) + 1);
        scanner.scan(value);
      }
      return line;
    })
    .join('\n');
}

/** In `- key: value`, what follows is indented against the key, not the dash. */
function keyColumn(line: string, indent: number): number {
  const dashes = /^\s*(?:- +)+(?=[^\s!|>"'[{])/.exec(line);
  return dashes ? dashes[0].length : indent;
}

class FlowScanner {
  #depth = 0;
  #quote: string | undefined;

  get isOpen(): boolean {
    return this.#depth > 0 || this.#quote !== undefined;
  }

  scan(line: string): void {
    for (let index = 0; index < line.length; index++) {
      const character = line.charAt(index);
      const startsToken = /^$|[\s,:[{]/.test(line.charAt(index - 1));
      if (this.#quote) {
        const isEscape = this.#quote === '"' ? character === '\\' : line.startsWith("''", index);
        if (isEscape) index++;
        else if (character === this.#quote) this.#quote = undefined;
      } else if (character === '#' && startsToken) return;
      else if ('"\''.includes(character) && startsToken) this.#quote = character;
      else if ('[{'.includes(character)) this.#depth++;
      else if (']}'.includes(character)) this.#depth--;
      if (!this.isOpen && character.trim() !== '') return;
    }
  }
}
