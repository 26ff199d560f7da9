import { declaredFields } from '../mapping/fields.js';
import { contentsOf } from '../model/contents.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { type Assumption, addressesOf, type Estate } from '../model/estate.js';
import { jsonText } from '../model/json.js';
import { type Grouping, groupAndName } from './arrange/grouping.js';
import { unitsWithoutGraph } from './arrange/no-graph.js';
import { isPartInScope, scopeFilter } from './arrange/scope.js';
import { Failures } from './failures.js';
import { type Survey, survey } from './identify/survey.js';
import type { PlanOptions } from './options.js';
import type { AckObject, Group, Proposal } from './plan.js';
import { SpecViews } from './spec/views.js';
import { unmanagedNotes } from './unmanaged.js';
import { unreadParts } from './unread.js';
import { buildEntries } from './verdict/entries.js';
import { buildObjects } from './verdict/objects.js';
import { type Selected, select } from './verdict/selection.js';
import { describeOutOfScope } from './verdict/sought.js';
import { unusedTakeOvers } from './writers/take-over.js';

export function proposePlan(estate: Estate, options: PlanOptions): Proposal {
  const withFlatGroups = planner(estate, options);
  return { plan: withFlatGroups(new Set()), withFlatGroups };
}

/** Takes the steps that do not depend on which groups become graphs, and returns the rest. */
function planner(estate: Estate, options: PlanOptions): Proposal['withFlatGroups'] {
  const isInScope = scopeFilter(options, estate);
  const failures = new Failures();
  const stateless = new Set(estate.deployments.filter(({ stateFiles }) => stateFiles.length === 0).map(({ id }) => id));
  const surveyed = survey(estate, options, failures, (book, folds) => new SpecViews(book, folds, stateless));
  const { book } = surveyed;
  const views = new SpecViews(book, surveyed.folds, stateless);
  const selection = select(surveyed, views, options, isInScope);
  const subjects = selection.selected.map(({ subject }) => subject);
  const outOfScope = [...book.subjects.values()].filter(({ resource }) => !isInScope(resource));
  const grouping = groupAndName(subjects, outOfScope, surveyed, options.earlier);
  const others = describeOutOfScope(outOfScope, selection.selected, surveyed, views);

  return (flat) => {
    const members = new Map([...grouping.members].filter(([unit]) => !flat.has(unit.id)));
    const objects = buildObjects(selection, surveyed, views, { ...grouping, members }, options);
    if (!failures.isEmpty) return planner(failures.setAside(estate, surveyed.hosts), options)(flat);

    const entries = buildEntries(surveyed, selection, objects, isInScope);
    const diagnostics = [
      ...estate.diagnostics,
      ...surveyed.diagnostics,
      ...unusedIdentifiers(surveyed, options),
      ...unitsWithoutGraph(estate, objects, isInScope),
      ...unusedTakeOvers(surveyed, options),
      ...unmanagedNotes(entries),
    ];
    const unread = unreadParts(estate, diagnostics);
    return {
      estate,
      entries,
      objects,
      outOfScope: others,
      earlier: surveyed.recall.earlier,
      groups: groupsOf(grouping, objects, flat),
      assumptions: [...estate.assumptions, ...selection.selected.flatMap(assumptionsOf)],
      diagnostics,
      unread: { all: unread, inScope: unread.filter((part) => isPartInScope(part, options.only)) },
      factBehind(reference) {
        const behind = book.factBehind(reference);
        return behind && { kind: behind.subject.kind, fact: behind.fact };
      },
      resolve: book.resolve,
    };
  };
}

function groupsOf({ members, names }: Grouping, objects: readonly AckObject[], flat: ReadonlySet<string>): Group[] {
  const objectOf = new Map(objects.map((object) => [object.resource.id, object]));
  return Array.from(members, ([unit, subjects]): Group => {
    const own = subjects.flatMap(({ resource }) => objectOf.get(resource.id) ?? []);
    return {
      unit,
      name: names.get(unit.id) ?? '',
      namespace: own[0]?.namespace,
      members: own,
      isHeldBack: !flat.has(unit.id) && own.some(({ isHeldBack }) => isHeldBack),
    };
  });
}

function assumptionsOf({ subject: { kind, resource, choices }, settled }: Selected): Assumption[] {
  if (!choices.trustSource || settled.live) return [];
  const defaults = [...settled.assumed].filter(([, value]) => !contentsOf(value).unknown && !contentsOf(value).secret);
  const messages = [
    `Nothing outside the code has changed ${resource.address} (--trust-source).`,
    ...defaults.map(([field, value]) => {
      const since = declaredFields(kind).get(field)?.defaultSince;
      const age = since ? ` That is so only if it was made since ${since}.` : '';
      return `${resource.address} has AWS's default ${field}: ${jsonText(value)}.${age}`;
    }),
  ];
  return messages.map((message) => ({ message, at: resource.at, subject: resource.id }));
}

/** A mistyped address would otherwise do nothing, and say nothing. */
function unusedIdentifiers({ deployments, book }: Survey, options: PlanOptions): Diagnostic[] {
  const addresses = new Set([...book.subjects.values()].flatMap(({ resource }) => addressesOf(resource)));
  const given = new Set([...deployments.keys()].flatMap((id) => [...options.choicesFor(id).identifiers.keys()]));
  return [...given]
    .filter((address) => !addresses.has(address))
    .map((address) => ({
      severity: 'warning',
      code: 'unused-identifier',
      message: `ack-adopt.yaml gives an identifier for ${address}, but no resource with a Kind has that address.`,
      remedy: 'Copy the address from the report.',
    }));
}
