import { remembered } from '../../model/collections.js';
import { contentsOf } from '../../model/contents.js';
import { toJson } from '../../model/json.js';
import { unitsAround } from '../../model/scope.js';
import type { Value } from '../../model/value.js';
import type { Group } from '../../plan/plan.js';
import { type Scope, toCelValue } from '../cel/expander.js';
import { type Expression, toTemplate } from '../cel/expression.js';
import type { GraphContext } from '../instances/context.js';
import { Dependencies } from '../instances/dependencies.js';
import { type ExpectedSpec, expectedSpecOf } from '../instances/expected-spec.js';
import { type Expansion, type Instance, type Layout, layOut, type Member, type Slot } from '../instances/layout.js';
import { OriginTracer } from '../instances/origin.js';
import { MISSING, matches } from '../instances/placeholder.js';
import { observedObject, SiblingFacts } from '../instances/sibling-facts.js';
import { Fields } from '../schema/fields.js';
import { Inputs } from '../schema/inputs.js';
import type { Expected, Sample } from './samples.js';

/** One graph while it is being written: its instances, its schema so far, and the means to try an expression. */
export class GraphBuilder {
  readonly layout: Layout;
  readonly fields = new Fields();
  readonly inputs: Inputs;
  readonly dependencies: Dependencies;
  /** The conditional resources that are collections of none or one, so that leaving them out excludes no other. */
  readonly #noneOrOne = new Set<Slot>();

  readonly #keptFlat = new Map<Slot, Set<string>>();
  readonly #expectedSpecs = new Map<Member, ExpectedSpec>();

  readonly siblingsOf = remembered((instance: Instance) => new SiblingFacts(this.context.plan, instance));

  readonly tracerOf = remembered(({ group: { unit } }: Instance) => {
    const isInner = (id: string): boolean => unitsAround({ unit: id }, this.context.units)[0]?.id === unit.id;
    return new OriginTracer(unit.id, isInner, this.context.plan.resolve);
  });

  readonly #instanceScopeOf = remembered((instance: Instance) => {
    const schema = new Map([
      ['metadata', toCelValue({ name: instance.group.name })],
      ['spec', this.fields.specOf(instance)],
    ]);
    const scope = new Map<string, unknown>([['schema', schema]]);
    for (const slot of this.layout.slots) this.#observe(slot, instance, scope);
    return scope;
  });

  constructor(
    readonly context: GraphContext,
    groups: readonly Group[],
  ) {
    this.layout = layOut(groups, context.units);
    this.inputs = new Inputs(this.layout.instances, this.fields, context);
    this.dependencies = new Dependencies(this.layout, [
      (member) =>
        this.siblingsOf(member.instance)
          .identifiersIn(this.expectedSpecOf(member).json)
          .map((fact) => fact.member),
      ({ object: { dependsOn, awaits }, instance: { members } }) => {
        const awaited = awaits.size > 0 ? [...members.keys()].filter((id) => awaits.has(id)) : [];
        return [...dependsOn, ...awaited].flatMap((id) => members.get(id) ?? []);
      },
    ]);
  }

  /** Whether expressions see the resource as a list. */
  isList(slot: Slot): boolean {
    return slot.iterator !== undefined || this.#noneOrOne.has(slot);
  }

  makeNoneOrOne(slot: Slot): void {
    this.#noneOrOne.add(slot);
    for (const instance of this.layout.instances) this.#observe(slot, instance, this.#instanceScopeOf(instance));
  }

  expectedSpecOf(member: Member): ExpectedSpec {
    let spec = this.#expectedSpecs.get(member);
    if (!spec) {
      const keptFlat = this.#keptFlat.get(member.slot) ?? new Set();
      spec = expectedSpecOf(member.object, this.siblingsOf(member.instance), this.context.objects, keptFlat);
      this.#expectedSpecs.set(member, spec);
    }
    return spec;
  }

  /** Settles for what the flat objects have in this field. False if that was done before. */
  keepFlat(slot: Slot, field: string): boolean {
    const keptFlat = this.#keptFlat.get(slot) ?? new Set();
    if (keptFlat.has(field)) return false;
    this.#keptFlat.set(slot, keptFlat.add(field));
    for (const member of slot.members) this.#expectedSpecs.delete(member);
    return true;
  }

  /** Undefined for a secret, and for an unknown unless the instance is held back anyway. */
  sampleOf(expansion: Expansion, given: Value | undefined): Sample | undefined {
    const value = given && this.siblingsOf(expansion.instance).fill(this.context.plan.resolve(given));
    if (!value) return undefined;
    const { secret, unknown } = contentsOf(value);
    if (secret || (unknown && !expansion.instance.isHeldBack)) return undefined;
    return { expansion, value, json: unknown ? MISSING : toJson(value) };
  }

  /** Whether the expression gives each expansion what it should. Nothing enters a template without passing this. */
  reproduces(expression: Expression, expected: Expected): boolean {
    const template = toTemplate(expression);
    return expected.every(({ expansion, json }) =>
      matches(this.context.expander.tryExpand(template, this.scopeOf(expansion)), json),
    );
  }

  /** What expressions can read in this expansion. It holds until the next call, which may set another item. */
  scopeOf({ instance, member }: Expansion): Scope {
    const scope = this.#instanceScopeOf(instance);
    return member?.slot.iterator ? scope.set(member.slot.iterator, this.fields.specOf(member)) : scope;
  }

  #observe(slot: Slot, instance: Instance, scope: Map<string, unknown>): void {
    const objects = (slot.byInstance.get(instance) ?? []).map((member) => toCelValue(observedObject(member)));
    if (this.isList(slot) || objects.length > 0) scope.set(slot.id, this.isList(slot) ? objects : objects[0]);
  }
}
