import { printableText } from '../../model/value.js';
import {
  BOOLEAN,
  choice,
  code,
  commonType,
  type Expression,
  infix,
  literal,
  not,
  toCel,
  typeOf,
} from '../cel/expression.js';
import { type Aspect, argsOf, isTrue } from '../instances/origin.js';
import { MISSING } from '../instances/placeholder.js';
import { isEmptyJson } from '../json.js';
import type { Field } from '../schema/fields.js';
import { expressOperand, type Place, samplesOf } from './place.js';
import { allOf, argument, type Sample, type Samples, shared } from './samples.js';

/** A condition that follows from inputs alone. */
export function expressCondition(samples: Samples | undefined, place: Place): Expression | undefined {
  if (!samples || samples.some(({ json }) => json === MISSING)) return undefined;
  return expressOperand(
    samples.map((sample) => ({ ...sample, json: isTrue(sample.value) })),
    place,
    false,
  );
}

export function isDormant(samples: Samples, { builder }: Place): boolean {
  return samples.every(({ expansion, value }) => builder.isDormant(expansion, value));
}

/** Notes that the template is right only while these stay as they are. */
export function assumeAll(samples: Samples, { builder }: Place, aspect: Aspect = 'value'): void {
  for (const { expansion, value } of samples) builder.assume(expansion, value, aspect);
}

/** Keeps the conditional if that costs nothing. Otherwise, where all samples go the same way, only that way is left. */
export function expressIf(samples: Samples, place: Place): Expression | undefined {
  const conditions = samplesOf(samples, place, (sample) => argument(sample, 0));
  if (!conditions || conditions.some(({ json }) => json === MISSING)) return undefined;
  const taking = (way: boolean): Samples => samples.filter((_, index) => isTrue(conditions[index]?.value) === way);
  const [yes, no] = [taking(true), taking(false)];

  function arm(taken: Samples, index: number): Expression | undefined {
    if (taken.length > 0) return place.express(withValues(taken, index), place);
    const untaken = samplesOf(samples, place, (sample) => argument(sample, index));
    const isUsable = untaken?.every(({ json }) => json !== MISSING && !isEmptyJson(json));
    // Where the field holds a number or flag as text, it does so on both sides.
    const asText = untaken?.map((one) => ({ ...one, json: printableText(one.value) ?? one.json }));
    const isText = samples.every(({ json }) => typeof json === 'string');
    return isUsable ? expressOperand(isText ? asText : untaken, place, false) : undefined;
  }

  function whole(): Expression | undefined {
    const condition = expressCondition(conditions, place);
    const whenTrue = condition && arm(yes, 1);
    const whenFalse = whenTrue && arm(no, 2);
    if (!condition || !whenTrue || !whenFalse) return undefined;
    const isOneWay = yes.length === 0 || no.length === 0;
    const isPlain = commonType([whenTrue, whenFalse]) !== undefined && condition.is === 'code';
    return isOneWay && !isPlain ? undefined : choice(condition, whenTrue, whenFalse);
  }

  const kept = isDormant(conditions, place) ? undefined : place.builder.attempt(whole);
  if (kept) return kept;
  assumeAll(conditions, place);
  // With samples on both sides, the two arms may still turn out to be one expression.
  const taken = [...withValues(yes, 1), ...withValues(no, 2)];
  return place.express(taken, yes.length > 0 && no.length > 0 ? { ...place, mayPrecompute: false } : place);
}

export function expressCoalesce(samples: Samples, place: Place): Expression | undefined {
  return firstFrom(0, samples, place);
}

function firstFrom(index: number, samples: Samples, place: Place): Expression | undefined {
  const candidates = samplesOf(samples, place, (sample) => argument(sample, index));
  if (!candidates || candidates.some(({ json }) => json === MISSING)) return undefined;
  const isSet = (position: number): boolean => ![null, ''].some((nothing) => candidates[position]?.json === nothing);
  const [set, unset] = [samples.filter((_, at) => isSet(at)), samples.filter((_, at) => !isSet(at))];
  if (unset.length === 0) {
    assumeAll(candidates, place, 'shape');
    return place.express(withValues(set, index), place);
  }

  function withFallback(): Expression | undefined {
    const input = inputIn(candidates ?? [], place);
    const fallback = input && firstFrom(index + 1, unset, place);
    if (!input || !fallback) return undefined;
    const has = code(`has(${toCel(input)})`, BOOLEAN);
    const isFilled = infix('!=', [input, literal('')], BOOLEAN);
    const tests = [
      ...(candidates?.some(({ json }) => json === null) ? [has] : []),
      ...(typeOf(input)?.type === 'string' ? [isFilled] : []),
    ];
    const type = typeOf(fallback)?.type;
    const value = type === 'string' && typeOf(input)?.type !== type ? code(`string(${toCel(input)})`, { type }) : input;
    return commonType([value, fallback]) && choice(allTrue(tests), value, fallback);
  }

  const kept = isDormant(candidates, place) ? undefined : place.builder.attempt(withFallback);
  if (kept || set.length > 0) return kept;
  assumeAll(candidates, place, 'shape');
  return firstFrom(index + 1, samples, place);
}

export function expressEquals(samples: Samples, place: Place): Expression | undefined {
  const sides = allOf([0, 1], (index) => samplesOf(samples, place, (sample) => argument(sample, index)));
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

export function expressNot(samples: Samples, place: Place): Expression | undefined {
  const condition = expressCondition(
    samplesOf(samples, place, (sample) => argument(sample, 0)),
    place,
  );
  return condition && not(condition);
}

export function expressLogic(operator: '&&' | '||'): (samples: Samples, place: Place) => Expression | undefined {
  return (samples, place) => {
    const count = shared(samples, ({ value }) => argsOf(value, 'and', 'or')?.length) ?? 0;
    const args = allOf(Array.from({ length: count }), (_, index) =>
      samplesOf(samples, place, (sample) => argument(sample, index)),
    );
    const live = args?.filter((one) => !isDormant(one, place));
    for (const one of args ?? []) if (!live?.includes(one)) assumeAll(one, place);
    const operands = live && allOf(live, (one) => expressCondition(one, place));
    return operands && operands.length > 1 ? infix(operator, operands, BOOLEAN) : operands?.[0];
  };
}

export function allTrue(conditions: readonly Expression[]): Expression {
  return conditions.length > 1 ? infix('&&', conditions, BOOLEAN) : (conditions[0] ?? literal(true));
}

/** The field of the input that the samples come from, which some expansions may lack. */
export function inputIn(samples: Samples, { builder }: Place): Expression | undefined {
  return inputFieldIn(samples, builder)?.expression;
}

export function inputFieldIn(samples: Samples, builder: Place['builder']): Field | undefined {
  const path = shared(samples, ({ expansion, value }) => JSON.stringify(builder.inputPathOf(expansion, value)));
  return path === undefined ? undefined : builder.inputs.expose(JSON.parse(path));
}

/** The same results, as coming from one of their arguments. */
function withValues(samples: Samples, index: number): Sample[] {
  return samples.map((sample) => ({ ...sample, value: argument(sample, index) ?? sample.value }));
}
