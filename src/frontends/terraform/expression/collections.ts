import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { computedFrom, concat, itemOf, shapedBy } from '../../../eval/operators.js';
import { addTo } from '../../../model/collections.js';
import {
  boolValue,
  childrenOf,
  listValue,
  mapValue,
  NULL,
  numberValue,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { isUnsettledSet, itemsOf, sortedEntries } from '../functions/compare.js';
import { mismatch, toBool, toText } from '../functions/scalars.js';
import type { Expression, ExpressionOf, Loop } from '../syntax/tree.js';
import { whenOrdered } from './access.js';
import { isOpen } from './lazy.js';
import { attempt, bind, type Evaluate, orUnknown, type Scope } from './scope.js';

type Pair = readonly [key: Value, item: Value];

/** How the rows of a loop or an object constructor become a value. */
type Shape = 'tuple' | 'object' | 'unique-keys' | 'groups';

interface Row {
  readonly kept: Value;
  readonly key: Value;
  readonly item: Value;
}

const TRUE = boolValue(true);

/** The keys and items of a collection in Terraform's order, each marked as coming from it. */
export function pairsOf(collection: Value): Pair[] {
  const isMarked = collection.from !== undefined || collection.secret;
  const marked = (value: Value): Value => (isMarked ? shapedBy([collection], value) : value);
  if (collection.is === 'map') {
    return sortedEntries(collection).map(([key, item]) => [marked(stringValue(key)), itemOf(collection, key, item)]);
  }
  if (collection.is !== 'list') throw mismatch('a collection', collection);
  return itemsOf(collection).map((item, index) => {
    const taken = itemOf(collection, index, item);
    return [collection.collection === 'set' ? taken : marked(numberValue(index)), taken];
  });
}

export function evaluateObject({ items }: ExpressionOf<'object'>, scope: Scope, evaluate: Evaluate): Value {
  const rows = items.map(([key, item]) => ({ kept: TRUE, key: evaluate(key, scope), item: evaluate(item, scope) }));
  return assemble(rows, 'object', []);
}

export function evaluateFor(expression: ExpressionOf<'for'>, scope: Scope, evaluate: Evaluate): Value {
  const { loop, filter, key, value, at } = expression;
  const objectShape = expression.groups ? 'groups' : 'unique-keys';
  const shape = key ? objectShape : 'tuple';

  function run(collection: Value): Value {
    const rows = turnsOf(loop, collection, scope).map((inner): Row => {
      const kept = filter ? evaluate(filter, inner) : TRUE;
      if (kept.is !== 'unknown' && !toBool(kept)) return { kept, key: NULL, item: NULL };
      function part(source: Expression): Value {
        if (kept.is !== 'unknown') return evaluate(source, inner);
        const outcome = attempt(() => evaluate(source, inner));
        return orUnknown(outcome, at);
      }
      return { kept, key: key ? part(key) : NULL, item: part(value) };
    });
    return assemble(rows, shape, [collection, collection.repeatedBy ?? NULL]);
  }

  const collection = evaluate(loop.collection, scope);
  const waits =
    collection.is === 'unknown' || isOpen(collection) || (shape !== 'unique-keys' && isUnsettledSet(collection));
  return waits ? whenOrdered(collection, run) : run(collection);
}

export function evaluateRepeat({ loop, body }: ExpressionOf<'repeat'>, scope: Scope, evaluate: Evaluate): Value {
  const run = (known: Value): Value => concat(turnsOf(loop, known, scope).map((inner) => evaluate(body, inner)));
  const collection = evaluate(loop.collection, scope);
  if (collection.is === 'unknown' || isOpen(collection) || isUnsettledSet(collection))
    return whenOrdered(collection, run);
  // The body may read more than the collection.
  const text = run(collection);
  return computedFrom([shapedBy([collection], TRUE), text], text);
}

function turnsOf({ keyName, valueName, collection: source }: Loop, collection: Value, scope: Scope): Scope[] {
  const pairs = pairsOf(collection);
  scope.host.spend(pairs.length, source.at);
  return pairs.map(([key, item]) => bind(keyName ? bind(scope, keyName, key) : scope, valueName, item));
}

function assemble(rows: readonly Row[], shape: Shape, sources: readonly Value[]): Value {
  const deciders = rows.flatMap(({ kept, key }) => [kept, key]);
  const blocker = deciders.find((decider) => decider.is === 'unknown');
  if (blocker) return call(waitingFor(shape), [listValue(deciders), listValue(rows.map((row) => row.item))]);

  const kept = rows.filter((row) => toBool(row.kept));
  const result = shape === 'tuple' ? listValue(kept.map((row) => row.item)) : objectOf(kept, shape);
  const reads = [...sources, ...deciders].filter((read) => read.from || read.secret || read.refersTo);
  return reads.length > 0 ? shapedBy(reads, result) : result;
}

function waitingFor(shape: Shape): Builtin {
  return {
    needs: 'shape',
    run([deciderList = NULL, itemList = NULL]) {
      const deciders = [...childrenOf(deciderList)];
      const rows = Array.from(childrenOf(itemList), (item, index) => {
        const kept = deciders[2 * index] ?? TRUE;
        const isDropped = kept.is !== 'unknown' && !toBool(kept);
        return { kept, key: isDropped ? NULL : (deciders[2 * index + 1] ?? NULL), item };
      });
      const blocker = rows.flatMap(({ kept, key }) => [kept, key]).find((decider) => decider.is === 'unknown');
      return blocker ? unknownValue(blocker.why) : assemble(rows, shape, []);
    },
  };
}

function objectOf(rows: readonly Row[], shape: Shape): Value {
  const groups = new Map<string, Value[]>();
  for (const { key, item } of rows) {
    const group = addTo(groups, toText(key), item);
    if (shape === 'unique-keys' && group.length > 1) {
      throw new EvaluationError('two items of the "for" expression have the same key');
    }
  }
  return mapValue(
    Array.from(groups, ([name, items]) => [name, shape === 'groups' ? listValue(items) : (items.at(-1) ?? NULL)]),
  );
}
