import { valueAt } from '../../mapping/combine.js';
import type { DoubtContext, Pointer } from '../../mapping/doubt.js';
import { doubtsByField, omissionClasses } from '../../mapping/fields.js';
import { isEmpty, Undecided } from '../../mapping/input.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { Mapper } from '../../mapping/mapper.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import type { Resource } from '../../model/estate.js';
import { mapValue, type Value } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import type { Subject } from '../identify/subject.js';
import type { Finding } from '../plan.js';
import type { Settled } from '../spec/settle.js';
import type { Neighbours } from '../writers/neighbours.js';
import { observe } from './case.js';
import type { SkippedChangers } from './skipped-changers.js';

/** Where the estate is asked about a subject. */
interface Surroundings {
  readonly book: FactBook;
  readonly neighbours: Neighbours;
  readonly changers: SkippedChangers;
}

interface Doubted {
  /** Without the defaults that are in doubt. */
  readonly settled: Settled;
  readonly doubts: readonly Finding[];
}

/** Where AWS, or a resource that is skipped, may have made a field other than the source and state say. */
export function weighDoubts(subject: Subject, settled: Settled, around: Surroundings): Doubted {
  const ofFields = fieldDoubts(subject, settled, around);
  const dropped = new Set(ofFields.flatMap(({ fields }) => fields).filter((field) => settled.assumed.has(field)));
  const doubts = [...ofFields, ...skippedChanger(subject, settled, around)];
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

function fieldDoubts(subject: Subject, settled: Settled, { book, neighbours }: Surroundings): Finding[] {
  const { kind, resource } = subject;
  const unseen = [...doubtsByField(kind)].filter(([field]) => !isSeenInAws(settled, field));
  if (unseen.length === 0) return [];

  const namers = (pointers: readonly Pointer[], other?: Value): Resource[] =>
    pointers.flatMap((pointer) =>
      neighbours
        .of(subject, pointer, other)
        .flatMap(([one]) => (pointer.ifSet === undefined || sets(one, pointer.ifSet) ? one : [])),
    );
  const mapper = new Mapper(kind.crd.spec, book.host(subject, 'source'));
  const context: DoubtContext = {
    ...mapper.context,
    spec: mapper.context.input(mapValue(without(settled.fields, settled.assumed))),
    attributes: mapper.root(resource.attributes ?? resource.deployed ?? mapValue()),
    namerAt: (pointers) => namers(pointers)[0]?.address,
    isNamedAt: (pointers, { value }) => value !== undefined && namers(pointers, value).length > 0,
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

function sets({ attributes, deployed }: Resource, attribute: string): boolean {
  return [attributes, deployed].some((layer) => !isEmpty(valueAt(layer, attribute)));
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
function skippedChanger(subject: Subject, settled: Settled, { changers }: Surroundings): Finding[] {
  const isAtRisk = ([field, omission]: [string, string]): boolean =>
    (omission === 'erased' || omission === 'rewritten') && !isSeenInAws(settled, field);
  if (settled.live || ![...omissionClasses(subject.kind)].some(isAtRisk)) return [];
  const changer = changers.of(subject);
  if (!changer) return [];
  const message = `${changer.address} is skipped, but names this ${subject.kind.name} and may have changed it. ACK would undo that.`;
  return [observe(message, RUN_DISCOVERY)];
}
