import { propertyOf, type Schema } from '../../catalog/schema.js';
import { isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { wavesOf } from '../../plan/order.js';
import { flatDocument } from '../ack-document.js';
import { ExpansionError, type Scope, toCelValue } from './cel.js';
import type { Draft } from './draft.js';
import { textOf } from './facts.js';
import { type Instance, type Member, NoGraph } from './layout.js';
import { differenceBetween, holdsPlaceholder, MISSING } from './placeholder.js';
import type { GraphResource } from './resources.js';
import { childJson, isEmptyJson, stringsIn, withJsonAt } from './types.js';

const READ_ONLY = 'services.k8s.aws/read-only';
const ADOPTION_FIELDS = 'services.k8s.aws/adoption-fields';

const mentions = new WeakMap<GraphResource, ReadonlySet<string>>();

/** Expands the finished resources for one instance as kro would, and throws unless that gives its flat objects. */
export function checkExpansion(
  draft: Draft,
  resources: readonly GraphResource[],
  instance: Instance,
  spec: JsonObject,
): void {
  const { group } = instance;
  const refuse = (problem: string): NoGraph => new NoGraph(`for ${group.unit.address}, ${problem}`);
  if (!instance.isHeldBack && holdsPlaceholder(spec)) throw refuse('a field that the templates need is not known');

  const scope = new Map(draft.scopeOf(instance)).set('schema', toCelValue({ metadata: { name: group.name }, spec }));
  const excluded = new Set<string>();
  for (const [index, resource] of inDependencyOrder(draft, resources)) {
    const members = draft.layout.slots[index]?.byInstance.get(instance) ?? [];
    let objects: Json[];
    try {
      objects = expand(draft, resource, scope, excluded);
    } catch (error) {
      throw error instanceof ExpansionError ? refuse(`in ${resource.id} ${error.message}`) : error;
    }
    if (objects.length !== members.length) {
      throw refuse(`${resource.id} expands to ${objects.length} objects, not ${members.length}`);
    }
    for (const [position, member] of members.entries()) {
      const problem = problemWith(objects[position] ?? null, member, draft);
      if (problem) throw refuse(`${resource.id} ${problem}`);
    }
  }
}

const orders = new WeakMap<readonly GraphResource[], ReadonlyMap<number, GraphResource>>();

/** By their positions. Throws on a cycle. */
function inDependencyOrder(draft: Draft, resources: readonly GraphResource[]): ReadonlyMap<number, GraphResource> {
  const known = orders.get(resources);
  if (known) return known;
  const ids = new Set(resources.map(({ id }) => id));
  const needs = resources.map((resource) => {
    const paths = draft.run.expander.pathsIn({ ...resource, readyWhen: undefined });
    mentions.set(resource, new Set([...paths].filter((path) => ids.has(path))));
    return [resource.id, [...(mentions.get(resource) ?? [])]] as const;
  });
  const waves = wavesOf(new Map(needs));
  const waveOf = (id: string): number => waves.get(id) ?? 0;
  const circular = needs.find(([id, others]) => others.some((other) => waveOf(other) >= waveOf(id)));
  if (circular) throw new NoGraph(`${circular[0]} would depend on itself`);
  const order = new Map([...resources.entries()].sort(([, a], [, b]) => waveOf(a.id) - waveOf(b.id)));
  orders.set(resources, order);
  return order;
}

function expand(
  { run: { expander } }: Draft,
  resource: GraphResource,
  scope: Map<string, unknown>,
  excluded: Set<string>,
): Json[] {
  const { id, includeWhen = [], forEach = [], template } = resource;
  const lacksSibling = [...(mentions.get(resource) ?? [])].some((other) => excluded.has(other));
  if (lacksSibling || !includeWhen.every((condition) => expander.expand(condition, scope) === true)) {
    excluded.add(id);
    return [];
  }
  const [loop] = Object.entries(forEach[0] ?? {});
  if (!loop) return [expander.expand(template, scope)];
  const items = expander.expand(loop[1], scope);
  if (isEmptyJson(items)) {
    // kro evaluates these before it counts the items.
    for (const text of stringsIn(template)) if (!expander.pathsIn(text).has(loop[0])) expander.expand(text, scope);
  }
  const scopeWith = (item: Json): Scope => scope.set(loop[0], toCelValue(item));
  return Array.isArray(items) ? items.map((item) => expander.expand(template, scopeWith(item))) : [];
}

function problemWith(object: Json, member: Member, draft: Draft): string | undefined {
  const difference = differenceBetween(withParsedIdentifiers(object), expectedObject(member, draft));
  if (difference) return `differs from the flat object in ${difference.join('.')}`;
  const misfit = misfitIn(childJson(object, 'spec') ?? null, member.object.kind.crd.spec);
  return misfit && `does not fit its CRD at ${['spec', ...misfit].join('.')}`;
}

/** A member takes its namespace from the instance, and says `false` where a manifest has no `read-only`. */
function expectedObject(member: Member, draft: Draft): Json {
  const flat = flatDocument({ ...member.object, namespace: undefined, spec: draft.targetOf(member).json });
  const facts = Object.entries(member.object.kind.identity.adoptionFields ?? {});
  const pending = Object.fromEntries(facts.map(([key, name]) => [key, textOf({ member, name })]));
  return withAnnotations(flat, (annotations) => ({
    [READ_ONLY]: annotations[READ_ONLY] ?? 'false',
    [ADOPTION_FIELDS]: facts.length > 0 ? (member.object.adoptionFields ?? pending) : undefined,
  }));
}

function withParsedIdentifiers(object: Json): Json {
  return withAnnotations(object, ({ [ADOPTION_FIELDS]: text }) => ({
    [ADOPTION_FIELDS]: typeof text === 'string' ? JSON.parse(text) : undefined,
  }));
}

function withAnnotations(object: Json, changes: (annotations: JsonObject) => JsonObject): Json {
  const annotations = childJson(childJson(object, 'metadata'), 'annotations');
  if (!isJsonObject(annotations)) return object;
  return withJsonAt(object, 'metadata.annotations', { ...annotations, ...changes(annotations) });
}

/** The path of the first value that the API server would refuse or prune. */
function misfitIn(json: Json, schema: Schema | undefined): string[] | undefined {
  if (json === MISSING) return undefined;
  if (!schema || (schema.type && !hasType(json, schema.type))) return [];
  if (json === null || typeof json !== 'object' || !(schema.items ?? schema.properties ?? schema.additionalProperties))
    return undefined;
  for (const [key, child] of Object.entries(json)) {
    const path = misfitIn(child ?? null, schema.items ?? propertyOf(schema, key));
    if (path) return [key, ...path];
  }
  return undefined;
}

function hasType(json: Json, type: Schema['type']): boolean {
  if (type === 'array') return Array.isArray(json);
  if (type === 'integer') return Number.isInteger(json);
  return type === 'object' ? isJsonObject(json) : typeof json === type;
}
