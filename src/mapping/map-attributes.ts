import { propertyOf, schemaAt } from '../catalog/schema.js';
import { type MapValue, mapValue, type Value } from '../model/value.js';
import { combine, entriesOf, withValueAt } from './combine.js';
import { normalisers, omissionClasses, tagsFieldOf, tagsPathOf } from './fields.js';
import type { Defaults, Kind } from './kind.js';
import { type Leftover, unclaimed } from './leftovers.js';
import { Mapper, type MappingHost } from './mapper.js';
import type { RuleResult, Rules } from './rules.js';
import { readTags, shapeTags } from './tags.js';

/** Values by top-level spec field. */
export type Fields = ReadonlyMap<string, Value>;

export interface Mapped {
  readonly fields: Fields;
  /** For each field, the attributes that speak of it, even if only to say that it is not set. */
  readonly attributesByField: ReadonlyMap<string, ReadonlySet<string>>;
  readonly leftovers: readonly Leftover[];
}

interface MappingRequest {
  readonly kind: Kind;
  readonly attributes: MapValue;
  readonly rules: Rules;
  readonly host: MappingHost;
  /** Attributes that the caller has dealt with. They are neither mapped nor reported. */
  readonly handled?: readonly string[];
  /** Where the tags are. A fold has none. */
  readonly tags?: { readonly attribute: string; readonly inherited?: Value };
  /** The attributes are a folded child's, so only those with a rule are mapped. */
  readonly isChild?: boolean;
  /** Maps this top-level field alone, and reports no leftovers. */
  readonly only?: string;
}

export function mapAttributes(request: MappingRequest): Mapped {
  const { kind, rules, host, handled = [], tags, only } = request;
  const schema = kind.crd.spec;
  const tagsField = tags && tagsFieldOf(kind);
  const mapper = new Mapper(schema, host, only);

  const setAside = [...handled];
  if (tags && tagsField) setAside.push(tags.attribute);
  if (request.isChild) setAside.push(...request.attributes.entries.keys());
  const root = mapper.root(request.attributes);
  const mapped = mapper.mapBlock(root, rules, schema, setAside);
  const fields = fieldsOf(mapped, kind);

  const tagsPath = tagsPathOf(kind);
  if (tags && tagsPath && tagsField && (only ?? tagsField) === tagsField) {
    const input = root.get(tags.attribute);
    const target = schemaAt(schema, tagsPath) ?? {};
    const inherited = tags.inherited && host.resolve(tags.inherited);
    const value = mapper.guard(() => shapeTags([inherited, readTags(input)], target), [input]);
    if (input.value) mapper.touch(tagsField, tags.attribute);
    const written = value && entriesOf(withValueAt(undefined, tagsPath, value))[0]?.[1];
    const combined = combine(written, fields.get(tagsField), tagsField);
    if (combined) fields.set(tagsField, combined);
  }

  if (only) return { fields, attributesByField: mapper.attributesByField, leftovers: [] };
  for (const attribute of handled) root.get(attribute).claimed = true;
  const leftovers = host.layer === 'source' ? [...mapper.notes, ...unclaimed(root)] : mapper.notes;
  return { fields, attributesByField: mapper.attributesByField, leftovers };
}

/** A spec that is unknown as a whole is unknown in every field. */
function fieldsOf(spec: Value, kind: Kind): Map<string, Value> {
  if (spec.is !== 'unknown') return new Map(entriesOf(spec));
  return new Map(Array.from(omissionClasses(kind).keys(), (field) => [field, spec]));
}

/** The defaults for the fields that `fields` lacks. */
export function defaultsFor(kind: Kind, defaults: Defaults, fields: Fields, host: MappingHost): Fields {
  const lacking = Object.entries(defaults).filter(([field]) => !fields.has(field));
  return evaluateDefaults(kind, lacking, fields, host);
}

/** The value of each default, given the spec so far. */
export function evaluateDefaults(
  kind: Kind,
  defaults: readonly [string, Defaults[string]][],
  fields: Fields,
  host: MappingHost,
): Fields {
  const filled = new Map<string, Value>();
  if (defaults.length === 0) return filled;

  const mapper = new Mapper(kind.crd.spec, host);
  const spec = mapper.context.input(mapValue(fields));
  for (const [field, entry] of defaults) {
    const result = (): RuleResult => (typeof entry === 'function' ? entry(spec, mapper.context) : entry);
    const value = mapper.evaluate(result, propertyOf(kind.crd.spec, field) ?? {});
    if (value) filled.set(field, value);
  }
  return filled;
}

export function normaliseFields(kind: Kind, fields: Fields, host: MappingHost): Fields {
  if (normalisers(kind).size === 0) return fields;
  const mapper = new Mapper(kind.crd.spec, host);
  const spec = mapper.context.input(mapValue(fields));
  const normalised = new Map(fields);
  for (const [field, normalise] of normalisers(kind)) {
    const input = spec.get(field);
    if (input.value === undefined || input.value.is === 'unknown') continue;
    const value = mapper.evaluate(() => normalise(input, spec, mapper.context), propertyOf(kind.crd.spec, field) ?? {});
    if (value) normalised.set(field, value);
    else normalised.delete(field);
  }
  return normalised;
}
