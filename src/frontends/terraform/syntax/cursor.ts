import { InputError } from '../../../model/diagnostic.js';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';
import { Lines } from '../../../text/lines.js';

const IDENTIFIER = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;

/** A position in HCL text. Its errors never quote the text, which may be a secret. */
export class Cursor {
  readonly text: string;
  offset = 0;
  readonly #origin: Span;
  readonly #lines: Lines;
  #depth = 0;
  #ignoresNewlines = false;

  /** `origin` is where the text starts in its file. */
  constructor(text: string, origin: Span) {
    this.text = text;
    this.#origin = origin;
    this.#lines = new Lines(text);
  }

  span(offset = this.offset): Span {
    const line = this.#lines.lineAt(offset);
    return { file: this.#origin.file, line: this.#origin.line + line - 1, column: this.#lines.columnAt(offset, line) };
  }

  fail(problem: string, at = this.span()): never {
    throw syntaxError(problem, at);
  }

  /** Skips blanks and comments, and gives the next character: empty at the end of the text. */
  peek(): string {
    for (;;) {
      const character = this.text.charAt(this.offset);
      if (character === ' ' || character === '\t' || character === '\r') this.offset++;
      else if (character === '\n' && this.#ignoresNewlines) this.offset++;
      else if (character === '#' || (character === '/' && this.sees('//'))) this.#skipLineComment();
      else if (character === '/' && this.sees('/*')) this.#skipBlockComment();
      else return character;
    }
  }

  skipNewlines(): string {
    while (this.peek() === '\n') this.offset++;
    return this.peek();
  }

  /** Whether `token` starts exactly here. */
  sees(token: string): boolean {
    return this.text.startsWith(token, this.offset);
  }

  accept(token: string): boolean {
    this.peek();
    if (!this.sees(token)) return false;
    this.offset += token.length;
    return true;
  }

  expect(token: string, purpose: string): void {
    if (!this.accept(token)) this.fail(`expected "${token}" ${purpose}`);
  }

  /** Consumes what a sticky pattern matches exactly here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }

  identifier(): string | undefined {
    this.peek();
    return this.match(IDENTIFIER);
  }

  expectIdentifier(what: string): string {
    return this.identifier() ?? this.fail(`expected ${what}`);
  }

  acceptKeyword(keyword: string): boolean {
    const start = this.offset;
    if (this.identifier() === keyword) return true;
    this.offset = start;
    return false;
  }

  /** Parses one level further in. Newlines end an item in a body or object, and mean nothing in other brackets. */
  nested<T>(newlines: 'ignored' | 'significant' | 'unchanged', parse: () => T): T {
    if (++this.#depth > LIMITS.syntaxDepth) throw tooDeep(this.span());
    const outer = this.#ignoresNewlines;
    if (newlines !== 'unchanged') this.#ignoresNewlines = newlines === 'ignored';
    const result = parse();
    this.#ignoresNewlines = outer;
    this.#depth--;
    return result;
  }

  #skipLineComment(): void {
    const end = this.text.indexOf('\n', this.offset);
    this.offset = end < 0 ? this.text.length : end;
  }

  #skipBlockComment(): void {
    const end = this.text.indexOf('*/', this.offset + 2);
    if (end < 0) this.fail('this comment is never closed');
    this.offset = end + 2;
  }
}

function syntaxError(problem: string, at: Span): InputError {
  return new InputError({
    code: 'syntax-error',
    message: `${at.file} does not parse: ${problem}.`,
    remedy: 'Correct it; `terraform validate` says more.',
    at,
  });
}

export function tooDeep(at: Span): InputError {
  return new InputError({
    code: 'limit-exceeded',
    message: `${at.file} nests deeper than the limit of ${LIMITS.syntaxDepth} levels.`,
    remedy: 'Move the inner parts into locals.',
    at,
  });
}
