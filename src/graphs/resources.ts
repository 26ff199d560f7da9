import { isJsonObject, type Json, type JsonObject } from '../model/json.js';
import { ackDocument } from '../plan/ack-document.js';
import type { Column, Place } from './column.js';
import { allTrue } from './conditions.js';
import type { Draft } from './draft.js';
import { placeIn } from './express.js';
import { freeVariable, type Instance, NoGraph, type Slot } from './layout.js';
import { ownField } from './lift.js';
import { camelName, pluralOf } from './names.js';
import { BOOLEAN, choice, code, literal, type Node, type Part, STRING, text, toCel, toTemplate } from './node.js';
import { identifierField, keyField, nameOf } from './references.js';
import { expressPart, keysOf } from './structure.js';

/** One entry of an RGD's `resources`. */
export interface GraphResource extends JsonObject {
  readonly id: string;
  readonly includeWhen?: readonly string[];
  readonly forEach?: readonly Readonly<Record<string, string>>[];
  readonly readyWhen: readonly string[];
  readonly template: Json;
}

/** Adds the fields that say which AWS resources to adopt, before anything else can take their names. */
export function addIdentity(draft: Draft, slot: Slot): void {
  if (slot.iterator) keyField({ draft }, slot);
  adoptionFieldsOf(placeIn(draft, slot), slot);
}

export function resourceOf(draft: Draft, slot: Slot, conditions: readonly Node[]): GraphResource {
  const place = placeIn(draft, slot);
  const name = nameOf(slot, slot.iterator || slot.prefix === undefined ? keyField(place, slot).node : literal(''));
  const spec = toTemplate(specOf(place, slot));
  const repetition = repetitionOf(draft, slot, name, conditions);
  const subject = repetition ? 'each' : slot.id;
  const adoptionFields = adoptionFieldsOf(place, slot);
  const region = regionOf(place, slot);
  const template = ackDocument(slot.kind, {
    name: expression(repetition?.name ?? name),
    adoptionFields: adoptionFields && expression(adoptionFields),
    region: region && expression(region),
    readOnly: expression(readOnlyOf(place, slot)),
    spec: isJsonObject(spec) ? spec : String(spec),
  });
  return {
    id: slot.id,
    includeWhen: !repetition && conditions.length > 0 ? conditions.map(expression) : undefined,
    forEach: repetition && [{ [repetition.variable]: expression(repetition.items) }],
    readyWhen: [`\${${subject}.status.conditions.exists(c, c.type == "ACK.ResourceSynced" && c.status == "True")}`],
    template: repetition ? safeWhenEmpty(template, repetition.variable, slot, draft) : template,
  };
}

/**
 * kro evaluates whatever does not mention the variable of a `forEach` even when there are no items, and waits for ever
 * if that fails. Such an expression is made to mention it.
 */
function safeWhenEmpty(template: JsonObject, variable: string, slot: Slot, draft: Draft): Json {
  const { expander } = draft.run;
  const withNoItems = draft.layout.instances.filter((instance) => !slot.byInstance.has(instance));
  return expander.rewrite(template, (one, whole) => {
    const fails = (instance: Instance): boolean => expander.tryExpand(one, draft.scopeOf(instance)) === undefined;
    const isSafe = expander.pathsIn(whole).has(variable) || !withNoItems.some(fails);
    return isSafe ? one : `\${cel.bind(perItem, ${variable}, ${one.slice(2, -1)})}`;
  });
}

function expression(node: Node): string {
  return String(toTemplate(node));
}

function repetitionOf(
  draft: Draft,
  slot: Slot,
  name: Node,
  conditions: readonly Node[],
): { variable: string; items: Node; name: Node } | undefined {
  if (slot.iterator) return { variable: slot.iterator, items: code(`schema.spec.${itemsName(draft, slot)}`), name };
  if (!draft.isList(slot)) return undefined;
  // kro wants the variable in the object's name, so the item is that name.
  const variable = freeVariable(draft.layout.ids, 'name');
  const items = choice(allTrue(conditions), { is: 'list', items: [{ node: name }] }, literal([]));
  return { variable, items, name: code(variable, STRING) };
}

/** The field that lists a collection's items. They are put together last, from the fields that the items have then. */
export function itemsName({ fields }: Draft, { id, kind }: Slot): string {
  const names = [pluralOf(id), camelName([id, 'items'])];
  const description = `One item for each ${kind.name} of ${id}.`;
  return fields.add(`items of ${id}`, names, { schema: { type: 'array' }, values: new Map(), description }).name;
}

/** A reference that cannot be written as CEL is given up, which leaves that field as the flat objects have it. */
function specOf(start: Place, slot: Slot): Node {
  const { draft } = start;
  const place = { ...start, schema: slot.kind.crd.spec };
  for (;;) {
    const column: Column = slot.members.map((member) => ({ row: member, ...draft.targetOf(member) }));
    const entries: [string, Part][] = [];
    let failed: string | undefined;
    const spec = draft.fields.attempt((): Node | undefined => {
      failed = keysOf(column).find((key) => {
        const part = expressPart(column, key, place);
        if (part) entries.push([key, part]);
        return !part;
      });
      return failed === undefined ? { is: 'map', entries } : undefined;
    });
    if (spec) return spec;
    if (!draft.unwire(slot, failed ?? '')) {
      throw new NoGraph(`no template gives every instance its ${slot.id}.spec.${failed}`);
    }
  }
}

function adoptionFieldsOf(place: Place, slot: Slot): Node | undefined {
  const fields = Object.entries(slot.kind.identity.adoptionFields ?? {}).map(
    ([key, fact]) => [key, identifierField(place, slot, key, fact)] as const,
  );
  if (fields.length === 0) return undefined;

  const needsEscape = (json: Json): boolean => JSON.stringify(json) !== `"${json}"`;
  if (fields.some(([, { values }]) => [...values.values()].some(needsEscape))) {
    const map: Node = { is: 'map', entries: fields.map(([key, { node }]) => [key, { node }]) };
    return code(`json.marshal(${toCel(map)})`, STRING);
  }
  const members = fields.flatMap(([key, { node }], index) => [
    literal(`${index ? ',' : ''}"${key}":"`),
    node,
    literal('"'),
  ]);
  return text([literal('{'), ...members, literal('}')]);
}

/** An empty region is not the same to ACK as none, so the annotation is there for all the members or for none. */
function regionOf({ draft }: Place, slot: Slot): Node | undefined {
  const regions = slot.members.flatMap((row) => (row.object.region ? [{ row, json: row.object.region }] : []));
  if (regions.length === 0) return undefined;
  if (regions.length < slot.members.length) {
    throw new NoGraph(`the region of ${slot.id} is known for only some objects`);
  }

  const ofInstances = draft.layout.instances.flatMap((instance) => {
    const region = instance.group.members.find((object) => object.region)?.region;
    return region ? [[instance, region] as const] : [];
  });
  const details = { schema: STRING, description: 'The AWS region.' };
  const { node } = draft.fields.add('region', ['region', 'awsRegion'], { ...details, values: new Map(ofInstances) });
  if (draft.reproduces(node, regions)) return node;
  return ownField({ draft, slot, words: ['region'] }, `region of ${slot.id}`, regions, details).node;
}

function readOnlyOf({ draft }: Place, slot: Slot): Node {
  const values = slot.members.map((row) => ({ row, json: row.object.verdict !== 'ready' }));
  const { node } = ownField({ draft, slot, words: ['readOnly'] }, `read-only of ${slot.id}`, values, {
    schema: BOOLEAN,
    default: true,
    description: `While true, ACK changes nothing about the ${slot.kind.name}.`,
  });
  return code(`string(${node.code})`, STRING);
}
