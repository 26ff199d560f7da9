import { propertyOf } from '../../catalog/schema.js';
import { isJsonObject, type Json } from '../../model/json.js';
import { isOfType } from './simple-schema.js';
import { type Parser, piecesOf } from './syntax.js';
import { TypeCheck, type Variables } from './type-check.js';
import { DYN, mismatch, nameOf, TEXT, type Type } from './types.js';

/** Checks parts of a graph that all see the same variables, and notes what they read. */
export class Expressions {
  readonly reads = new Set<string>();

  constructor(
    private readonly parser: Parser,
    private readonly variables: Variables,
    private readonly faults: string[],
  ) {}

  /** A piece of a template, against the type of its place. */
  checkTree(json: Json | undefined, wanted: Type | undefined, path: string): void {
    if (json === undefined) return;
    if (!wanted) this.#fault(path, 'is no field of the CRD');
    else if (typeof json === 'string' && json.includes('${')) this.checkText(json, wanted, path);
    else if (wanted.type && !isOfType(json, wanted.type)) this.#fault(path, `is not of type ${nameOf(wanted)}`);
    else if (Array.isArray(json)) {
      for (const [index, item] of json.entries()) this.checkTree(item, wanted.items ?? DYN, `${path}[${index}]`);
    } else if (isJsonObject(json)) {
      const otherwise = wanted.properties ? undefined : DYN;
      for (const [key, child] of Object.entries(json)) {
        this.checkTree(child, propertyOf(wanted, key) ?? otherwise, `${path}.${key}`);
      }
    }
  }

  /** A condition or a `forEach`, which must be one expression and nothing else. */
  checkStandalone(json: Json | undefined, wanted: Type, path: string): Type {
    const pieces = typeof json === 'string' ? piecesOf(json) : undefined;
    const isStandalone = pieces?.length === 1 && typeof pieces[0] !== 'string';
    return isStandalone ? this.checkText(String(json), wanted, path) : this.#fault(path, 'must be a single expression');
  }

  checkText(text: string, wanted: Type, path: string): Type {
    const pieces = piecesOf(text);
    if (!pieces) return this.#fault(path, 'has an expression that is not closed');
    const types = pieces.map((piece) => (typeof piece === 'string' ? TEXT : this.#typeOf(piece.source, path)));
    const odd = types.length > 1 ? types.find((type) => type.isOptional || mismatch(type, TEXT)) : undefined;
    if (odd) {
      this.#fault(path, `puts ${odd.isOptional ? 'an optional' : `a value of type ${nameOf(odd)}`} into a string`);
    }

    const type = types.length > 1 ? TEXT : (types[0] ?? TEXT);
    const fault = mismatch(type, wanted);
    return fault ? this.#fault(path, fault) : type;
  }

  #typeOf(source: string, path: string): Type {
    const parsed = this.parser.parse(source);
    if (typeof parsed === 'string') return this.#fault(path, `is not valid CEL: ${parsed}`);
    const check = new TypeCheck(this.variables);
    const type = check.typeOf(parsed.ast);
    for (const clause of new Set(check.faults)) this.#fault(path, clause);
    for (const read of check.reads) this.reads.add(read);
    return type;
  }

  #fault(path: string, clause: string): Type {
    this.faults.push(`${path} ${clause}.`);
    return DYN;
  }
}
