import { isEmpty } from '../../mapping/input.js';
import { contentsOf } from '../../model/contents.js';
import { BOOLEAN, choice, code, type Expression, literal, not, type Part, toCel } from '../cel/expression.js';
import { argsOf, isTrue } from '../instances/origin.js';
import { allTrue, expressCondition, inputFieldIn } from './conditions.js';
import { type Place, samplesOf } from './place.js';
import { isGiven } from './precompute.js';
import { argument, type Expected, type Samples, shared } from './samples.js';

/** A value that only some expansions have, with the test that the module itself makes. */
export function guardedAsInSource(present: Samples, presence: Expected, place: Place): Required<Part> | undefined {
  return place.builder.about(present, () =>
    place.builder.attempt(() => {
      const found = withTests(present, place);
      if (!found) return undefined;
      const { expression, tests } = found;
      const hasSize =
        expression.is !== 'literal' && present.every(({ json }) => ['string', 'object'].includes(typeof json));
      const filled = hasSize ? [[...tests, isFilled(toCel(expression))]] : [];
      const guard = [tests, ...filled].map(allTrue).find((test) => place.builder.reproduces(test, presence));
      return guard && { expression, guard };
    }),
  );
}

/** A value that is null in some expansions, which then have the provider's or AWS's default. */
export function expressOrDefault(samples: Samples, place: Place): Expression | undefined {
  const constant = samples.filter(({ value }) => !contentsOf(value).derived);
  const derived = samples.filter((sample) => !constant.includes(sample));
  const fallback = shared(constant, ({ json }) => json);
  if (fallback === undefined || typeof fallback === 'object' || derived.length === 0) return undefined;
  const presence = samples.map((sample) => ({ expansion: sample.expansion, json: derived.includes(sample) }));
  const part = guardedAsInSource(derived, presence, { ...place, mayPrecompute: false });
  return part && choice(part.guard, part.expression, literal(fallback));
}

export function isFilled(cel: string): Expression {
  return { ...code(`size(${cel}) > 0`, BOOLEAN), isLoose: true };
}

/** `condition ? value : null` is there while its condition holds, and an input while it is given. */
function withTests(given: Samples, place: Place): { expression: Expression; tests: Expression[] } | undefined {
  const { builder } = place;
  const samples = given.map((sample) => ({ ...sample, value: builder.originOf(sample.expansion, sample.value) }));
  const conditions = samplesOf(samples, place, ({ value }) => argsOf(value, 'if')?.[0]);
  const way = conditions && shared(conditions, ({ value }) => isTrue(value));
  const isOrNothing = samples.every((sample) => {
    const other = argument(sample, way ? 2 : 1);
    return isEmpty(other) && builder.causesIn(sample.expansion.instance).of(other).size === 0;
  });
  if (way !== undefined && isOrNothing) {
    const condition = expressCondition(conditions, place);
    const arms = samples.map((sample) => ({ ...sample, value: argument(sample, way ? 1 : 2) ?? sample.value }));
    const inner = condition && withTests(arms, place);
    return inner && { ...inner, tests: [way ? condition : not(condition), ...inner.tests] };
  }
  const input = inputFieldIn(samples, builder);
  const isOptional = input !== undefined && input.values.size < builder.layout.instances.length;
  const expression = place.express(samples, place);
  return expression && { expression, tests: isOptional ? [isGiven(input)] : [] };
}
