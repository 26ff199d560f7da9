import type { Schema } from '../../catalog/schema.js';
import { addTo } from '../../model/collections.js';
import { isJsonObject, type Json } from '../../model/json.js';
import { schemaOf } from './types.js';

/** A part of a template, before it is decided whether YAML or CEL spells it. */
export type Expression =
  | { readonly is: 'literal'; readonly json: Json }
  | Code
  | { readonly is: 'text'; readonly parts: readonly Expression[] }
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
  readonly expression: Expression;
  readonly guard?: Expression;
}

export const STRING: Schema = { type: 'string' };
export const INTEGER: Schema = { type: 'integer' };
export const NUMBER: Schema = { type: 'number' };
export const BOOLEAN: Schema = { type: 'boolean' };

const LINE_LENGTH = 80;

export function literal(json: Json): Expression {
  return { is: 'literal', json };
}

export function code(text: string, type?: Schema): Code {
  return { is: 'code', code: text, type };
}

export function infix(operator: string, operands: readonly Expression[], type: Schema | undefined): Code {
  return { ...code(operands.map(operand).join(` ${operator} `), type), isLoose: true };
}

export function not(expression: Expression): Expression {
  const negation = toCel(expression);
  if (expression.is === 'code' && expression.negation)
    return { ...code(expression.negation, BOOLEAN), isLoose: true, negation };
  return { ...code(`!${operand(expression)}`, BOOLEAN), negation };
}

export function choice(condition: Expression, whenTrue: Expression, whenFalse: Expression): Expression {
  const type = commonType([whenTrue, whenFalse]);
  const [yes, no] = [whenTrue, whenFalse].map((arm) => (type ? clause(arm) : dynamic(arm)));
  return { ...code(`${clause(condition)} ? ${yes} : ${no}`, type), isLoose: true };
}

/** Strings joined. Neighbouring literals become one, and a lone part stands for itself. */
export function text(parts: readonly Expression[]): Expression {
  const joined: Expression[] = [];
  for (const part of parts.flatMap((one) => (one.is === 'text' ? one.parts : [one]))) {
    const last = joined.at(-1);
    if (part.is === 'literal' && last?.is === 'literal') joined.splice(-1, 1, literal(`${last.json}${part.json}`));
    else if (part.is !== 'literal' || part.json !== '') joined.push(part);
  }
  return joined.length > 1 ? { is: 'text', parts: joined } : (joined[0] ?? literal(''));
}

export function typeOf(expression: Expression): Schema | undefined {
  if (expression.is === 'code') return expression.type;
  if (expression.is === 'text') return STRING;
  if (expression.is === 'literal') return schemaOf([expression.json]);

  const parts = expression.is === 'list' ? expression.items : expression.entries.map(([, part]) => part);
  const member = parts.some(({ guard }) => guard) ? undefined : commonType(parts.map((part) => part.expression));
  if (!member) return undefined;
  return expression.is === 'list' ? { type: 'array', items: member } : { type: 'object', additionalProperties: member };
}

/** The type of all the expressions, if it is one and holds no struct. CEL lets nothing else be mixed without `dyn`. */
export function commonType(expressions: readonly Expression[]): Schema | undefined {
  const [first, ...others] = expressions.map(typeOf);
  const member = first?.items ?? first?.additionalProperties ?? first;
  const isPlain = member !== undefined && member.type !== 'object' && member.type !== 'array';
  return isPlain && others.every((type) => JSON.stringify(type) === JSON.stringify(first)) ? first : undefined;
}

/** The expression as it stands in a template: YAML as far as possible, with `${…}` where needed. */
export function toTemplate(expression: Expression): Json {
  switch (expression.is) {
    case 'literal':
      return escaped(expression.json);
    case 'text':
      return expression.parts.map(toTemplate).join('');
    case 'list':
      if (expression.items.some(({ guard }) => guard)) break;
      return expression.items.map((item) => toTemplate(item.expression));
    case 'map':
      if (expression.entries.some(([, { guard }]) => guard)) break;
      return Object.fromEntries(expression.entries.map(([key, part]) => [key, toTemplate(part.expression)]));
  }
  return `\${${toCel(expression)}}`;
}

export function toCel(expression: Expression): string {
  switch (expression.is) {
    case 'code':
      return expression.code;
    case 'literal':
      return literalCel(expression.json);
    case 'text':
      return infix('+', expression.parts, STRING).code;
    case 'list':
      return listCel(expression.items);
    case 'map':
      return mapCel(expression.entries);
  }
}

/** The expression's CEL, in parentheses if it needs them. */
export function operand(expression: Expression): string {
  const isJoined =
    expression.is === 'text' || (expression.is === 'list' && expression.items.some(({ guard }) => guard));
  return isJoined || (expression.is === 'code' && expression.isLoose) ? `(${toCel(expression)})` : toCel(expression);
}

/** Inside a conditional, only another conditional needs parentheses. */
function clause(expression: Expression): string {
  return toCel(expression).includes(' ? ') ? operand(expression) : toCel(expression);
}

export function dynamic(expression: Expression): string {
  return `dyn(${toCel(expression)})`;
}

function listCel(items: readonly Part[]): string {
  if (!items.some(({ guard }) => guard)) {
    const members = items.map(({ expression }) => toCel(expression));
    return enclosed('[', members, ']');
  }
  const pieces = items.map(({ expression, guard }) =>
    guard ? `(${clause(guard)} ? [${dynamic(expression)}] : [])` : `[${dynamic(expression)}]`,
  );
  return pieces.join('\n+ ');
}

/** kro writes an empty optional as null, so an entry that may be absent is merged in. */
function mapCel(entries: readonly (readonly [string, Part])[]): string {
  const fixed: string[] = [];
  const optional = new Map<string, string[]>();
  for (const [key, { expression, guard }] of entries) {
    if (guard) {
      addTo(optional, clause(guard), `${JSON.stringify(key)}: ${dynamic(expression)}`);
    } else {
      fixed.push(`${JSON.stringify(key)}: ${toCel(expression)}`);
    }
  }
  const merges = Array.from(
    optional,
    ([condition, pairs]) => `.merge(${condition} ? ${enclosed('{', pairs, '}')} : {})`,
  );
  return [enclosed('{', fixed, '}'), ...merges].join('\n');
}

function literalCel(json: Json): string {
  if (Array.isArray(json)) return listCel(json.map((item) => ({ expression: literal(item) })));
  if (!isJsonObject(json)) return JSON.stringify(json);
  return mapCel(Object.entries(json).map(([key, child]) => [key, { expression: literal(child ?? null) }]));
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
