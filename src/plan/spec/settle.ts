import { entriesOf, valueAt, withoutPath, withValueAt } from '../../mapping/combine.js';
import {
  awsDefaults,
  harmOf,
  isComparedAsText,
  isReprintedByCli,
  omissionClasses,
  withheldPaths,
} from '../../mapping/fields.js';
import { isEmpty } from '../../mapping/input.js';
import type { Kind } from '../../mapping/kind.js';
import { defaultsFor, type Fields } from '../../mapping/map-attributes.js';
import { contentsOf, isKnown } from '../../model/contents.js';
import { mapValue, type Value } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import type { Subject } from '../identify/subject.js';
import type { Drift } from '../plan.js';
import { guardConfidential, maskConfidential, withoutLearnt } from './confidential.js';
import { type Comparison, confirm } from './confirm.js';
import { differences } from './drift.js';
import type { LogViews } from './observed.js';
import type { SpecView, SpecViews } from './views.js';

/** Who vouches for a field's value, or for its absence. */
type Witness = 'live' | 'log' | 'state' | 'source';

type EvidenceViews = Readonly<Record<Exclude<Witness, 'source'>, SpecView | undefined>>;

const BEST_FIRST = ['live', 'log', 'state'] as const;

export interface Settled {
  readonly fields: Fields;
  readonly witnesses: ReadonlyMap<string, Witness>;
  /** AWS's defaults that were written on the source's word. */
  readonly assumed: Fields;
  readonly drift: readonly Drift[];
  /** Paths that the source sets and that no manifest may hold, with the reason. */
  readonly withheld: ReadonlyMap<string, string>;
  readonly source: SpecView;
  readonly state: SpecView | undefined;
  readonly live: SpecView | undefined;
}

/** Decides each field of the spec. Discovery outranks a controller's log, that state, and state the source. */
export function settle(subject: Subject, views: SpecViews, logs: LogViews, book: FactBook): Settled {
  const { kind, choices } = subject;
  const source = views.source(subject);
  const state = views.state(subject);
  const live = views.live(subject);
  const evidence = { live, log: logs.of(subject), state };
  const host = book.host(subject, 'source');
  const wanted = choices.trustSource || state || live || evidence.log ? awsDefaults(kind) : undefined;
  const defaults: Fields = wanted ? defaultsFor(kind, wanted, source.fields, host) : new Map();

  const fields = new Map<string, Value>();
  const witnesses = new Map<string, Witness>();
  const assumed = new Map<string, Value>();
  const drift: Drift[] = [];

  for (const [field, omission] of omissionClasses(kind)) {
    const declared = withoutLearnt(subject, field, source.fields.get(field), book);
    const witness = witnessFor(field, evidence, omission === 'ignored' || omission === 'identity');
    witnesses.set(field, witness);

    let value: Value | undefined;
    if (witness === 'source') {
      const assumption = choices.trustSource ? defaults.get(field) : undefined;
      // State that cannot vouch for a whole list still knows of items that must not be lost.
      const partial = state?.fields.get(field);
      value = partial ? guardConfidential(subject, field, declared, partial) : (declared ?? assumption);
      if (assumption && value === assumption && omission !== 'withheld') assumed.set(field, assumption);
    } else {
      const deployed = deployedValue(field, evidence[witness], state);
      value = deployed && confirmField(subject, field, declared, deployed, witness);
      const isTracked = omission !== 'withheld' && (declared || omission === 'erased');
      if (isTracked && subject.resource.attributes) {
        drift.push(...driftOf(subject, field, declared ?? defaults.get(field), value));
      }
    }
    if (value) fields.set(field, value);
  }

  const spec = withoutWithheld(kind, withFacts(mapValue(fields), subject, book));
  const withheld = [...withheldPaths(kind)];
  const declaredSpec = mapValue(source.fields);
  return {
    fields: new Map(entriesOf(spec)),
    witnesses,
    assumed,
    drift,
    withheld: new Map(withheld.filter(([path]) => valueAt(declaredSpec, path))),
    source,
    state,
    live,
  };
}

function withoutWithheld(kind: Kind, spec: Value): Value {
  return [...withheldPaths(kind).keys()].reduce(withoutPath, spec);
}

function witnessFor(field: string, evidence: EvidenceViews, needsValue: boolean): Witness {
  for (const witness of BEST_FIRST) {
    const view = evidence[witness];
    const value = view?.fields.get(field);
    if (view?.covers.has(field) && (value ? isKnown(value) : !needsValue)) return witness;
  }
  return 'source';
}

/** AWS knows nothing of secrecy, so what state marks as sensitive stays so when discovery shows it too. */
function deployedValue(field: string, view: SpecView | undefined, state: SpecView | undefined): Value | undefined {
  const value = view?.fields.get(field);
  const stored = state?.fields.get(field);
  return value && stored && contentsOf(stored).secret ? confirm(stored, value, 'text') : value;
}

function confirmField(
  subject: Subject,
  field: string,
  declared: Value | undefined,
  deployed: Value,
  witness: Witness,
): Value {
  const guarded = guardConfidential(subject, field, declared, deployed);
  return confirm(declared, guarded, comparisonOf(subject.kind, field, witness));
}

/** State may hold a document more compactly than it was sent. */
function comparisonOf(kind: Kind, field: string, witness: Witness): Comparison {
  if (!isComparedAsText(kind, field)) return 'meaning';
  return witness === 'state' || isReprintedByCli(kind, field) ? 'reprinted-text' : 'text';
}

function driftOf(subject: Subject, field: string, declared: Value | undefined, deployed: Value | undefined): Drift[] {
  const { kind } = subject;
  const [ours, theirs] = [declared, deployed].map((value) => {
    const shown = value && valueAt(withoutWithheld(kind, mapValue([[field, value]])), field);
    return maskConfidential(subject, field, shown);
  });
  const harm = harmOf(kind, field);
  return differences(field, ours, theirs, kind.crd.spec.properties?.[field]).map((one) => ({ ...one, harm }));
}

/** A name that the source leaves to the IaC tool is known only as a fact. The spec must hold it exactly. */
function withFacts(spec: Value, subject: Subject, book: FactBook): Value {
  let result = spec;
  for (const [name, { spec: path, built }] of Object.entries(subject.kind.facts)) {
    // One item cannot stand for the list that it was read from.
    if (path === undefined || /\.\d/.test(path)) continue;
    const current = valueAt(result, path);
    const isKey = subject.kind.identity.key.includes(name);
    const isMissing = current ? current.is === 'unknown' : built === undefined || isKey;
    if (!isMissing && !(isKey && subject.given.has(name))) continue;

    const fact = book.fact(subject, name);
    // An optional part of a key, such as a record's set identifier, is empty when there is none.
    if (fact.is !== 'unknown' && !isEmpty(fact)) result = withValueAt(result, path, confirm(current, fact, 'meaning'));
  }
  return result;
}
