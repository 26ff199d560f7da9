import { asLearnt } from '../../eval/learnt.js';
import { resolve } from '../../eval/resolve.js';
import { valueAt } from '../../mapping/combine.js';
import { spellingOf } from '../../mapping/dialects.js';
import type { Input } from '../../mapping/input.js';
import type { Fact } from '../../mapping/kind.js';
import { normaliseFields } from '../../mapping/map-attributes.js';
import type { MappingHost } from '../../mapping/mapper.js';
import { headOf, type Layer } from '../../mapping/rules.js';
import { fillTemplate } from '../../mapping/template.js';
import { own, remembered } from '../../model/collections.js';
import { contentsOf } from '../../model/contents.js';
import { agree, locationIn, partitionValue } from '../../model/environment.js';
import type { Resource } from '../../model/estate.js';
import { InternalError } from '../../model/internal-error.js';
import {
  asSecret,
  isScalar,
  mapValue,
  printableText,
  type Reference,
  referenceValue,
  scalarText,
  stringValue,
  unknownValue,
  type Value,
} from '../../model/value.js';
import type { Failures } from '../failures.js';
import { liveAttributes, mapOwn, type Subject } from './subject.js';

/** Answers what is known about each subject's name, id and ARN, and so resolves references to it. */
export class FactBook {
  readonly #answersOf = remembered((_: Subject) => new Map<string, Value>());

  constructor(
    /** By resource id. */
    readonly subjects: ReadonlyMap<string, Subject>,
    readonly resources: ReadonlyMap<string, Resource>,
    private readonly failures: Failures,
  ) {}

  /** A new book, with these subjects in place of their former selves. Any answer may differ there. */
  with(learnt: readonly Subject[]): FactBook {
    if (learnt.length === 0) return this;
    const subjects = new Map(this.subjects);
    for (const subject of learnt) subjects.set(subject.resource.id, subject);
    return new FactBook(subjects, this.resources, this.failures);
  }

  /** One of the Kind's facts, or `region`, `account`, `partition` or `dnsSuffix`. */
  fact(subject: Subject, name: string): Value {
    const answers = this.#answersOf(subject);
    let answer = answers.get(name);
    if (!answer) {
      // This stands while the answer is worked out, so that a cycle ends.
      answers.set(name, this.#notKnown(subject, name));
      answer =
        this.failures.contain(subject.resource, () => this.#answer(subject, name)) ?? this.#notKnown(subject, name);
      answers.set(name, answer);
    }
    return answer;
  }

  text(subject: Subject, name: string): string | undefined {
    return printableText(this.fact(subject, name));
  }

  /** Whether two subjects may be in one account and region. One that is not known may be the other's. */
  mayShareHome(ours: Subject, theirs: Subject, theirBook: FactBook = this): boolean {
    const parts = ours.kind.foundInAnyRegion ? ['account'] : ['account', 'region'];
    return parts.every((part) => agree(this.text(ours, part), theirBook.text(theirs, part)));
  }

  /** The key facts, if all of them are known. */
  key(subject: Subject): Map<string, string> | undefined {
    const known = this.known(subject, subject.kind.identity.key);
    return known.size === subject.kind.identity.key.length ? known : undefined;
  }

  known(subject: Subject, names: readonly string[] = Object.keys(subject.kind.facts)): Map<string, string> {
    const facts = new Map<string, string>();
    for (const name of names) {
      const text = this.text(subject, name);
      if (text !== undefined) facts.set(name, text);
    }
    return facts;
  }

  readonly resolve = (value: Value): Value => resolve(value, (reference) => this.#lookUp(reference));

  /** For mapping `resource`, which is the subject's own or one of its children. */
  host(subject: Subject, layer: Layer, resource: Resource = subject.resource): MappingHost {
    return {
      layer,
      resolve: this.resolve,
      text: (template) => fillTemplate(template, (name) => this.fact(subject, name)),
      own: (attribute) =>
        this.resolve(referenceValue({ resource: resource.id, attribute }, `${attribute} of ${resource.address}`)),
      factOf: ({ value }: Input, name) => {
        const target = value?.refersTo && this.factBehind(value.refersTo)?.subject;
        return target && Object.hasOwn(target.kind.facts, name) ? this.fact(target, name) : undefined;
      },
      typeOf: ({ value }: Input) => value?.refersTo && this.resources.get(value.refersTo.resource)?.type,
    };
  }

  factBehind({ resource, attribute }: Reference): { subject: Subject; fact: string } | undefined {
    const subject = this.subjects.get(resource);
    const fact = own(subject?.source?.attributes, attribute);
    return subject && fact ? { subject, fact } : undefined;
  }

  #lookUp(reference: Reference): Value | undefined {
    const behind = this.factBehind(reference);
    if (behind) return this.fact(behind.subject, behind.fact);
    const target = this.resources.get(reference.resource);
    if (target?.physicalId === undefined || reference.attribute !== spellingOf(target).physicalId) return undefined;
    return asLearnt(stringValue(target.physicalId), reference);
  }

  #answer(subject: Subject, name: string): Value {
    const answer = this.#workOut(subject, name);
    return Object.hasOwn(subject.kind.facts, name) && this.#hasSecretName(subject) ? asSecret(answer) : answer;
  }

  #workOut(subject: Subject, name: string): Value {
    const fact = own(subject.kind.facts, name);
    if (!fact) return this.#environment(subject, name);

    const given = subject.given.get(name);
    if (given !== undefined) return stringValue(given);
    const live = fact.live === undefined ? undefined : printableText(valueAt(liveAttributes(subject), fact.live));
    if (live) return stringValue(live);

    const part = this.#partOfGiven(subject, fact);
    if (part) return stringValue(part);
    const declared = fact.spec === undefined ? undefined : this.#inSpec(subject, fact.spec);
    if (declared) return declared;
    const implied = this.#impliedBySource(subject, name, fact);
    if (implied) return implied;

    if (fact.built === undefined) return this.#notKnown(subject, name);
    return plain(fillTemplate(fact.built, (other) => this.fact(subject, other)));
  }

  /** State and AWS give a name in the clear, and repeat it in the id and the ARN. */
  #hasSecretName(subject: Subject): boolean {
    const { kind, resource } = subject;
    if (!resource.attributes || !contentsOf(resource.attributes).secret) return false;
    return ['name', ...kind.identity.key].some((name) => {
      const path = kind.facts[name]?.spec;
      if (path === undefined) return false;
      const declared = mapOwn(subject, this.host(subject, 'source'), headOf(path));
      return valueAt(mapValue(declared?.fields), path)?.secret;
    });
  }

  #partOfGiven(subject: Subject, { partOf = {} }: Fact): string | undefined {
    for (const [whole, pattern] of Object.entries(partOf)) {
      const part = pattern.exec(subject.given.get(whole) ?? '')?.[0];
      if (part) return part;
    }
    return undefined;
  }

  #inSpec(subject: Subject, path: string): Value | undefined {
    const field = headOf(path);
    for (const layer of ['live', 'state', 'source'] as const) {
      const value = mapOwn(subject, this.host(subject, layer), field)?.fields.get(field);
      const inner =
        field === path
          ? this.#inStoredCase(subject, field, value, layer)
          : valueAt(value, path.slice(field.length + 1));
      if (inner && (layer === 'source' || inner.is !== 'unknown')) return plain(inner);
    }
    return undefined;
  }

  /** Some services take a name in any case, and keep it in lower case. That is what a reference to it gives. */
  #inStoredCase(subject: Subject, field: string, value: Value | undefined, layer: Layer): Value | undefined {
    if (value?.is !== 'string' || value.value === value.value.toLowerCase()) return value;
    const stored = normaliseFields(subject.kind, new Map([[field, value]]), this.host(subject, layer)).get(field);
    return stored?.is === 'string' && stored.value === value.value.toLowerCase() ? stored : value;
  }

  /** A type that takes over an existing resource names it, or stands for one whose name is fixed. */
  #impliedBySource({ source, resource }: Subject, name: string, { spec }: Fact): Value | undefined {
    if (!source) return undefined;
    const { takesOver, attributes, defaults } = source;
    const named = takesOver && attributes[takesOver] === name ? valueAt(resource.attributes, takesOver) : undefined;
    if (named) return plain(this.resolve(named));
    const fixed = spec === undefined ? undefined : defaults?.[spec];
    return typeof fixed === 'string' ? stringValue(fixed) : undefined;
  }

  #environment(subject: Subject, name: string): Value {
    if (name === 'partition') return partitionValue(this.fact(subject, 'region'), 'name');
    if (name === 'dnsSuffix') return partitionValue(this.fact(subject, 'region'), 'dnsSuffix');
    if (name !== 'region' && name !== 'account') throw new InternalError(`${subject.kind.id} has no fact "${name}".`);

    // An ARN that was deployed outranks a flag that speaks for the whole run.
    const inArn = locationIn(stringValue(subject.given.get('arn') ?? ''))[name];
    if (inArn) return stringValue(inArn);
    const declared = plain(this.resolve(subject.resource.environment[name]));
    const earlier = subject.remembered?.[name];
    return declared.is === 'unknown' && earlier !== undefined ? stringValue(earlier) : declared;
  }

  #notKnown({ resource }: Subject, name: string): Value {
    const message = `the ${name} of ${resource.address} was chosen at deployment`;
    return unknownValue({ cause: 'computed', message, at: resource.at });
  }
}

/** A fact is text. It does not bring its derivation to the places that refer to it. */
function plain(value: Value): Value {
  if (value.is === 'unknown') return { is: 'unknown', why: value.why, secret: value.secret, pending: value.pending };
  return isScalar(value) ? { is: 'string', value: scalarText(value), secret: value.secret } : value;
}
