import { readTemplate } from '../../mapping/template.js';
import { locationIn } from '../../model/environment.js';
import { givenFor } from '../../model/estate.js';
import { stringValue } from '../../model/value.js';
import type { FactBook } from './facts.js';
import { factsByHand, givenFacts } from './given.js';
import type { Subject } from './subject.js';

/**
 * How an identifier from `ack-adopt.yaml` departs from what source and state say, in words that can follow "The
 * identifier". Undefined if it does not, or if discovery found the resource under it.
 */
export function contradictionIn(subject: Subject, book: FactBook): string | undefined {
  const { resource, kind, source, choices, discovered } = subject;
  const byHand = givenFor(resource, choices.identifiers);
  if (byHand === undefined || !source || discovered?.is === 'found') return undefined;
  const handed = factsByHand({ kind, source }, byHand);
  if (!handed) return undefined;

  const deployed = givenFacts(resource, { kind, source }, undefined).facts;
  const unaided: Subject = { resource, kind, source, choices, given: deployed };
  const unaidedBook = book.with([unaided]);
  const own = (fact: string): string | undefined => unaidedBook.text(unaided, fact);
  const witness = (fact: string): string => (deployed.has(fact) ? 'what is deployed' : 'the source');

  for (const [fact, { spec }] of Object.entries(kind.facts)) {
    // A fact that is only built from others may rest on a default.
    if (spec === undefined && !(deployed.has(fact) && handed.has(fact))) continue;
    const [theirs, ours] = [book.text(subject, fact), own(fact)];
    if (theirs && ours && theirs !== ours) return `gives the ${fact} ${theirs}, but ${witness(fact)} has ${ours}`;
  }
  for (const [fact, text] of handed) {
    if (deployed.get(fact) === text) continue;
    const { built } = kind.facts[fact] ?? {};
    const parts = built === undefined ? undefined : readTemplate(built, text);
    const inArn = locationIn(stringValue(text));
    for (const place of kind.foundInAnyRegion ? (['account'] as const) : (['account', 'region'] as const)) {
      const [theirs, ours] = [inArn[place] ?? parts?.get(place), own(place)];
      if (theirs && ours && theirs !== ours) return `is in the ${place} ${theirs}, but the resource is in ${ours}`;
    }
    const name = built && parts?.has('name') ? own('name') : undefined;
    if (
      built &&
      name &&
      !readTemplate(
        built.replace('{name}', () => name),
        text,
      )
    ) {
      return `does not have the name ${name}, which ${witness('name')} has`;
    }
  }
  return undefined;
}
