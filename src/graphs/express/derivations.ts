import { own } from '../../model/collections.js';
import { contentsOf } from '../../model/contents.js';
import { compareText } from '../../model/json.js';
import { mapValue, type Operator, printableText, type Value } from '../../model/value.js';
import {
  BOOLEAN,
  choice,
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
  toTemplate,
  typeOf,
} from '../cel/expression.js';
import type { Words } from '../cel/names.js';
import { inputsAmong } from '../instances/causes.js';
import { argsOf } from '../instances/origin.js';
import { isEmptyJson } from '../json.js';
import type { Rule as InputRule } from '../schema/assumptions.js';
import {
  assumeAll,
  expressCoalesce,
  expressEquals,
  expressIf,
  expressLogic,
  expressNot,
  inputIn,
} from './conditions.js';
import { expressFunction, restrictInputs } from './functions.js';
import { expressJson } from './json-text.js';
import { argumentSamples, expressOperand, type Place, samplesOf } from './place.js';
import { allOf, argument, type Sample, type Samples, shared } from './samples.js';

type Rule = (samples: Samples, place: Place) => Expression | undefined;

/** Repeats in CEL the step that gave the samples, if it is the same step in all of them. */
export function expressDerivation(samples: Samples, place: Place): Expression | undefined {
  const input = inputIn(samples, place) ?? place.builder.attempt(() => expressDefaultTags(samples, place));
  if (input) return input;

  const step = shared(samples, ({ value: { from } }) => (from?.op === 'call' ? from.operator : from?.op));
  if (step === 'each') return expressLoopVariable(samples, place);
  if (step === 'context') {
    const name = shared(samples, ({ value: { from } }) => (from?.op === 'context' ? from.name : undefined));
    return name && place.builder.inputs.context(name)?.expression;
  }
  return step === undefined || step === 'input' ? undefined : ruleFor(step)?.(samples, place);
}

function expressLoopVariable(samples: Samples, place: Place): Expression | undefined {
  const key = place.slot?.iterator;
  if (!key) return undefined;
  const maps = samplesOf(samples, place, ({ value: { from } }) =>
    from?.op === 'each' && from.key && from.loop?.over.is === 'map' ? from.loop.over : undefined,
  );
  if (!maps) return code(key, STRING);
  const map = expressOperand(maps, place, false);
  return map?.is === 'code' ? code(`${operand(map)}[${key}]`, map.type?.additionalProperties) : undefined;
}

/** Default tags come first in a merge, and an instance that has none lacks that argument. */
function expressDefaultTags(samples: Samples, place: Place): Expression | undefined {
  const isDefault = (value: Value | undefined): boolean => value?.from?.op === 'context' && value.from.name === 'tags';
  function ownTags({ value }: Sample): Value {
    const [first, second] = argsOf(value, 'merge') ?? [];
    if (isDefault(value)) return mapValue();
    return isDefault(first) && second ? second : value;
  }
  if (samples.every((sample) => ownTags(sample) === sample.value)) return undefined;
  const defaults = place.builder.inputs.context('tags')?.expression;
  const own = samplesOf(samples, place, ownTags);
  const more = defaults && own && contribution(own, place);
  return more && merged([defaults, ...more]);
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
    lower: inOtherCase('lowerAscii'),
    upper: inOtherCase('upperAscii'),
    length: exactly(
      ([list]) => list && isOfType(list, 'array', 'object', 'string') && code(`size(${toCel(list)})`, INTEGER),
    ),
    join: exactly(
      ([glue, list]) => glue && list && isListOf(list, glue) && code(`${operand(list)}.join(${toCel(glue)})`, STRING),
    ),
    contains: exactly(([list, item]) => list && item && isListOf(list, item) && infix('in', [item, list], BOOLEAN), {
      isUnordered: true,
    }),
    append: expressAppend,
    merge: expressMerge,
    coalesce: expressCoalesce,
    tagList: expressTagList,
    opaque: expressFunction,
  };
  return own(rules, operator);
}

/** A rule for a function whose arguments must all follow from inputs: it would be no use with one precomputed. */
function exactly(
  build: (args: readonly Expression[]) => Expression | false | undefined,
  { isUnordered = false } = {},
): Rule {
  return (samples, place) => {
    const given = argumentSamples(samples, place);
    const args =
      given &&
      allOf(given, (one) => {
        const arg = expressOperand(one, place, false);
        return arg && !isUnordered ? inOrderOfSet(arg, one, place) : arg;
      });
    return (args && build(args)) || undefined;
  };
}

function onIntegers(operator: string): Rule {
  const type = operator === '<' || operator === '>' ? BOOLEAN : INTEGER;
  return exactly((args) => args.every((arg) => isOfType(arg, 'integer')) && infix(operator, args, type));
}

const ASCII: InputRule = {
  cel: "self.matches('^[ -~]*$')",
  meaning: 'ASCII',
  accepts: (json) => /^[ -~]*$/.test(String(json)),
};

/** CEL changes the case of ASCII only. */
function inOtherCase(method: string): Rule {
  return (samples, place) =>
    exactly(
      ([arg]) =>
        arg &&
        isOfType(arg, 'string') &&
        restrictInputs(arg, ASCII, place) &&
        code(`${operand(arg)}.${method}()`, STRING),
    )(samples, place);
}

function isOfType(expression: Expression, ...types: string[]): boolean {
  return types.includes(typeOf(expression)?.type ?? '');
}

function isListOf(list: Expression, item: Expression): boolean {
  return isOfType(item, typeOf(list)?.items?.type ?? 'none');
}

/** An item of a list or map of scalars. */
function expressItem(samples: Samples, place: Place): Expression | undefined {
  const [containers, keys, fallbacks] = [0, 1, 2].map((at) => samplesOf(samples, place, (one) => argument(one, at)));
  const isPlain = ({ json, value }: Sample): boolean =>
    !value.refersTo && Object.values(json ?? {}).every((item) => typeof item !== 'object');
  const container = containers?.every(isPlain) ? expressWhole(containers, place) : undefined;
  const type = container && typeOf(container);
  const item = type?.items ?? type?.additionalProperties;
  const key = item && expressOperand(keys, place, false);
  if (!containers || !container || !key || !isOfType(key, type?.items ? 'integer' : 'string')) return undefined;

  // A constant for each member reads better as a table by key.
  const isByMember = place.builder.context.expander.pathsIn(toTemplate(key)).has(place.slot?.iterator ?? '');
  if (container.is === 'literal' && (isByMember || isEmptyJson(container.json))) return undefined;

  const isElement = samples.some(({ value }) => argsOf(value, 'element'));
  const wraps = isElement && key.is !== 'literal';
  const index = wraps ? `${operand(key)} % size(${toCel(container)})` : toCel(key);
  const taken = code(`${operand(container)}[${index}]`, item);
  const fallback = fallbacks?.every(({ json }) => json !== null) ? expressOperand(fallbacks, place, false) : undefined;
  if (fallback) return choice(infix('in', [key, container], BOOLEAN), taken, fallback);
  // Where the item is missing, the module may have something else to say: a fallback, or the next argument of `try`.
  if (key.is === 'literal' || samples.some(({ value }) => argsOf(value, 'lookup'))) {
    assumeAll(containers, place, 'shape');
    assumeAll(keys ?? [], place);
  }
  return taken;
}

/** A collection that is constant, or that CEL gives as one. Taking it apart would lead back to its items. */
function expressWhole(given: Samples, place: Place): Expression | undefined {
  const { builder } = place;
  const samples = given.map((sample) => ({ ...sample, value: builder.originOf(sample.expansion, sample.value) }));
  if (!samples.some(({ value }) => contentsOf(value).derived)) return expressOperand(samples, place, false);
  const whole = expressDerivation(samples, { ...place, schema: undefined, mayPrecompute: false });
  return whole?.is === 'code' && builder.reproduces(whole, samples) ? inOrderOfSet(whole, given, place) : undefined;
}

/** Terraform sorts a set and drops its duplicates. An instance gives it as a list, in any order. */
function inOrderOfSet(list: Expression, samples: Samples, { builder }: Place): Expression {
  const isSet = (value: Value): boolean => value.is === 'list' && value.collection === 'set';
  const holdsSet = samples.some(
    ({ expansion, value }) => isSet(value) || isSet(builder.tracerOf(expansion).origin(value)),
  );
  return holdsSet && list.is === 'code' && list.type?.items
    ? code(`${operand(list)}.distinct().sort()`, list.type)
    : list;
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
  const [input] = sample ? inputsAmong(builder.causesIn(sample.expansion.instance).of(sample.value)) : [];
  return input ? [input] : otherwise;
}

/** The arguments of a merge or concatenation, without those that are empty everywhere and that nobody needs to see. */
function contributions(samples: Samples, place: Place): Expression[] | undefined {
  return allOf(argumentSamples(samples, place) ?? [], (part) => contribution(part, place))?.flat();
}

function contribution(part: Samples, place: Place): Expression[] | undefined {
  if (!part.every(({ json }) => isEmptyJson(json))) {
    const filled = part.map((sample) => ({ ...sample, json: sample.json ?? {} }));
    const expression = expressOperand(filled, place);
    return expression && [expression];
  }
  const isIdle = part.every(({ expansion, value, json }) => json === null || place.builder.isDormant(expansion, value));
  const expression = isIdle ? undefined : expressOperand(part, place, false);
  if (expression?.is === 'code') return [expression];
  assumeAll(part, place, 'shape');
  return [];
}

function expressMerge(samples: Samples, place: Place): Expression | undefined {
  const maps = contributions(samples, place);
  return maps && merged(maps);
}

function merged(maps: readonly Expression[]): Expression | undefined {
  if (maps.length <= 1) return maps[0];
  // Maps that all spell out their keys read better as one.
  if (maps.every((map) => map.is !== 'code')) return undefined;

  const type = commonType(maps);
  const [first, ...others] = maps.map((map) => (type ? operand(map) : dynamic(map)));
  const cel = `${first}${others.map((other) => `.merge(${other})`).join('')}`;
  return type ? code(cel, type) : code(`dyn(${cel})`);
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
