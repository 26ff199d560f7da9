import {
  type AliasEvent,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from 'js-yaml';
import { isYaml11Number, twoReadings } from '../eval/yaml-readings.js';
import type { Diagnostic, InputError } from '../model/diagnostic.js';
import { LIMITS } from '../model/limits.js';
import type { Span } from '../model/span.js';
import { numberValue, type StringValue, type Value } from '../model/value.js';
import { Lines } from '../text/lines.js';
import { duplicateKey, isPlainNumber } from './data-syntax.js';

type Node = MappingEvent | SequenceEvent | ScalarEvent;

/** Gives a tagged node its meaning. The tag is empty where there is none. */
type Tagger = (tag: string, value: Value, at: Span) => Value;

/** What YAML knows about a string beyond its text. */
export interface YamlString extends StringValue {
  /** For a literal block, the line on which its text starts. */
  readonly firstLine?: number;
}

/** How a front end words what is wrong with a file. Each `problem` can follow the file's name. */
export interface YamlProblems {
  invalid(problem: string, at: Span): InputError;
  overLimit(problem: string, at: Span): InputError;
  report(diagnostic: Diagnostic): void;
}

/** The parser counts some levels twice. The exact limit is checked on the values. */
const PARSER_DEPTH = 2 * LIMITS.syntaxDepth + 10;

const BASE_60 = /^[-+]?([1-9][\d_]*(:[0-5]?\d)+|\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$/;

interface Anchored {
  readonly value: Value;
  readonly size: number;
  readonly height: number;
}

export function parseYamlEvents(text: string): Event[] | YAMLException {
  try {
    return parseEvents(text, { maxDepth: PARSER_DEPTH });
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

export function yamlFailure({ mark, reason }: YAMLException, file: string, problems: YamlProblems): InputError {
  const at = { file, line: (mark?.line ?? 0) + 1 };
  if (reason.includes('maxDepth')) return problems.overLimit('is nested too deeply', at);
  // What follows a colon or a double quote in the parser's reason is text of the file, which may be a secret.
  return problems.invalid(`is not valid YAML (${reason.replace(/(: | ").*/s, '')})`, at);
}

/** Each document of a text as a value with positions. Throws an `InputError`. */
export function yamlDocuments(
  file: string,
  text: string,
  events: readonly Event[],
  problems: YamlProblems,
  withTag: Tagger = (_, value) => value,
): Value[] {
  return new Converter(file, text, events, problems, withTag).documents();
}

/** Builds values from the parser's events, since the library's own values lose positions, tags and spellings. */
class Converter {
  readonly #anchors = new Map<string, Anchored>();
  readonly #lines: Lines;
  #position = 0;
  #size = 0;
  #sizeOfAliases = 0;
  #deepest = 0;

  constructor(
    private readonly file: string,
    private readonly text: string,
    private readonly events: readonly Event[],
    private readonly problems: YamlProblems,
    private readonly withTag: Tagger,
  ) {
    this.#lines = new Lines(text);
  }

  documents(): Value[] {
    const start = { file: this.file, line: 1 };
    const documents: Value[] = [];
    while (this.#position < this.events.length) {
      this.#position += 1;
      const node = this.#next();
      if (!node) continue;
      documents.push(this.#convert(node, this.#spanOf(node, start), 0));
      this.#next();
    }
    return documents;
  }

  #checkDepth(depth: number, at: Span): void {
    if (depth <= LIMITS.syntaxDepth) return;
    throw this.problems.overLimit(`is nested deeper than the limit of ${LIMITS.syntaxDepth}`, at);
  }

  /** Undefined at the end of a collection or a document. */
  #next(): Node | AliasEvent | undefined {
    const event = this.events[this.#position++];
    return event?.type === EVENT_ID.POP || event?.type === EVENT_ID.DOCUMENT ? undefined : event;
  }

  #convert(node: Node | AliasEvent | undefined, at: Span, depth: number): Value {
    if (node === undefined) return { is: 'null', at };
    if (node.type === EVENT_ID.ALIAS) return this.#alias(node, at, depth);
    this.#checkDepth(depth, at);

    const sizeBefore = this.#size++;
    const deepestBefore = this.#deepest;
    this.#deepest = depth;
    const value = this.withTag(this.#tagOf(node), this.#untagged(node, at, depth), at);
    const anchor = this.#anchorOf(node);
    if (anchor) this.#anchors.set(anchor, { value, size: this.#size - sizeBefore, height: this.#deepest - depth });
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return value;
  }

  #untagged(node: Node, at: Span, depth: number): Value {
    if (node.type === EVENT_ID.SCALAR) return this.#scalar(node, at);
    if (node.type === EVENT_ID.MAPPING) return this.#map(at, depth);
    const items: Value[] = [];
    for (let item = this.#next(); item; item = this.#next()) {
      items.push(this.#convert(item, this.#spanOf(item, at), depth + 1));
    }
    return { is: 'list', items, at };
  }

  /** A member's value takes the position of its key. */
  #map(at: Span, depth: number): Value {
    const entries = new Map<string, Value>();
    const merged: Value[] = [];
    for (let key = this.#next(); key; key = this.#next()) {
      if (key.type !== EVENT_ID.SCALAR) {
        throw this.problems.invalid('has a key that is not text, as an unquoted `{{ }}` gives', at);
      }
      const name = getScalarValue(this.text, key);
      const keyAt = this.#spanOf(key, at);
      const child = this.#convert(this.#next(), keyAt, depth + 1);
      if (entries.has(name)) this.problems.report(duplicateKey(name, keyAt));
      if (name === '<<' && key.style === SCALAR_STYLE.PLAIN) merged.push(child);
      else entries.set(name, child);
    }
    for (const source of merged.flatMap((one) => (one.is === 'list' ? one.items : one))) {
      if (source.is !== 'map') continue;
      for (const [name, child] of source.entries) if (!entries.has(name)) entries.set(name, child);
    }
    return { is: 'map', entries, at };
  }

  #scalar(node: ScalarEvent, at: Span): Value | YamlString {
    const text = this.#textOf(node);
    if (node.style === SCALAR_STYLE.LITERAL_BLOCK) {
      return { is: 'string', value: text, at, firstLine: this.#lines.lineAt(node.valueStart) };
    }
    const isText = node.style !== SCALAR_STYLE.PLAIN || /^!(?![!<])|str>?$/.test(this.#tagOf(node));
    return isText ? { is: 'string', value: text, at } : plainScalar(text, at);
  }

  /** js-yaml gives a block at the end of the file a line break that the file lacks. libyaml and its ports do not. */
  #textOf(node: ScalarEvent): string {
    const text = getScalarValue(this.text, node);
    const isBlock = node.style === SCALAR_STYLE.LITERAL_BLOCK || node.style === SCALAR_STYLE.FOLDED_BLOCK;
    const isCut =
      isBlock && node.valueEnd >= this.text.length && this.text.slice(this.text.lastIndexOf('\n') + 1).trim() !== '';
    return isCut ? text.replace(/\n$/, '') : text;
  }

  #alias(node: AliasEvent, at: Span, depth: number): Value {
    const anchored = this.#anchors.get(this.#anchorOf(node));
    if (!anchored) throw this.problems.invalid('has an alias without a finished anchor before it', at);
    this.#size += anchored.size;
    this.#sizeOfAliases += anchored.size;
    if (this.#sizeOfAliases > LIMITS.collectionItems) {
      throw this.problems.overLimit(
        `has aliases that expand to more than the limit of ${LIMITS.collectionItems} items`,
        at,
      );
    }
    this.#deepest = Math.max(this.#deepest, depth + anchored.height);
    this.#checkDepth(this.#deepest, at);
    return { ...anchored.value, at };
  }

  #tagOf({ tagStart, tagEnd }: Node): string {
    return tagStart < 0 ? '' : this.text.slice(tagStart, tagEnd);
  }

  #anchorOf({ anchorStart, anchorEnd }: Node | AliasEvent): string {
    return anchorStart < 0 ? '' : this.text.slice(anchorStart, anchorEnd);
  }

  /** An empty node has no place of its own. */
  #spanOf(node: Node | AliasEvent, parent: Span): Span {
    const offset = offsetOf(node);
    return offset < 0 ? parent : { file: this.file, line: this.#lines.lineAt(offset) };
  }
}

function offsetOf(node: Node | AliasEvent): number {
  if (node.type === EVENT_ID.ALIAS) return node.anchorStart;
  if (node.type !== EVENT_ID.SCALAR) return node.start;
  // A block's text starts on the line after its `|` or `>`.
  const isBlock = node.style === SCALAR_STYLE.LITERAL_BLOCK || node.style === SCALAR_STYLE.FOLDED_BLOCK;
  return isBlock ? node.valueStart - 1 : Math.max(node.valueStart, node.tagStart);
}

function plainScalar(text: string, at: Span): Value {
  if (/^(~|null|Null|NULL|)$/.test(text)) return { is: 'null', at };
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return { is: 'bool', value: /^t/i.test(text), at };
  if (/^([Yy]es|YES|[Oo]n|ON)$/.test(text)) return { is: 'string', value: text, at, meaning: true };
  if (/^([Nn]o|NO|[Oo]ff|OFF)$/.test(text)) return { is: 'string', value: text, at, meaning: false };
  if (isYaml11Number(text) || BASE_60.test(text)) return { ...twoReadings(at), at };
  // An account id with a leading zero and an 8 or a 9 is text in every reading.
  if (!isPlainNumber(text) || /^0\d*[89]\d*$/.test(text)) return { is: 'string', value: text, at };

  const number = { ...numberValue(text), spelling: text, at };
  const meaning = number.value.toFixed(text.includes('.') && number.value.isInteger() ? 1 : undefined);
  return meaning === text || /^[^.]*e/i.test(text) ? number : { ...number, meaning };
}
