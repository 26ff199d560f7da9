import { isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { ackDocument, ignoredDriftText } from '../../plan/ack-document.js';
import {
  BOOLEAN,
  choice,
  code,
  type Expression,
  literal,
  type Part,
  STRING,
  text,
  toCel,
  toTemplate,
} from '../cel/expression.js';
import { camelName, pluralOf } from '../cel/names.js';
import type { GraphBuilder } from '../express/builder.js';
import { allTrue } from '../express/conditions.js';
import type { Place } from '../express/place.js';
import { ownField } from '../express/precompute.js';
import { identifierField, keyField, nameOf } from '../express/references.js';
import type { Samples } from '../express/samples.js';
import { placeIn } from '../express/strategies.js';
import { expressPart, keysOf } from '../express/structure.js';
import { freeVariable, type Instance, NoGraphError, type Slot } from '../instances/layout.js';

/** One entry of an RGD's `resources`. */
export interface GraphResource extends JsonObject {
  readonly id: string;
  readonly includeWhen?: readonly string[];
  readonly forEach?: readonly Readonly<Record<string, string>>[];
  readonly readyWhen: readonly string[];
  readonly template: Json;
}

/** Adds the fields that say which AWS resources to adopt, before anything else can take their names. */
export function addIdentity(builder: GraphBuilder, slot: Slot): void {
  if (slot.iterator) keyField({ builder }, slot);
  adoptionFieldsOf(placeIn(builder, slot), slot);
}

export function resourceOf(builder: GraphBuilder, slot: Slot, conditions: readonly Expression[]): GraphResource {
  const place = placeIn(builder, slot);
  const name = nameOf(
    slot,
    slot.iterator || slot.prefix === undefined ? keyField(place, slot).expression : literal(''),
  );
  const spec = toTemplate(specOf(place, slot));
  const repetition = repetitionOf(builder, slot, name, conditions);
  const subject = repetition ? 'each' : slot.id;
  const adoptionFields = adoptionFieldsOf(place, slot);
  const region = regionOf(place, slot);
  const ignoredDrift = ignoredDriftOf(place, slot);
  const template = ackDocument(slot.kind, {
    name: templateText(repetition?.name ?? name),
    adoptionFields: adoptionFields && templateText(adoptionFields),
    region: region && templateText(region),
    readOnly: templateText(readOnlyOf(place, slot)),
    ignoredDrift: ignoredDrift && templateText(ignoredDrift),
    spec: isJsonObject(spec) ? spec : String(spec),
  });
  return {
    id: slot.id,
    includeWhen: !repetition && conditions.length > 0 ? conditions.map(templateText) : undefined,
    forEach: repetition && [{ [repetition.variable]: templateText(repetition.items) }],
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

function repetitionOf(
  builder: GraphBuilder,
  slot: Slot,
  name: Expression,
  conditions: readonly Expression[],
): { variable: string; items: Expression; name: Expression } | undefined {
  if (slot.iterator) return { variable: slot.iterator, items: code(`schema.spec.${itemsName(builder, slot)}`), name };
  if (!builder.isList(slot)) return undefined;
  // kro wants the variable in the object's name, so the item is that name.
  const variable = freeVariable(builder.layout.ids, 'name');
  const items = choice(allTrue(conditions), { is: 'list', items: [{ expression: name }] }, literal([]));
  return { variable, items, name: code(variable, STRING) };
}

/** The field that lists a collection's items. They are put together last, from the fields that the items have then. */
export function itemsName({ fields }: GraphBuilder, { id, kind }: Slot): string {
  const names = [pluralOf(id), camelName([id, 'items'])];
  const description = `One item for each ${kind.name} of ${id}.`;
  return fields.add(`items of ${id}`, names, { schema: { type: 'array' }, values: new Map(), description }).name;
}

/** A reference that cannot be written as CEL is given up, which leaves that field as the flat objects have it. */
function specOf(start: Place, slot: Slot): Expression {
  const { builder } = start;
  const place = { ...start, schema: slot.kind.crd.spec };
  for (;;) {
    const samples: Samples = slot.members.map((member) => ({ expansion: member, ...builder.expectedSpecOf(member) }));
    const entries: [string, Part][] = [];
    let failed: string | undefined;
    const spec = builder.fields.attempt((): Expression | undefined => {
      failed = keysOf(samples).find((key) => {
        const part = expressPart(samples, key, place);
        if (part) entries.push([key, part]);
        return !part;
      });
      return failed === undefined ? { is: 'map', entries } : undefined;
    });
    if (spec) return spec;
    if (!builder.keepFlat(slot, failed ?? '')) {
      throw new NoGraphError(`no template gives every instance its ${slot.id}.spec.${failed}`);
    }
  }
}

function adoptionFieldsOf(place: Place, slot: Slot): Expression | undefined {
  const fields = Object.entries(slot.kind.identity.adoptionFields ?? {}).map(
    ([key, fact]) => [key, identifierField(place, slot, key, fact)] as const,
  );
  if (fields.length === 0) return undefined;

  const needsEscape = (json: Json): boolean => JSON.stringify(json) !== `"${json}"`;
  if (fields.some(([, { values }]) => [...values.values()].some(needsEscape))) {
    const map: Expression = { is: 'map', entries: fields.map(([key, { expression }]) => [key, { expression }]) };
    return code(`json.marshal(${toCel(map)})`, STRING);
  }
  const members = fields.flatMap(([key, { expression }], index) => [
    literal(`${index ? ',' : ''}"${key}":"`),
    expression,
    literal('"'),
  ]);
  return text([literal('{'), ...members, literal('}')]);
}

/** An empty region is not the same to ACK as none, so the annotation is there for all the members or for none. */
function regionOf({ builder }: Place, slot: Slot): Expression | undefined {
  const regions = slot.members.flatMap((expansion) =>
    expansion.object.region ? [{ expansion, json: expansion.object.region }] : [],
  );
  if (regions.length === 0) return undefined;
  if (regions.length < slot.members.length) {
    throw new NoGraphError(`the region of ${slot.id} is known for only some objects`);
  }

  const ofInstances = builder.layout.instances.flatMap((instance) => {
    const region = instance.group.members.find((object) => object.region)?.region;
    return region ? [[instance, region] as const] : [];
  });
  const details = { schema: STRING, description: 'The AWS region.' };
  const { expression } = builder.fields.add('region', ['region', 'awsRegion'], {
    ...details,
    values: new Map(ofInstances),
  });
  if (builder.reproduces(expression, regions)) return expression;
  return ownField({ builder, slot, words: ['region'] }, `region of ${slot.id}`, regions, details).expression;
}

function ignoredDriftOf({ builder }: Place, slot: Slot): Expression | undefined {
  const values = slot.members.map((expansion) => ({ expansion, json: ignoredDriftText(expansion.object) }));
  const [only, another] = new Set(values.map(({ json }) => json));
  if (another === undefined) return only ? literal(only) : undefined;
  return ownField({ builder, slot, words: ['ignoreDrift'] }, `ignored drift of ${slot.id}`, values, {
    schema: STRING,
    description: `The fields of the ${slot.kind.name} that ACK leaves to others, separated by commas.`,
  }).expression;
}

function readOnlyOf({ builder }: Place, slot: Slot): Expression {
  const values = slot.members.map((expansion) => ({ expansion, json: !expansion.object.isWritable }));
  const { expression } = ownField({ builder, slot, words: ['readOnly'] }, `read-only of ${slot.id}`, values, {
    schema: BOOLEAN,
    default: true,
    description: `While true, ACK changes nothing about the ${slot.kind.name}.`,
  });
  return code(`string(${expression.code})`, STRING);
}
