import type { DoubtContext } from '../../mapping/doubt.js';
import { doubtsByField, omissionClasses } from '../../mapping/fields.js';
import { Undecided } from '../../mapping/input.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { Mapper } from '../../mapping/mapper.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { mapValue } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import type { Subject } from '../identify/subject.js';
import type { Finding } from '../plan.js';
import type { Settled } from '../spec/settle.js';
import { observe } from './case.js';
import type { Namers } from './namers.js';

interface Doubted {
  /** Without the defaults that are in doubt. */
  readonly settled: Settled;
  readonly doubts: readonly Finding[];
}

/** Where AWS, or a resource that is skipped, may have made a field other than the source and state say. */
export function weighDoubts(subject: Subject, settled: Settled, namers: Namers, book: FactBook): Doubted {
  const ofFields = fieldDoubts(subject, settled, namers, book);
  const dropped = new Set(ofFields.flatMap(({ fields }) => fields).filter((field) => settled.assumed.has(field)));
  const doubts = [...ofFields, ...skippedChanger(subject, settled, namers)];
  if (dropped.size === 0) return { settled, doubts };
  const [fields, assumed] = [without(settled.fields, dropped), without(settled.assumed, dropped)];
  return { settled: { ...settled, fields, assumed }, doubts };
}

function without(fields: Fields, names: Pick<ReadonlySet<string>, 'has'>): Fields {
  return new Map([...fields].filter(([field]) => !names.has(field)));
}

function isSeenInAws({ witnesses }: Settled, field: string): boolean {
  return witnesses.get(field) === 'live' || witnesses.get(field) === 'log';
}

function fieldDoubts(subject: Subject, settled: Settled, namers: Namers, book: FactBook): Finding[] {
  const { kind, resource } = subject;
  const unseen = [...doubtsByField(kind)].filter(([field]) => !isSeenInAws(settled, field));
  if (unseen.length === 0) return [];

  const mapper = new Mapper(kind.crd.spec, book.host(subject, 'source'));
  const context: DoubtContext = {
    ...mapper.context,
    spec: mapper.context.input(mapValue(without(settled.fields, settled.assumed))),
    attributes: mapper.root(resource.attributes ?? resource.deployed ?? mapValue()),
    namerAt: (pointers) => namers.namerAt(pointers, subject)?.address,
    isNamedAt: (pointers, { value }) => value !== undefined && namers.isNamedAt(pointers, value),
  };
  return unseen.flatMap(([field, doubts]) => {
    const input = context.spec.member(field);
    // The verdict already speaks of a field that is unknown.
    if (input.value?.is === 'unknown') return [];
    return doubts.flatMap((doubt) => {
      const reason = decided(() => doubt(input, context));
      return reason ? observe(`${field} is not settled. ${reason}`, RUN_DISCOVERY, [field]) : [];
    });
  });
}

function decided(doubt: () => string | undefined): string | undefined {
  try {
    return doubt();
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    return `What AWS has there cannot be told, because ${error.value.why.message}.`;
  }
}

/** There is no telling which field it changes, so AWS must have shown every one that the controller would reset. */
function skippedChanger(subject: Subject, settled: Settled, namers: Namers): Finding[] {
  const isAtRisk = ([field, omission]: [string, string]): boolean =>
    (omission === 'erased' || omission === 'rewritten') && !isSeenInAws(settled, field);
  if (settled.live || ![...omissionClasses(subject.kind)].some(isAtRisk)) return [];
  const changer = namers.skippedChangerOf(subject);
  if (!changer) return [];
  const message = `${changer.address} is skipped, but names this ${subject.kind.name} and may have changed it. ACK would undo that.`;
  return [observe(message, RUN_DISCOVERY)];
}
