import jmespath from 'jmespath';
import type { Kind } from '../../mapping/kind.js';
import type { CallTemplate, Read, Step } from '../../mapping/live.js';
import { fillText } from '../../mapping/template.js';
import type { AwsCall, Discovery, Reply } from '../../model/aws-call.js';
import { fromJson, isJsonObject, type Json, memberAt } from '../../model/json.js';
import { asSecret, listValue, mapValue, unknownValue, type Value } from '../../model/value.js';
import type { Discovered } from './subject.js';

/** Text for the placeholders of call templates. */
export type Bindings = ReadonlyMap<string, string>;

/** What AWS and `discover.sh` put in place of a secret. */
const MASK = '****';
const MEMBER = /^[A-Za-z]\w*$/;

/** A call whose reply is missing, or is an error that does not mean "there is none". */
class Unanswered extends Error {
  constructor(
    readonly call: AwsCall,
    readonly code: string | undefined,
  ) {
    super(code ?? 'not called');
  }
}

/** Replays a Kind's reads against what discovery saved. */
export class LiveReader {
  readonly #indexes = new WeakMap<object, Map<Read, Map<string, Json>>>();

  constructor(private readonly discovery: Discovery) {}

  read(kind: Kind, bindings: Bindings): Discovered {
    const attributes = new Map<string, Value>();
    const unanswered: AwsCall[] = [];
    for (const [index, read] of kind.live.reads.entries()) {
      try {
        const result = this.#resultOf(read, bindings);
        if (index === 0 && result === null) return { is: 'missing' };
        const members = read.as === undefined ? result : { [read.as]: result };
        for (const [name, json] of isJsonObject(members) ? Object.entries(members) : []) {
          attributes.set(name, withoutMasks(fromJson(json ?? null)));
        }
        for (const [name, member] of Object.entries(read.errors ?? {})) {
          const body = this.#body(read.call, bindings, read.absent);
          if (search(body, member)) attributes.set(name, withheldByAws(read, member));
        }
      } catch (error) {
        if (!(error instanceof Unanswered)) throw error;
        // Without a name there is no telling which attributes the read would have given.
        if (index === 0 || read.as === undefined) {
          return { is: 'unanswered', unanswered: [error.call], code: error.code };
        }
        unanswered.push(error.call);
        attributes.set(read.as, unansweredValue(error));
      }
    }
    return { is: 'found', attributes: mapValue(attributes), unanswered };
  }

  /** The bindings of every resource that the Kind's listing shows; undefined if a listing is missing. */
  list(kind: Kind, known: Bindings): Bindings[] | undefined {
    let rows = [known];
    try {
      for (const step of kind.live.find.filter(({ as }) => !known.has(as))) {
        rows = rows.flatMap((row) => this.#bind(step, row, kind.live.reads[0].absent));
      }
    } catch (error) {
      if (error instanceof Unanswered) return undefined;
      throw error;
    }
    return rows;
  }

  #resultOf(read: Read, bindings: Bindings): Json {
    if (read.forEach) return this.#bind(read.forEach, bindings, read.absent).map((row) => this.#pick(read, row));
    if (!read.using) return this.#pick(read, bindings);
    const [row] = this.#bind(read.using, bindings, read.absent);
    return row ? this.#pick(read, row) : null;
  }

  #bind(step: Step, bindings: Bindings, absent: Read['absent']): Bindings[] {
    const found = [search(this.#body(step.call, bindings, absent), step.each)].flat();
    const { after = '' } = step;
    const texts = found.filter((item) => item !== null).map(String);
    return texts.map(
      (text) => new Map([...bindings, [step.as, text.slice(text.startsWith(after) ? after.length : 0)]]),
    );
  }

  #pick(read: Read, bindings: Bindings): Json {
    const body = this.#body(read.call, bindings, read.absent);
    if (!read.where) return search(body, read.pick);
    if (!isJsonObject(body)) return null;
    const wanted = Object.values(read.where).map((template) => fillText(template, (name) => bindings.get(name)));
    return this.#indexOf(body, read).get(JSON.stringify(wanted)) ?? null;
  }

  /** Thousands of resources may be read out of one listing. */
  #indexOf(body: Json & object, read: Read): Map<string, Json> {
    const indexes = this.#indexes.get(body) ?? new Map<Read, Map<string, Json>>();
    this.#indexes.set(body, indexes);
    let index = indexes.get(read);
    if (!index) {
      const members = Object.keys(read.where ?? {});
      const plain = read.unescape ?? String;
      const keyOf = (item: Json): string =>
        JSON.stringify(members.map((path) => plain(String(search(item, path) ?? ''))));
      const items: Json[] = [search(body, read.pick) ?? []].flat();
      index = new Map(items.toReversed().map((item) => [keyOf(item), item]));
      indexes.set(read, index);
    }
    return index;
  }

  #body(template: CallTemplate, bindings: Bindings, absent: Read['absent']): Json {
    const args = fillCall(template, (name) => bindings.get(name));
    const call = { region: bindings.get('region'), args: args ?? template.split(' ') };
    const reply: Reply | undefined = args && this.discovery.reply(call);
    if (reply?.is === 'answer') return reply.body;
    if (reply && absent?.includes(reply.code)) return null;
    throw new Unanswered(call, reply?.code);
  }
}

/** The arguments of a call; undefined if a placeholder has no text. */
export function fillCall(template: CallTemplate, textFor: (name: string) => string | undefined): string[] | undefined {
  const args = template.split(' ').map((word) => fillText(word, textFor));
  return args.every((arg) => arg !== undefined) ? args : undefined;
}

function search(json: Json, expression: string | undefined): Json {
  if (expression === undefined) return json;
  // Most expressions name one member, and the library sets up a parser and a runtime for each search.
  return MEMBER.test(expression) ? (memberAt(json, expression) ?? null) : (jmespath.search(json, expression) as Json);
}

function withoutMasks(value: Value): Value {
  if (value.is === 'list') return listValue(value.items.map(withoutMasks));
  if (value.is === 'map') return mapValue(Array.from(value.entries, ([key, child]) => [key, withoutMasks(child)]));
  const isMask = value.is === 'string' && value.value === MASK;
  return isMask ? asSecret(unknownValue({ cause: 'secret', message: 'discovery does not save it' })) : value;
}

function withheldByAws({ call }: Read, member: string): Value {
  const message = `the reply to aws ${call.split(' ', 2).join(' ')} has ${member}`;
  return unknownValue({
    cause: 'lookup',
    message,
    remedy: 'Mend what the saved reply says, and run discover.sh again.',
  });
}

function unansweredValue({ call, code }: Unanswered): Value {
  const operation = `aws ${call.args.slice(0, 2).join(' ')}`;
  const message = code ? `${operation} failed with ${code}` : `${operation} was not run`;
  return unknownValue({ cause: 'lookup', message, remedy: 'Run discover.sh again, with permission for that call.' });
}
