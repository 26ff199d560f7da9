import { valueAt } from '../../mapping/combine.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { tagsIn } from '../../mapping/tags.js';
import { type Discovery, discoveryIn, NO_DISCOVERY } from '../../model/aws-call.js';
import { addTo, remembered } from '../../model/collections.js';
import { isKnown } from '../../model/contents.js';
import { mapValue } from '../../model/value.js';
import type { Failures } from '../failures.js';
import type { FactBook } from './facts.js';
import { followHints, type Hint, hintsIn } from './hints.js';
import { type Candidate, Listing } from './listing.js';
import { type Bindings, LiveReader } from './live-reader.js';
import { narrow } from './match.js';
import { liveAttributes, type Subject } from './subject.js';

/** A subject's spec as its source declares it, and as AWS shows it. */
export interface SpecReader {
  source(subject: Subject): { readonly fields: Fields };
  live(subject: Subject): { readonly fields: Fields } | undefined;
}

/** The resources that might be a subject, and the one that is, if that is certain. */
interface Match {
  readonly subject: Subject;
  readonly candidates: readonly Candidate[];
  readonly chosen: Candidate | undefined;
}

/** Finds subjects in what discovery saved. It goes round in rounds, since a subnet is found by its VPC's id. */
export class DiscoveryMatcher {
  readonly #readerOf = remembered((discovery: Discovery) => new LiveReader(discovery));
  readonly #listings = new Map<string, Candidate[] | undefined>();

  constructor(
    private readonly discovery: Discovery,
    private readonly specsOf: (book: FactBook) => SpecReader,
    private readonly failures: Failures,
  ) {}

  /** The book with all that discovery adds to it. */
  identify(declared: FactBook): FactBook {
    const ids = [...declared.subjects.values()]
      .filter((subject) => this.#resultsFor(subject, declared) !== NO_DISCOVERY)
      .map(({ resource }) => resource.id);
    const subjectsIn = ({ subjects }: FactBook): Subject[] => ids.flatMap((id) => subjects.get(id) ?? []);
    const hints = new Map<string, Hint[]>();

    for (let book = declared; ; ) {
      const read = this.#readIdentified(subjectsIn(book), book);
      book = book.with(read);
      const subjects = subjectsIn(book);
      if (subjects.every(({ discovered }) => discovered)) return book;

      for (const hint of this.#hintsFrom(read, book)) addTo(hints, hint.resourceId, hint);
      const matches = withoutContested(this.#match(subjects, hints, book));
      book = book.with(matches.map((match) => matched(match, book)));
      if (read.length === 0 && !matches.some(({ chosen }) => chosen)) return book;
    }
  }

  #resultsFor(subject: Subject, book: FactBook): Discovery {
    return discoveryIn(this.discovery, book.text(subject, 'account'));
  }

  #readerFor(subject: Subject, book: FactBook): LiveReader {
    return this.#readerOf(this.#resultsFor(subject, book));
  }

  /** One name in two accounts is two resources. */
  #claim(subject: Subject, book: FactBook, facts: ReadonlyMap<string, string> | undefined): string {
    return JSON.stringify([subject.kind.id, this.#resultsFor(subject, book).account, ...[...(facts ?? [])].sort()]);
  }

  #readIdentified(subjects: readonly Subject[], book: FactBook): Subject[] {
    return subjects.flatMap((subject) => {
      const key = subject.discovered ? undefined : book.key(subject);
      if (!key) return [];
      const bindings = bindingsOf(subject, book);
      const discovered = this.failures.contain(subject.resource, () =>
        this.#readerFor(subject, book).read(subject.kind, bindings),
      );
      // The key is pinned, so that it is the one that was read whatever the reply spells differently.
      const given = new Map([...subject.given, ...key]);
      return [{ ...subject, given, discovered: discovered ?? { is: 'missing' }, candidates: [] }];
    });
  }

  #hintsFrom(subjects: readonly Subject[], book: FactBook): Hint[] {
    const specs = this.specsOf(book);
    function hintsOf(subject: Subject): Hint[] {
      const live = specs.live(subject);
      return live ? hintsIn(mapValue(specs.source(subject).fields), mapValue(live.fields), book) : [];
    }
    return subjects.flatMap((subject) => this.failures.contain(subject.resource, () => hintsOf(subject)) ?? []);
  }

  #match(subjects: readonly Subject[], hints: ReadonlyMap<string, readonly Hint[]>, book: FactBook): Match[] {
    const specs = this.specsOf(book);
    const taken = new Set(subjects.filter((one) => one.discovered).map((one) => this.#claim(one, book, book.key(one))));
    const freeAmong = remembered(
      (listing: readonly Candidate[]) => new Listing(listing.filter(({ claim }) => !taken.has(claim))),
    );

    const matchOne = (subject: Subject): Match | undefined => {
      const listing = this.#listing(subject, book, specs);
      const free = listing && freeAmong(listing);
      if (!free?.candidates.length) return undefined;
      const narrowed = narrow({ subject, declared: specs.source(subject).fields, facts: book.known(subject) }, free);
      const hinted = followHints(subject, narrowed.candidates, hints);
      const candidates = hinted ?? narrowed.candidates;

      const [first] = candidates;
      const isAlone = candidates.length === 1 && (narrowed.isConclusive || hinted !== undefined);
      const isSure = first && isAlone && !narrowed.doubtful.has(first) && subject.resource.exists.is !== 'unknown';
      return { subject, candidates, chosen: isSure ? first : undefined };
    };
    return subjects
      .filter(({ discovered }) => !discovered)
      .flatMap((subject) => this.failures.contain(subject.resource, () => matchOne(subject)) ?? []);
  }

  #listing(subject: Subject, book: FactBook, specs: SpecReader): Candidate[] | undefined {
    const bindings = bindingsOf(subject, book);
    const id = this.#claim(subject, book, bindings);
    if (!this.#listings.has(id)) {
      const rows = this.#readerFor(subject, book).list(subject.kind, bindings);
      const candidates = rows?.flatMap((row) => this.#candidate(subject, row, book, specs) ?? []);
      this.#listings.set(id, candidates);
    }
    return this.#listings.get(id);
  }

  /** Reads a listed resource as a subject with no source, so that its facts and spec come about in the usual way. */
  #candidate(like: Subject, row: Bindings, book: FactBook, specs: SpecReader): Candidate | undefined {
    const { kind, choices } = like;
    const key = new Map([...row].filter(([name]) => kind.identity.key.includes(name)));
    if (key.size < kind.identity.key.length) return undefined;
    const discovered = this.#readerFor(like, book).read(kind, row);
    if (discovered.is === 'missing') return undefined;

    const resource = { ...like.resource, attributes: undefined, deployed: undefined };
    const listed: Subject = { resource, kind, choices, given: key, discovered };
    const claim = this.#claim(like, book, key);
    const live = specs.live(listed);
    const facts = book.known(listed);
    if (!live) {
      // Without the reads, a fact that is built from defaults may be wrong.
      const certain = [...facts].filter(([name]) => key.has(name) || kind.facts[name]?.built === undefined);
      return { key, claim, facts: new Map(certain), spec: undefined, tags: new Map(), hasAllTags: false };
    }
    const tags = valueAt(liveAttributes(listed), kind.live.tags ?? 'Tags');
    return { key, claim, facts, spec: mapValue(live.fields), tags: tagsIn(tags), hasAllTags: !tags || isKnown(tags) };
  }
}

/** A resource that two subjects chose is neither's. */
function withoutContested(matches: readonly Match[]): Match[] {
  const choosers = new Map<string, Match[]>();
  for (const match of matches) if (match.chosen) addTo(choosers, match.chosen.claim, match);
  return matches.map((match) =>
    match.chosen && choosers.get(match.chosen.claim)?.length !== 1 ? { ...match, chosen: undefined } : match,
  );
}

function matched({ subject, candidates, chosen }: Match, book: FactBook): Subject {
  const narrowed = { ...subject, candidates: candidates.map(({ key }) => key) };
  if (!chosen) return narrowed;
  const known = bindingsOf(subject, book);
  const listedFacts = [...chosen.key.keys()].filter((fact) => !known.has(fact));
  return { ...narrowed, given: new Map([...subject.given, ...chosen.key]), listedFacts };
}

function bindingsOf(subject: Subject, book: FactBook): Bindings {
  return book.known(subject, [...subject.kind.identity.key, 'region', 'account', 'partition']);
}
