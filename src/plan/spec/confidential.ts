import { entriesOf, itemsOf } from '../../mapping/combine.js';
import { confidentialOf } from '../../mapping/fields.js';
import { headOf } from '../../mapping/rules.js';
import { contentsOf } from '../../model/contents.js';
import { digestOf } from '../../model/digest.js';
import { asSecret, mapValue, type Value } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import type { Subject } from '../identify/subject.js';

const DIGEST = /^sha256:[0-9a-f]{64}$/;

/** A read may digest what no manifest ever holds, as a task definition's does. The option does not reveal that. */
export function writesEnvironment({ kind, choices }: Subject): boolean {
  return choices.writeEnvironment && confidentialOf(kind)?.isEnvironment === true;
}

/**
 * A field as the source gives it, with each confidential value made secret that it took from state or a look-up. The
 * name, id and ARN of an ACK object are exempt: its manifest and the report show them anyway.
 */
export function withoutLearnt(
  subject: Subject,
  field: string,
  declared: Value | undefined,
  book: FactBook,
): Value | undefined {
  const path = pathBelow(subject, field);
  if (!path || !declared || !contentsOf(declared).learnt || writesEnvironment(subject)) return declared;
  function hide(value: Value): Value {
    if (value.is === 'map')
      return { ...value, entries: new Map(entriesOf(value).map(([key, one]) => [key, hide(one)])) };
    if (value.is === 'list') return { ...value, items: value.items.map(hide) };
    return value.learntFrom?.some((source) => !book.factBehind(source)) ? asSecret(value) : value;
  }
  return changeAt(declared, path, hide);
}

/** A field as evidence shows it, with each confidential value made secret unless the source states that same value. */
export function guardConfidential(subject: Subject, field: string, declared: Value | undefined, shown: Value): Value {
  const path = pathBelow(subject, field);
  if (!path) return shown;
  const stated = declared ? valuesAt(declared, path) : [];
  const mayWrite = writesEnvironment(subject) && !declared?.secret && !stated.some(({ secret }) => secret);

  return changeAt(shown, path, (value) => {
    if (value.is !== 'map') return guard(value, stated, mayWrite);
    const byKey = new Map(stated.flatMap(entriesOf));
    return mapValue(entriesOf(value).map(([key, one]) => [key, guard(one, [byKey.get(key) ?? []].flat(), mayWrite)]));
  });
}

/** A field with all its confidential values made secret, for any output other than a manifest. */
export function maskConfidential(subject: Subject, field: string, value: Value | undefined): Value | undefined {
  const path = pathBelow(subject, field);
  return value && path ? changeAt(value, path, asSecret) : value;
}

function guard(value: Value, stated: readonly Value[], mayWrite: boolean): Value {
  if (value.is !== 'string') return asSecret(value);
  const same = stated.find((one) => one.is === 'string' && [one.value, digestOf(one.value)].includes(value.value));
  if (same) return same;
  // State and AWS may give an empty string for what is not set.
  if (value.value === '' || value.value === digestOf('')) return { ...value, value: '' };
  const isWritable = mayWrite && !DIGEST.test(value.value) && !stated.some(({ secret }) => secret);
  return isWritable ? value : asSecret(value);
}

function pathBelow({ kind }: Subject, field: string): string[] | undefined {
  const confidential = confidentialOf(kind)?.path;
  return confidential !== undefined && headOf(confidential) === field ? confidential.split('.').slice(1) : undefined;
}

function valuesAt(value: Value, path: readonly string[]): Value[] {
  const [head, ...rest] = path;
  if (head === undefined) return [value];
  if (value.is === 'list') return itemsOf(value).flatMap((item) => valuesAt(item, path));
  return entriesOf(value).flatMap(([key, child]) => (key === head ? valuesAt(child, rest) : []));
}

function changeAt(value: Value, path: readonly string[], change: (value: Value) => Value): Value {
  const [head, ...rest] = path;
  if (head === undefined) return change(value);
  if (value.is === 'list') return { ...value, items: value.items.map((item) => changeAt(item, path, change)) };
  const child = value.is === 'map' ? value.entries.get(head) : undefined;
  if (value.is !== 'map' || !child) return value;
  return { ...value, entries: new Map(value.entries).set(head, changeAt(child, rest, change)) };
}
