import type { Kind } from '../../mapping/kind.js';
import type { JsonObject } from '../../model/json.js';
import type { Reference } from '../../model/value.js';
import type { Grouping } from '../arrange/grouping.js';
import type { Earlier } from '../earlier.js';
import { contradictionIn } from '../identify/contradiction.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { Finding } from '../plan.js';
import { printableSpec, type ReferenceTarget } from '../spec/printable.js';
import type { SpecViews } from '../spec/views.js';
import { observe } from './case.js';
import { findingsFor, verdictOf } from './findings.js';
import type { Selected, Selection } from './selection.js';
import { namespaceFindings } from './shared-namespaces.js';

export interface Judged {
  readonly selected: Selected;
  readonly spec: JsonObject;
  readonly findings: readonly Finding[];
  /** The ids of the resources whose objects its `*Ref` fields name. */
  readonly pointsTo: ReadonlySet<string>;
}

interface Judgement {
  readonly judged: readonly Judged[];
  /** The ids of the resources whose objects are not to be applied. */
  readonly heldBack: ReadonlySet<string>;
}

const HELD_WITH_INSTANCE = observe(
  'Another member of its graph instance needs discovery, which holds the whole instance back.',
  'Settle that member, or pass --flat.',
);

/** Gives each selected subject its printable spec and its findings, and says once which objects are held back. */
export function judgeAll(
  selection: Selection,
  survey: Survey,
  views: SpecViews,
  grouping: Grouping,
  earlier: Earlier,
): Judgement {
  const inNamespace = namespaceFindings(selection, survey, grouping, earlier);
  const judge = judgeWith(selection, survey, views, grouping);
  const alone = selection.selected.flatMap(
    (one) => survey.failures.contain(one.subject.resource, () => judge(one, new Set())) ?? [],
  );
  const idOf = ({ selected }: Judged): string => selected.subject.resource.id;
  const blocked = new Set(alone.filter(({ findings }) => verdictOf(findings) === 'needs-discovery').map(idOf));
  const instances = Array.from(grouping.members.values(), (members) => members.map(({ resource }) => resource.id));
  const heldBack = new Set([...blocked, ...instances.filter((ids) => ids.some((id) => blocked.has(id))).flat()]);
  const holders = new Map(
    instances.flatMap((ids) => {
      const why = {
        cause: 'computed',
        message: 'another member needs discovery',
        waitsFor: ids.filter((id) => blocked.has(id)),
      } as const;
      const finding: Finding = { ...HELD_WITH_INSTANCE, why };
      return ids.flatMap((id) => (why.waitsFor.length > 0 && !blocked.has(id) ? [[id, finding] as const] : []));
    }),
  );

  const judged = alone.map((first) => {
    // A `*Ref` to an object that is not applied never resolves.
    const one = [...first.pointsTo].some((id) => heldBack.has(id)) ? judge(first.selected, heldBack) : first;
    const held = holders.get(idOf(one));
    return { ...one, findings: [...(held ? [held] : []), ...one.findings, ...inNamespace(one.selected.subject)] };
  });
  return { judged, heldBack };
}

function judgeWith(
  { duplicates }: Selection,
  survey: Survey,
  views: SpecViews,
  { names, namespaces }: Grouping,
): (selected: Selected, heldBack: ReadonlySet<string>) => Judged {
  const { book, folds, hasBlindSpot } = survey;
  const contestedByKind = new Map<Kind, Map<string, string>>();

  return (selected, heldBack) => {
    const { subject, settled, checks, writers } = selected;
    const { kind, resource } = subject;
    const pointsTo = new Set<string>();

    function targetOf(reference: Reference): ReferenceTarget | undefined {
      const target = book.subjects.get(reference.resource);
      const name = names.get(reference.resource);
      if (!target || name === undefined) return undefined;
      const { address } = target.resource;
      const waitsFor = heldBack.has(reference.resource) ? [reference.resource] : undefined;
      // ACK has announced that it will refuse these by default. Once the literal is known, that is written instead.
      if (namespaces.get(reference.resource) !== namespaces.get(resource.id)) {
        const message = `it refers to ${address} in another namespace, where no *Ref may lead`;
        return { kind: target.kind, from: undefined, unsettled: { cause: 'computed', message, waitsFor } };
      }
      pointsTo.add(reference.resource);
      const message = `it refers to ${address}, which needs discovery`;
      return { kind: target.kind, from: { name }, unsettled: waitsFor && { cause: 'computed', message, waitsFor } };
    }

    const contested = contestedByKind.get(kind) ?? contestedFields(subject, survey, views);
    contestedByKind.set(kind, contested);
    const { spec, gaps } = printableSpec(kind, settled.fields, targetOf);
    const findings = findingsFor({
      subject,
      children: folds.childrenOf(subject),
      deployment: survey.deployments.get(resource.deployment),
      key: new Map(kind.identity.key.map((fact) => [fact, book.fact(subject, fact)])),
      region: book.fact(subject, 'region'),
      contradiction: contradictionIn(subject, book),
      settled,
      spec,
      gaps,
      checks,
      newFields: selected.newFields,
      writers,
      doubts: selected.doubts,
      contested,
      duplicates: duplicates.get(resource.id) ?? [],
      hasBlindSpot,
      earlier: survey.recall.earlier.get(resource.id),
    });
    return { selected, spec, findings, pointsTo };
  };
}

/** By field, the address of the first child without a parent that might write to it. */
function contestedFields(subject: Subject, { folds }: Survey, views: SpecViews): Map<string, string> {
  const contested = new Map<string, string>();
  for (const child of folds.unplacedOf(subject.kind).toReversed()) {
    for (const field of views.fieldsOfChild(subject, child)) contested.set(field, child.resource.address);
  }
  return contested;
}
