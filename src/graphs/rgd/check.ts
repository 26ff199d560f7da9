import { propertyOf, type Schema } from '../../catalog/schema.js';
import { isJsonObject, type Json, type JsonObject, stringsIn } from '../../model/json.js';
import { ADOPTION_FIELDS, flatDocument, IGNORE_FIELD_DRIFT, READ_ONLY } from '../../plan/ack-document.js';
import { wavesOf } from '../../plan/arrange/order.js';
import { ExpansionError, toCelValue } from '../cel/expander.js';
import type { GraphBuilder } from '../express/builder.js';
import type { Graph, GraphInstance } from '../graph.js';
import { type Instance, type Member, NoGraphError, type Slot } from '../instances/layout.js';
import { differenceBetween, holdsPlaceholder, MISSING } from '../instances/placeholder.js';
import { textOf } from '../instances/sibling-facts.js';
import { childJson, withJsonAt } from '../json.js';
import type { GraphResource } from './resources.js';

/** `kubectl apply` keeps a copy of the object in its annotations, which Kubernetes limits to 256 KiB. */
const MAX_KIB = 250;

interface Step {
  readonly resource: GraphResource;
  readonly slot: Slot | undefined;
  /** The ids of the resources that it mentions. */
  readonly needs: readonly string[];
}

/** Expands the finished resources as kro would, and throws `NoGraphError` unless that gives the flat objects. */
export class ExpansionCheck {
  /** Each after those that it needs. */
  readonly #steps: readonly Step[];

  /** There is one resource for each of the builder's slots, in their order. */
  constructor(
    private readonly builder: GraphBuilder,
    resources: readonly GraphResource[],
  ) {
    const ids = new Set(resources.map(({ id }) => id));
    const steps = resources.map((resource, index) => {
      const paths = builder.context.expander.pathsIn({ ...resource, readyWhen: undefined });
      return { resource, slot: builder.layout.slots[index], needs: [...paths].filter((path) => ids.has(path)) };
    });
    const waves = wavesOf(new Map(steps.map(({ resource, needs }) => [resource.id, needs])));
    const waveOf = (id: string): number => waves.get(id) ?? 0;
    const circular = steps.find(({ resource, needs }) => needs.some((id) => waveOf(id) >= waveOf(resource.id)));
    if (circular) throw new NoGraphError(`${circular.resource.id} would depend on itself`);
    this.#steps = steps.sort((a, b) => waveOf(a.resource.id) - waveOf(b.resource.id));
  }

  verify(instance: Instance, spec: JsonObject): void {
    const { name, unit } = instance.group;
    const refuse = (problem: string): NoGraphError => new NoGraphError(`for ${unit.address}, ${problem}`);
    if (!instance.isHeldBack && holdsPlaceholder(spec)) throw refuse('a field that the templates need is not known');

    const scope = new Map(this.builder.scopeOf(instance)).set('schema', toCelValue({ metadata: { name }, spec }));
    const excluded = new Set<string>();
    for (const step of this.#steps) {
      const problem = this.#problemIn(step, step.slot?.byInstance.get(instance) ?? [], scope, excluded);
      if (problem) throw refuse(`${step.resource.id} ${problem}`);
    }
  }

  #problemIn(
    step: Step,
    members: readonly Member[],
    scope: Map<string, unknown>,
    excluded: Set<string>,
  ): string | undefined {
    try {
      const objects = this.#expand(step, scope, excluded);
      if (objects.length !== members.length) return `expands to ${objects.length} objects, not ${members.length}`;
      return members.map((member, index) => problemWith(objects[index] ?? null, member, this.builder)).find(Boolean);
    } catch (error) {
      if (error instanceof ExpansionError) return `does not expand: ${error.message}`;
      throw error;
    }
  }

  #expand({ resource, needs }: Step, scope: Map<string, unknown>, excluded: Set<string>): Json[] {
    const { expander } = this.builder.context;
    const { id, includeWhen = [], forEach = [], template } = resource;
    const lacksSibling = needs.some((other) => excluded.has(other));
    if (lacksSibling || !includeWhen.every((condition) => expander.expand(condition, scope) === true)) {
      excluded.add(id);
      return [];
    }
    const [[variable, list] = []] = Object.entries(forEach[0] ?? {});
    if (variable === undefined || list === undefined) return [expander.expand(template, scope)];

    // kro evaluates these before it counts the items.
    for (const text of stringsIn(template)) if (!expander.pathsIn(text).has(variable)) expander.expand(text, scope);
    const items = expander.expand(list, scope);
    if (!Array.isArray(items)) throw new ExpansionError('forEach gives no list');
    return items.map((item) => expander.expand(template, scope.set(variable, toCelValue(item))));
  }
}

export function checkSize(graph: Graph): void {
  const isTooLarge = ({ document }: Graph | GraphInstance): boolean =>
    Buffer.byteLength(JSON.stringify(document)) > MAX_KIB * 1024;
  if ([graph, ...graph.instances].some(isTooLarge)) {
    throw new NoGraphError(`the graph or an instance would be over ${MAX_KIB} KiB, which kubectl cannot apply`);
  }
}

function problemWith(object: Json, member: Member, builder: GraphBuilder): string | undefined {
  const difference = differenceBetween(withComparableAnnotations(object), expectedObject(member, builder));
  if (difference) return `differs from the flat object in ${difference.join('.')}`;
  const misfit = misfitIn(childJson(object, 'spec') ?? null, member.object.kind.crd.spec);
  return misfit && `does not fit its CRD at ${['spec', ...misfit].join('.')}`;
}

/** A member takes its namespace from the instance, and says `false` where a manifest has no `read-only`. */
function expectedObject(member: Member, builder: GraphBuilder): Json {
  const flat = flatDocument({ ...member.object, namespace: undefined, spec: builder.expectedSpecOf(member).json });
  const facts = Object.entries(member.object.kind.identity.adoptionFields ?? {});
  const pending = Object.fromEntries(facts.map(([key, name]) => [key, textOf({ member, name })]));
  return withAnnotations(flat, (annotations) => ({
    [READ_ONLY]: annotations[READ_ONLY] ?? 'false',
    [ADOPTION_FIELDS]: facts.length > 0 ? (member.object.adoptionFields ?? pending) : undefined,
  }));
}

function withComparableAnnotations(object: Json): Json {
  return withAnnotations(object, ({ [ADOPTION_FIELDS]: text, [IGNORE_FIELD_DRIFT]: paths }) => ({
    [IGNORE_FIELD_DRIFT]: paths || undefined,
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
  if (
    json === null ||
    typeof json !== 'object' ||
    !(schema.items ?? schema.properties ?? schema.additionalProperties)
  ) {
    return undefined;
  }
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
