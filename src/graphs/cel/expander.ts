import { type ASTNode, Environment, type ParseResult } from '@marcbachmann/cel-js';
import { digestOf } from '../../model/digest.js';
import { compareText, goJson, isJsonObject, type Json, mapMembers } from '../../model/json.js';

/** The variables of an expression, in the form that `toCelValue` gives. */
export type Scope = ReadonlyMap<string, unknown>;

/** A template could not be expanded: an expression is malformed, or reads something that is not there. */
export class ExpansionError extends Error {}

// A string literal is one token, since a brace inside it closes nothing.
const TOKEN = /"(?:[^"\\]|\\.)*"|[{}]/g;

/** Expands templates as kro does. Each string is scanned and parsed once. */
export class Expander {
  readonly #environment = kroEnvironment();
  readonly #compiled = new Map<string, readonly (string | ParseResult)[]>();

  expand(template: Json, scope: Scope): Json {
    if (typeof template === 'string') return template.includes('${') ? this.#expandText(template, scope) : template;
    if (Array.isArray(template)) return template.map((item) => this.expand(item, scope));
    return isJsonObject(template) ? mapMembers(template, (child) => this.expand(child, scope)) : template;
  }

  /** Undefined where `expand` would throw. */
  tryExpand(template: Json, scope: Scope): Json | undefined {
    try {
      return this.expand(template, scope);
    } catch (error) {
      if (error instanceof ExpansionError) return undefined;
      throw error;
    }
  }

  /** Every dotted path that the expressions read, and each of its beginnings: `dlq`, `dlq.status`. Indexes are left out. */
  pathsIn(template: Json | undefined, found = new Set<string>()): Set<string> {
    if (typeof template === 'string') {
      for (const part of this.#compile(template)) if (typeof part !== 'string') collectPaths(part.ast, found);
    } else if (typeof template === 'object' && template !== null) {
      for (const child of Object.values(template)) this.pathsIn(child, found);
    }
    return found;
  }

  /** The template with each of its expressions passed through `change`. Expressions come and go with their `${}`. */
  rewrite(template: Json, change: (expression: string, text: string) => string): Json {
    if (Array.isArray(template)) return template.map((item) => this.rewrite(item, change));
    if (isJsonObject(template)) return mapMembers(template, (child) => this.rewrite(child, change));
    if (typeof template !== 'string') return template;
    const parts = this.#compile(template);
    return parts.map((part) => (typeof part === 'string' ? part : change(`\${${part.ast.input}}`, template))).join('');
  }

  #expandText(template: string, scope: Scope): Json {
    const values = this.#compile(template).map((part) =>
      typeof part === 'string' ? part : fromCelValue(orExpansionError(() => part(scope))),
    );
    if (values.length === 1) return values[0] ?? null;
    if (values.some((value) => typeof value !== 'string')) throw new ExpansionError('only strings can be joined');
    return values.join('');
  }

  #compile(template: string): readonly (string | ParseResult)[] {
    if (!template.includes('${')) return [template];
    let parts = this.#compiled.get(template);
    if (!parts) {
      parts = this.#scan(template);
      this.#compiled.set(template, parts);
    }
    return parts;
  }

  #scan(template: string): (string | ParseResult)[] {
    const parts: (string | ParseResult)[] = [];
    let done = 0;
    for (let start = template.indexOf('${'); start >= 0; start = template.indexOf('${', done)) {
      const end = closingBrace(template, start + 1);
      parts.push(template.slice(done, start));
      parts.push(orExpansionError(() => this.#environment.parse(template.slice(start + 2, end))));
      done = end + 1;
    }
    return [...parts, template.slice(done)].filter((part) => part !== '');
  }
}

export function toCelValue(json: Json): unknown {
  if (typeof json === 'number') return Number.isSafeInteger(json) ? BigInt(json) : json;
  if (Array.isArray(json)) return json.map(toCelValue);
  if (!isJsonObject(json)) return json;
  const members = new Map<string, unknown>();
  for (const [key, child] of Object.entries(json)) if (child !== undefined) members.set(key, toCelValue(child));
  return members;
}

function fromCelValue(value: unknown): Json {
  if (typeof value === 'bigint') return Number(value);
  if (Array.isArray(value)) return value.map(fromCelValue);
  if (typeof value !== 'object' || value === null) return value as Json;
  return Object.fromEntries(entriesOf(value).map(([key, child]) => [key, fromCelValue(child)]));
}

function entriesOf(map: object): [string, unknown][] {
  return map instanceof Map ? [...map] : Object.entries(map);
}

function closingBrace(template: string, opening: number): number {
  let depth = 0;
  TOKEN.lastIndex = opening;
  for (let token = TOKEN.exec(template); token; token = TOKEN.exec(template)) {
    if (token[0] === '{') depth += 1;
    if (token[0] === '}') depth -= 1;
    if (depth === 0) return token.index;
  }
  throw new ExpansionError('an expression is not closed');
}

/** The library's messages quote values, so they are not passed on. */
function orExpansionError<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new ExpansionError('an expression cannot be evaluated', { cause });
  }
}

function collectPaths(node: unknown, found: Set<string>): string | undefined {
  if (Array.isArray(node)) for (const child of node) collectPaths(child, found);
  if (typeof node !== 'object' || node === null || !('op' in node)) return undefined;

  const { op, args } = node as ASTNode;
  const isField = op === '.' || op === '.?';
  const isItem = op === '[]' || op === '[?]';
  const parent = collectPaths(isField || isItem ? args[0] : args, found);
  if (isItem) collectPaths(args[1], found);
  let path = isItem ? parent : undefined;
  if (op === 'id') path = args;
  if (isField && parent) path = `${parent}.${args[1]}`;
  if (path) found.add(path);
  return path;
}

/** Standard CEL with those of kro's extensions that templates use. */
function kroEnvironment(): Environment {
  const limits = { maxListElements: 100_000, maxMapEntries: 100_000 };
  return new Environment({
    unlistedVariablesAreDyn: true,
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits,
  })
    .registerFunction('list.sort(): list', (list: string[]) => list.toSorted(compareText))
    .registerFunction('list.distinct(): list', (list: unknown[]) => [...new Set(list)])
    .registerFunction('map.merge(map): map', (a: object, b: object) => new Map([...entriesOf(a), ...entriesOf(b)]))
    .registerFunction('string.replace(string, string): string', (text: string, old: string, by: string) =>
      text.replaceAll(old, () => by),
    )
    .registerConstant('lists', 'string', 'lists')
    .registerFunction('string.range(int): list', (_: string, end: bigint) =>
      Array.from({ length: Number(end) }, (_, at) => BigInt(at)),
    )
    .registerConstant('random', 'string', 'random')
    .registerFunction('string.seededString(int, string): string', (_: string, length: bigint, seed: string) =>
      digestOf(seed).slice(-Number(length)),
    )
    .registerConstant('json', 'string', 'json')
    .registerFunction('string.marshal(dyn): string', (_: string, value: unknown) => goJson(fromCelValue(value)));
}
