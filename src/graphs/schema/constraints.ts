import { isDeepStrictEqual } from 'node:util';
import { addTo, groupBy } from '../../model/collections.js';
import { isJsonObject, type Json } from '../../model/json.js';
import { type Cause, causesOf, union } from '../instances/causes.js';
import type { Instance } from '../instances/layout.js';
import type { Aspect } from '../instances/origin.js';
import { holdsPlaceholder } from '../instances/placeholder.js';
import { isEmptyJson } from '../json.js';
import { type Assumption, quoted, type Rule } from './assumptions.js';
import type { Field } from './fields.js';
import type { Inputs } from './inputs.js';

/** What the schema must refuse, so that every instance that it takes gets the objects that the module would give. */
export interface Constraints {
  /** A field that no template reads is in the schema if it is here. */
  readonly rules: ReadonlyMap<Field, readonly Rule[]>;
  /** Why `create` is refused. */
  readonly adoptionOnly: readonly string[];
}

type Setting = Cause & { readonly is: 'input' | 'context' };

const PLACE = causesOf(
  { is: 'context', path: ['region'], aspect: 'value' },
  { is: 'context', path: ['account'], aspect: 'value' },
);

/** A rule sees one field, so it can list the values that were tried, but not their combinations. */
export function constraintsOf(
  assumptions: readonly Assumption[],
  instances: readonly Instance[],
  inputs: Inputs,
  isRead: (field: Field) => boolean,
): Constraints {
  const rules = new Map<Field, Rule[]>();
  const adoptionOnly = new Set<string>();
  const fixed = new Map<Field, Aspect>();

  /** Whether it differs between the instances. */
  function fix({ is, path, aspect }: Setting): boolean {
    const field = is === 'input' ? inputs.expose(path) : inputs.context(path[0] ?? '');
    // An input that the schema lacks cannot be set. A library has too many to list them all.
    const isLeftOut = !field || (!isRead(field) && inputs.isDormant(path[0] ?? ''));
    if (is === 'input' && isLeftOut && inputs.isAtDefault(path)) return false;
    if (!field) {
      const isKept = aspect === 'shape' && inputs.hasOneShape(path);
      if (!isKept) adoptionOnly.add(`the schema has no field for ${path.join('.')}`);
      return false;
    }
    if (fixed.get(field) !== 'value') fixed.set(field, aspect);
    const values = instances.map((instance) => field.values.get(instance));
    if (values.some(holdsPlaceholder)) adoptionOnly.add(`${path.join('.')} is not known yet`);
    return distinct(aspect === 'shape' ? values.map(shapeOf) : values).length > 1;
  }

  for (const assumption of assumptions) {
    if (assumption.is === 'rule') addTo(rules, assumption.field, assumption.rule);
    if (assumption.is === 'adoption only') adoptionOnly.add(assumption.reason);
  }
  const settled = assumptions.filter((one) => one.is === 'fixed');
  for (const alike of groupBy(settled, ({ topic }) => topic).values()) {
    const found = union(alike.map(({ causes }) => causes));
    const causes = [...(found.has(JSON.stringify({ is: 'lookup' })) ? union([found, PLACE]) : found).values()];
    if (causes.some(({ is }) => is === 'sibling' || is === 'other')) {
      adoptionOnly.add('a value or a condition rests on something that only the deployed module knows');
    }
    const settings = causes.filter((cause): cause is Setting => cause.is === 'input' || cause.is === 'context');
    const varying = [...new Set(settings.filter(fix).map(({ path }) => path.join('.')))];
    const isForAll = new Set(alike.map(({ instance }) => instance)).size === instances.length;
    if (varying.length > (isForAll ? 1 : 0)) {
      adoptionOnly.add(`a template is right only for the ${varying.join(' and ')} of each existing instance`);
    }
  }

  for (const [field, aspect] of fixed) {
    const values = instances.flatMap((instance) => (field.values.has(instance) ? [field.values.get(instance)] : []));
    const rule = values.some(holdsPlaceholder) ? undefined : ruleFor(distinct(values), aspect, field);
    rules.set(field, [...(rules.get(field) ?? []), ...(rule ? [rule] : [])]);
  }
  for (const [field, some] of rules) rules.set(field, [...new Map(some.map((rule) => [rule.cel, rule])).values()]);
  return { rules, adoptionOnly: [...adoptionOnly] };
}

function ruleFor(values: readonly (Json | undefined)[], aspect: Aspect, { isContext }: Field): Rule | undefined {
  const [first, second] = values;
  if (first === undefined) return isContext ? undefined : { cel: 'false', meaning: 'left out', accepts: () => false };
  const shapes = distinct(values.map(shapeOf));
  const hasShape = (json: unknown): boolean => shapes.some((shape) => isDeepStrictEqual(shape, shapeOf(json as Json)));
  if (aspect === 'shape') {
    if (Array.isArray(first)) return { cel: `size(self) in ${celOf(shapes as Json)}`, accepts: hasShape };
    if (isJsonObject(first) && shapes.length === 1) {
      const keys = Object.keys(first).map((key) => ` && ${quoted(key)} in self`);
      return { cel: `size(self) == ${keys.length}${keys.join('')}`, accepts: hasShape };
    }
    if (typeof first !== 'object' && shapes.length === 1 && first !== '') {
      return typeof first === 'string' ? { cel: "self != ''", accepts: hasShape } : undefined;
    }
    if (typeof first === 'string' && shapes.length > 1) return undefined;
  }
  const accepts = (json: unknown): boolean => values.some((value) => isDeepStrictEqual(value, json));
  if (second === undefined && isEmptyJson(first)) return { cel: 'size(self) == 0', accepts };
  const texts = values.map((json) => celOf(json ?? null)).sort();
  return { cel: second === undefined ? `self == ${texts[0]}` : `self in [${texts.join(', ')}]`, accepts };
}

export function shapeOf(json: Json | undefined): Json {
  if (Array.isArray(json)) return json.length;
  if (isJsonObject(json)) return Object.keys(json).sort();
  return json === undefined || json === null ? null : json !== '';
}

function distinct<T>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function celOf(json: Json): string {
  if (Array.isArray(json)) return `[${json.map(celOf).join(', ')}]`;
  if (!isJsonObject(json)) return typeof json === 'string' ? quoted(json) : String(json);
  const entries = Object.entries(json).map(([key, child]) => `${quoted(key)}: ${celOf(child ?? null)}`);
  return `{${entries.sort().join(', ')}}`;
}
