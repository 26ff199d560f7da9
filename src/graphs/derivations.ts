import { own } from '../model/collections.js';
import { compareText } from '../model/json.js';
import { type Operator, printableText, type Value } from '../model/value.js';
import {
  allOf,
  argument,
  argumentColumns,
  type Cell,
  type Column,
  columnOf,
  expressOperand,
  type Place,
  shared,
} from './column.js';
import { expressCoalesce, expressEquals, expressIf, expressLogic, expressNot, inputIn } from './conditions.js';
import { expressJson } from './documents.js';
import type { Words } from './names.js';
import {
  BOOLEAN,
  code,
  commonType,
  dynamic,
  INTEGER,
  infix,
  literal,
  type Node,
  operand,
  type Part,
  STRING,
  text,
  toCel,
  typeOf,
} from './node.js';
import { argsOf } from './origin.js';
import { keyField } from './references.js';
import { isEmptyJson } from './types.js';

type Rule = (column: Column, place: Place) => Node | undefined;

const MAX_ATTRIBUTE_DEPTH = 2;

/** Repeats in CEL the step that gave the column, if it is the same step in every row. */
export function expressDerivation(column: Column, place: Place): Node | undefined {
  const path = shared(column, (cell) => JSON.stringify(inputPath(cell.value, cell, place)));
  const input = path === undefined ? undefined : place.draft.inputs.expose(JSON.parse(path));
  if (input) return input.node;

  const step = shared(column, ({ value: { from } }) => (from?.op === 'call' ? from.operator : from?.op));
  if (step === 'each') return place.slot?.iterator ? keyField(place, place.slot).node : undefined;
  return step === undefined || step === 'input' ? undefined : ruleFor(step)?.(column, place);
}

function ruleFor(operator: Operator): Rule | undefined {
  const rules: Readonly<Record<string, Rule>> = {
    concat: expressConcat,
    json: expressJson,
    get: expressItem,
    element: expressItem,
    lookup: expressItem,
    if: expressIf,
    equals: expressEquals,
    not: expressNot,
    and: expressLogic('&&'),
    or: expressLogic('||'),
    less: onIntegers('<'),
    greater: onIntegers('>'),
    add: onIntegers('+'),
    subtract: onIntegers('-'),
    multiply: onIntegers('*'),
    lower: onText('lowerAscii'),
    upper: onText('upperAscii'),
    length: exactly(
      ([list]) => list && isOfType(list, 'array', 'object', 'string') && code(`size(${toCel(list)})`, INTEGER),
    ),
    join: exactly(
      ([glue, list]) => glue && list && isListOf(list, glue) && code(`${operand(list)}.join(${toCel(glue)})`, STRING),
    ),
    contains: exactly(([list, item]) => list && item && isListOf(list, item) && infix('in', [item, list], BOOLEAN)),
    append: expressAppend,
    merge: expressMerge,
    coalesce: expressCoalesce,
    tagList: expressTagList,
  };
  return own(rules, operator);
}

/** `var.name`, or `var.settings.port` where the input is an object. */
function inputPath(value: Value, cell: Cell, place: Place): Words | undefined {
  const { instance } = cell.row;
  const tracer = place.draft.tracerOf(instance);
  const origin = tracer.origin(value);
  if (origin.from?.op === 'input') return origin.from.unit === instance.group.unit.id ? [origin.from.name] : undefined;

  const [object, key] = argsOf(origin, 'get', 'lookup') ?? [];
  const attribute = key && !key.from ? printableText(key) : undefined;
  if (object?.is !== 'map' || object.collection || attribute === undefined) return undefined;
  const path = inputPath(object, cell, place);
  return path && path.length <= MAX_ATTRIBUTE_DEPTH ? [...path, attribute] : undefined;
}

/** A rule for a function whose arguments must all follow from inputs: it would be no use with one precomputed. */
function exactly(build: (args: readonly Node[]) => Node | false | undefined): Rule {
  return (column, place) => {
    const columns = argumentColumns(column, place);
    const args = columns && allOf(columns, (one) => expressOperand(one, place, false));
    return (args && build(args)) || undefined;
  };
}

function onIntegers(operator: string): Rule {
  const type = operator === '<' || operator === '>' ? BOOLEAN : INTEGER;
  return exactly((args) => args.every((arg) => isOfType(arg, 'integer')) && infix(operator, args, type));
}

function onText(method: string): Rule {
  return exactly(([arg]) => arg && isOfType(arg, 'string') && code(`${operand(arg)}.${method}()`, STRING));
}

function isOfType(node: Node, ...types: string[]): boolean {
  return types.includes(typeOf(node)?.type ?? '');
}

function isListOf(list: Node, item: Node): boolean {
  return isOfType(item, typeOf(list)?.items?.type ?? 'none');
}

/** An item of a list or map that is an input. */
function expressItem(column: Column, place: Place): Node | undefined {
  const [containers, keys] = [0, 1].map((index) => columnOf(column, place, (cell) => argument(cell, index)));
  const container = containers && inputIn(containers, place);
  const type = container && typeOf(container);
  const item = type?.items ?? type?.additionalProperties;
  const key = item && expressOperand(keys, place, false);
  if (!container || !key || !isOfType(key, type?.items ? 'integer' : 'string')) return undefined;
  return code(`${operand(container)}[${toCel(key)}]`, item);
}

function expressConcat(column: Column, place: Place): Node | undefined {
  const parts = allOf(argumentColumns(column, place) ?? [], (part) => {
    const texts = part.map((cell) => ({ ...cell, json: printableText(cell.value) ?? cell.json }));
    return expressOperand(texts, { ...place, words: wordsForPart(part, place, [...place.words, 'part']) });
  });
  return parts && text(parts);
}

/** A part of a value is named after the input that it mostly comes from. */
function wordsForPart([cell]: Column, { draft }: Place, otherwise: Words): Words {
  const [input] = cell ? draft.tracerOf(cell.row.instance).inputsOf(cell.value) : [];
  return input ? [input] : otherwise;
}

/** The arguments of a merge or concatenation, without those that are empty everywhere and that nobody needs to see. */
function contributions(column: Column, place: Place): Node[] | undefined {
  const nodes = allOf(argumentColumns(column, place) ?? [], (part) => {
    if (!part.every(({ json }) => isEmptyJson(json))) {
      const filled = part.map((cell) => ({ ...cell, json: cell.json ?? {} }));
      const node = expressOperand(filled, place);
      return node && [node];
    }
    const isIdle = part.every(
      ({ row, value, json }) => json === null || place.draft.inputs.isDormant(value, row.instance),
    );
    const node = isIdle ? undefined : expressOperand(part, place, false);
    return node?.is === 'code' ? [node] : [];
  });
  return nodes?.flat();
}

function expressMerge(column: Column, place: Place): Node | undefined {
  const maps = contributions(column, place);
  if (!maps || maps.length <= 1) return maps?.[0];
  // Maps that all spell out their keys read better as one.
  if (maps.every((map) => map.is !== 'code')) return undefined;

  const type = commonType(maps);
  const [first, ...others] = maps.map((map) => (type ? operand(map) : dynamic(map)));
  const merged = `${first}${others.map((other) => `.merge(${other})`).join('')}`;
  return type ? code(merged, type) : code(`dyn(${merged})`);
}

function expressAppend(column: Column, place: Place): Node | undefined {
  const lists = contributions(column, place);
  if (!lists || lists.length <= 1) return lists?.[0];
  const type = commonType(lists);
  return type && lists.some((list) => list.is === 'code') ? infix('+', lists, type) : undefined;
}

/** A map has no order in CEL, so the keys are sorted. */
function expressTagList(column: Column, place: Place): Node | undefined {
  const tags = expressOperand(
    columnOf(column, place, (cell) => argument(cell, 0)),
    place,
  );
  const [keyName = '', valueName = ''] = [1, 2].map((index) =>
    shared(column, (cell) => printableText(argument(cell, index))),
  );
  if (!tags) return undefined;
  if (tags.is === 'map' && tags.entries.every(([, { guard }]) => !guard)) {
    const entries = tags.entries.toSorted(([a], [b]) => compareText(a, b));
    const tag = (key: string, value: Part): Node => ({
      is: 'map',
      entries: [
        [keyName, { node: literal(key) }],
        [valueName, value],
      ],
    });
    return { is: 'list', items: entries.map(([key, value]) => ({ node: tag(key, value) })) };
  }

  const pairs = (map: string): string => `${map}.map(k, k).sort().map(k, {"${keyName}": k, "${valueName}": ${map}[k]})`;
  const cel = toCel(tags);
  return code(
    /^[\w.]+$/.test(cel) ? pairs(cel) : `cel.bind(tags,\n  ${cel.replaceAll('\n', '\n  ')},\n  ${pairs('tags')})`,
  );
}
