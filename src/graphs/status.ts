import type { JsonObject } from '../model/json.js';
import type { Draft } from './draft.js';
import { placeIn } from './express.js';
import { camelName, Namespace } from './names.js';
import { toCel, toTemplate, typeOf } from './node.js';
import { MISSING } from './placeholder.js';
import { isEmptyJson } from './types.js';

/** The outputs in use that come from a member. kro takes no other kind of status. */
export function statusOf(draft: Draft): JsonObject | undefined {
  const { instances, slots } = draft.layout;
  const names = Namespace.ofFields();
  for (const own of ['state', 'conditions']) names.take(own);

  const outputs = new Set(instances.flatMap(({ group }) => [...group.unit.outputs.keys()]));
  const entries = [...outputs].sort().flatMap((output) => {
    const cells = instances.flatMap((row) => draft.cellOf(row, row.group.unit.outputs.get(output)) ?? []);
    const column = cells.filter(({ json }) => json !== MISSING && !isEmptyJson(json));
    const template = draft.fields.attempt(() => {
      const place = placeIn(draft, undefined);
      const node = column.length > 0 ? place.express(column, place) : undefined;
      const expression = node && (node.is === 'list' ? `\${${toCel(node)}}` : toTemplate(node));
      const paths = draft.run.expander.pathsIn(expression);
      // kro derives the status's schema from the expression's type, so `dyn` will not do.
      const isTyped = node !== undefined && node.is !== 'map' && typeOf(node) !== undefined;
      return isTyped && !paths.has('schema') && slots.some(({ id }) => paths.has(id)) ? expression : undefined;
    });
    return template ? [[names.take(camelName([output]), camelName([output, 'output'])), template] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
