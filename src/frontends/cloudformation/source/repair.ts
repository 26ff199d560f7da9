/** Indentation, list dashes, a key, then tags and anchors: all that can come before a value on its line. */
const BEFORE_VALUE = /^\s*(?:-[ \t]+)*(?:(?:"[^"]*"|'[^']*'|[^\s"'[{#][^#]*?):(?:[ \t]+|$))?(?:[!&]\S*(?:[ \t]+|$))*/;
/** Those after a key, a dash, a tag or an anchor. */
const SEPARATING_TABS = /(?<=[:-]|[!&]\S*)[ \t]+(?=[!&]|$)/g;

/**
 * Mends the white space in and around quotes and brackets that CloudFormation takes and the parser does not: lines that
 * run on with too little indentation, a comment with no space before it, and tabs. It changes no value and no line number.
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
      padding = ' '.repeat(keyColumn(line, indent) + 2);
      return line.slice(0, column).replace(SEPARATING_TABS, ' ') + scanner.scan(value);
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

  /** Returns the line, with spaces for the tabs between its tokens, and one before its comment. */
  scan(line: string): string {
    const characters = line.split('');
    let endOfToken = -1;
    for (let index = 0; index < line.length; index++) {
      const character = line.charAt(index);
      const startsToken = index === endOfToken || /^$|[\s,:[{]/.test(line.charAt(index - 1));
      if (this.#quote) {
        const isEscape = this.#quote === '"' ? character === '\\' : line.startsWith("''", index);
        if (isEscape) index++;
        else if (character === this.#quote) {
          this.#quote = undefined;
          endOfToken = index + 1;
        }
      } else if (character === '#' && startsToken && line.charAt(index - 1) !== ':') {
        characters[index] = ' #';
        break;
      } else if (character === '\t') {
        if (!isInPlainText(line, index)) characters[index] = ' ';
      } else if (!this.isOpen && index > 0 && character !== ' ') {
        break;
      } else if ('"\''.includes(character) && startsToken) {
        this.#quote = character;
      } else if ('[{'.includes(character)) {
        this.#depth++;
      } else if (']}'.includes(character)) {
        this.#depth--;
        endOfToken = index + 1;
      }
    }
    return characters.join('');
  }
}

/** A line may be a whole template, so only this many characters to each side of a tab are looked at. */
const NEARBY = 200;

/** Whether the white space at this index lies between two words of an unquoted string. */
function isInPlainText(line: string, index: number): boolean {
  const before = line.slice(Math.max(0, index - NEARBY), index).trimEnd();
  const after = line.slice(index, index + NEARBY).trimStart();
  return /[^,:[\]{}"']$/.test(before) && /^[^,:[\]{}#]/.test(after) && !/[\s,[{]![\w:]+$/.test(before);
}
