import type { Span } from '../../../model/span.js';
import type { Cursor } from './cursor.js';
import { type Expression, type Loop, textLiteral } from './tree.js';

/** Templates and expressions hold each other, so the expression parser is handed in. */
export interface Grammar {
  expression(cursor: Cursor): Expression;
  loop(cursor: Cursor): Loop;
}

type Closer = 'else' | 'endif' | 'endfor';
/** At most one line, since `~` strips no further than that. */
type Text = { readonly is: 'text'; text: string };
type Marker =
  | { readonly is: 'value' | 'if'; readonly expression: Expression }
  | { readonly is: 'for'; readonly loop: Loop }
  | { readonly is: Closer };
type Piece = Text | Marker;

interface Form {
  /** Consumes the end of the template, if it is here. */
  ends(): boolean;
  /** Consumes literal text, up to the next marker or the end of the line. */
  text(): string;
}

const QUOTED_RUN = /[^"\\$%\n]+/y;
const RAW_RUN = /[^$%\n]+/y;
const SIGIL = /\$\$\{|%%\{|[$%](?!\{)/y;
const ESCAPE = /\\(?:[nrt"\\]|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})/y;
const HEREDOC_OPENER = /<<-?[\p{ID_Start}_][\p{ID_Continue}-]*\r?\n/uy;
const REST_OF_LINE = /[^\n]*/y;
const ESCAPED = new Map([
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
]);

export function parseQuoted(cursor: Cursor, grammar: Grammar): Expression {
  const at = cursor.span();
  cursor.offset++;
  const pieces = readPieces(cursor, grammar, {
    ends() {
      if (cursor.sees('\n') || cursor.offset >= cursor.text.length) cursor.fail('this string is never closed', at);
      return cursor.sees('"') && cursor.accept('"');
    },
    text: () => readRuns(() => cursor.match(QUOTED_RUN) ?? readSigil(cursor) ?? readEscape(cursor)),
  });
  return assemble(cursor, pieces, at);
}

export function parseHeredoc(cursor: Cursor, grammar: Grammar): Expression {
  const at = cursor.span();
  const opener = cursor.match(HEREDOC_OPENER) ?? cursor.fail('expected a name and a new line after "<<"');
  const name = opener.replace(/^<<-?/, '').trimEnd();
  const pieces = readPieces(cursor, grammar, {
    ends() {
      const start = cursor.offset;
      if (start >= cursor.text.length) cursor.fail('this heredoc is never closed', at);
      if (cursor.text[start - 1] === '\n' && cursor.match(REST_OF_LINE)?.trim() === name) return true;
      cursor.offset = start;
      return false;
    },
    text: () => readRawLine(cursor),
  });
  if (opener.startsWith('<<-')) removeIndent(pieces);
  return assemble(cursor, pieces, at);
}

/** A template with no delimiters: a template file, or a string in the JSON syntax. */
export function parseBare(cursor: Cursor, grammar: Grammar): Expression {
  const at = cursor.span();
  const form = { ends: () => cursor.offset >= cursor.text.length, text: () => readRawLine(cursor) };
  return assemble(cursor, readPieces(cursor, grammar, form), at);
}

function readRuns(next: () => string | undefined): string {
  let text = '';
  for (let run = next(); run !== undefined; run = next()) text += run;
  return text;
}

function readRawLine(cursor: Cursor): string {
  const text = readRuns(() => cursor.match(RAW_RUN) ?? readSigil(cursor));
  if (!cursor.sees('\n')) return text;
  cursor.offset++;
  return `${text}\n`;
}

function readSigil(cursor: Cursor): string | undefined {
  return cursor.match(SIGIL)?.slice(-2);
}

function readEscape(cursor: Cursor): string | undefined {
  if (!cursor.sees('\\')) return undefined;
  const sequence = cursor.match(ESCAPE) ?? cursor.fail('this escape sequence is not valid');
  if (sequence.length > 2) return String.fromCodePoint(Number.parseInt(sequence.slice(2), 16));
  return ESCAPED.get(sequence.charAt(1)) ?? sequence.charAt(1);
}

function readPieces(cursor: Cursor, grammar: Grammar, form: Form): Piece[] {
  const pieces: Piece[] = [];
  let stripsNext = false;
  while (!form.ends()) {
    const isValue = cursor.sees('${');
    if (!isValue && !cursor.sees('%{')) {
      const text = form.text();
      pieces.push({ is: 'text', text: stripsNext ? text.trimStart() : text });
      stripsNext = false;
      continue;
    }
    cursor.offset += 2;
    const previous = pieces.at(-1);
    if (cursor.sees('~') && cursor.accept('~') && previous?.is === 'text') previous.text = previous.text.trimEnd();
    stripsNext = cursor.nested('ignored', () => {
      pieces.push(isValue ? { is: 'value', expression: grammar.expression(cursor) } : readDirective(cursor, grammar));
      if (cursor.accept('~}')) return true;
      cursor.expect('}', 'to close the interpolation');
      return false;
    });
  }
  return pieces;
}

function readDirective(cursor: Cursor, grammar: Grammar): Marker {
  const keyword = cursor.identifier();
  if (keyword === 'if') return { is: 'if', expression: grammar.expression(cursor) };
  if (keyword === 'for') return { is: 'for', loop: grammar.loop(cursor) };
  if (keyword === 'else' || keyword === 'endif' || keyword === 'endfor') return { is: keyword };
  return cursor.fail('expected if, else, endif, for or endfor after "%{"');
}

function removeIndent(pieces: readonly Piece[]): void {
  const lines: Text[] = [];
  let indent = Number.POSITIVE_INFINITY;
  let startsLine = true;
  for (const piece of pieces) {
    const text = piece.is === 'text' ? piece.text : '';
    const isBlankLine = text.endsWith('\n') && text.trim() === '';
    if (startsLine && !isBlankLine) {
      indent = Math.min(indent, text.length - text.trimStart().length);
      if (piece.is === 'text') lines.push(piece);
    }
    startsLine = text.endsWith('\n');
  }
  for (const line of lines) line.text = line.text.slice(indent);
}

function assemble(cursor: Cursor, pieces: readonly Piece[], at: Span): Expression {
  const [only] = pieces;
  // A lone interpolation keeps its type. The wrapper stops it from being read as a bare key.
  if (pieces.length === 1 && only?.is === 'value') return { is: 'access', of: only.expression, steps: [], at };
  let position = 0;

  function sequence(closers: readonly (Closer | undefined)[]): Expression {
    const parts: Expression[] = [];
    let text = '';
    for (;;) {
      const piece = pieces[position++];
      if (piece?.is === 'text') {
        text += piece.text;
        continue;
      }
      const part = piece && partOf(piece);
      if (!part && !closers.some((closer) => closer === piece?.is)) {
        cursor.fail('the directives of this template do not pair up', at);
      }
      if (!part && parts.length === 0) return textLiteral(text, at);
      if (text !== '') parts.push(textLiteral(text, at));
      if (!part) return { is: 'template', parts, at };
      parts.push(part);
      text = '';
    }
  }

  function partOf(marker: Marker): Expression | undefined {
    const inner = (...closers: Closer[]): Expression => cursor.nested('unchanged', () => sequence(closers));
    if (marker.is === 'value') return marker.expression;
    if (marker.is === 'for') return { is: 'repeat', loop: marker.loop, body: inner('endfor'), at };
    if (marker.is !== 'if') return undefined;
    const whenTrue = inner('else', 'endif');
    const whenFalse = pieces[position - 1]?.is === 'else' ? inner('endif') : textLiteral('', at);
    return { is: 'conditional', condition: marker.expression, whenTrue, whenFalse, at };
  }

  return sequence([undefined]);
}
