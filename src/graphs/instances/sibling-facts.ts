import { schemaAt } from '../../catalog/schema.js';
import { EvaluationError } from '../../eval/call.js';
import { remembered } from '../../model/collections.js';
import { isKnown } from '../../model/contents.js';
import type { Json, JsonObject } from '../../model/json.js';
import { stringsIn } from '../../model/json.js';
import { asSecret, type Operator, type Reference, stringValue, type Value } from '../../model/value.js';
import type { Plan } from '../../plan/plan.js';
import { withJsonAt } from '../json.js';
import type { Instance, Member } from './layout.js';
import { MISSING, PENDING_FACT, pendingFact } from './placeholder.js';

/** Something that kro can read from a member's object. */
export interface MemberFact {
  readonly member: Member;
  readonly name: string;
  /** `status.vpcID` */
  readonly path: string;
}

/** These carry a placeholder through whole. Any other function would make a wrong value of it. */
const TRANSPARENT: ReadonlySet<Operator> = new Set(['concat', 'json', 'toString', 'join', 'coalesce']);

const IDENTIFIER_RUN = /([\w:/.+=@-]+)/;
const SHORTEST_IDENTIFIER = 8;
/** Up to this many, searching a text for each is quicker than cutting it up. */
const FEW_IDENTIFIERS = 64;
const MAX_SEGMENTS = 24;

/** What the members of one instance can learn from each other. */
export class SiblingFacts {
  /** By text: the ids, URLs and ARNs that are known, and the placeholders of all facts that are not. */
  readonly #identifiers = new Map<string, MemberFact>();
  readonly #filled = new Map<Value, Value>();

  constructor(
    private readonly plan: Plan,
    private readonly instance: Instance,
  ) {
    for (const fact of [...instance.members.values()].flatMap(factsOf)) {
      const { facts, kind } = fact.member.object;
      const text = textOf(fact);
      const isChosenByUser = [...facts].some(([name, other]) => other === text && kind.facts[name]?.spec);
      if (!isChosenByUser && text.length >= SHORTEST_IDENTIFIER) this.#identifiers.set(text, fact);
    }
  }

  behind(reference: Reference | undefined): MemberFact | undefined {
    const member = reference && this.instance.members.get(reference.resource);
    const name = member && this.plan.factBehind(reference)?.fact;
    return member && factsOf(member).find((fact) => fact.name === name);
  }

  identifiedBy(json: Json): MemberFact | undefined {
    return typeof json === 'string' ? this.#identifiers.get(json) : undefined;
  }

  identifiersIn(json: Json): MemberFact[] {
    const facts: MemberFact[] = [];
    for (const text of stringsIn(json)) {
      for (const piece of this.cut(text)) {
        const fact = this.identifiedBy(piece);
        if (fact) facts.push(fact);
      }
    }
    return facts;
  }

  /** The text in pieces, with each identifier at an odd index. Evidence has them without saying whose they are. */
  cut(text: string): string[] {
    if (!this.#mayHoldIdentifier(text)) return [text];
    const pieces = [''];
    const segments = text
      .split(PENDING_FACT)
      .flatMap((part) => part.split(IDENTIFIER_RUN))
      .flatMap((run) => this.#cutRun(run));
    for (const segment of segments) {
      if (this.#identifiers.has(segment)) pieces.push(segment, '');
      else pieces[pieces.length - 1] += segment;
    }
    return pieces;
  }

  /** The value with a placeholder for each fact of a sibling that it waits for, and each input that is still to come. */
  fill(value: Value): Value {
    if (isKnown(value)) return value;
    const filled = this.#filled.get(value) ?? this.#fillUnsettled(value);
    this.#filled.set(value, filled);
    return filled;
  }

  #fillUnsettled(value: Value): Value {
    if (value.is === 'list') {
      const items = value.items.map((item) => this.fill(item));
      return items.every((item, index) => item === value.items[index]) ? value : { ...value, items };
    }
    if (value.is === 'map') {
      const entries = Array.from(value.entries, ([key, child]) => [key, this.fill(child)] as const);
      const isUnchanged = entries.every(([key, child]) => child === value.entries.get(key));
      return isUnchanged ? value : { ...value, entries: new Map(entries) };
    }
    const fact = this.behind(value.refersTo);
    const isAwaited = this.instance.isHeldBack && this.#isInput(value);
    const found = fact || isAwaited ? stringValue(fact ? textOf(fact) : MISSING) : this.#finish(value);
    if (!found || found.is === 'unknown') return value;
    const marked = { ...found, from: value.from ?? found.from, refersTo: value.refersTo, at: value.at };
    return value.secret ? asSecret(marked) : marked;
  }

  #isInput({ from }: Value): boolean {
    return from?.op === 'input' && (from.unit === this.instance.group.unit.id || this.#isInput(from.given));
  }

  #finish(value: Value): Value | undefined {
    if (value.is !== 'unknown' || !value.pending || !TRANSPARENT.has(value.pending.operator)) return undefined;
    try {
      return value.pending.retry(value.pending.args.map((arg) => this.fill(this.plan.resolve(arg))));
    } catch (error) {
      if (error instanceof EvaluationError) return undefined;
      throw error;
    }
  }

  #mayHoldIdentifier(text: string): boolean {
    if (text.length < SHORTEST_IDENTIFIER) return false;
    if (this.#identifiers.size > FEW_IDENTIFIERS) return true;
    for (const identifier of this.#identifiers.keys()) if (text.includes(identifier)) return true;
    return false;
  }

  /** An identifier may be a whole run, or the part of one between separators: `ARN/*`, `vpc/ID`. */
  #cutRun(run: string): string[] {
    if (run.length < SHORTEST_IDENTIFIER || this.#identifiers.has(run)) return [run];
    const segments = run.split(/([:/])/, MAX_SEGMENTS);
    for (let start = 0; start < segments.length; start += 2) {
      for (let end = segments.length; end > start; end -= 1) {
        const candidate = segments.slice(start, end).join('');
        if (!this.#identifiers.has(candidate)) continue;
        const before = segments.slice(0, start).join('');
        return [before, candidate, ...this.#cutRun(run.slice(before.length + candidate.length))];
      }
    }
    return [run];
  }
}

export function textOf({ member: { object }, name }: Pick<MemberFact, 'member' | 'name'>): string {
  return object.facts.get(name) ?? pendingFact(object.resource.id, name);
}

/** The CEL that reads the fact from `object`. Every fact is text, but a CRD may keep one as a number. */
export function readingOf({ member, path }: MemberFact, object: string): string {
  const { spec, status } = member.object.kind.crd;
  const type = schemaAt({ type: 'object', properties: { spec, status } }, path)?.type;
  return type === 'integer' || type === 'number' ? `string(${object}.${path})` : `${object}.${path}`;
}

/** As much of the member's object in the cluster as its siblings may read. */
export function observedObject(member: Member): JsonObject {
  const named: JsonObject = { metadata: { name: member.object.name } };
  return factsOf(member).reduce((object, fact) => withJsonAt(object, fact.path, textOf(fact)), named);
}

const factsOf = remembered((member: Member): readonly MemberFact[] =>
  Object.entries(member.object.kind.facts).flatMap(([name, { spec, status }]) => {
    const path = status ? `status.${status}` : spec && `spec.${spec}`;
    return path ? [{ member, name, path }] : [];
  }),
);
