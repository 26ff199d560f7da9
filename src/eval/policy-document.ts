import { contentsOf } from '../model/contents.js';
import { compareText, fromJson, parseJsonIfValid } from '../model/json.js';
import {
  isScalar,
  listValue,
  type MapValue,
  mapValue,
  NULL,
  scalarText,
  stringValue,
  type Value,
} from '../model/value.js';
import { type Builtin, call, EvaluationError } from './call.js';
import { computedFrom, concat, encodeJson, itemOf, shapedBy } from './operators.js';

const LISTS = [
  ['actions', 'Action'],
  ['not_actions', 'NotAction'],
  ['resources', 'Resource'],
  ['not_resources', 'NotResource'],
] as const;
const PRINCIPALS = [
  ['principals', 'Principal'],
  ['not_principals', 'NotPrincipal'],
] as const;

const WHEN_KNOWN: Builtin = { run: ([declared = NULL]) => encodeJson(new Builder().document(declared)) };
const TO_STRING: Builtin = { operator: 'toString', run: ([value = NULL]) => stringValue(toText(value)) };
const POLICY_VARIABLES: Builtin = { run: ([text = NULL]) => stringValue(toText(text).replaceAll('&{', '${')) };

/** An unknown decides the document's shape, and not just a string in it. */
class ShapeUnknown extends Error {}

/** The JSON of an `aws_iam_policy_document`. It means what the provider's does, but is compact, with sorted keys. */
export function policyDocument(declared: MapValue): Value {
  try {
    const builder = new Builder();
    const document = builder.document(declared);
    return encodeJson(shapedBy(builder.deciders, document));
  } catch (error) {
    if (error instanceof ShapeUnknown) return call(WHEN_KNOWN, [declared]);
    throw error;
  }
}

class Builder {
  /** The values that shaped the document, so that it is derived or secret if they are. */
  readonly deciders: Value[] = [];

  document(declared: Value): Value {
    const statements: Value[] = [];
    const document = new Map([['Version', this.#field(declared, 'version') ?? stringValue('2012-10-17')]]);

    const merge = (addition: Value): void => {
      for (const statement of this.#items(this.#field(addition, 'Statement'))) {
        const sid = this.#text(this.#field(statement, 'Sid'));
        const index = sid === '' ? -1 : statements.findIndex((other) => this.#text(this.#field(other, 'Sid')) === sid);
        if (index < 0) statements.push(statement);
        else statements[index] = statement;
      }
      const id = this.#field(addition, 'Id');
      if (id) document.set('Id', id);
    };

    const sources = this.#documents(declared, 'source');
    const overrides = this.#documents(declared, 'override');
    const own = this.#items(this.#field(declared, 'statement')).map((statement) => this.#statement(statement));
    for (const source of sources) merge(source);
    if (sources.length > 0) merge(mapValue([['Statement', listValue(own)]]));
    else statements.push(...own);
    merge(mapValue([['Id', this.#field(declared, 'policy_id') ?? NULL]]));
    for (const override of overrides) merge(override);

    if (statements.length > 0) document.set('Statement', listValue(statements));
    return mapValue(document);
  }

  #documents(declared: Value, role: 'source' | 'override'): Value[] {
    const texts = [`${role}_json`, `${role}_policy_documents`].flatMap((name) =>
      this.#items(this.#field(declared, name)),
    );
    return texts.flatMap((text) => {
      const [encoded] = text.is === 'unknown' && text.pending?.operator === 'json' ? text.pending.args : [];
      if (encoded) return [this.#decide(computedFrom([text], encoded))];
      const json = this.#text(text);
      return json === '' ? [] : [parseDocument(json)];
    });
  }

  #statement(declared: Value): Value {
    const statement = new Map([['Effect', this.#field(declared, 'effect') ?? stringValue('Allow')]]);
    const sid = this.#field(declared, 'sid');
    if (sid) statement.set('Sid', sid);
    for (const [name, key] of LISTS) {
      const items = this.#set(this.#field(declared, name));
      if (items.length > 0) statement.set(key, oneOrMany(items));
    }
    for (const [name, key] of PRINCIPALS) {
      const blocks = this.#items(this.#field(declared, name));
      if (blocks.length > 0) statement.set(key, this.#principal(blocks));
    }
    const conditions = this.#items(this.#field(declared, 'condition'));
    if (conditions.length > 0) statement.set('Condition', this.#condition(conditions));
    return mapValue(statement);
  }

  #principal(blocks: readonly Value[]): Value {
    const byType = new Map<string, Value[]>();
    for (const block of blocks) {
      append(byType, this.#text(this.#field(block, 'type')), this.#set(this.#field(block, 'identifiers')));
    }
    const [everyone, other] = byType.get('*') ?? [];
    if (blocks.length === 1 && everyone && !other && this.#text(everyone) === '*') return everyone;
    return mapValue(Array.from(byType, ([type, items]) => [type, oneOrMany(items)]));
  }

  #condition(blocks: readonly Value[]): Value {
    const byTest = new Map<string, Map<string, Value[]>>();
    for (const block of blocks) {
      const test = this.#text(this.#field(block, 'test'));
      const variables = byTest.get(test) ?? new Map<string, Value[]>();
      byTest.set(test, variables);
      append(
        variables,
        this.#text(this.#field(block, 'variable')),
        this.#items(this.#field(block, 'values')).map(policyText),
      );
    }
    const objectOf = (variables: Map<string, Value[]>): Value =>
      mapValue(Array.from(variables, ([name, items]) => [name, oneOrMany(items)]));
    return mapValue(Array.from(byTest, ([test, variables]) => [test, objectOf(variables)]));
  }

  /** The provider sorts sets backwards. */
  #set(list: Value | undefined): Value[] {
    const items = this.#items(list).map(policyText);
    const known = new Map<string, Value>();
    for (const item of items) {
      if (item.is !== 'string') continue;
      const twin = known.get(item.value);
      if (twin) for (const one of [twin, item]) this.#decide(one);
      if (item.secret || !twin) known.set(item.value, item);
    }
    const sorted = [...known].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
    return [...sorted, ...items.filter((item) => item.is !== 'string')].reverse();
  }

  /** Null and the empty string mean that the argument is not set. */
  #field(object: Value, name: string): Value | undefined {
    if (object.is === 'unknown') throw new ShapeUnknown();
    if (object.is !== 'map') throw new EvaluationError(`an object is required, but the value is a ${object.is}`);
    const value = object.entries.get(name);
    if (value && value.is !== 'null' && (value.is !== 'string' || value.value !== ''))
      return itemOf(object, name, value);
    if (value && !value.secret) this.#decide(value);
    return undefined;
  }

  /** A lone value counts as a list of one. */
  #items(list: Value | undefined): Value[] {
    if (!list) return [];
    if (list.is !== 'list') return [list.is === 'unknown' && !isEncoded(list) ? this.#decide(list) : list];
    this.#decide(list);
    return list.items.map((item, index) => itemOf(list, index, item)).filter((item) => item.is !== 'null');
  }

  #text(value: Value | undefined): string {
    return value ? toText(this.#decide(value)) : '';
  }

  #decide(value: Value): Value {
    if (value.is === 'unknown') throw new ShapeUnknown();
    if (value.from || value.secret) this.deciders.push(value);
    return value;
  }
}

function toText(value: Value): string {
  if (!isScalar(value)) throw new EvaluationError(`a string is required, but the value is a ${value.is}`);
  return scalarText(value);
}

function isEncoded(value: Value): boolean {
  return value.is === 'unknown' && value.pending?.operator === 'json';
}

/** The provider lets `&{aws:username}` stand for a policy variable. */
function policyText(value: Value): Value {
  if (value.is === 'unknown' && value.pending?.operator === 'concat') return concat(value.pending.args.map(policyText));
  const text = value.is === 'string' || value.is === 'unknown' ? value : call(TO_STRING, [value]);
  const mayHoldVariable = text.is === 'string' ? text.value.includes('&{') : !text.refersTo && contentsOf(text).unknown;
  return mayHoldVariable ? call(POLICY_VARIABLES, [text]) : text;
}

function append(groups: Map<string, Value[]>, key: string, items: readonly Value[]): void {
  groups.set(key, [...(groups.get(key) ?? []), ...items]);
}

function oneOrMany(items: readonly Value[]): Value {
  return items.length === 1 && items[0] ? items[0] : listValue(items);
}

function parseDocument(text: string): Value {
  const json = parseJsonIfValid(text);
  if (json === undefined) throw new EvaluationError('a source or override document is not valid JSON');
  return fromJson(json);
}
