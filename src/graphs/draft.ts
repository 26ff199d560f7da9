import { remembered } from '../model/collections.js';
import { contentsOf } from '../model/contents.js';
import { toJson } from '../model/json.js';
import type { Value } from '../model/value.js';
import { unitsAround } from '../plan/arrange/scope.js';
import type { Group } from '../plan/plan.js';
import { type Scope, toCelValue } from './cel.js';
import type { Cell, Values } from './column.js';
import { observedObject, SiblingFacts } from './facts.js';
import { Fields } from './fields.js';
import { Inputs } from './inputs.js';
import { type Instance, type Layout, layOut, type Member, type Row, type Slot } from './layout.js';
import { type Node, toTemplate } from './node.js';
import { Tracer } from './origin.js';
import { MISSING, matches } from './placeholder.js';
import type { Run } from './run.js';
import { type Target, targetOf } from './target.js';
import { Wiring } from './wiring.js';

/** One graph while it is being written: its instances, its schema so far, and the means to try an expression. */
export class Draft {
  readonly layout: Layout;
  readonly fields = new Fields();
  readonly inputs: Inputs;
  readonly wiring: Wiring;
  /** The conditional resources that are collections of none or one, so that leaving them out excludes no other. */
  readonly #noneOrOne = new Set<Slot>();

  readonly #unwired = new Map<Slot, Set<string>>();
  readonly #targets = new Map<Member, Target>();

  readonly siblingsOf = remembered((instance: Instance) => new SiblingFacts(this.run.plan, instance));

  readonly tracerOf = remembered(({ group: { unit } }: Instance) => {
    const isInner = (id: string): boolean => unitsAround({ unit: id }, this.run.units)[0]?.id === unit.id;
    return new Tracer(unit.id, isInner, this.run.plan.resolve);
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
    readonly run: Run,
    groups: readonly Group[],
  ) {
    this.layout = layOut(groups, run.units);
    this.inputs = new Inputs(this.layout.instances, this.fields, run);
    this.wiring = new Wiring(this.layout, [
      (member) =>
        this.siblingsOf(member.instance)
          .identifiersIn(this.targetOf(member).json)
          .map((fact) => fact.member),
      ({ object, instance }) => object.dependsOn.flatMap((id) => instance.members.get(id) ?? []),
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

  targetOf(member: Member): Target {
    let target = this.#targets.get(member);
    if (!target) {
      const unwired = this.#unwired.get(member.slot) ?? new Set();
      target = targetOf(member.object, this.siblingsOf(member.instance), this.run.objects, unwired);
      this.#targets.set(member, target);
    }
    return target;
  }

  /** Settles for what the flat objects have in this field. False if that was done before. */
  unwire(slot: Slot, field: string): boolean {
    const unwired = this.#unwired.get(slot) ?? new Set();
    if (unwired.has(field)) return false;
    this.#unwired.set(slot, unwired.add(field));
    for (const member of slot.members) this.#targets.delete(member);
    return true;
  }

  /** Undefined for a secret, and for an unknown unless the instance is held back anyway. */
  cellOf(row: Row, given: Value | undefined): Cell | undefined {
    const value = given && this.siblingsOf(row.instance).fill(this.run.plan.resolve(given));
    if (!value) return undefined;
    const { secret, unknown } = contentsOf(value);
    if (secret || (unknown && !row.instance.isHeldBack)) return undefined;
    return { row, value, json: unknown ? MISSING : toJson(value) };
  }

  /** Whether the node gives each row what it should. Nothing enters a template without passing this. */
  reproduces(node: Node, cells: Values): boolean {
    const template = toTemplate(node);
    return cells.every(({ row, json }) => matches(this.run.expander.tryExpand(template, this.scopeOf(row)), json));
  }

  /** What expressions can read in this row. It holds until the next call, which may set another item. */
  scopeOf({ instance, member }: Row): Scope {
    const scope = this.#instanceScopeOf(instance);
    return member?.slot.iterator ? scope.set(member.slot.iterator, this.fields.specOf(member)) : scope;
  }

  #observe(slot: Slot, instance: Instance, scope: Map<string, unknown>): void {
    const objects = (slot.byInstance.get(instance) ?? []).map((member) => toCelValue(observedObject(member)));
    if (this.isList(slot) || objects.length > 0) scope.set(slot.id, this.isList(slot) ? objects : objects[0]);
  }
}
