import { posix } from 'node:path';
import { Cursor } from '../../frontends/terraform/syntax/cursor.js';
import { parseExpression } from '../../frontends/terraform/syntax/expressions.js';
import type { Attribute, Block, Body, Expression } from '../../frontends/terraform/syntax/tree.js';
import type { Span } from '../../model/span.js';
import type { FileEdit, Splice } from '../patch/edit.js';
import type { Repository } from '../patch/repository.js';

/** Why something cannot be in a patch. The message is whole sentences, and holds no secret. */
export class Obstacle extends Error {}

type Text = Pick<FileEdit, 'before' | 'hasByteOrderMark'>;

/** A file of a module, with the changes that a patch makes to it. Every change may throw an `Obstacle`. */
export class CodeFile {
  readonly splices: Splice[] = [];
  #text: Text | undefined;
  #lineStarts: readonly number[] | undefined;
  #cursor: Cursor | undefined;

  /** `path` is undefined for code that Terragrunt generates. `whyFixed` gives the reason not to change it, if any. */
  constructor(
    readonly path: string | undefined,
    readonly body: Body,
    private readonly repository: Repository,
    private readonly whyFixed: (path: string) => string | undefined,
  ) {}

  get name(): string {
    return posix.basename(this.path ?? '');
  }

  get text(): Text {
    this.#text ??= this.path === undefined ? undefined : this.repository.read(this.path);
    if (!this.#text) throw new Obstacle(`${this.path} is not UTF-8. Save it as that.`);
    return this.#text;
  }

  /** Replaces a block or an argument. */
  replace({ at, end = 0 }: Block | Attribute, text: string): void {
    this.#add(this.#offsetOf(at), end, text);
  }

  /** Removes a block or an argument, with the lines that it has to itself. */
  remove({ at, end = 0 }: Block | Attribute): void {
    this.#removeRange(this.#offsetOf(at), end);
  }

  /** Removes an item of a list with a comma: the one before it, if no item stays after it on a shared line. */
  removeItem(item: Expression, isTrailing: boolean): void {
    const { before } = this.text;
    const cursor = this.#cursorAt(item.at);
    const start = cursor.offset;
    cursor.nested('ignored', () => parseExpression(cursor));
    const end = start + before.slice(start, cursor.offset).trimEnd().length;
    const comma = isTrailing && /, *$/.exec(before.slice(Math.max(0, start - 80), start))?.[0];
    if (comma) this.#add(start - comma.length, end, '');
    else this.#removeRange(start, cursor.match(/, */y) ? cursor.offset : end);
  }

  /** Replaces the first dotted names of a reference with what `change` makes of them. */
  replaceNames({ at }: Expression, count: number, change: (names: string) => string): void {
    const cursor = this.#cursorAt(at);
    const start = cursor.offset;
    cursor.nested('ignored', () => {
      cursor.identifier();
      for (let read = 1; read < count && cursor.accept('.'); read++) cursor.identifier();
    });
    this.#add(start, cursor.offset, change(this.text.before.slice(start, cursor.offset)));
  }

  replaceValue({ expression, end = 0 }: Attribute, text: string): void {
    this.#add(this.#offsetOf(expression.at), end, text);
  }

  wrapValue(attribute: Attribute, opening: string, closing: string): void {
    this.insertBefore(attribute.expression, opening);
    this.insertAfter(attribute, closing);
  }

  insertAfter({ end = 0 }: Attribute, text: string): void {
    this.checkEditable();
    this.#add(end, end, text);
  }

  insertBefore({ at }: Block | Attribute | Expression, text: string): void {
    const start = this.#offsetOf(at);
    this.#add(start, start, text);
  }

  /** Adds blocks at the end, after a blank line. */
  append(text: string): void {
    this.checkEditable();
    const { before } = this.text;
    this.#add(before.length, before.length, `${/(^|\n)$/.test(before) ? '' : '\n'}\n${text}\n`);
  }

  #removeRange(start: number, end: number): void {
    const { before } = this.text;
    const lineStart = start === 0 ? 0 : before.lastIndexOf('\n', start - 1) + 1;
    const follows = (pattern: RegExp): string | undefined => {
      pattern.lastIndex = end;
      return pattern.exec(before)?.[0];
    };
    // One of the blank lines on its two sides goes with it.
    const isAfterBlank = lineStart === 0 || before[lineStart - 2] === '\n';
    const rest = follows(isAfterBlank ? /[ \t]*(\n\n?|$)/y : /[ \t]*(\n|$)/y);
    if (rest === undefined || before.slice(lineStart, start).trim() !== '') this.#add(start, end, '');
    else this.#add(lineStart, end + rest.length, '');
  }

  #add(start: number, end: number, text: string): void {
    this.splices.push({ start, end, text });
  }

  #cursorAt(at: Span): Cursor {
    const offset = this.#offsetOf(at);
    this.#cursor ??= new Cursor(this.text.before, { file: at.file, line: 1 });
    this.#cursor.offset = offset;
    return this.#cursor;
  }

  #offsetOf({ line, column = 1 }: Span): number {
    this.checkEditable();
    this.#lineStarts ??= [0, ...Array.from(this.text.before.matchAll(/\n/g), ({ index }) => index + 1)];
    return (this.#lineStarts[line - 1] ?? 0) + column - 1;
  }

  checkEditable(): void {
    const { path } = this;
    if (path === undefined) throw new Obstacle('Code that Terragrunt generates would have to change. Edit it by hand.');
    if (/\.json$/i.test(path)) {
      throw new Obstacle(
        `${path} would have to change, and a patch edits no JSON. Edit it, or what writes it, by hand.`,
      );
    }
    const reason = this.whyFixed(path);
    if (reason) throw new Obstacle(reason);
  }
}
