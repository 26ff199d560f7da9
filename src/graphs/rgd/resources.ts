import { isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { ackDocument, ignoredDriftText } from '../../plan/ack-document.js';
import { choice, code, type Expression, literal, STRING, toCel, toTemplate } from '../cel/expression.js';
import type { GraphBuilder } from '../express/builder.js';
import { allTrue } from '../express/conditions.js';
import type { Place } from '../express/place.js';
import { orElse, ownField } from '../express/precompute.js';
import { nameOf } from '../express/references.js';
import { placeIn } from '../express/strategies.js';
import { freeVariable, type Instance, type Slot } from '../instances/layout.js';
import { adoptionFieldsOf, ownNamesOf, readOnlyOf, regionOf } from './identity.js';
import type { Presence } from './include-when.js';
import { specOf } from './spec.js';

/** One entry of an RGD's `resources`. */
export interface GraphResource extends JsonObject {
  readonly id: string;
  readonly includeWhen?: readonly string[];
  readonly forEach?: readonly Readonly<Record<string, string>>[];
  readonly readyWhen: readonly string[];
  readonly template: Json;
}

export function resourceOf(builder: GraphBuilder, slot: Slot, { conditions, keys }: Presence): GraphResource {
  const place = placeIn(builder, slot);
  const name = nameOf(place, slot, slot.iterator ? code(slot.iterator, STRING) : undefined);
  const names = ownNamesOf(place, slot);
  const entries = specOf(place, slot, names);
  const spec = toTemplate({ is: 'map', entries });
  const repetition =
    keys && slot.iterator ? { variable: slot.iterator, items: keys, name } : noneOrOne(builder, slot, name, conditions);
  const subject = repetition ? 'each' : slot.id;
  const region = regionOf(place, slot);
  const always = new Map(
    entries.flatMap(([key, { expression, guard }]) => (guard ? [] : [[key, expression] as const])),
  );
  const adoptionFields = adoptionFieldsOf(place, slot, always, region);
  const needs = [...names.values(), adoptionFields].flatMap((one) => one?.needs ?? []);
  const ignoredDrift = ignoredDriftOf(place, slot);
  const template = ackDocument(slot.kind, {
    name: templateText(repetition?.name ?? name),
    adoptionFields: adoptionFields && templateText(adoptionFields.expression),
    region: region && templateText(region),
    readOnly: templateText(readOnlyOf(place, slot, needs)),
    ignoredDrift: ignoredDrift && templateText(ignoredDrift),
    spec: isJsonObject(spec) ? spec : String(spec),
  });
  return {
    id: slot.id,
    includeWhen: !repetition && conditions.length > 0 ? conditions.map(templateText) : undefined,
    forEach: repetition && [{ [repetition.variable]: `\${${toCel(repetition.items)}}` }],
    readyWhen: [`\${${subject}.status.conditions.exists(c, c.type == "ACK.ResourceSynced" && c.status == "True")}`],
    template: repetition ? safeWhenEmpty(template, repetition.variable, slot, builder) : template,
  };
}

/**
 * kro evaluates whatever does not mention the variable of a `forEach` even when there are no items, and waits for ever
 * if that fails. Such an expression is made to mention it.
 */
function safeWhenEmpty(template: JsonObject, variable: string, slot: Slot, builder: GraphBuilder): Json {
  const { expander } = builder.context;
  const withNoItems = builder.layout.instances.filter((instance) => !slot.byInstance.has(instance));
  return expander.rewrite(template, (one, whole) => {
    const fails = (instance: Instance): boolean => expander.tryExpand(one, builder.scopeOf(instance)) === undefined;
    const isSafe = expander.pathsIn(whole).has(variable) || !withNoItems.some(fails);
    return isSafe ? one : `\${cel.bind(perItem, ${variable}, ${one.slice(2, -1)})}`;
  });
}

function templateText(expression: Expression): string {
  return String(toTemplate(expression));
}

function noneOrOne(
  builder: GraphBuilder,
  slot: Slot,
  name: Expression,
  conditions: readonly Expression[],
): { variable: string; items: Expression; name: Expression } | undefined {
  if (!builder.isList(slot)) return undefined;
  // kro wants the variable in the object's name, so the item is that name.
  const variable = freeVariable(builder.layout.ids, 'name');
  const items = choice(allTrue(conditions), { is: 'list', items: [{ expression: name }] }, literal([]));
  return { variable, items, name: code(variable, STRING) };
}

function ignoredDriftOf(place: Place, slot: Slot): Expression | undefined {
  const values = slot.members.map((expansion) => ({ expansion, json: ignoredDriftText(expansion.object) }));
  const [only, another] = new Set(values.map(({ json }) => json));
  if (another === undefined) return only ? literal(only) : undefined;
  const field = ownField(
    { ...place, words: ['ignoreDrift'] },
    'ignored drift',
    values.filter(({ json }) => json),
    {
      schema: STRING,
      description: `The fields of the ${slot.kind.name} that ACK leaves to others, separated by commas.`,
    },
  );
  return orElse(field, literal(''));
}
