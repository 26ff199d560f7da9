import { splitTemplate } from '../../mapping/template.js';
import { partitionValue } from '../../model/environment.js';
import type { Resource } from '../../model/estate.js';
import { referencesIn } from '../../model/references.js';
import { printableText, stringValue, type Value } from '../../model/value.js';
import {
  BOOLEAN,
  choice,
  code,
  type Expression,
  infix,
  literal,
  not,
  STRING,
  text,
  toCel,
  toTemplate,
} from '../cel/expression.js';
import { allTrue } from '../express/conditions.js';
import { expressOperand, type Place, samplesOf } from '../express/place.js';
import { isGiven, orElse, ownField } from '../express/precompute.js';
import { identifierField } from '../express/references.js';
import { allOf, type Samples, shared } from '../express/samples.js';
import { inputsAmong } from '../instances/causes.js';
import { declaredFieldOf } from '../instances/expected-spec.js';
import { type Member, NoGraphError, type Slot } from '../instances/layout.js';
import { argsOf } from '../instances/origin.js';
import { holdsPlaceholder, MISSING } from '../instances/placeholder.js';
import { textOf } from '../instances/sibling-facts.js';
import type { Field } from '../schema/fields.js';

/** An expression, and the fields of `adopt` without which it does not lead to the resource that is to be adopted. */
export interface Identifying {
  readonly expression: Expression;
  readonly needs: readonly Field[];
}

export const CREATE = code('schema.spec.create', BOOLEAN);

const NAME_PREFIX = /^(name|bucket|identifier|cluster_identifier|node_group_name)_prefix$/;
/** Resources that only make up a value. */
const GENERATOR = /^(random[_:]|terraform_data$|null_resource$)/;

/** The spec fields that name the resource, where the inputs do not give every member its name. */
export function ownNamesOf(place: Place, slot: Slot): Map<string, Identifying> {
  const { builder } = place;
  const names = new Map<string, Identifying>();
  for (const fact of new Set(['name', ...slot.kind.identity.key])) {
    const field = slot.kind.facts[fact]?.spec ?? '';
    const values = allOf(slot.members, (expansion) => {
      const json = builder.expectedSpecOf(expansion).json[field];
      return typeof json === 'string' ? { expansion, json } : undefined;
    });
    if (!values) continue;
    const declared = values.map(({ expansion }) =>
      declaredFieldOf(expansion.object, field, builder.siblingsOf(expansion.instance)),
    );
    const isGenerated = slot.members.some(({ object }) => hasGenerator(object.declared.get(field), place));
    const isDefault = fact !== 'name' && declared.every((one) => !one) && slot.kind.facts[fact]?.built !== undefined;
    if (isDefault || (!isGenerated && values.every(({ json }, index) => json === declared[index]?.json))) continue;

    const details = {
      schema: STRING,
      isIdentifier: true,
      description: `The ${fact} of the ${slot.kind.name} to adopt.`,
    };
    const own = ownField({ ...place, words: [field] }, `own ${field}`, values, details);
    const fresh =
      fact === 'name' ? builder.about(own, () => builder.attempt(() => freshName(place, slot, field))) : undefined;
    if (!fresh) builder.refuseCreation(`the inputs do not give ${slot.id} its ${field}`);
    names.set(field, { expression: fresh ? orElse(own, fresh) : own.expression, needs: [own] });
  }
  return names;
}

/** The name that the module would give a new resource. What the tool would make up follows from the instance's uid. */
function freshName(start: Place, slot: Slot, field: string): Expression | undefined {
  const { builder } = start;
  const place = { ...start, words: [field] };
  const seed = text([
    code('schema.metadata.uid', STRING),
    literal(slot.id),
    slot.iterator ? code(slot.iterator, STRING) : literal(''),
  ]);
  const random = code(`random.seededString(8, ${toCel(seed)})`, STRING);
  const members: Samples = slot.members.map((expansion) => ({ expansion, json: MISSING, value: stringValue('') }));
  const isSet = (value: Value | undefined): value is Value => value !== undefined && value.is !== 'null';

  function spelt(values: readonly Value[]): Expression | undefined {
    const origins = slot.members.map((member, index) => builder.originOf(member, values[index] ?? stringValue('')));
    if (!origins.some((value) => hasGenerator(value, place))) {
      const samples = samplesOf(members, place, ({ expansion }) => origins[expansion.index]);
      return expressOperand(
        samples?.map((one) => ({ ...one, json: printableText(one.value) ?? one.json })),
        place,
      );
    }
    const count = shared(origins, (value) => argsOf(value, 'concat')?.length ?? 0);
    // What a function makes of a made-up value will do as well, unless an input goes into it too.
    const readsInput = slot.members.some(
      ({ instance }, at) => inputsAmong(builder.causesIn(instance).of(origins[at])).length > 0,
    );
    if (count === 0) return readsInput ? undefined : random;
    const parts = allOf(Array.from({ length: count ?? 0 }), (_, at) =>
      spelt(origins.flatMap((value) => argsOf(value, 'concat')?.[at] ?? [])),
    );
    return count && parts ? text(parts) : undefined;
  }

  const declared = slot.members.map(({ object }) => object.declared.get(field)).filter(isSet);
  if (declared.length > 0) return declared.length === members.length ? spelt(declared) : undefined;
  const prefixes = slot.members.map(({ object }) => prefixOf(object.resource)).filter(isSet);
  if (prefixes.length === 0) return text([code('schema.metadata.name', STRING), literal('-'), random]);
  const prefix = prefixes.length === members.length ? spelt(prefixes) : undefined;
  return prefix && text([prefix, random]);
}

export function prefixOf({ attributes }: Resource): Value | undefined {
  return [...(attributes?.entries ?? [])].find(([name]) => NAME_PREFIX.test(name))?.[1];
}

/** Whether the module itself makes up a part of the value. */
function hasGenerator(value: Value | undefined, { builder }: Place): boolean {
  return [...referencesIn(value ? [value] : [])].some((id) => {
    const resource = builder.context.entries.get(id)?.resource;
    const isInside = builder.layout.instances.some(({ group }) => resource?.unit?.startsWith(group.unit.id));
    return isInside && GENERATOR.test(resource?.type ?? '');
  });
}

/** `spec` has the expressions of the template's top-level fields, as far as every member has them. */
export function adoptionFieldsOf(
  place: Place,
  slot: Slot,
  spec: ReadonlyMap<string, Expression>,
  region: Expression | undefined,
): Identifying | undefined {
  const needs: Field[] = [];
  const unknowable: Field[] = [];
  const entries = Object.entries(slot.kind.identity.adoptionFields ?? {}).map(([key, fact]) => {
    const built = workedOut(fact, place, slot, spec, region);
    const follows = (member: Member): boolean =>
      built !== undefined &&
      place.builder.reproduces(built, [{ expansion: member, json: textOf({ member, name: fact }) }]);
    const others = slot.members.filter((member) => !follows(member));
    // If one differs, a lost field must not lead to another resource.
    const isNeeded = !built || others.some((member) => !holdsPlaceholder(textOf({ member, name: fact })));
    const field = identifierField(place, slot, key, fact, isNeeded ? slot.members : others);
    if (isNeeded) needs.push(field);
    if (!built) unknowable.push(field);
    return [key, { expression: built ? orElse(field, built) : field.expression }] as const;
  });
  if (entries.length === 0) return undefined;
  const fields = code(`json.marshal(${toCel({ is: 'map', entries })})`, STRING);
  // With no identifier ACK finds nothing, and creates the resource unless it is read-only.
  return {
    expression: unknowable.length > 0 ? choice(allTrue(unknowable.map(isGiven)), fields, literal('{}')) : fields,
    needs,
  };
}

/** A fact that follows from the spec, the account and the region. */
function workedOut(
  name: string,
  place: Place,
  slot: Slot,
  spec: ReadonlyMap<string, Expression>,
  region: Expression | undefined,
): Expression | undefined {
  const { builder } = place;
  if (name === 'region') return region;
  if (name === 'account') return builder.inputs.context(name)?.expression;
  if (name === 'partition' || name === 'dnsSuffix') {
    const property = name === 'partition' ? 'name' : name;
    const one = shared(
      slot.members,
      ({ object }) => object.region && printableText(partitionValue(stringValue(object.region), property)),
    );
    return one ? literal(one) : undefined;
  }
  const { spec: path, built } = slot.kind.facts[name] ?? {};
  const given = path === undefined ? undefined : spec.get(path);
  if (given) {
    const paths = builder.context.expander.pathsIn(toTemplate(given));
    return builder.layout.slots.some(({ id }) => paths.has(id)) ? undefined : given;
  }
  const isSetBySome = slot.members.some(({ object }) => path !== undefined && path in object.spec);
  if (built === undefined || isSetBySome) return undefined;
  const parts = allOf(splitTemplate(built), (part, at) =>
    at % 2 ? workedOut(part, place, slot, spec, region) : literal(part),
  );
  return parts && text(parts);
}

/** An empty region is not the same to ACK as none, so the annotation is there for all the members or for none. */
export function regionOf(place: Place, slot: Slot): Expression | undefined {
  const { builder } = place;
  const regions = slot.members.flatMap((expansion) =>
    expansion.object.region ? [{ expansion, json: expansion.object.region }] : [],
  );
  const usual = builder.inputs.context('region')?.expression;
  if (regions.length === 0 || !usual) return undefined;
  if (regions.length < slot.members.length)
    throw new NoGraphError(`the region of ${slot.id} is known for only some objects`);
  if (builder.reproduces(usual, regions)) return usual;
  builder.refuseCreation(`${slot.id} is in another region than the rest`);
  return ownField({ ...place, words: ['region'] }, 'region', regions, {
    schema: STRING,
    description: 'The AWS region.',
  }).expression;
}

/** A member is read-only unless the instance creates, or says otherwise and identifies it. */
export function readOnlyOf(place: Place, slot: Slot, needs: readonly Field[]): Expression {
  const values = slot.members.map((expansion) => ({ expansion, json: !expansion.object.isWritable }));
  const field = ownField({ ...place, words: ['readOnly'] }, 'read-only', values, {
    schema: BOOLEAN,
    description: `While true, ACK changes nothing about the ${slot.kind.name}. Left out, it is true unless create is.`,
  });
  const asked = orElse(field, not(CREATE));
  const isLost = infix('&&', [not(CREATE), not(allTrue(needs.map(isGiven)))], BOOLEAN);
  return code(`string(${toCel(needs.length > 0 ? infix('||', [asked, isLost], BOOLEAN) : asked)})`, STRING);
}
