import type { Schema } from '../catalog/schema.js';
import type { Json } from '../model/json.js';
import type { Value } from '../model/value.js';
import type { Draft } from './draft.js';
import type { Row, Slot } from './layout.js';
import type { Words } from './names.js';
import type { Node } from './node.js';

/** What one row has at some place in a template. */
export interface Cell {
  readonly row: Row;
  /** What the template must give. It never holds a secret. */
  readonly json: Json;
  /** Only its derivation is used, never its contents. */
  readonly value: Value;
}

/** The same place in every row that has it. Never empty. */
export type Column = readonly Cell[];

/** What a template must give each row, with no word on how. */
export type Values = readonly Pick<Cell, 'row' | 'json'>[];

export interface Place {
  readonly draft: Draft;
  /** Undefined in the graph's status. */
  readonly slot: Slot | undefined;
  /** What to call a field that is made for it. */
  readonly words: Words;
  readonly schema?: Schema;
  /** Whether a value may be precomputed here. Not in a condition, whose operands no manifest shows. */
  readonly mayLift: boolean;
  /** The one node that gives every cell of a column. */
  express(column: Column, place: Place): Node | undefined;
}

/** The results, unless there is none for some item. */
export function allOf<T, R>(items: readonly T[], result: (item: T, index: number) => R | undefined): R[] | undefined {
  const results: R[] = [];
  for (const [index, item] of items.entries()) {
    const one = result(item, index);
    if (one === undefined) return undefined;
    results.push(one);
  }
  return results;
}

/** What all the items have in common, if they do. */
export function shared<T, R>(items: readonly T[], property: (item: T) => R): R | undefined {
  const [first] = items;
  if (first === undefined) return undefined;
  const common = property(first);
  return items.every((item) => property(item) === common) ? common : undefined;
}

/** A column of other values of the same rows, such as an argument. Undefined if one is absent or secret. */
export function columnOf(
  column: Column,
  { draft }: Place,
  pick: (cell: Cell) => Value | undefined,
): Column | undefined {
  return allOf(column, (cell) => draft.cellOf(cell.row, pick(cell)));
}

export function argument({ value: { from } }: Cell, index: number): Value | undefined {
  return from?.op === 'call' ? from.args[index] : undefined;
}

export function argumentColumns(column: Column, place: Place): Column[] | undefined {
  const count = shared(column, ({ value: { from } }) => (from?.op === 'call' ? from.args.length : 0));
  if (!count) return undefined;
  return allOf(Array.from({ length: count }), (_, index) => columnOf(column, place, (cell) => argument(cell, index)));
}

/** The node for a column that is an operand, and so has no type from the CRD. */
export function expressOperand(column: Column | undefined, place: Place, mayLift = place.mayLift): Node | undefined {
  return column && place.express(column, { ...place, schema: undefined, mayLift });
}
