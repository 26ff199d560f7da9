import { digestOf } from '../../model/digest.js';
import { type Json, memberAt } from '../../model/json.js';
import { type Declared, elementsOf, isRequired, type Marker, markerOf } from './declared.js';

/** A graph cannot be updated in place. The message is a clause that can follow "because". */
export class NoUpdateError extends Error {
  constructor(
    message: string,
    readonly wayOn?: string,
  ) {
    super(message);
  }
}

export const UNUSED = 'No longer used. kro cannot remove a field.';

/** For each bound, the comparison that a value must pass. */
const BOUNDS: ReadonlyMap<string, string> = new Map([
  ['minimum', 'self >='],
  ['maximum', 'self <='],
  ['minLength', 'size(self) >='],
  ['maxLength', 'size(self) <='],
  ['minItems', 'size(self) >='],
  ['maxItems', 'size(self) <='],
]);
const REVISION = / ?\(rules \w+\)$/;

interface Place {
  readonly path: string;
  /** The values that the instances whose files stay have here. */
  readonly held: readonly Json[];
  /** In a list or map. The API server multiplies a rule's cost there by the most items that a request could hold. */
  readonly isRepeated: boolean;
}

/**
 * `wanted`, changed as far as kro needs in order to take it as an update of `live`. The rules are those of kro's
 * pkg/graph/crd/compat/schema.go. `held` are the specs of the instances that will not be written anew.
 */
export function compatibleSchema(live: Declared, wanted: Declared, held: readonly Json[]): Declared {
  return merged(live, wanted, { path: 'spec', held, isRepeated: false });
}

/** The paths of the fields that are only retained. */
export function unusedFields(declared: Declared, path = 'spec'): string[] {
  if (markerOf(declared, 'description')?.startsWith(UNUSED)) return [path];
  if (declared.element) return unusedFields(declared.element, `${path}[]`);
  return [...(declared.fields ?? [])].flatMap(([name, child]) => unusedFields(child, `${path}.${name}`));
}

function merged(live: Declared, wanted: Declared, place: Place): Declared {
  if (live.type !== wanted.type) throw new NoUpdateError(`kro refuses the new type of ${place.path}`);
  const inner = { path: `${place.path}[]`, held: place.held.flatMap(elementsOf), isRepeated: true };
  const element = live.element && wanted.element && merged(live.element, wanted.element, inner);
  const fields = wanted.fields && mergedFields(live, wanted, place);
  return withRevision(live, { ...wanted, element, fields, markers: mergedMarkers(live, wanted, place) });
}

function mergedFields(live: Declared, wanted: Declared, place: Place): Map<string, Declared> {
  const fields = new Map<string, Declared>();
  for (const [name, field] of wanted.fields ?? []) {
    const before = live.fields?.get(name);
    const inner = placeOf(name, place);
    fields.set(name, before ? merged(before, field, inner) : added(field));
  }
  for (const [name, field] of live.fields ?? []) {
    if (!fields.has(name)) fields.set(name, retained(field, placeOf(name, place)));
  }
  return fields;
}

function placeOf(name: string, { path, held, isRepeated }: Place): Place {
  const values = held.map((json) => memberAt(json, name)).filter((json) => json !== undefined);
  return { path: `${path}.${name}`, held: values, isRepeated };
}

/** kro refuses a new required field. It waits for an instance that lacks one which a template reads. */
function added(field: Declared): Declared {
  return markerOf(field, 'default') === undefined ? { ...field, markers: without(field.markers, 'required') } : field;
}

/** Setting such a field would do nothing, so the schema refuses it once no instance that stays does. */
function retained(field: Declared, place: Place): Declared {
  const markers = without(field.markers, 'required', 'default', 'validation', 'description');
  if (field.fields) {
    const fields = Array.from(field.fields, ([name, child]) => [name, retained(child, placeOf(name, place))] as const);
    return { ...field, markers, fields: new Map(fields) };
  }
  if (place.held.length > 0) return field.markers.some(([name]) => name === 'required') ? added(field) : field;
  return { ...field, markers: [...markers, ['validation', '"false"'], ['description', `"${UNUSED}"`]] };
}

function mergedMarkers(live: Declared, wanted: Declared, place: Place): Marker[] {
  const losesDefault = markerOf(live, 'default') !== undefined && markerOf(wanted, 'default') === undefined;
  return wanted.markers.flatMap((marker): Marker[] => {
    const [name] = marker;
    const [before, after = ''] = [markerOf(live, name), markerOf({ markers: [marker] }, name)];
    if (name === 'required') return isRequired(live) && !losesDefault ? [marker] : [];
    if (name === 'enum') return mergedEnum(before, after, wanted.type, place);
    if (name === 'pattern' && before !== after) throw new NoUpdateError(`kro refuses the new pattern of ${place.path}`);

    const comparison = BOUNDS.get(name);
    const step = Number(after) - Number(before);
    if (!comparison || (before !== undefined && (name.startsWith('min') ? step <= 0 : step >= 0))) return [marker];
    // kro does not compare rules, so a rule says what a tighter bound would.
    const bound = wanted.type === 'float' ? `double(${after})` : after;
    return [...live.markers.filter(([one]) => one === name), ['validation', `"${comparison} ${bound}"`]];
  });
}

function mergedEnum(before: string | undefined, after: string, type: string, place: Place): Marker[] {
  const choicesIn = (text: string | undefined): string[] => text?.split(',').map((one) => one.trim()) ?? [];
  const allowed = [...new Set([...choicesIn(after), ...place.held.map(String)])];
  const listed = [...new Set([...choicesIn(before), ...allowed])];
  const marker: Marker = ['enum', `"${listed.join(',')}"`];
  if (listed.length === allowed.length) return [marker];
  if (place.isRepeated || allowed.some((one) => one.includes("'"))) {
    throw new NoUpdateError(`kro refuses to allow fewer values for ${place.path}`);
  }
  const literals = allowed.map((one) => (type === 'string' ? `'${one}'` : one));
  return [marker, ['validation', `"self in [${literals.sort().join(', ')}]"`]];
}

/** kro updates a CRD only for a change that it compares. Any other gets a new description, which it does compare. */
function withRevision(live: Declared, next: Declared): Declared {
  const unseen = unseenByKro(next);
  const isMarked = REVISION.test(markerOf(live, 'description') ?? '');
  if ((unseen === unseenByKro(live) && !isMarked) || (next.fields && !next.typeName)) return next;
  const description = `${markerOf(next, 'description') ?? ''} (rules ${digestOf(unseen).slice(-6)})`.trim();
  return { ...next, markers: [...without(next.markers, 'description'), ['description', JSON.stringify(description)]] };
}

function unseenByKro(declared: Declared): string {
  const { markers, type, element } = declared;
  const rules = markers.filter(([name]) => /^(validation|immutable|uniqueItems|list)/.test(name));
  const values = type === '[]' ? undefined : element;
  const seen = (key: string, value: unknown): unknown =>
    key === 'typeName' ? undefined : value instanceof Map ? [...value] : value;
  return JSON.stringify([rules, markerOf(declared, 'enum') !== undefined, values], seen);
}

function without(markers: readonly Marker[], ...names: string[]): Marker[] {
  return markers.filter(([name]) => !names.includes(name));
}
