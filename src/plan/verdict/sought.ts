import type { Fields } from '../../mapping/map-attributes.js';
import { referencesIn } from '../../model/references.js';
import type { FactBook } from '../identify/facts.js';
import { generatedName } from '../identify/generated-names.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { OutOfScope, Sought } from '../plan.js';
import { writesEnvironment } from '../spec/confidential.js';
import type { SpecViews } from '../spec/views.js';
import type { Selected } from './selection.js';

export function soughtOf(subject: Subject, declared: Fields, book: FactBook): Sought {
  const { resource, kind } = subject;
  const generated = book.key(subject) ? undefined : generatedName(subject);
  return {
    resource,
    kind,
    region: book.text(subject, 'region'),
    account: book.text(subject, 'account'),
    declared,
    facts: book.known(subject),
    keyPrefixes: new Map(generated && kind.identity.key.includes('name') ? [['name', generated.prefix]] : []),
    listedFacts: subject.listedFacts ?? [],
    writesEnvironment: writesEnvironment(subject),
  };
}

export function describeOutOfScope(
  subjects: readonly Subject[],
  selected: readonly Selected[],
  { book, failures }: Survey,
  views: SpecViews,
): OutOfScope[] {
  if (subjects.length === 0) return [];
  const others = new Map<string, Sought>();
  for (const subject of subjects) {
    const sought = failures.contain(subject.resource, () => soughtOf(subject, views.source(subject).fields, book));
    if (sought) others.set(subject.resource.id, sought);
  }

  const needed = referencesIn(selected.flatMap(({ settled }) => [...settled.source.fields.values()]));
  for (const id of needed) {
    // One that only a listing finds is matched by what it refers to in turn, as a subnet is by its VPC.
    const other = others.get(id);
    const isListed = other?.kind.identity.key.some(
      (fact) => !other.facts.has(fact) || other.listedFacts.includes(fact),
    );
    if (other && isListed) for (const next of referencesIn(other.declared.values())) needed.add(next);
  }
  return Array.from(others, ([id, sought]) => ({ ...sought, isNeeded: needed.has(id) }));
}
