/** Indentation, list dashes, a key, then tags and anchors: all that can come before a value on its line. */
const BEFORE_VALUE = /^\s*(?:- +)*(?:(?:"[^"]*"|'[^']*'|[^\s"'[{#][^#]*?):(?: +|$))?(?:[!&]\S*(?: +|$))*/;

/**
 * CloudFormation lets a quoted string or a bracket run on over lines that YAML 1.2 finds indented too little, and takes
 * a comment straight after one. Space means nothing in either place, so adding some changes no value and no line number.
 */
export function repairYaml(text: string): string {
  const scanner = new FlowScanner();
  let padding = '';
  let blockScalarIndent: number | undefined;

  return text
    .split('\n')
    .map((line) => {
      if (scanner.isOpen) return padding + scanner.scan(line);
      const indent = line.search(/\S/);
      if (indent === -1 || (blockScalarIndent !== undefined && indent > blockScalarIndent)) return line;

      const column = BEFORE_VALUE.exec(line)?.[0].length ?? 0;
      const value = line.slice(column);
      blockScalarIndent = /^[|>]/.test(value) ? keyColumn(line, indent) : undefined;
      if (!/^["'[{]/.test(value)) return line;
      padding = ' '.repeat(keyColumn(line, indent) + 1);
      return line.slice(0, column) + scanner.scan(value);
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

  /** Returns the line, with a space before a comment that follows a quote or a bracket. */
  scan(line: string): string {
    for (let index = 0; index < line.length; index++) {
      const character = line.charAt(index);
      const startsToken = /^$|[\s,:[{]/.test(line.charAt(index - 1));
      let closes = false;
      if (this.#quote) {
        const isEscape = this.#quote === '"' ? character === '\\' : line.startsWith("''", index);
        if (isEscape) index++;
        closes = !isEscape && character === this.#quote;
        if (closes) this.#quote = undefined;
      } else if (character === '#' && startsToken) {
        return /[,[{]/.test(line.charAt(index - 1)) ? withSpaceAt(line, index) : line;
      } else if ('"\''.includes(character) && startsToken) {
        this.#quote = character;
      } else if ('[{'.includes(character)) {
        this.#depth++;
      } else if (']}'.includes(character)) {
        this.#depth--;
        closes = true;
      }
      if (closes && line.charAt(index + 1) === '#') return withSpaceAt(line, index + 1);
      if (!this.isOpen && character.trim() !== '') return line;
    }
    return line;
  }
}

function withSpaceAt(line: string, index: number): string {
  return `${line.slice(0, index)} ${line.slice(index)}`;
}
