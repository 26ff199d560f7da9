import { contentsOf } from '../model/contents.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Assumption, Estate } from '../model/estate.js';
import { jsonText } from '../model/json.js';
import { groupAndName } from './arrange/grouping.js';
import { scopeFilter } from './arrange/scope.js';
import { type Survey, survey } from './identify/survey.js';
import type { PlanOptions } from './options.js';
import type { Group, Plan, Proposal } from './plan.js';
import { buildEntries } from './verdict/entries.js';
import { buildObjects } from './verdict/objects.js';
import { type Selected, select } from './verdict/selection.js';

export function proposePlan(estate: Estate, options: PlanOptions): Proposal {
  return { plan: buildPlan(estate, options, new Set()), withFlatGroups: (flat) => buildPlan(estate, options, flat) };
}

function buildPlan(estate: Estate, options: PlanOptions, flat: ReadonlySet<string>): Plan {
  const isInScope = scopeFilter(options.only, estate);
  const surveyed = survey(estate, options);
  const selection = select(surveyed, options, isInScope);
  const subjects = selection.selected.map(({ subject }) => subject);
  const outOfScope = [...surveyed.subjects.values()].filter(({ resource }) => !isInScope(resource));
  const grouping = groupAndName(subjects, outOfScope, surveyed.units, options.earlierNames);
  const objects = buildObjects(selection.selected, surveyed, {
    ...grouping,
    members: new Map([...grouping.members].filter(([unit]) => !flat.has(unit.id))),
  });

  if (!surveyed.faults.isEmpty) return buildPlan(surveyed.faults.setAside(estate, surveyed.hosts), options, flat);

  const objectOf = new Map(objects.map((object) => [object.resource.id, object]));
  const groups = Array.from(
    grouping.members,
    ([unit, members]): Group => ({
      unit,
      name: grouping.names.get(unit.id) ?? '',
      namespace: options.choicesFor(unit.deployment).namespace,
      members: members.flatMap(({ resource }) => objectOf.get(resource.id) ?? []),
      isHeldBack: !flat.has(unit.id) && members.some(({ resource }) => objectOf.get(resource.id)?.isHeldBack),
    }),
  );

  return {
    estate,
    entries: buildEntries(surveyed, selection, objects, isInScope),
    objects,
    groups,
    assumptions: [...estate.assumptions, ...selection.selected.flatMap(assumptionsOf)],
    diagnostics: [...estate.diagnostics, ...surveyed.diagnostics, ...unusedIdentifiers(surveyed, options)],
    factBehind(reference) {
      const behind = surveyed.book.factBehind(reference);
      return behind && { kind: behind.subject.kind, fact: behind.fact };
    },
    resolve: surveyed.book.resolve,
  };
}

function assumptionsOf({ subject: { resource, choices }, settled }: Selected): Assumption[] {
  if (!choices.trustSource || settled.live) return [];
  const defaults = [...settled.assumed].filter(([, value]) => !contentsOf(value).unknown && !contentsOf(value).secret);
  const messages = [
    `Nothing outside the code has changed ${resource.address} (--trust-source).`,
    ...defaults.map(([field, value]) => `${resource.address} has AWS's default ${field}: ${jsonText(value)}.`),
  ];
  return messages.map((message) => ({ message, at: resource.at, subject: resource.id }));
}

/** A mistyped address would otherwise do nothing, and say nothing. */
function unusedIdentifiers({ roots, subjects }: Survey, options: PlanOptions): Diagnostic[] {
  const addresses = new Set(Array.from(subjects.values(), ({ resource }) => resource.address));
  const given = new Set([...roots.keys()].flatMap((root) => [...options.choicesFor(root).identifiers.keys()]));
  return [...given]
    .filter((address) => !addresses.has(address))
    .map((address) => ({
      severity: 'warning',
      code: 'unused-identifier',
      message: `ack-adopt.yaml gives an identifier for ${address}, but no resource with a Kind has that address.`,
      remedy: 'Copy the address from the report.',
    }));
}
