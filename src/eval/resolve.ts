import { contentsOf } from '../model/contents.js';
import { asSecret, type Reference, type UnknownValue, unknownValue, type Value } from '../model/value.js';
import { EvaluationError } from './call.js';

/** The value of a reference, or an unknown that says better why there is none. */
type ReferenceLookup = (reference: Reference) => Value | undefined;

/** Fills in the references that `lookup` knows, and finishes the computations that waited for them. Marks stay. */
export function resolve(value: Value, lookup: ReferenceLookup): Value {
  const done = new Map<Value, Value>();

  function visit(current: Value): Value {
    if (contentsOf(current).unknown === undefined) return current;
    let resolved = done.get(current);
    if (!resolved) {
      resolved = visitUnsettled(current);
      done.set(current, resolved);
    }
    return resolved;
  }

  function visitUnsettled(current: Value): Value {
    if (current.is === 'list') {
      const items = current.items.map(visit);
      return items.every((item, index) => item === current.items[index]) ? current : { ...current, items };
    }
    if (current.is === 'map') {
      const entries = Array.from(current.entries, ([key, child]) => [key, visit(child)] as const);
      const unchanged = entries.every(([key, child]) => child === current.entries.get(key));
      return unchanged ? current : { ...current, entries: new Map(entries) };
    }
    if (current.is !== 'unknown') return current;

    const found = current.refersTo ? lookup(current.refersTo) : retry(current);
    return found ? withMarksOf(current, found) : current;
  }

  function retry({ pending, at }: UnknownValue): Value | undefined {
    if (!pending) return undefined;
    const args = pending.args.map(visit);
    if (args.every((arg, index) => arg === pending.args[index])) return undefined;
    try {
      return pending.retry(args);
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      return unknownValue({ cause: 'error', message: error.message, at });
    }
  }

  return visit(value);
}

function withMarksOf(placeholder: UnknownValue, found: Value): Value {
  const { at, from, refersTo = found.refersTo } = placeholder;
  const marked = { ...found, at, from, refersTo };
  return placeholder.secret ? asSecret(marked) : marked;
}
