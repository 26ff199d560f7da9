import { discoveryIn } from '../../model/aws-call.js';
import { referencesIn } from '../../model/references.js';
import { ignoredDriftText } from '../ack-document.js';
import { arrangeDependencies } from '../arrange/dependencies.js';
import type { Grouping } from '../arrange/grouping.js';
import { tierOf } from '../arrange/order.js';
import { commandFor } from '../identify/command.js';
import type { Survey } from '../identify/survey.js';
import type { PlanOptions } from '../options.js';
import type { AckObject } from '../plan.js';
import type { SpecViews } from '../spec/views.js';
import { ignoredDriftOf } from '../writers/other-writers.js';
import { blockersOf } from './blockers.js';
import { verdictOf } from './findings.js';
import { type Judged, judgeAll } from './judge.js';
import type { Selection } from './selection.js';
import { soughtOf } from './sought.js';

/** Gives each selected subject its object, in the order to apply them. */
export function buildObjects(
  selection: Selection,
  survey: Survey,
  views: SpecViews,
  grouping: Grouping,
  { earlier: earlierRuns, discovery, promotesNothing }: PlanOptions,
): AckObject[] {
  const { judged, heldBack } = judgeAll(selection, survey, views, grouping, earlierRuns);
  const blockers = blockersOf(
    judged,
    survey,
    (subject) => discoveryIn(discovery, survey.book.text(subject, 'account')).account !== undefined,
  );
  const dependencies = arrangeDependencies(
    selection.selected.map(({ subject: { resource }, settled }) => ({
      id: resource.id,
      references: referencesIn(settled.source.fields.values()),
      explicit: resource.dependsOn,
    })),
  );

  return judged
    .flatMap((one): AckObject[] => {
      const { resource } = one.selected.subject;
      const described = survey.failures.contain(resource, () => describe(one, survey));
      if (!described) return [];
      const namespace = grouping.namespaces.get(resource.id);
      const earlier = survey.recall.earlier.get(resource.id);
      // The gate has seen neither another namespace, which may be another account's, nor other fields being ignored.
      const isPromoted =
        earlier?.isPromoted === true &&
        earlier.namespace === namespace &&
        earlier.ignoredDrift === ignoredDriftText(described);
      const place = {
        namespace,
        isWritable: described.verdict === 'ready' && (isPromoted || !(earlierRuns.isGated || promotesNothing)),
        name: grouping.names.get(resource.id) ?? '',
        isHeldBack: heldBack.has(resource.id),
        blockers: blockers.get(resource.id) ?? [],
        ...(dependencies.get(resource.id) ?? { dependsOn: [], awaits: new Set<string>(), wave: 1 }),
      };
      return [{ ...described, ...place }];
    })
    .sort((a, b) => a.wave - b.wave || tierOf(a.kind) - tierOf(b.kind));
}

function describe(
  { selected: { subject, settled, writers }, spec, findings }: Judged,
  survey: Survey,
): Omit<AckObject, 'name' | 'namespace' | 'isWritable' | 'isHeldBack' | 'blockers' | 'dependsOn' | 'awaits' | 'wave'> {
  const { book } = survey;
  const { kind, discovered } = subject;
  const sought = soughtOf(subject, settled.source.fields, book);
  const { facts } = sought;
  const annotation = Object.entries(kind.identity.adoptionFields ?? {});
  let evidence: AckObject['evidence'] = settled.state ? 'state' : 'source';
  if (settled.live) evidence = 'discovery';

  return {
    ...sought,
    verdict: verdictOf(findings),
    findings,
    spec,
    fields: settled.fields,
    adoptionFields:
      annotation.length > 0 && annotation.every(([, fact]) => facts.has(fact))
        ? Object.fromEntries(annotation.map(([name, fact]) => [name, facts.get(fact) ?? '']))
        : undefined,
    ignoredDrift: ignoredDriftOf(writers),
    evidence,
    drift: settled.drift,
    command: commandFor(subject, settled.fields, book),
    candidates: subject.candidates ?? [],
    unanswered: discovered && discovered.is !== 'missing' ? discovered.unanswered : [],
  };
}
