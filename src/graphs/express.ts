import { contentsOf } from '../model/contents.js';
import { type Column, type Place, shared } from './column.js';
import { expressDerivation } from './derivations.js';
import { expressIdentifiersInText } from './documents.js';
import type { Draft } from './draft.js';
import type { Slot } from './layout.js';
import { lift } from './lift.js';
import { BOOLEAN, code, INTEGER, infix, literal, type Node, STRING, toCel, typeOf } from './node.js';
import { holdsPlaceholder } from './placeholder.js';
import { expressReference, expressReferenceList } from './references.js';
import { expressAlternatives, expressStructure } from './structure.js';

type Strategy = (column: Column, place: Place) => Node | undefined;

/** Derivations share their parts, so following every path through them could take for ever. */
const STEPS = 20_000;

/** Where a template, or with no slot the graph's status, begins. */
export function placeIn(draft: Draft, slot: Slot | undefined): Place {
  let steps = STEPS;
  const derive: Strategy = (column, place) => (steps-- > 0 ? expressDerivation(column, place) : undefined);
  const strategies = [
    expressReference,
    expressReferenceList,
    expressConstant,
    derive,
    expressAlternatives,
    expressIdentifiersInText,
  ];
  const express: Strategy = (column, place) => expressWith(strategies, column, place);
  return { draft, slot, words: [], mayLift: slot !== undefined, express };
}

/** The first expression that gives every row its value. Failing that its parts, and failing that a field. */
function expressWith(strategies: readonly Strategy[], given: Column, place: Place): Node | undefined {
  const { draft } = place;
  const column = given.map(({ row, json, value }) => ({
    row,
    json,
    value: draft.tracerOf(row.instance).origin(value),
  }));
  for (const strategy of strategies) {
    const node = draft.fields.attempt(() => {
      const found = strategy(column, place);
      const typed = found && converted(found, column);
      return typed && draft.reproduces(typed, column) ? typed : undefined;
    });
    if (node) return node;
  }
  return draft.fields.attempt(() => expressStructure(column, place)) ?? lift(column, place)?.node;
}

function expressConstant(column: Column, { draft }: Place): Node | undefined {
  const isConstant = column.every(({ row: { instance }, value }) => {
    if (!contentsOf(value).derived) return true;
    // An input that reaches a manifest as it is stays an input, even if nobody sets it.
    const isComputed = value.from?.op === 'call' && value.is !== 'list' && value.is !== 'map';
    return isComputed && value.from.operator !== 'if' && draft.inputs.isDormant(value, instance);
  });
  const [first] = column;
  if (!first || !isConstant || shared(column, ({ json }) => JSON.stringify(json)) === undefined) return undefined;
  const namesSibling = draft.siblingsOf(first.row.instance).identifiersIn(first.json).length > 0;
  return namesSibling || holdsPlaceholder(first.json) ? undefined : literal(first.json);
}

/** CEL converts nothing by itself. */
function converted(node: Node, column: Column): Node {
  const wanted =
    shared(
      column.filter(({ json }) => !holdsPlaceholder(json)),
      ({ json }) => typeof json,
    ) ?? 'string';
  const type = typeOf(node)?.type;
  if (wanted === 'string' && (type === 'integer' || type === 'boolean')) return code(`string(${toCel(node)})`, STRING);
  if (wanted === 'number' && type === 'string') return code(`int(${toCel(node)})`, INTEGER);
  return wanted === 'boolean' && type === 'string' ? infix('==', [node, literal('true')], BOOLEAN) : node;
}
