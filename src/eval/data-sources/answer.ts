import jmespath from 'jmespath';
import { accountsRead, type Discovery, discoveryIn, type Lookup, NO_DISCOVERY } from '../../model/aws-call.js';
import { DISCOVERY } from '../../model/blocker.js';
import { own } from '../../model/collections.js';
import { contentsOf } from '../../model/contents.js';
import { partitionValue } from '../../model/environment.js';
import type { Environment } from '../../model/estate.js';
import { arrayOf, fromJson, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import type { Span } from '../../model/span.js';
import { type MapValue, printableText, type Reason, unknownValue, type Value } from '../../model/value.js';
import { call } from '../call.js';
import { asLearnt } from '../learnt.js';
import { type Condition, conditionsOf, fitsFilter, MASK, textsOfArguments, Unrepeatable } from './conditions.js';
import { type Asked, type Path, SEARCHES, type Search } from './table.js';

/** One data source, or one call of the Pulumi function that is built on it. */
export interface Question {
  /** Terraform's. */
  readonly type: string;
  /** In Terraform's dialect. */
  readonly declared: MapValue;
  readonly environment: Environment;
  readonly discovery: Discovery;
  /** How messages name it. */
  readonly label: string;
  readonly at: Span;
  /** The remedy that does without discovery, as a clause: `pass --state`. */
  readonly otherwise: string;
  /** Has `discover.sh` make the call. */
  request(call: Lookup): void;
  assume(message: string): void;
}

export function isAnswerable(type: string, attribute: string): boolean {
  return own(own(SEARCHES, type)?.attributes, attribute) !== undefined;
}

/** One attribute, from what discovery saved; unknown, with the reason, unless that settles it. */
export function answer(question: Question, attribute: string): Value | undefined {
  const { declared, environment, discovery, label } = question;
  const search = own(SEARCHES, question.type);
  const path = own(search?.attributes, attribute);
  if (!search || !path) return undefined;
  if (contentsOf(declared).secret) return unanswered(question, `${label} is looked up by a secret`);

  // A listing is asked for even while the arguments wait, so that one run of discover.sh answers a chain of look-ups.
  const region = printableText(environment.region);
  const args = argumentsOfCall(search, declared);
  const account = printableText(environment.account);
  const results = discoveryIn(discovery, account);
  const isHere = account === undefined || results !== NO_DISCOVERY || accountsRead(discovery).length === 0;
  const reply = args && results.reply({ region, args });
  if (args) question.request({ account, region, args });

  const unsettled = [declared, environment.region, environment.account].flatMap((one) => contentsOf(one).unknown ?? []);
  const first = unsettled.find(({ why }) => !args || !isSettledByDiscovery(why));
  if (!reply && first) return unknownValue(first.why);
  if (!isHere) return unanswered(question, `${label} looks in the account ${account}, which discovery did not read`);
  if (!reply) {
    const remedy = `Run discover.sh and pass --discovered, or ${question.otherwise}.`;
    return unknownValue({
      cause: 'lookup',
      message: `${label} is looked up in AWS`,
      remedy,
      at: question.at,
      blocker: DISCOVERY,
    });
  }
  if (reply.is === 'error') return unanswered(question, `the call that answers ${label} failed with ${reply.code}`);
  const partition = printableText(partitionValue(environment.region, 'name'));
  if (region === undefined || partition === undefined || account === undefined) {
    const place = contentsOf(region === undefined ? environment.region : environment.account).unknown;
    return place ? unknownValue(place.why) : unanswered(question, `the region or account of ${label} is a secret`);
  }

  const listed = jmespath.search(reply.body, search.items) as Json;
  if (!Array.isArray(listed)) return unanswered(question, `discovery saved no list that answers ${label}`);
  const items = arrayOf(listed).filter(isJsonObject);
  // The arguments may refer to resources that only the planner identifies, and it then runs this again.
  const run = ([known = declared]: readonly Value[]): Value => {
    const given = known.is === 'map' ? known : declared;
    const asked = { region, partition, texts: textsOfArguments(given) };
    try {
      const matches = items.filter(meetsAll(conditionsOf(search, given), search, asked));
      return resultOf(
        question,
        search,
        attribute,
        matches.map((item) => take(path, item, asked)),
      );
    } catch (error) {
      if (!(error instanceof Unrepeatable)) throw error;
      return unanswered(question, `discovery cannot answer ${label}, because of ${error.message}`);
    }
  };
  return call({ run }, [declared]);
}

function isSettledByDiscovery({ cause, blocker }: Reason): boolean {
  return cause === 'computed' || cause === 'environment' || blocker === DISCOVERY;
}

function argumentsOfCall(search: Search, { entries }: MapValue): string[] | undefined {
  const words = search.call.split(' ').map((word) => {
    if (!word.startsWith('{')) return word;
    const text = printableText(entries.get(word.slice(1, -1)));
    // The CLI would take it for an option.
    return text && !text.startsWith('-') ? text : undefined;
  });
  return words.every((word) => word !== undefined) ? words : undefined;
}

function meetsAll(conditions: readonly Condition[], search: Search, asked: Asked): (item: JsonObject) => boolean {
  const folded = (text: string): string => (search.ignoresCase ? text.toLowerCase() : text);
  const fits = search.filters ? fitsFilter : (text: string, wanted: string) => folded(text) === folded(wanted);
  return (item) => {
    let isMasked = false;
    for (const { path, wanted } of conditions) {
      const texts = [take(path, item, asked) ?? []].flat().map(String);
      if (texts.includes(MASK)) isMasked = true;
      else if (!texts.some((text) => wanted.some((one) => fits(text, one)))) return false;
    }
    // To leave it out could make another item look unique.
    if (isMasked) throw new Unrepeatable('a secret that discovery did not save');
    return true;
  };
}

function take(path: Path, item: JsonObject, asked: Asked): Json {
  if (typeof path === 'function') return path(item, asked) ?? null;
  return /^\w+$/.test(path) ? (item[path] ?? null) : (jmespath.search(item, path) as Json);
}

function resultOf(question: Question, { isPlural }: Search, attribute: string, found: readonly Json[]): Value {
  const { label } = question;
  if (!isPlural && found.length !== 1) {
    const count = found.length === 0 ? 'nothing' : `${found.length} resources`;
    return unanswered(question, `${label} matches ${count} in what discovery saved`);
  }
  if (found.some((json) => json === null || json === MASK)) {
    return unanswered(question, `discovery does not show the ${attribute} of ${label}`);
  }
  if (found.length > 1)
    question.assume(`The ${attribute} of ${label} are taken in the order that discovery listed, which AWS may change.`);
  const items = found.map((json) => asLearnt(fromJson(json)));
  return (isPlural ? undefined : items[0]) ?? { is: 'list', collection: 'list', items };
}

function unanswered({ otherwise, at }: Question, message: string): Value {
  const remedy = `${otherwise.charAt(0).toUpperCase()}${otherwise.slice(1)}.`;
  return unknownValue({ cause: 'lookup', message, remedy, at });
}
