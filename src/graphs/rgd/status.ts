import type { JsonObject } from '../../model/json.js';
import { toCel, toTemplate, typeOf } from '../cel/expression.js';
import { camelName, NamePool } from '../cel/names.js';
import type { GraphBuilder } from '../express/builder.js';
import { placeIn } from '../express/strategies.js';
import { union } from '../instances/causes.js';
import { MISSING } from '../instances/placeholder.js';
import { isEmptyJson } from '../json.js';
import type { Assumption } from '../schema/assumptions.js';

/** `scheme://user:password@`. Terraform does not ask for such an output to be marked as sensitive. */
const HAS_PASSWORD = /:\/\/[^\s/@]*:[^\s/@]+@/;

/** The outputs that come from a member. kro takes no other kind of status. */
export function statusOf(builder: GraphBuilder): JsonObject | undefined {
  const { instances, slots } = builder.layout;
  const names = NamePool.ofFields();
  for (const own of ['state', 'conditions']) names.take(own);

  // An output is not worth refusing an input for.
  const fixed = union(builder.assumptions.flatMap((one) => (one.is === 'fixed' ? [one.causes] : [])));
  const isMadeAlready = (one: Assumption): boolean =>
    one.is === 'fixed' &&
    [...one.causes].every(
      ([key, cause]) => fixed.has(key) || cause.is !== 'input' || builder.inputs.isDormant(cause.path[0] ?? ''),
    );

  const outputs = new Set(instances.flatMap(({ group }) => [...group.unit.outputs.keys()]));
  const entries = [...outputs].sort().flatMap((output) => {
    const all = instances.flatMap(
      (expansion) => builder.sampleOf(expansion, expansion.group.unit.outputs.get(output)) ?? [],
    );
    const samples = all.filter(({ json }) => json !== MISSING && !isEmptyJson(json));
    const before = builder.assumptions.length;
    const template = builder.attempt(() => {
      const place = placeIn(builder, undefined);
      const expression = samples.length > 0 ? place.express(samples, place) : undefined;
      const written = expression && (expression.is === 'list' ? `\${${toCel(expression)}}` : toTemplate(expression));
      const paths = builder.context.expander.pathsIn(written);
      // kro derives the status's schema from the expression's type, so `dyn` will not do.
      const isTyped = expression !== undefined && expression.is !== 'map' && typeOf(expression) !== undefined;
      return isTyped &&
        !HAS_PASSWORD.test(JSON.stringify(written)) &&
        builder.assumptions.slice(before).every(isMadeAlready) &&
        !paths.has('schema') &&
        slots.some(({ id }) => paths.has(id))
        ? written
        : undefined;
    });
    builder.assumptions.length = before;
    return template ? [[names.take(camelName([output]), camelName([output, 'output'])), template] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
