import type { Kind } from '../../mapping/kind.js';
import type { JsonObject } from '../../model/json.js';
import type { Reference } from '../../model/value.js';
import type { Grouping } from '../arrange/grouping.js';
import { referencesIn, tierOf, wavesOf } from '../arrange/order.js';
import { commandFor } from '../identify/command.js';
import { generatedName } from '../identify/generated-names.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { AckObject, Finding } from '../plan.js';
import { writesEnvironment } from '../spec/confidential.js';
import { printableSpec, type ReferenceTarget } from '../spec/printable.js';
import { findingsFor, observe, verdictOf } from './findings.js';
import type { Selected } from './selection.js';

interface Judged extends Pick<Selected, 'subject' | 'settled'> {
  readonly spec: JsonObject;
  readonly findings: readonly Finding[];
}

/** Gives each selected subject its printable spec, its verdict and its place in the order. */
export function buildObjects(selected: readonly Selected[], survey: Survey, grouping: Grouping): AckObject[] {
  const judged = holdBackGroups(judgeAll(selected, survey, grouping), grouping);
  const held = new Set(
    heldBackGroups(
      new Set(
        judged
          .filter(({ findings }) => verdictOf(findings) === 'needs-discovery')
          .map(({ subject }) => subject.resource.id),
      ),
      grouping,
    ).flat(),
  );
  const ids = new Set(selected.map(({ subject }) => subject.resource.id));
  const dependencies = new Map(
    judged.map(({ subject: { resource }, settled }) => {
      const needs = new Set([...referencesIn(settled.source.fields.values()), ...resource.dependsOn]);
      return [resource.id, [...needs].filter((id) => id !== resource.id && ids.has(id)).sort()];
    }),
  );
  const waves = wavesOf(dependencies);

  return judged
    .flatMap((one): AckObject[] => {
      const { id } = one.subject.resource;
      const place = {
        isHeldBack: held.has(one.subject) || verdictOf(one.findings) === 'needs-discovery',
        name: grouping.names.get(id) ?? '',
        dependsOn: dependencies.get(id) ?? [],
        wave: waves.get(id) ?? 1,
      };
      const described = survey.faults.contain(one.subject.resource, () => describe(one, survey));
      return described ? [{ ...described, ...place }] : [];
    })
    .sort((a, b) => a.wave - b.wave || tierOf(a.kind.service) - tierOf(b.kind.service));
}

/** A `*Ref` to an object that is not applied never resolves, so its holder is judged again once that is known. */
function judgeAll(selected: readonly Selected[], survey: Survey, grouping: Grouping): Judged[] {
  const { book, subjects, hasBlindSpot } = survey;
  const contestedByKind = new Map<Kind, Map<string, string>>();
  const unapplied = new Set<string>();

  function judge(one: Selected, pointedAt: Set<string>): Judged {
    const { subject, settled, checks, rivals } = one;
    const { kind, resource, choices } = subject;

    function targetOf(reference: Reference): ReferenceTarget | undefined {
      const target = subjects.get(reference.resource);
      const name = grouping.names.get(reference.resource);
      if (!target || name === undefined) return undefined;
      pointedAt.add(reference.resource);
      const { namespace } = target.choices;
      const message = `it refers to ${target.resource.address}, which needs discovery`;
      return {
        kind: target.kind,
        from: namespace === choices.namespace ? { name } : { name, namespace },
        unsettled: unapplied.has(reference.resource) ? { cause: 'computed', message } : undefined,
      };
    }

    const contested = contestedByKind.get(kind) ?? contestedFields(subject, survey);
    contestedByKind.set(kind, contested);
    const { spec, gaps } = printableSpec(kind, settled.fields, targetOf);
    const key = new Map(kind.identity.key.map((fact) => [fact, book.fact(subject, fact)]));
    const [root, region] = [survey.roots.get(resource.deployment), book.fact(subject, 'region')];
    const findings = findingsFor({
      subject,
      root,
      key,
      region,
      settled,
      spec,
      gaps,
      checks,
      contested,
      rivals,
      hasBlindSpot,
    });
    return { subject, settled, spec, findings };
  }

  const firstPass = selected.flatMap((one) => {
    const pointedAt = new Set<string>();
    const judged = survey.faults.contain(one.subject.resource, () => judge(one, pointedAt));
    return judged ? [{ one, judged, pointedAt }] : [];
  });
  const needDiscovery = firstPass.filter(({ judged }) => verdictOf(judged.findings) === 'needs-discovery');
  for (const { judged } of needDiscovery) unapplied.add(judged.subject.resource.id);
  for (const members of heldBackGroups(unapplied, grouping)) {
    for (const { resource } of members) unapplied.add(resource.id);
  }
  return firstPass.map(({ one, judged, pointedAt }) =>
    [...pointedAt].some((id) => unapplied.has(id)) ? judge(one, pointedAt) : judged,
  );
}

function contestedFields(subject: Subject, { layers }: Survey): Map<string, string> {
  const contested = new Map<string, string>();
  for (const stray of subject.strays.toReversed()) {
    for (const field of layers.fieldsOfStray(subject, stray)) contested.set(field, stray.resource.address);
  }
  return contested;
}

function heldBackGroups(needDiscovery: ReadonlySet<string>, grouping: Grouping): (readonly Subject[])[] {
  return [...grouping.members.values()].filter((members) =>
    members.some(({ resource }) => needDiscovery.has(resource.id)),
  );
}

/** An instance is applied whole, so one member that needs discovery holds back the others. */
function holdBackGroups(judged: readonly Judged[], grouping: Grouping): Judged[] {
  const blockers = judged.filter(({ findings }) => verdictOf(findings) === 'needs-discovery');
  const blockerIds = new Set(blockers.map(({ subject }) => subject.resource.id));
  const held = new Set(heldBackGroups(blockerIds, grouping).flat());
  const finding = observe(
    'Another member of its graph instance needs discovery, which holds the whole instance back.',
    'Settle that member, or pass --flat.',
  );
  return judged.map((one) => {
    const isHeld = held.has(one.subject) && !blockerIds.has(one.subject.resource.id);
    return isHeld ? { ...one, findings: [finding, ...one.findings] } : one;
  });
}

function describe(
  { subject, settled, spec, findings }: Judged,
  survey: Survey,
): Omit<AckObject, 'name' | 'isHeldBack' | 'dependsOn' | 'wave'> {
  const { book } = survey;
  const { resource, kind, sighting } = subject;
  const key = book.key(subject);
  const facts = book.known(subject);
  const annotation = Object.entries(kind.identity.adoptionFields ?? {});
  const generated = key ? undefined : generatedName(subject);
  let evidence: AckObject['evidence'] = settled.state ? 'state' : 'source';
  if (settled.live) evidence = 'discovery';

  return {
    resource,
    kind,
    namespace: subject.choices.namespace,
    region: book.text(subject, 'region'),
    account: book.text(subject, 'account'),
    verdict: verdictOf(findings),
    findings,
    spec,
    fields: settled.fields,
    declared: settled.source.fields,
    adoptionFields:
      annotation.length > 0 && annotation.every(([, fact]) => facts.has(fact))
        ? Object.fromEntries(annotation.map(([name, fact]) => [name, facts.get(fact) ?? '']))
        : undefined,
    facts,
    evidence,
    drift: settled.drift,
    command: commandFor(subject, settled.fields, book),
    keyPrefixes: new Map(generated && kind.identity.key.includes('name') ? [['name', generated.prefix]] : []),
    listedFacts: subject.listedFacts ?? [],
    writesEnvironment: writesEnvironment(subject),
    candidates: subject.candidates,
    unanswered: sighting && sighting.is !== 'missing' ? sighting.unanswered : [],
  };
}
