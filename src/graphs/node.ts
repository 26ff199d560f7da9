import type { Schema } from '../catalog/schema.js';
import { addTo } from '../model/collections.js';
import { isJsonObject, type Json } from '../model/json.js';
import { schemaOf } from './types.js';

/** A part of a template, before it is decided whether YAML or CEL spells it. */
export type Node =
  | { readonly is: 'literal'; readonly json: Json }
  | Code
  | { readonly is: 'text'; readonly parts: readonly Node[] }
  | { readonly is: 'list'; readonly items: readonly Part[] }
  | { readonly is: 'map'; readonly entries: readonly (readonly [string, Part])[] };

export interface Code {
  readonly is: 'code';
  readonly code: string;
  /** Undefined for `dyn`. */
  readonly type: Schema | undefined;
  /** It needs parentheses to be an operand. */
  readonly isLoose?: boolean;
  readonly negation?: string;
}

/** An item or entry, which is there only while its guard holds. */
export interface Part {
  readonly node: Node;
  readonly guard?: Node;
}

export const STRING: Schema = { type: 'string' };
export const INTEGER: Schema = { type: 'integer' };
export const BOOLEAN: Schema = { type: 'boolean' };

const LINE_LENGTH = 80;

export function literal(json: Json): Node {
  return { is: 'literal', json };
}

export function code(text: string, type?: Schema): Code {
  return { is: 'code', code: text, type };
}

export function infix(operator: string, operands: readonly Node[], type: Schema | undefined): Code {
  return { ...code(operands.map(operand).join(` ${operator} `), type), isLoose: true };
}

export function not(node: Node): Node {
  const negation = toCel(node);
  if (node.is === 'code' && node.negation) return { ...code(node.negation, BOOLEAN), isLoose: true, negation };
  return { ...code(`!${operand(node)}`, BOOLEAN), negation };
}

export function choice(condition: Node, whenTrue: Node, whenFalse: Node): Node {
  const type = commonType([whenTrue, whenFalse]);
  const [yes, no] = [whenTrue, whenFalse].map((arm) => (type ? clause(arm) : dynamic(arm)));
  return { ...code(`${clause(condition)} ? ${yes} : ${no}`, type), isLoose: true };
}

/** Strings joined. Neighbouring literals become one, and a lone part stands for itself. */
export function text(parts: readonly Node[]): Node {
  const joined: Node[] = [];
  for (const part of parts.flatMap((one) => (one.is === 'text' ? one.parts : [one]))) {
    const last = joined.at(-1);
    if (part.is === 'literal' && last?.is === 'literal') joined.splice(-1, 1, literal(`${last.json}${part.json}`));
    else if (part.is !== 'literal' || part.json !== '') joined.push(part);
  }
  return joined.length > 1 ? { is: 'text', parts: joined } : (joined[0] ?? literal(''));
}

export function typeOf(node: Node): Schema | undefined {
  if (node.is === 'code') return node.type;
  if (node.is === 'text') return STRING;
  if (node.is === 'literal') return schemaOf([node.json]);

  const parts = node.is === 'list' ? node.items : node.entries.map(([, part]) => part);
  const member = parts.some(({ guard }) => guard) ? undefined : commonType(parts.map((part) => part.node));
  if (!member) return undefined;
  return node.is === 'list' ? { type: 'array', items: member } : { type: 'object', additionalProperties: member };
}

/** The type of all the nodes, if it is one and holds no struct. CEL lets nothing else be mixed without `dyn`. */
export function commonType(nodes: readonly Node[]): Schema | undefined {
  const [first, ...others] = nodes.map(typeOf);
  const member = first?.items ?? first?.additionalProperties ?? first;
  const isPlain = member !== undefined && member.type !== 'object' && member.type !== 'array';
  return isPlain && others.every((type) => JSON.stringify(type) === JSON.stringify(first)) ? first : undefined;
}

/** The node as it stands in a template: YAML as far as possible, with `${…}` where needed. */
export function toTemplate(node: Node): Json {
  switch (node.is) {
    case 'literal':
      return escaped(node.json);
    case 'text':
      return node.parts.map(toTemplate).join('');
    case 'list':
      if (node.items.some(({ guard }) => guard)) break;
      return node.items.map((item) => toTemplate(item.node));
    case 'map':
      if (node.entries.some(([, { guard }]) => guard)) break;
      return Object.fromEntries(node.entries.map(([key, part]) => [key, toTemplate(part.node)]));
  }
  return `\${${toCel(node)}}`;
}

export function toCel(node: Node): string {
  switch (node.is) {
    case 'code':
      return node.code;
    case 'literal':
      return literalCel(node.json);
    case 'text':
      return infix('+', node.parts, STRING).code;
    case 'list':
      return listCel(node.items);
    case 'map':
      return mapCel(node.entries);
  }
}

/** The node's CEL, in parentheses if it needs them. */
export function operand(node: Node): string {
  const isJoined = node.is === 'text' || (node.is === 'list' && node.items.some(({ guard }) => guard));
  return isJoined || (node.is === 'code' && node.isLoose) ? `(${toCel(node)})` : toCel(node);
}

/** Inside a conditional, only another conditional needs parentheses. */
function clause(node: Node): string {
  return toCel(node).includes(' ? ') ? operand(node) : toCel(node);
}

export function dynamic(node: Node): string {
  return `dyn(${toCel(node)})`;
}

function listCel(items: readonly Part[]): string {
  if (!items.some(({ guard }) => guard)) {
    const members = items.map(({ node }) => toCel(node));
    return enclosed('[', members, ']');
  }
  const pieces = items.map(({ node, guard }) =>
    guard ? `(${clause(guard)} ? [${dynamic(node)}] : [])` : `[${dynamic(node)}]`,
  );
  return pieces.join('\n+ ');
}

/** kro writes an empty optional as null, so an entry that may be absent is merged in. */
function mapCel(entries: readonly (readonly [string, Part])[]): string {
  const fixed: string[] = [];
  const optional = new Map<string, string[]>();
  for (const [key, { node, guard }] of entries) {
    if (guard) {
      addTo(optional, clause(guard), `${JSON.stringify(key)}: ${dynamic(node)}`);
    } else {
      fixed.push(`${JSON.stringify(key)}: ${toCel(node)}`);
    }
  }
  const merges = Array.from(
    optional,
    ([condition, pairs]) => `.merge(${condition} ? ${enclosed('{', pairs, '}')} : {})`,
  );
  return [enclosed('{', fixed, '}'), ...merges].join('\n');
}

function literalCel(json: Json): string {
  if (Array.isArray(json)) return listCel(json.map((item) => ({ node: literal(item) })));
  if (!isJsonObject(json)) return JSON.stringify(json);
  return mapCel(Object.entries(json).map(([key, child]) => [key, { node: literal(child ?? null) }]));
}

function enclosed(open: string, members: readonly string[], close: string): string {
  const line = members.join(', ');
  if (line.length <= LINE_LENGTH && !line.includes('\n')) return `${open}${line}${close}`;
  return `${open}\n  ${members.join(',\n').replaceAll('\n', '\n  ')}\n${close}`;
}

/** kro has no escape for `${`, but an expression can be a string that holds it. */
function escaped(json: Json): Json {
  if (typeof json === 'string') return json.replace(/\$\{([\w:./-]*\})?/g, (found) => `\${"${found}"}`);
  if (Array.isArray(json)) return json.map(escaped);
  if (!isJsonObject(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, child]) => [key, escaped(child ?? null)]));
}
