import { propertyOf, type Schema, schemaAt } from '../../catalog/schema.js';
import { entriesOf, valueAt, withoutPath, withValueAt } from '../../mapping/combine.js';
import { omissionClasses, referencesOf, tagsPathOf, unreadFields } from '../../mapping/fields.js';
import type { Kind } from '../../mapping/kind.js';
import { specPathOf } from '../../mapping/logged-path.js';
import { normaliseFields } from '../../mapping/map-attributes.js';
import { headOf } from '../../mapping/rules.js';
import { shapeTags, tagsIn } from '../../mapping/tags.js';
import { groupBy } from '../../model/collections.js';
import { fromJson, isJsonObject, type Json, textAt } from '../../model/json.js';
import type { Observation } from '../../model/observation.js';
import { mapValue, stringValue, type Value } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import type { Subject } from '../identify/subject.js';
import type { SpecView } from './views.js';

/** Finds what a controller saw of a subject by its identity in AWS, since a Kubernetes name may have been reused. */
export class LogViews {
  readonly #byKind: ReadonlyMap<string, readonly Observation[]>;
  readonly #byKey = new Map<Kind, ReadonlyMap<string, readonly Observation[]>>();

  constructor(
    observations: readonly Observation[],
    private readonly book: FactBook,
  ) {
    this.#byKind = groupBy(observations, ({ service, kind }) => `${service}/${kind}`);
  }

  /** The spec that was applied, with the live values that the controller logged laid over it. */
  of(subject: Subject): SpecView | undefined {
    const observation = this.#find(subject);
    const seen = observation && overlaid(subject.kind, observation);
    if (!seen) return undefined;
    const fields = normaliseFields(subject.kind, seen.fields, this.book.host(subject, 'live'));
    return { fields, covers: seen.covers, leftovers: new Map() };
  }

  #find(subject: Subject): Observation | undefined {
    const { kind } = subject;
    const ofKind = this.#byKind.get(kind.id);
    const key = ofKind && this.book.key(subject);
    if (!ofKind || !key) return undefined;
    const byKey = this.#byKey.get(kind) ?? groupBy(ofKind, (observation) => keyOf(kind, observation));
    this.#byKey.set(kind, byKey);

    const [region, account] = [this.book.text(subject, 'region'), this.book.text(subject, 'account')];
    return byKey.get(JSON.stringify([...key.values()]))?.findLast(({ status }) => {
      const isInRegion = kind.foundInAnyRegion || textAt(status, 'ackResourceMetadata.region') === region;
      return isInRegion && (account === undefined || textAt(status, 'ackResourceMetadata.ownerAccountID') === account);
    });
  }
}

function keyOf(kind: Kind, { spec, status }: Observation): string {
  const texts = kind.identity.key.map((name) => {
    const fact = kind.facts[name];
    return (fact?.status && textAt(status, fact.status)) ?? (fact?.spec && textAt(spec, fact.spec));
  });
  return JSON.stringify(texts);
}

function overlaid(kind: Kind, observation: Observation): Omit<SpecView, 'leftovers'> | undefined {
  const { spec: applied, differences, ignoredPaths } = observation;
  const classes = omissionClasses(kind);
  const compared = [...classes].filter(([, omission]) => ['erased', 'rewritten', 'kept'].includes(omission));
  const covers = new Set(compared.map(([field]) => field));
  // A reference hides the value that was compared.
  const referred = /"\w+Refs?":/.test(JSON.stringify(applied)) ? referencesOf(kind).keys() : [];
  for (const path of [...referred, ...unreadFields(kind), ...ignoredPaths]) covers.delete(headOf(path));

  let spec = fromJson(applied);
  for (const { path: goNames, live } of differences) {
    const parts = specPathOf(kind, goNames);
    const [field, path] = [parts[0], parts.join('.')];
    if (field === undefined) return undefined;
    if (classes.get(field) === 'kept' && !Object.hasOwn(applied, field)) continue;

    // Some controllers log a summary of their own in place of the field's value.
    if (parts.length < goNames.length || !fits(live, schemaAt(kind.crd.spec, path))) covers.delete(field);
    else spec = isUnset(live) ? withoutPath(spec, path) : withValueAt(spec, path, fromJson(withoutNulls(live)));
  }
  const fields = entriesOf(withUsersTags(kind, spec)).filter(([field]) => covers.has(field));
  return { fields: new Map(fields), covers };
}

function withUsersTags(kind: Kind, spec: Value): Value {
  const path = tagsPathOf(kind);
  if (path === undefined) return spec;
  const pairs = Array.from(tagsIn(valueAt(spec, path)), ([key, text]) => [key, stringValue(text)] as const);
  const tags = shapeTags([mapValue(pairs)], schemaAt(kind.crd.spec, path) ?? {});
  return tags ? withValueAt(spec, path, tags) : withoutPath(spec, headOf(path));
}

function isUnset(json: Json): boolean {
  return json === null || (typeof json === 'object' && Object.keys(json).length === 0);
}

function fits(json: Json | undefined, schema: Schema | undefined): boolean {
  if (json === null || json === undefined) return true;
  if (Array.isArray(json)) return schema?.type === 'array' && json.every((item) => fits(item, schema.items));
  if (isJsonObject(json)) {
    return (
      schema?.type === 'object' && Object.entries(json).every(([key, child]) => fits(child, propertyOf(schema, key)))
    );
  }
  return typeof json === (schema?.type === 'integer' ? 'number' : schema?.type);
}

function withoutNulls(json: Json): Json {
  return JSON.parse(JSON.stringify(json, (_, value: Json) => value ?? undefined)) as Json;
}
