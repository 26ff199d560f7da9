import { entriesOf, itemsOf, valueAt } from '../../mapping/combine.js';
import type { Kind } from '../../mapping/kind.js';
import { tagsIn } from '../../mapping/tags.js';
import type { Discovery } from '../../model/aws-call.js';
import { remembered } from '../../model/collections.js';
import { isKnown } from '../../model/contents.js';
import { mapValue, printableText, type Value } from '../../model/value.js';
import type { Faults } from '../faults.js';
import type { Layers } from '../spec/views.js';
import type { FactBook } from './facts.js';
import { type Candidate, Listing, meets } from './listing.js';
import { type Bindings, LiveReader } from './live-reader.js';
import { hasFact, narrow } from './match.js';
import { liveAttributes, type Subject } from './subject.js';

/** Finds subjects in what discovery saved. It goes round in rounds, since a subnet is found by its VPC's id. */
export class Identifier {
  readonly #reader: LiveReader;
  readonly #listings = new Map<string, Candidate[] | undefined>();
  /** What the live attributes of other subjects say about a subject's facts: a NAT gateway names its address. */
  readonly #hints = new Map<Subject, Map<string, string>>();

  constructor(
    private readonly discovery: Discovery,
    private readonly book: FactBook,
    private readonly layers: Layers,
    private readonly faults: Faults,
  ) {
    this.#reader = new LiveReader(discovery);
  }

  identify(all: readonly Subject[]): void {
    const subjects = all.filter((subject) => this.#isInDiscoveredAccount(subject));
    for (let progress = true; progress; ) {
      const sighted = this.#sightIdentified(subjects);
      const lost = subjects.filter((subject) => !subject.sighting);
      for (const subject of lost.length > 0 ? sighted : []) {
        this.faults.contain(subject.resource, () => this.#takeHints(subject));
      }
      progress = this.#match(lost, subjects) || sighted.length > 0;
    }
  }

  #isInDiscoveredAccount(subject: Subject): boolean {
    const { account } = this.discovery;
    return account === undefined || (this.book.text(subject, 'account') ?? account) === account;
  }

  #sightIdentified(subjects: readonly Subject[]): Subject[] {
    const keyed = subjects.filter((subject) => !subject.sighting && this.book.key(subject));
    for (const subject of keyed) {
      const bindings = this.#bindings(subject);
      // Pinned, so that the key is the one that was read whatever the reply spells differently.
      for (const [fact, text] of this.book.key(subject) ?? []) subject.given.set(fact, text);
      subject.sighting = this.faults.contain(subject.resource, () => this.#reader.read(subject.kind, bindings)) ?? {
        is: 'missing',
      };
      subject.candidates = [];
    }
    this.book.forget();
    return keyed;
  }

  #match(lost: readonly Subject[], subjects: readonly Subject[]): boolean {
    const taken = new Set(
      subjects.filter(({ sighting }) => sighting).map((one) => claimOf(one.kind, this.book.key(one))),
    );
    const freeAmong = remembered(
      (listing: readonly Candidate[]) => new Listing(listing.filter(({ claim }) => !taken.has(claim))),
    );
    const choices = new Map<string, { subject: Subject; candidate: Candidate }>();
    const contested = new Set<string>();

    for (const subject of lost) {
      const listing = this.faults.contain(subject.resource, () => this.#listing(subject));
      const free = listing && freeAmong(listing);
      if (!free?.candidates.length) continue;
      const narrowed = this.faults.contain(subject.resource, () =>
        narrow({ subject, declared: this.layers.source(subject).fields, facts: this.book.known(subject) }, free),
      );
      if (!narrowed) continue;
      const hinted = this.#followHints(subject, narrowed.candidates);
      const candidates = hinted ?? narrowed.candidates;
      subject.candidates = candidates.map(({ key }) => key);

      const [candidate] = candidates;
      const isSure = candidates.length === 1 && (narrowed.isConclusive || hinted !== undefined);
      if (candidate && isSure && !narrowed.doubtful.has(candidate) && subject.resource.exists.is !== 'unknown') {
        const { claim } = candidate;
        if (choices.has(claim)) contested.add(claim);
        choices.set(claim, { subject, candidate });
      }
    }

    const settled = [...choices].filter(([claim]) => !contested.has(claim)).map(([, choice]) => choice);
    for (const { subject, candidate } of settled) {
      const known = this.#bindings(subject);
      subject.listedFacts = [...candidate.key.keys()].filter((fact) => !known.has(fact));
    }
    for (const { subject, candidate } of settled) {
      for (const [fact, text] of candidate.key) subject.given.set(fact, text);
    }
    this.book.forget();
    return settled.length > 0;
  }

  #followHints(subject: Subject, candidates: readonly Candidate[]): readonly Candidate[] | undefined {
    const hints = [...(this.#hints.get(subject) ?? [])];
    if (hints.length === 0) return undefined;
    // AWS may report an id where the source gave an ARN, as it does for an alias's key.
    const isWholeKey = ({ key }: Candidate, text: string): boolean =>
      key.size === 1 && [...key.values()].includes(text);
    return candidates.filter((one) =>
      hints.every(([fact, text]) => meets(one, hasFact(fact, text)) !== false || isWholeKey(one, text)),
    );
  }

  #takeHints(subject: Subject): void {
    const live = this.layers.live(subject);
    if (live) this.#pair(mapValue(this.layers.source(subject).fields), mapValue(live.fields));
  }

  /** Walks the declared and the live spec side by side, as far as their places certainly correspond. */
  #pair(declared: Value, live: Value | undefined): void {
    const behind = declared.is === 'unknown' && declared.refersTo && this.book.factBehind(declared.refersTo);
    const text = printableText(live);
    if (behind && text !== undefined) {
      const hints = this.#hints.get(behind.subject) ?? new Map<string, string>();
      // Witnesses that disagree rule out every candidate.
      const agreed = (hints.get(behind.fact) ?? text) === text ? text : '';
      this.#hints.set(behind.subject, hints.set(behind.fact, agreed));
    }
    for (const [key, child] of entriesOf(declared)) {
      this.#pair(child, live?.is === 'map' ? live.entries.get(key) : undefined);
    }
    const [ours, theirs] = [itemsOf(declared), itemsOf(live)];
    if (ours[0] && ours.length === 1 && theirs.length === 1) this.#pair(ours[0], theirs[0]);
  }

  #listing(subject: Subject): Candidate[] | undefined {
    const bindings = this.#bindings(subject);
    const id = claimOf(subject.kind, bindings);
    if (!this.#listings.has(id)) {
      const rows = this.#reader.list(subject.kind, bindings);
      this.#listings.set(
        id,
        rows?.flatMap((row) => this.#candidate(subject, row) ?? []),
      );
    }
    return this.#listings.get(id);
  }

  /** Reads a listed resource as a subject with no source, so that its facts and spec come about in the usual way. */
  #candidate(like: Subject, row: Bindings): Candidate | undefined {
    const { kind } = like;
    const key = new Map([...row].filter(([name]) => kind.identity.key.includes(name)));
    if (key.size < kind.identity.key.length) return undefined;

    const sighting = this.#reader.read(kind, row);
    const resource = { ...like.resource, attributes: undefined, deployed: undefined };
    const stranger: Subject = { ...like, resource, given: key, children: [], sighting };
    if (sighting.is === 'missing') return undefined;

    const claim = claimOf(kind, key);
    const live = this.layers.live(stranger);
    const facts = this.book.known(stranger);
    if (!live) {
      // Without the reads, a fact that is built from defaults may be wrong.
      const certain = [...facts].filter(([name]) => key.has(name) || kind.facts[name]?.built === undefined);
      return { key, claim, facts: new Map(certain), spec: undefined, tags: new Map(), hasAllTags: false };
    }
    const tags = valueAt(liveAttributes(stranger), kind.live.tags ?? 'Tags');
    return { key, claim, facts, spec: mapValue(live.fields), tags: tagsIn(tags), hasAllTags: !tags || isKnown(tags) };
  }

  #bindings(subject: Subject): Bindings {
    return this.book.known(subject, [...subject.kind.identity.key, 'region', 'account', 'partition']);
  }
}

function claimOf(kind: Kind, facts: ReadonlyMap<string, string> | undefined): string {
  return JSON.stringify([kind.id, ...[...(facts ?? [])].sort()]);
}
