import { own } from '../../model/collections.js';
import { compareText } from '../../model/json.js';
import { type Operator, printableText, type Value } from '../../model/value.js';
import {
  BOOLEAN,
  code,
  commonType,
  dynamic,
  type Expression,
  INTEGER,
  infix,
  literal,
  operand,
  type Part,
  STRING,
  text,
  toCel,
  typeOf,
} from '../cel/expression.js';
import type { Words } from '../cel/names.js';
import { argsOf } from '../instances/origin.js';
import { isEmptyJson } from '../json.js';
import { expressCoalesce, expressEquals, expressIf, expressLogic, expressNot, inputIn } from './conditions.js';
import { expressJson } from './json-text.js';
import { argumentSamples, expressOperand, type Place, samplesOf } from './place.js';
import { keyField } from './references.js';
import { allOf, argument, type Sample, type Samples, shared } from './samples.js';

type Rule = (samples: Samples, place: Place) => Expression | undefined;

const MAX_ATTRIBUTE_DEPTH = 2;

/** Repeats in CEL the step that gave the samples, if it is the same step in all of them. */
export function expressDerivation(samples: Samples, place: Place): Expression | undefined {
  const path = shared(samples, (sample) => JSON.stringify(inputPath(sample.value, sample, place)));
  const input = path === undefined ? undefined : place.builder.inputs.expose(JSON.parse(path));
  if (input) return input.expression;

  const step = shared(samples, ({ value: { from } }) => (from?.op === 'call' ? from.operator : from?.op));
  if (step === 'each') return place.slot?.iterator ? keyField(place, place.slot).expression : undefined;
  return step === undefined || step === 'input' ? undefined : ruleFor(step)?.(samples, place);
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
function inputPath(value: Value, sample: Sample, place: Place): Words | undefined {
  const { instance } = sample.expansion;
  const tracer = place.builder.tracerOf(instance);
  const origin = tracer.origin(value);
  if (origin.from?.op === 'input') return origin.from.unit === instance.group.unit.id ? [origin.from.name] : undefined;

  const [object, key] = argsOf(origin, 'get', 'lookup') ?? [];
  const attribute = key && !key.from ? printableText(key) : undefined;
  if (object?.is !== 'map' || object.collection || attribute === undefined) return undefined;
  const path = inputPath(object, sample, place);
  return path && path.length <= MAX_ATTRIBUTE_DEPTH ? [...path, attribute] : undefined;
}

/** A rule for a function whose arguments must all follow from inputs: it would be no use with one precomputed. */
function exactly(build: (args: readonly Expression[]) => Expression | false | undefined): Rule {
  return (samples, place) => {
    const given = argumentSamples(samples, place);
    const args = given && allOf(given, (one) => expressOperand(one, place, false));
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

function isOfType(expression: Expression, ...types: string[]): boolean {
  return types.includes(typeOf(expression)?.type ?? '');
}

function isListOf(list: Expression, item: Expression): boolean {
  return isOfType(item, typeOf(list)?.items?.type ?? 'none');
}

/** An item of a list or map that is an input. */
function expressItem(samples: Samples, place: Place): Expression | undefined {
  const [containers, keys] = [0, 1].map((index) => samplesOf(samples, place, (sample) => argument(sample, index)));
  const container = containers && inputIn(containers, place);
  const type = container && typeOf(container);
  const item = type?.items ?? type?.additionalProperties;
  const key = item && expressOperand(keys, place, false);
  if (!container || !key || !isOfType(key, type?.items ? 'integer' : 'string')) return undefined;
  return code(`${operand(container)}[${toCel(key)}]`, item);
}

function expressConcat(samples: Samples, place: Place): Expression | undefined {
  const parts = allOf(argumentSamples(samples, place) ?? [], (part) => {
    const texts = part.map((sample) => ({ ...sample, json: printableText(sample.value) ?? sample.json }));
    return expressOperand(texts, { ...place, words: wordsForPart(part, place, [...place.words, 'part']) });
  });
  return parts && text(parts);
}

/** A part of a value is named after the input that it mostly comes from. */
function wordsForPart([sample]: Samples, { builder }: Place, otherwise: Words): Words {
  const [input] = sample ? builder.tracerOf(sample.expansion.instance).inputsOf(sample.value) : [];
  return input ? [input] : otherwise;
}

/** The arguments of a merge or concatenation, without those that are empty everywhere and that nobody needs to see. */
function contributions(samples: Samples, place: Place): Expression[] | undefined {
  const expressions = allOf(argumentSamples(samples, place) ?? [], (part) => {
    if (!part.every(({ json }) => isEmptyJson(json))) {
      const filled = part.map((sample) => ({ ...sample, json: sample.json ?? {} }));
      const expression = expressOperand(filled, place);
      return expression && [expression];
    }
    const isIdle = part.every(
      ({ expansion, value, json }) => json === null || place.builder.inputs.isDormant(value, expansion.instance),
    );
    const expression = isIdle ? undefined : expressOperand(part, place, false);
    return expression?.is === 'code' ? [expression] : [];
  });
  return expressions?.flat();
}

function expressMerge(samples: Samples, place: Place): Expression | undefined {
  const maps = contributions(samples, place);
  if (!maps || maps.length <= 1) return maps?.[0];
  // Maps that all spell out their keys read better as one.
  if (maps.every((map) => map.is !== 'code')) return undefined;

  const type = commonType(maps);
  const [first, ...others] = maps.map((map) => (type ? operand(map) : dynamic(map)));
  const merged = `${first}${others.map((other) => `.merge(${other})`).join('')}`;
  return type ? code(merged, type) : code(`dyn(${merged})`);
}

function expressAppend(samples: Samples, place: Place): Expression | undefined {
  const lists = contributions(samples, place);
  if (!lists || lists.length <= 1) return lists?.[0];
  const type = commonType(lists);
  return type && lists.some((list) => list.is === 'code') ? infix('+', lists, type) : undefined;
}

/** A map has no order in CEL, so the keys are sorted. */
function expressTagList(samples: Samples, place: Place): Expression | undefined {
  const tags = expressOperand(
    samplesOf(samples, place, (sample) => argument(sample, 0)),
    place,
  );
  const [keyName = '', valueName = ''] = [1, 2].map((index) =>
    shared(samples, (sample) => printableText(argument(sample, index))),
  );
  if (!tags) return undefined;
  if (tags.is === 'map' && tags.entries.every(([, { guard }]) => !guard)) {
    const entries = tags.entries.toSorted(([a], [b]) => compareText(a, b));
    const tag = (key: string, value: Part): Expression => ({
      is: 'map',
      entries: [
        [keyName, { expression: literal(key) }],
        [valueName, value],
      ],
    });
    return { is: 'list', items: entries.map(([key, value]) => ({ expression: tag(key, value) })) };
  }

  const pairs = (map: string): string => `${map}.map(k, k).sort().map(k, {"${keyName}": k, "${valueName}": ${map}[k]})`;
  const cel = toCel(tags);
  return code(
    /^[\w.]+$/.test(cel) ? pairs(cel) : `cel.bind(tags,\n  ${cel.replaceAll('\n', '\n  ')},\n  ${pairs('tags')})`,
  );
}
