import { remembered } from '../../model/collections.js';
import { contentsOf } from '../../model/contents.js';
import { toJson } from '../../model/json.js';
import { unitsAround } from '../../model/scope.js';
import type { Loop, Value } from '../../model/value.js';
import type { Group } from '../../plan/plan.js';
import { type Scope, toCelValue } from '../cel/expander.js';
import { type Expression, toTemplate } from '../cel/expression.js';
import { CauseFinder, type Causes, only } from '../instances/causes.js';
import type { GraphContext } from '../instances/context.js';
import { Dependencies } from '../instances/dependencies.js';
import { type ExpectedSpec, expectedSpecOf } from '../instances/expected-spec.js';
import { type Expansion, type Instance, type Layout, layOut, type Member, type Slot } from '../instances/layout.js';
import { type Aspect, aspectOfKeys, isSameLoop, OriginTracer } from '../instances/origin.js';
import { MISSING, matches } from '../instances/placeholder.js';
import { observedObject, SiblingFacts } from '../instances/sibling-facts.js';
import type { Assumption } from '../schema/assumptions.js';
import { Fields } from '../schema/fields.js';
import { Inputs } from '../schema/inputs.js';
import type { Expected, Sample } from './samples.js';

interface Tracing {
  readonly tracer: OriginTracer;
  readonly finder: CauseFinder;
}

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

  /** What the expressions so far take for granted. */
  readonly assumptions: Assumption[] = [];
  #topic: unknown;
  #areKeysFixed = false;
  readonly #tracersOf = remembered((_: Instance) => new Map<Loop | Slot | undefined, Tracing>());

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

  /** Takes back the fields and assumptions that `action` added, unless it comes to a result. */
  attempt<T>(action: () => T | undefined): T | undefined {
    const [fields, assumptions] = [this.fields.count, this.assumptions.length];
    const result = action();
    if (result !== undefined) return result;
    this.fields.keepFirst(fields);
    this.assumptions.length = assumptions;
    return undefined;
  }

  /** What `action` assumes is for one place in a template. */
  about<T>(topic: unknown, action: () => T): T {
    const outer = this.#topic;
    this.#topic = topic;
    const result = action();
    this.#topic = outer;
    return result;
  }

  /** Within `action`, the key of a collection's member is a constant. Undefined if it is one already. */
  withFixedKeys<T>(action: () => T): T | undefined {
    if (this.#areKeysFixed) return undefined;
    this.#areKeysFixed = true;
    const result = action();
    this.#areKeysFixed = false;
    return result;
  }

  /** Notes that a template is right only while this stays as it is. */
  assume({ instance }: Expansion, value: Value | undefined, aspect: Aspect = 'value'): void {
    this.assumeCauses(instance, this.causesIn(instance).of(value, aspect));
  }

  assumeCauses(instance: Instance, causes: Causes): void {
    if (causes.size > 0) this.assumptions.push({ is: 'fixed', topic: this.#topic, instance, causes });
  }

  refuseCreation(reason: string): void {
    this.assumptions.push({ is: 'adoption only', reason });
  }

  /** It takes the key of every loop as fixed. */
  causesIn(instance: Instance): CauseFinder {
    return this.#tracingOf(instance).finder;
  }

  /** Notes what decides which sibling a reference leads to. The template repeats the part that its own key plays. */
  assumeChoice(expansion: Expansion, reference: Value): void {
    const causes = this.#tracingOf(expansion).finder.ofChoice(reference);
    this.assumeCauses(
      expansion.instance,
      only(causes, ({ is }) => is === 'input'),
    );
  }

  /** Notes that the collection must keep the members that it has. */
  assumeKeysOf(slot: Slot, { instance }: Expansion): void {
    for (const loop of slot.byInstance.get(instance)?.[0]?.loops ?? [])
      this.assume(instance, loop.over, aspectOfKeys(loop));
  }

  isDormant({ instance }: Expansion, value: Value): boolean {
    const finder = this.causesIn(instance);
    return [...finder.of(value).values()].every((cause) => finder.isDormantCause(cause));
  }

  /** The tracer for a look that no template will rest on. The next three note what they assume. */
  tracerOf(expansion: Expansion): OriginTracer {
    return this.#tracingOf(expansion).tracer;
  }

  originOf(expansion: Expansion, value: Value): Value {
    return this.tracerOf(expansion).origin(value, (other, aspect) => this.assume(expansion, other, aspect));
  }

  childOf(expansion: Expansion, value: Value, key: string | number): Value | undefined {
    return this.tracerOf(expansion).child(value, key, (other, aspect) => this.assume(expansion, other, aspect));
  }

  inputPathOf(expansion: Expansion, value: Value): string[] | undefined {
    return this.tracerOf(expansion).inputPath(value, (other, aspect) => this.assume(expansion, other, aspect));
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
    return member?.slot.iterator ? scope.set(member.slot.iterator, member.key) : scope;
  }

  #tracingOf({ instance, member }: Expansion): Tracing {
    const iterated = member?.slot.iterator && !this.#areKeysFixed ? (member.loop ?? member.slot) : undefined;
    const known = this.#tracersOf(instance).get(iterated);
    if (known) return known;
    const { plan, units } = this.context;
    const unit = instance.group.unit.id;
    const tracer = new OriginTracer({
      unit,
      isInnerUnit: (id) => unitsAround({ unit: id }, units)[0]?.id === unit,
      resolve: plan.resolve,
      isConstant: (value) => this.causesIn(instance).of(value).size === 0,
      isIterated: (loop) => iterated !== undefined && 'over' in iterated && isSameLoop(loop, iterated),
    });
    const finder = new CauseFinder(tracer, this.siblingsOf(instance), plan.resolve, (name) =>
      this.inputs.isDormant(name),
    );
    this.#tracersOf(instance).set(iterated, { tracer, finder });
    return { tracer, finder };
  }

  #observe(slot: Slot, instance: Instance, scope: Map<string, unknown>): void {
    const objects = (slot.byInstance.get(instance) ?? []).map((member) => toCelValue(observedObject(member)));
    if (this.isList(slot) || objects.length > 0) scope.set(slot.id, this.isList(slot) ? objects : objects[0]);
  }
}
