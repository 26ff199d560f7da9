import type { ASTNode } from '@marcbachmann/cel-js';
import { propertyOf } from '../../catalog/schema.js';
import { resultOf } from './functions.js';
import { DYN, FLAG, listOf, mapOf, nameOf, TEXT, type Type, unified, WHOLE } from './types.js';

export type Variables = ReadonlyMap<string, Type>;

const LITERALS: Readonly<Record<string, Type>> = {
  string: TEXT,
  bigint: WHOLE,
  boolean: FLAG,
  number: { type: 'number' },
};
const TYPE_NAMES = new Set(['string', 'int', 'uint', 'double', 'bool', 'bytes', 'list', 'map', 'type', 'null_type']);
const TESTS = new Set(['all', 'exists', 'exists_one', 'existsOne']);
const LOOPS = new Set([...TESTS, 'filter', 'map', 'sortBy', 'optMap', 'optFlatMap']);
const PAIR_LOOPS = new Set(['transformList', 'transformMap', 'transformMapEntry']);

/** Works out the type of one expression, as far as is needed to find what kro's own checker refuses. */
export class TypeCheck {
  /** Each is a clause about the expression. */
  readonly faults: string[] = [];
  /** The outer variables that it reads, and the paths read in them: `schema`, `schema.spec`. */
  readonly reads = new Set<string>();

  constructor(private readonly outer: Variables) {}

  typeOf(node: ASTNode, local: Variables = new Map()): Type {
    const of = (child: ASTNode): Type => this.typeOf(child, local);
    switch (node.op) {
      case 'value':
        return LITERALS[typeof node.args] ?? DYN;
      case 'id':
        return local.get(node.args) ?? this.#variable(node.args);
      case '.':
      case '.?':
        this.reads.add(pathOf(node));
        return this.#field(of(node.args[0]), node.args[1], node.op === '.?');
      case '[]':
        return this.#item(of(node.args[0]), of(node.args[1]));
      case '[?]':
        return { ...this.#item(of(node.args[0]), of(node.args[1])), isOptional: true };
      case 'list':
        return listOf(joined(node.args.map(of)));
      case 'map':
        for (const [key] of node.args) of(key);
        return mapOf(joined(node.args.map(([, value]) => of(value))));
      case 'call':
        for (const arg of node.args[1]) of(arg);
        return this.#function(node.args[0]);
      case 'rcall':
        return this.#method(...node.args, local);
      case '?:':
        this.#alike('? :', of(node.args[0]), FLAG);
        return this.#alike('? :', of(node.args[1]), of(node.args[2]));
      case '!_':
        this.#alike('!', of(node.args), FLAG);
        return FLAG;
      case '-_':
        return of(node.args);
      default:
        return this.#binary(node.op, of(node.args[0]), of(node.args[1]));
    }
  }

  #binary(operator: string, left: Type, right: Type): Type {
    if ('+-*/%'.includes(operator)) return this.#alike(operator, left, right);
    if (operator === '&&' || operator === '||') for (const side of [left, right]) this.#alike(operator, side, FLAG);
    else this.#alike(operator, left, operator === 'in' ? keyOf(right) : right);
    return FLAG;
  }

  #variable(name: string): Type {
    this.reads.add(name);
    return this.outer.get(name) ?? (TYPE_NAMES.has(name) ? DYN : this.#fault(`names ${name}, which is not known here`));
  }

  #field(parent: Type, name: string, isOptional: boolean): Type {
    if (!parent.type || (parent.type === 'object' && !parent.properties && !parent.additionalProperties)) return DYN;
    const field = propertyOf(parent, name) ?? propertyOf(parent, name.replace(/^__(.+)__$/, '$1'));
    if (!field) return this.#fault(`reads ${name}, which is no field of that ${nameOf(parent)}`);
    return { ...field, isOptional: isOptional || parent.isOptional };
  }

  #item(container: Type, key: Type): Type {
    if (container.items) this.#alike('[]', key, WHOLE);
    if (container.additionalProperties) this.#alike('[]', key, TEXT);
    return container.items ?? container.additionalProperties ?? DYN;
  }

  #function(name: string, self?: Type): Type {
    if (name === 'omit') return this.#fault('calls omit(), which needs the feature gate CELOmitFunction');
    return resultOf(name, self) ?? this.#fault(`calls ${name}(), which kro does not have`);
  }

  #method(name: string, receiver: ASTNode, args: readonly ASTNode[], local: Variables): Type {
    const isLibrary = receiver.op === 'id' && !local.has(receiver.args) && !this.outer.has(receiver.args);
    const qualified = isLibrary ? `${receiver.args}.${name}` : name;
    const [first, second, third] = args;
    if (qualified === 'cel.bind' && first?.op === 'id' && second && third) {
      return this.typeOf(third, new Map(local).set(first.args, this.typeOf(second, local)));
    }
    const isKnownLibrary = isLibrary && resultOf(qualified) !== undefined;
    const self = isKnownLibrary ? DYN : this.typeOf(receiver, local);
    if (LOOPS.has(name) || PAIR_LOOPS.has(name)) return this.#loop(name, self, args, local);

    const [argument = DYN] = args.map((arg) => this.typeOf(arg, local));
    if (name === 'orValue' || name === 'value') return this.#alike(name, { ...self, isOptional: false }, argument);
    if (name === 'merge') return this.#alike(name, self, argument);
    return this.#function(isKnownLibrary ? qualified : name, self);
  }

  #loop(name: string, self: Type, args: readonly ASTNode[], local: Variables): Type {
    const count = PAIR_LOOPS.has(name) || (TESTS.has(name) && args.length === 3) ? 2 : 1;
    const inner = new Map(local);
    for (const variable of args.slice(0, count)) {
      if (variable.op === 'id') inner.set(variable.args, count === 1 && !name.startsWith('opt') ? keyOf(self) : DYN);
    }
    const body = args.slice(count).map((arg) => this.typeOf(arg, inner));
    if (TESTS.has(name)) return FLAG;
    if (name === 'filter' || name === 'sortBy') return listOf(keyOf(self));
    return name === 'map' || name === 'transformList' ? listOf(body.at(-1) ?? DYN) : DYN;
  }

  #alike(operator: string, a: Type, b: Type): Type {
    return unified(a, b) ?? this.#fault(`mixes ${nameOf(a)} and ${nameOf(b)} in "${operator}"`);
  }

  #fault(clause: string): Type {
    this.faults.push(clause);
    return DYN;
  }
}

/** What a loop over it, or `in`, sees. */
function keyOf(collection: Type): Type {
  return collection.items ?? (collection.additionalProperties ? TEXT : DYN);
}

function joined([first = DYN, ...others]: readonly Type[]): Type {
  return others.reduce((type, other) => unified(type, other) ?? DYN, first);
}

function pathOf(node: ASTNode): string {
  if (node.op === '.' || node.op === '.?') return `${pathOf(node.args[0])}.${node.args[1]}`;
  return node.op === 'id' ? node.args : '';
}
