import { addTo, groupBy } from '../../model/collections.js';
import type { Resource, Skip } from '../../model/estate.js';
import { printableText } from '../../model/value.js';
import { identityOf } from '../earlier.js';
import type { Failures } from '../failures.js';
import { FactBook } from './facts.js';
import type { Subject } from './subject.js';

/** There is no source to trust, so no default may be assumed. An identifier that the user gave outranks the selection's. */
export function asSelected(subject: Subject, isGivenByHand: boolean): Subject {
  const [own, found] = [subject.given, subject.resource.selected?.facts ?? []];
  const given = new Map(isGivenByHand ? [...found, ...own] : [...own, ...found]);
  return { ...subject, given, choices: { ...subject.choices, trustSource: false } };
}

/**
 * Joins what was selected in AWS to what the code declares. Code outranks a selection, and an earlier selection a later
 * one, so that no resource gets two objects. `hasBlindSpot` says that some code was not read.
 */
export function withSelected(
  declared: FactBook,
  selected: FactBook,
  hasBlindSpot: boolean,
  failures: Failures,
): FactBook {
  const subjects = new Map(declared.subjects);
  const resources = new Map(declared.resources);
  const holders = new Holders(declared);
  const unidentified = groupBy(
    [...declared.subjects.values()].filter((subject) => marksOf(subject, declared).length === 0),
    ({ kind }) => kind,
  );

  for (const resource of declared.resources.values()) {
    if (!resource.selected) continue;
    const subject = selected.subjects.get(resource.id);
    const holder = holders.of(resource, subject && { subject, book: selected });
    const rivals = (subject && unidentified.get(subject.kind)) ?? [];
    const near = rivals.filter((rival) => subject && selected.mayShareHome(subject, rival, declared));
    const claimant = subject && near.find((rival) => isCandidate(subject, rival, selected));
    const manager = holder ?? claimant?.resource;
    if (manager) {
      const skip = holder ? heldBy(holder) : mayBeHeldBy(manager);
      const declaredBy = manager.selected ? undefined : manager.address;
      resources.set(resource.id, {
        ...resource,
        skip,
        selected: { ...resource.selected, owner: undefined, declaredBy },
      });
    } else if (subject) {
      const unsought = near.find(({ candidates }) => candidates === undefined)?.resource.address;
      let codeDoubt = unsought && `${unsought} has not been identified, and may be this ${subject.kind.name}.`;
      if (hasBlindSpot) codeDoubt ||= 'Part of the scanned code could not be read, and may declare it.';
      subjects.set(resource.id, { ...subject, mayBeDeclared: codeDoubt });
      holders.add({ subject, book: selected });
    }
  }
  return new FactBook(subjects, resources, failures);
}

interface Known {
  readonly subject: Subject;
  readonly book: FactBook;
}

/** The resources that stand for something in AWS already. */
class Holders {
  readonly #byMark = new Map<string, Known[]>();
  readonly #byArn = new Map<string, Resource>();

  constructor(book: FactBook) {
    for (const subject of book.subjects.values()) this.add({ subject, book });
    // A type with no Kind is known only by the ARN in its state.
    for (const resource of book.resources.values()) {
      const arn = printableText(resource.deployed?.entries.get('arn'));
      if (arn && !book.subjects.has(resource.id)) this.#byArn.set(arn, resource);
    }
  }

  add(known: Known): void {
    for (const mark of marksOf(known.subject, known.book)) addTo(this.#byMark, mark, known);
  }

  of({ selected }: Resource, known: Known | undefined): Resource | undefined {
    const marks = known ? marksOf(known.subject, known.book) : [];
    const alike = marks.flatMap((mark) => this.#byMark.get(mark) ?? []);
    const holder = alike.find((other) => known?.book.mayShareHome(known.subject, other.subject, other.book));
    return holder?.subject.resource ?? this.#byArn.get(selected?.arn ?? '');
  }
}

/** Its key and its ARN, secret or not. Nothing if its key is not known. */
function marksOf(subject: Subject, book: FactBook): string[] {
  const { kind, discovered } = subject;
  const textOf = (name: string): string[] => {
    const value = book.fact(subject, name);
    return value.is === 'string' ? [value.value] : [];
  };
  const key = kind.identity.key.flatMap((fact) => textOf(fact).map((text) => [fact, text] as const));
  const identity = identityOf(kind, new Map(key));
  if (identity === undefined) return [];
  return [identity, ...(kind.facts.arn && discovered?.is !== 'missing' ? textOf('arn') : [])];
}

function isCandidate(subject: Subject, { candidates = [] }: Subject, book: FactBook): boolean {
  return candidates.some((key) => [...key].every(([fact, text]) => book.text(subject, fact) === text));
}

function heldBy({ address, deployment, selected }: Resource): Skip {
  const reason = selected
    ? `It is the same resource as ${address} of ${deployment}.`
    : `The IaC declares it as ${address}, in ${deployment}.`;
  return { reason, alternative: 'See that entry. One resource gets one object.' };
}

function mayBeHeldBy({ address, deployment }: Resource): Skip {
  return {
    reason: `It is a candidate for ${address}, in ${deployment}, which discovery could not identify.`,
    alternative: 'Give that resource its state, or its identifier in ack-adopt.yaml.',
  };
}
