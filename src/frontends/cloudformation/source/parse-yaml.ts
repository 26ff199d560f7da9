import { noCase } from 'change-case';
import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type ParsedNode,
  parseDocument,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';
import { numberValue, type Value } from '../../../model/value.js';
import { type Findings, overLimit } from '../findings.js';
import { checkDepth, duplicateKey, invalidTemplate, isPlainNumber } from './problems.js';
import { indentContinuations } from './reindent.js';
import { entriesOf, itemsOf, type Syntax, type YamlString } from './syntax.js';

/** CloudFormation takes a comment straight after a quote or bracket. */
const TOLERATED = /^Comments must be separated/;

interface Anchored {
  readonly value: Value;
  readonly size: number;
  readonly height: number;
}

interface Parsed {
  readonly contents: ParsedNode | null;
  readonly error: YAMLError | undefined;
  spanAt(offset: number): Span;
}

export function parseYaml(file: string, text: string, findings: Findings): Syntax {
  const strict = parse(file, text);
  const { contents, error, spanAt } = strict.error ? parse(file, indentContinuations(text)) : strict;
  if (error) throw refusal(error, spanAt(error.pos[0]));
  return new Converter(spanAt, findings).convert(contents, spanAt(0), 0);
}

function parse(file: string, text: string): Parsed {
  const lineCounter = new LineCounter();
  // The failsafe schema leaves every scalar as text; the library's duplicate check is quadratic.
  const options = { lineCounter, schema: 'failsafe', uniqueKeys: false, prettyErrors: false };
  const { contents, errors } = parseDocument(text, options);
  return {
    contents,
    error: errors.find(({ message }) => !TOLERATED.test(message)),
    spanAt: (offset) => ({ file, line: Math.max(1, lineCounter.linePos(offset).line) }),
  };
}

function refusal({ code }: YAMLError, at: Span): Error {
  if (code === 'RESOURCE_EXHAUSTION') return overLimit('is nested too deeply', at);
  return invalidTemplate(`is not valid YAML (${noCase(code)})`, at);
}

class Converter {
  readonly #anchors = new Map<string, Anchored>();
  #size = 0;
  #sizeOfAliases = 0;
  #deepest = 0;

  constructor(
    private readonly spanAt: (offset: number) => Span,
    private readonly findings: Findings,
  ) {}

  convert(node: ParsedNode | null, at: Span, depth: number): Value {
    if (node === null) return { is: 'null', at };
    if (isAlias(node)) return this.#alias(node, at, depth);
    checkDepth(depth, at);

    const sizeBefore = this.#size++;
    const deepestBefore = this.#deepest;
    this.#deepest = depth;
    const value = withTag(node.tag, this.#untagged(node, at, depth), at);
    if (node.anchor) {
      this.#anchors.set(node.anchor, { value, size: this.#size - sizeBefore, height: this.#deepest - depth });
    }
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return value;
  }

  #untagged(node: Exclude<ParsedNode, Alias>, at: Span, depth: number): Value {
    if (isMap(node)) return this.#map(node, at, depth);
    if (!isSeq(node)) return this.#scalar(node, at);
    const items = node.items.map((item) => this.convert(item, this.spanAt(item.range[0]), depth + 1));
    return { is: 'list', items, at };
  }

  /** A member's value takes the position of its key. */
  #map(node: YAMLMap.Parsed, at: Span, depth: number): Value {
    const entries = new Map<string, Value>();
    const merged: Value[] = [];
    for (const { key, value } of node.items) {
      if (!isScalar(key)) throw invalidTemplate('has a key that is not text, as an unquoted `{{ }}` gives', at);
      const name = String(key.value ?? '');
      const keyAt = this.spanAt(key.range[0]);
      const child = this.convert(value, keyAt, depth + 1);
      if (entries.has(name)) this.findings.report(duplicateKey(name, keyAt));
      if (name === '<<' && key.type === 'PLAIN') merged.push(child);
      else entries.set(name, child);
    }
    for (const [name, child] of merged.flatMap(itemsOf).flatMap((source) => [...entriesOf(source)])) {
      if (!entries.has(name)) entries.set(name, child);
    }
    return { is: 'map', entries, at };
  }

  #scalar(node: Scalar.Parsed, at: Span): Value | YamlString {
    const text = node.source;
    if (node.type === 'BLOCK_LITERAL') {
      return { is: 'string', value: text, at, firstLine: this.spanAt(node.range[0]).line + 1 };
    }
    if (node.type !== 'PLAIN' || node.tag?.startsWith('!') || node.tag?.endsWith(':str')) {
      return { is: 'string', value: text, at };
    }
    if (/^(~|null|Null|NULL|)$/.test(text)) return { is: 'null', at };
    if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return { is: 'bool', value: /^t/i.test(text), at };
    if (/^(yes|no|on|off)$/i.test(text)) return { is: 'string', value: text, at, meaning: /^(yes|on)$/i.test(text) };
    return isPlainNumber(text) ? { ...numberValue(text), spelling: text, at } : { is: 'string', value: text, at };
  }

  #alias(node: Alias, at: Span, depth: number): Value {
    const anchored = this.#anchors.get(node.source);
    if (!anchored) throw invalidTemplate('has an alias without a finished anchor before it', at);
    this.#size += anchored.size;
    this.#sizeOfAliases += anchored.size;
    if (this.#sizeOfAliases > LIMITS.collectionItems) {
      throw overLimit(`has aliases that expand to more than the limit of ${LIMITS.collectionItems} items`, at);
    }
    this.#deepest = Math.max(this.#deepest, depth + anchored.height);
    checkDepth(this.#deepest, at);
    return { ...anchored.value, at };
  }
}

function withTag(tag: string | undefined, value: Value, at: Span): Value {
  if (!tag?.startsWith('!') || tag === '!') return value;
  const name = tag.slice(1);
  const key = /^(Ref$|Condition$|Rain::)/.test(name) ? name : `Fn::${name}`;
  return { is: 'map', entries: new Map([[key, value]]), at };
}
