import { entriesOf } from '../../mapping/combine.js';
import type { Leftover } from '../../mapping/leftovers.js';
import { addTo } from '../../model/collections.js';
import type { Resource, Skip } from '../../model/estate.js';
import { referencesIn } from '../../model/references.js';
import { mapValue } from '../../model/value.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { PlanOptions } from '../options.js';
import type { Finding } from '../plan.js';
import { unknownFields, withinSchema } from '../spec/cluster-crds.js';
import { LogViews } from '../spec/observed.js';
import { type Settled, settle } from '../spec/settle.js';
import type { SpecViews } from '../spec/views.js';
import { Neighbours } from '../writers/neighbours.js';
import { type OtherWriters, otherWritersOf } from '../writers/other-writers.js';
import { skipIfAwsOwned } from './aws-owned.js';
import { type CheckResults, runChecks } from './checks.js';
import { weighDoubts } from './doubts.js';
import { SkippedChangers } from './skipped-changers.js';
import { alreadyAdopted, duplicateOf, lacksCrd, OUT_OF_SCOPE, UNREAD } from './skips.js';

/** A subject that gets an ACK object. */
export interface Selected {
  readonly subject: Subject;
  readonly settled: Settled;
  readonly checks: CheckResults;
  readonly writers: OtherWriters;
  readonly doubts: readonly Finding[];
  /** Fields that were dropped from its spec. */
  readonly omitted: readonly Leftover[];
  /** Spec paths that the cluster's CRD has, and its Kind does not know. */
  readonly newFields: readonly string[];
}

export interface Selection {
  readonly selected: readonly Selected[];
  readonly skipped: ReadonlyMap<string, Skip>;
  /** By resource id: the later resources that name the same thing in AWS. */
  readonly duplicates: ReadonlyMap<string, readonly Resource[]>;
}

/** Settles each subject's spec, and sets aside those that are out of scope, unsafe, or another's double. */
export function select(
  survey: Survey,
  views: SpecViews,
  options: PlanOptions,
  isInScope: (resource: Resource) => boolean,
): Selection {
  const { book } = survey;
  const logs = new LogViews(options.observations, book);
  const referrers = referrerTypes(survey);
  const neighbours = new Neighbours(book);
  const around = { book, neighbours, changers: new SkippedChangers(survey) };
  const selected: Selected[] = [];
  const skipped = new Map<string, Skip>();
  const duplicates = new Map<string, Resource[]>();
  const claims = new Map<string, Selected[]>();

  function consider(subject: Subject): Selected | Skip {
    const { kind, resource } = subject;
    if (!isInScope(resource)) return OUT_OF_SCOPE;
    if (options.earlier.unread.has(resource.deployment) && !survey.recall.earlier.has(resource.id)) return UNREAD;
    const crd = options.clusterCrds?.find((facts) => facts.service === kind.service && facts.kind === kind.name);
    if (options.clusterCrds && !crd) return lacksCrd(kind.id);

    const awsOwned = skipIfAwsOwned(subject, book);
    if (awsOwned) return awsOwned;
    const owner = resource.selected?.owner;
    // ACK's tags are this folder's own if they came after its object did.
    const earlier = survey.recall.earlier.get(resource.id);
    if (owner && !(owner.isAck && (earlier?.isPermanent || earlier?.wasDiscovered))) return owner;

    let { settled, doubts } = weighDoubts(subject, settle(subject, views, logs, book), around);
    const writers = otherWritersOf(subject, settled, survey, neighbours);
    const checks = runChecks(subject, settled.fields, book, () => referrers(resource.id), writers);
    if (checks.skip) return checks.skip;

    const lacking = new Set<string>();
    if (crd) {
      const spec = withinSchema(mapValue(settled.fields), crd.spec, lacking);
      settled = { ...settled, fields: new Map(entriesOf(spec)) };
    }
    const omitted = [
      ...settled.withheld,
      ...Array.from(lacking, (path) => [path, "The cluster's controller is too old to have this field."] as const),
    ].map(([path, reason]): Leftover => ({ attribute: `spec.${path}`, is: 'noField', reason, at: resource.at }));
    return {
      subject,
      settled,
      checks,
      writers,
      doubts,
      omitted,
      newFields: crd ? unknownFields(crd.spec, kind.crd.spec) : [],
    };
  }

  for (const subject of book.subjects.values()) {
    const outcome = survey.failures.contain(subject.resource, () => consider(subject));
    if (!outcome) continue;
    if ('reason' in outcome) {
      skipped.set(subject.resource.id, outcome);
      continue;
    }
    const rival = survey.recall.rivals.get(subject.resource.id);
    if (rival) {
      const holder = rival.subject?.resource;
      if (holder) addTo(duplicates, holder.id, subject.resource);
      skipped.set(
        subject.resource.id,
        holder ? duplicateOf(holder, subject.resource, subject.kind.name) : alreadyAdopted(rival.object),
      );
      continue;
    }
    const claim = claimOf(subject, survey);
    const namesakes = claim === undefined ? [] : (claims.get(claim) ?? []);
    const first = namesakes.find((other) => book.mayShareHome(subject, other.subject));
    if (first) {
      addTo(duplicates, first.subject.resource.id, subject.resource);
      skipped.set(subject.resource.id, duplicateOf(first.subject.resource, subject.resource, subject.kind.name));
    } else {
      selected.push(outcome);
      if (claim !== undefined) addTo(claims, claim, outcome);
    }
  }
  return { selected, skipped, duplicates };
}

function claimOf(subject: Subject, { book }: Survey): string | undefined {
  const { kind, resource } = subject;
  const key = resource.exists.is === 'unknown' ? undefined : book.key(subject);
  return key && JSON.stringify([kind.id, ...key.values()]);
}

/** Few Kinds ask who refers to them, so the index is built on first use. */
function referrerTypes({ book }: Survey): (id: string) => ReadonlySet<string> {
  let index: Map<string, Set<string>> | undefined;
  return (id) => {
    if (!index) {
      index = new Map();
      for (const { attributes, type } of book.resources.values()) {
        for (const target of referencesIn(attributes ? [attributes] : [])) {
          index.set(target, (index.get(target) ?? new Set()).add(type));
        }
      }
    }
    return index.get(id) ?? new Set();
  };
}
