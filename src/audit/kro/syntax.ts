import { Environment, type ParseResult } from '@marcbachmann/cel-js';
import { compareText, goJson, isJsonObject, type Json, mapMembers } from '../../model/json.js';

/** A string of a template, as literal text and the sources of its expressions. */
type Piece = string | { readonly source: string };

/** Longer than any collection that kro takes. */
const MAX_RANGE = 1001;

// The parser lacks optional entries (`{?"k": v}`); without the mark they read as ordinary ones.
const OPTIONAL_MARK = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|([{[,]\s*)\?/g;

/** Finds expressions as kro does: by counting braces outside double quotes. Undefined if one is not closed. */
export function piecesOf(text: string): Piece[] | undefined {
  const pieces: Piece[] = [];
  let rest = text;
  for (let start = rest.indexOf('${'); start >= 0; start = rest.indexOf('${')) {
    const end = endOfExpression(rest, start + 2);
    if (end === undefined) return undefined;
    if (start > 0) pieces.push(rest.slice(0, start));
    pieces.push({ source: rest.slice(start + 2, end) });
    rest = rest.slice(end + 1);
  }
  return rest === '' ? pieces : [...pieces, rest];
}

function endOfExpression(text: string, start: number): number | undefined {
  let depth = 1;
  let isQuoted = false;
  for (let index = start; index < text.length; index += 1) {
    const character = text[index];
    if (isQuoted && character === '\\') index += 1;
    else if (character === '"') isQuoted = !isQuoted;
    else if (!isQuoted && character === '{') depth += 1;
    else if (!isQuoted && character === '}') depth -= 1;
    if (depth === 0) return index;
  }
  return undefined;
}

/** A template that calls any other of kro's functions cannot be filled in, and so does not pass the gate. */
function addKroFunctions(environment: Environment): void {
  const asJson = (value: unknown): Json =>
    JSON.parse(JSON.stringify(value, (_, member) => (typeof member === 'bigint' ? Number(member) : member)));
  environment
    .registerFunction('list.sort(): list', (items: string[]) => items.toSorted(compareText))
    .registerFunction('list.distinct(): list', (items: unknown[]) => [...new Set(items)])
    .registerFunction('map.merge(map): map', (base: object, more: object) => ({ ...base, ...more }))
    .registerFunction('string.replace(string, string): string', (text: string, old: string, by: string) =>
      text.split(old).join(by),
    )
    .registerConstant('json', 'string', 'json')
    .registerFunction('string.marshal(dyn): string', (_: string, value: unknown) => goJson(asJson(value)))
    .registerConstant('lists', 'string', 'lists')
    .registerFunction('string.range(int): list', (_: string, end: bigint) =>
      Array.from({ length: Math.min(Number(end), MAX_RANGE) }, (_item, index) => BigInt(index)),
    )
    // An adopting instance has its names, so this is never called for one that is whole.
    .registerConstant('random', 'string', 'random')
    .registerFunction('string.seededString(int, string): string', () => {
      throw new RangeError('only kro knows the uid of an instance');
    });
}

/** Parses each expression once. */
export class Parser {
  readonly #parsed = new Map<string, ParseResult | string>();
  readonly #environment = new Environment({
    unlistedVariablesAreDyn: true,
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits: { maxListElements: 100_000, maxMapEntries: 100_000 },
  });

  constructor() {
    addKroFunctions(this.#environment);
  }

  /** The expression, or what is wrong with it. */
  parse(source: string): ParseResult | string {
    let parsed = this.#parsed.get(source);
    if (parsed === undefined) {
      try {
        parsed = this.#environment.parse(source.replace(OPTIONAL_MARK, '$1$2'));
      } catch (error) {
        parsed = (error as Error).message.split('\n')[0] ?? '';
      }
      this.#parsed.set(source, parsed);
    }
    return parsed;
  }
}

export function forCel(json: Json): unknown {
  if (typeof json === 'number') return Number.isSafeInteger(json) ? BigInt(json) : json;
  if (Array.isArray(json)) return json.map(forCel);
  return isJsonObject(json) ? mapMembers(json, (member) => forCel(member) as Json) : json;
}
