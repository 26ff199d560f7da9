import { createScanner, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';
import { boolValue, NULL, numberValue } from '../../../model/value.js';
import { Cursor, tooDeep } from './cursor.js';
import { JSON_BLOCKS, type JsonBlock, nestedJsonBlock } from './json-schema.js';
import { parseExpressionText, parseTemplateText } from './native.js';
import { type Attribute, type Block, type Body, type Expression, textLiteral } from './tree.js';

/** How a JSON string is read. */
type Reading = 'template' | 'literal' | 'expression';

interface Property {
  readonly name: string;
  readonly key: Node;
  readonly value: Node;
}

/** Parses a `.tf.json` file into what the same configuration gives in the native syntax. */
export function parseJsonConfiguration(text: string, file: string, schema = JSON_BLOCKS): Body {
  return new JsonFile(text, file).body(schema);
}

export function parseJsonVariables(text: string, file: string): Body {
  return new JsonFile(text, file).body({ labels: 0, literals: true });
}

class JsonFile {
  readonly #cursor: Cursor;

  constructor(text: string, file: string) {
    this.#cursor = new Cursor(text, { file, line: 1 });
  }

  body(schema: JsonBlock): Body {
    this.#checkDepth();
    const errors: ParseError[] = [];
    const root = parseTree(this.#cursor.text, errors, { disallowComments: true, allowEmptyContent: true });
    if (errors[0]) this.#cursor.fail('this is not valid JSON', this.#cursor.span(errors[0].offset));
    return root ? this.#body(root, schema, []) : { attributes: new Map(), blocks: [] };
  }

  #checkDepth(): void {
    const { text } = this.#cursor;
    const scanner = createScanner(text, true);
    let depth = 0;
    while (scanner.getPosition() < text.length) {
      scanner.scan();
      const first = text[scanner.getTokenOffset()];
      if (first === '{' || first === '[') depth++;
      if ((first === '}' || first === ']') && depth > 0) depth--;
      if (depth > LIMITS.syntaxDepth) throw tooDeep(this.#cursor.span(scanner.getTokenOffset()));
    }
  }

  #at(node: Node): Span {
    return this.#cursor.span(node.offset);
  }

  #properties(node: Node): Property[] {
    if (node.type !== 'object') this.#cursor.fail('expected a JSON object', this.#at(node));
    return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
      key && value ? [{ name: String(key.value), key, value }] : [],
    );
  }

  /** `path` names the provider's block that this is the body of: the resource type, then the nested blocks. */
  #body(node: Node, schema: JsonBlock, path: readonly string[]): Body {
    const attributes = new Map<string, Attribute>();
    const blocks: Block[] = [];
    for (const property of this.#properties(node)) {
      const { name, key, value } = property;
      if (name === '//') continue;
      const nested = nestedJsonBlock(schema, path, name, holdsObjects(value));
      if (nested) {
        for (const block of this.#blocks(name, nested, path, [], property)) blocks.push(block);
        continue;
      }
      if (attributes.has(name)) this.#cursor.fail(`the argument ${name} is set twice`, this.#at(key));
      const plain = schema.literals ? 'literal' : 'template';
      const reading = schema.expressions?.includes(name) ? 'expression' : plain;
      attributes.set(name, { expression: this.#expression(value, reading), at: this.#at(key) });
    }
    return { attributes, blocks };
  }

  #blocks(type: string, schema: JsonBlock, path: readonly string[], labels: string[], from: Property): Block[] {
    if (from.value.type === 'null') return [];
    const nodes = from.value.type === 'array' ? (from.value.children ?? []) : [from.value];
    if (labels.length < schema.labels) {
      const labelled = nodes.flatMap((node) => this.#properties(node)).filter(({ name }) => name !== '//');
      return labelled.flatMap((next) => this.#blocks(type, schema, path, [...labels, next.name], next));
    }
    const innerPath = schema.isContent ? path : [...path, labels[0] ?? type];
    return nodes.map((node) => ({ type, labels, body: this.#body(node, schema, innerPath), at: this.#at(from.key) }));
  }

  #expression(node: Node, reading: Reading): Expression {
    const at = this.#at(node);
    switch (node.type) {
      case 'array':
        return { is: 'tuple', items: (node.children ?? []).map((item) => this.#expression(item, reading)), at };
      case 'object': {
        const items = this.#properties(node).map(
          ({ key, value }) => [this.#expression(key, reading), this.#expression(value, reading)] as const,
        );
        return { is: 'object', items, at };
      }
      case 'string':
        return stringExpression(String(node.value), reading, at);
      case 'number': {
        const spelling = this.#cursor.text.slice(node.offset, node.offset + node.length);
        if (/e[+-]?\d{5}/i.test(spelling)) this.#cursor.fail('this number is out of range', at);
        return { is: 'literal', value: numberValue(spelling), at };
      }
      default:
        return { is: 'literal', value: node.type === 'boolean' ? boolValue(node.value === true) : NULL, at };
    }
  }
}

function holdsObjects(node: Node): boolean {
  if (node.type !== 'array') return node.type === 'object';
  return Boolean(node.children?.length) && Boolean(node.children?.every((item) => item.type === 'object'));
}

function stringExpression(text: string, reading: Reading, at: Span): Expression {
  if (reading === 'literal' || text === '*') return textLiteral(text, at);
  // CDK for Terraform wraps references in an interpolation even where Terraform expects them bare.
  if (reading === 'expression') return parseExpressionText(text.replace(/^\$\{(.*)\}$/s, '$1'), at);
  return parseTemplateText(text, at);
}
