import { allOf, argument, type Cell, type Column, columnOf, expressOperand, type Place, shared } from './column.js';
import { BOOLEAN, choice, code, commonType, infix, literal, type Node, not, toCel, typeOf } from './node.js';
import { argsOf, isTrue } from './origin.js';
import { MISSING } from './placeholder.js';
import { isEmptyJson } from './types.js';

/** A condition that follows from inputs alone. */
export function expressCondition(column: Column | undefined, place: Place): Node | undefined {
  if (!column || column.some(({ json }) => json === MISSING)) return undefined;
  return expressOperand(
    column.map((cell) => ({ ...cell, json: isTrue(cell.value) })),
    place,
    false,
  );
}

export function isDormant(column: Column, { draft }: Place): boolean {
  return column.every(({ row, value }) => draft.inputs.isDormant(value, row.instance));
}

/** Keeps the conditional if that costs nothing. Otherwise, where every row goes the same way, only that way is left. */
export function expressIf(column: Column, place: Place): Node | undefined {
  const conditions = columnOf(column, place, (cell) => argument(cell, 0));
  if (!conditions || conditions.some(({ json }) => json === MISSING)) return undefined;
  const taking = (way: boolean): Column => column.filter((_, index) => isTrue(conditions[index]?.value) === way);
  const [yes, no] = [taking(true), taking(false)];

  function arm(cells: Column, index: number): Node | undefined {
    if (cells.length > 0) return place.express(withValues(cells, index), place);
    const untaken = columnOf(column, place, (cell) => argument(cell, index));
    const isUsable = untaken?.every(({ json }) => json !== MISSING && !isEmptyJson(json));
    return isUsable ? expressOperand(untaken, place, false) : undefined;
  }

  function whole(): Node | undefined {
    const condition = expressCondition(conditions, place);
    const whenTrue = condition && arm(yes, 1);
    const whenFalse = whenTrue && arm(no, 2);
    if (!condition || !whenTrue || !whenFalse) return undefined;
    const isOneWay = yes.length === 0 || no.length === 0;
    const isPlain = commonType([whenTrue, whenFalse]) !== undefined && condition.is === 'code';
    return isOneWay && !isPlain ? undefined : choice(condition, whenTrue, whenFalse);
  }

  const kept = isDormant(conditions, place) ? undefined : place.draft.fields.attempt(whole);
  if (kept) return kept;
  // With rows on both sides, the two arms may still turn out to be one expression.
  const taken = [...withValues(yes, 1), ...withValues(no, 2)];
  return place.express(taken, yes.length > 0 && no.length > 0 ? { ...place, mayLift: false } : place);
}

export function expressCoalesce(column: Column, place: Place): Node | undefined {
  return firstFrom(0, column, place);
}

function firstFrom(index: number, column: Column, place: Place): Node | undefined {
  const candidates = columnOf(column, place, (cell) => argument(cell, index));
  if (!candidates || candidates.some(({ json }) => json === MISSING)) return undefined;
  const isSet = (position: number): boolean => ![null, ''].some((nothing) => candidates[position]?.json === nothing);
  const [set, unset] = [column.filter((_, at) => isSet(at)), column.filter((_, at) => !isSet(at))];
  if (unset.length === 0) return place.express(withValues(set, index), place);

  function withFallback(): Node | undefined {
    const input = inputIn(candidates ?? [], place);
    const fallback = input && firstFrom(index + 1, unset, place);
    if (!input || !fallback) return undefined;
    const has = code(`has(${toCel(input)})`, BOOLEAN);
    const isFilled = infix('!=', [input, literal('')], BOOLEAN);
    const tests = [
      ...(candidates?.some(({ json }) => json === null) ? [has] : []),
      ...(candidates?.some(({ json }) => json === '') ? [isFilled] : []),
    ];
    const type = typeOf(fallback)?.type;
    const value = type === 'string' && typeOf(input)?.type !== type ? code(`string(${toCel(input)})`, { type }) : input;
    return commonType([value, fallback]) && choice(allTrue(tests), value, fallback);
  }

  const kept = isDormant(candidates, place) ? undefined : place.draft.fields.attempt(withFallback);
  return kept ?? (set.length === 0 ? firstFrom(index + 1, column, place) : undefined);
}

export function expressEquals(column: Column, place: Place): Node | undefined {
  const sides = allOf([0, 1], (index) => columnOf(column, place, (cell) => argument(cell, index)));
  if (!sides) return undefined;

  const nullSide = sides.findIndex((side) => side.every(({ json, value }) => json === null && !value.from));
  if (nullSide >= 0) {
    const input = inputIn(sides[1 - nullSide] ?? [], place);
    return input && not(code(`has(${toCel(input)})`, BOOLEAN));
  }
  const operands = allOf(sides, (side) => expressOperand(side, place, false));
  if (!operands || !commonType(operands)) return undefined;
  return { ...infix('==', operands, BOOLEAN), negation: infix('!=', operands, BOOLEAN).code };
}

export function expressNot(column: Column, place: Place): Node | undefined {
  const condition = expressCondition(
    columnOf(column, place, (cell) => argument(cell, 0)),
    place,
  );
  return condition && not(condition);
}

export function expressLogic(operator: '&&' | '||'): (column: Column, place: Place) => Node | undefined {
  return (column, place) => {
    const count = shared(column, ({ value }) => argsOf(value, 'and', 'or')?.length) ?? 0;
    const columns = allOf(Array.from({ length: count }), (_, index) =>
      columnOf(column, place, (cell) => argument(cell, index)),
    );
    const live = columns?.filter((one) => !isDormant(one, place));
    const operands = live && allOf(live, (one) => expressCondition(one, place));
    return operands && operands.length > 1 ? infix(operator, operands, BOOLEAN) : operands?.[0];
  };
}

export function allTrue(conditions: readonly Node[]): Node {
  return conditions.length > 1 ? infix('&&', conditions, BOOLEAN) : (conditions[0] ?? literal(true));
}

/** The field of the input that the column is, which some rows may lack. */
export function inputIn(column: Column, { draft }: Place): Node | undefined {
  const name = shared(column, ({ row: { instance }, value }) => {
    const { from } = draft.tracerOf(instance).origin(value);
    return from?.op === 'input' && from.unit === instance.group.unit.id ? from.name : undefined;
  });
  return name === undefined ? undefined : draft.inputs.expose([name])?.node;
}

/** The same results, as coming from one of their arguments. */
function withValues(column: Column, index: number): Cell[] {
  return column.map((cell) => ({ ...cell, value: argument(cell, index) ?? cell.value }));
}
