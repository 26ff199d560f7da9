import type { JsonObject } from '../../model/json.js';
import { toCel, toTemplate, typeOf } from '../cel/expression.js';
import { camelName, NamePool } from '../cel/names.js';
import type { GraphBuilder } from '../express/builder.js';
import { placeIn } from '../express/strategies.js';
import { MISSING } from '../instances/placeholder.js';
import { isEmptyJson } from '../json.js';

/** The outputs in use that come from a member. kro takes no other kind of status. */
export function statusOf(builder: GraphBuilder): JsonObject | undefined {
  const { instances, slots } = builder.layout;
  const names = NamePool.ofFields();
  for (const own of ['state', 'conditions']) names.take(own);

  const outputs = new Set(instances.flatMap(({ group }) => [...group.unit.outputs.keys()]));
  const entries = [...outputs].sort().flatMap((output) => {
    const all = instances.flatMap(
      (expansion) => builder.sampleOf(expansion, expansion.group.unit.outputs.get(output)) ?? [],
    );
    const samples = all.filter(({ json }) => json !== MISSING && !isEmptyJson(json));
    const template = builder.fields.attempt(() => {
      const place = placeIn(builder, undefined);
      const expression = samples.length > 0 ? place.express(samples, place) : undefined;
      const written = expression && (expression.is === 'list' ? `\${${toCel(expression)}}` : toTemplate(expression));
      const paths = builder.context.expander.pathsIn(written);
      // kro derives the status's schema from the expression's type, so `dyn` will not do.
      const isTyped = expression !== undefined && expression.is !== 'map' && typeOf(expression) !== undefined;
      return isTyped && !paths.has('schema') && slots.some(({ id }) => paths.has(id)) ? written : undefined;
    });
    return template ? [[names.take(camelName([output]), camelName([output, 'output'])), template] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
