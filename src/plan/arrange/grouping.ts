import { addTo, groupBy } from '../../model/collections.js';
import { wordsOfDeployment } from '../../model/deployment-words.js';
import type { Unit } from '../../model/estate.js';
import { unitsAround } from '../../model/scope.js';
import { type Earlier, type EarlierObject, INSTANCE_NAMES, identityOf, instanceIdentity } from '../earlier.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import { chosenNamespace } from '../options.js';
import { allocateNames, type NameRequest, shortWords } from './names.js';

export interface Grouping {
  /** The outermost unit instances that hold more than one object. */
  readonly members: ReadonlyMap<Unit, readonly Subject[]>;
  /** By resource id and by unit id. */
  readonly names: ReadonlyMap<string, string>;
  /** By resource id. */
  readonly namespaces: ReadonlyMap<string, string | undefined>;
}

/**
 * Decides which objects share a kro graph, and names every object and graph instance. Names are shared out among the
 * subjects that are out of scope too, so that the outputs of two scopes can go into one cluster.
 */
export function groupAndName(
  selected: readonly Subject[],
  outOfScope: readonly Subject[],
  survey: Survey,
  earlier: Earlier,
): Grouping {
  const { members, names, namespaces } = groupAndNameAll([...selected, ...outOfScope], survey, earlier);
  const isSelected = new Set(selected);
  const narrowed = Array.from(members, ([unit, all]) => [unit, all.filter((one) => isSelected.has(one))] as const);
  const leftOut = new Set(outOfScope.map(({ resource }) => resource.id));
  return {
    members: new Map(narrowed.filter(([, some]) => some.length > 0)),
    names: new Map([...names].filter(([id]) => !leftOut.has(id))),
    namespaces,
  };
}

function groupAndNameAll(subjects: readonly Subject[], survey: Survey, earlier: Earlier): Grouping {
  const earlierOf = ({ resource }: Subject): EarlierObject | undefined => survey.recall.earlier.get(resource.id);
  const candidates = groupByOutermostUnit(subjects, survey.units, earlierOf);
  const isReserved = reservations(survey, earlier, candidates);
  const unitRequests = Array.from(candidates, ([unit, own]) => requestForUnit(unit, own.map(earlierOf)));
  const groupNames = allocateNames(unitRequests, isReserved);

  // An object that may be live keeps its name and its owner, so it joins no other instance than its own.
  const members = new Map<Unit, Subject[]>();
  const groupOf = new Map<Subject, string | undefined>();
  const chosenFor = (subject: Subject): string | undefined =>
    chosenNamespace(subject.choices, survey.book.text(subject, 'account'));
  // A forgotten `--namespace` must not move what may be live, nor part it from the rest of its module.
  const unitOf = ({ resource }: Subject): string => unitsAround(resource, survey.units)[0]?.id ?? resource.id;
  const isLive = (subject: Subject): boolean => earlierOf(subject)?.isPermanent === true;
  const liveByUnit = groupBy(subjects.filter(isLive), unitOf);
  function namespaceOf(some: readonly Subject[]): string | undefined {
    const [first] = some;
    const live = some.find(isLive) ?? (first && liveByUnit.get(unitOf(first))?.[0]);
    return (first && chosenFor(first)) ?? (live && earlierOf(live)?.namespace);
  }
  const namespaces = new Map(subjects.map((one) => [one.resource.id, namespaceOf([one])]));
  for (const [unit, own] of candidates) {
    const name = groupNames.get(unit.id);
    const free = own.filter((one) => !earlierOf(one)?.isPermanent || earlierOf(one)?.instance === name);
    // An instance has one namespace, so a member in another account's is a manifest of its own.
    const staying = free.filter((one) => chosenFor(one) === chosenFor(free[0] ?? one));
    const namespace = namespaceOf(staying);
    for (const subject of staying) {
      addTo(members, unit, subject);
      groupOf.set(subject, name);
      namespaces.set(subject.resource.id, namespace);
    }
  }

  const requests = subjects.map((one) => requestForSubject(one, groupOf.get(one), earlierOf(one), survey.units));
  return { members, names: new Map([...groupNames, ...allocateNames(requests, isReserved)]), namespaces };
}

function reservations(
  { book, recall, units }: Survey,
  earlier: Earlier,
  groups: ReadonlyMap<Unit, readonly Subject[]>,
): (request: NameRequest, name: string) => boolean {
  const reserved = new Set(
    earlier.objects
      .filter(({ isReplaceable }) => !isReplaceable)
      .flatMap(({ kind, name, instance }) => [`${kind}/${name}`, `${INSTANCE_NAMES}/${instance}`]),
  );
  const identity = (subject: Subject): string | undefined => identityOf(subject.kind, book.known(subject));
  return ({ id, space }, name) => {
    const subject = book.subjects.get(id);
    if (subject && recall.earlier.get(id)?.name === name) return false;
    const members = (): readonly Subject[] => groups.get(units.get(id) as Unit) ?? [];
    const holder = (): string | undefined =>
      subject ? identity(subject) : instanceIdentity(members().flatMap((one) => identity(one) ?? []));
    return reserved.has(`${space}/${name}`) || earlier.isRetired(space, name, holder);
  };
}

function groupByOutermostUnit(
  subjects: readonly Subject[],
  units: ReadonlyMap<string, Unit>,
  earlierOf: (subject: Subject) => EarlierObject | undefined,
): Map<Unit, Subject[]> {
  const all = new Map<Unit, Subject[]>();
  for (const subject of subjects) {
    const [unit] = subject.choices.flat ? [] : unitsAround(subject.resource, units);
    if (unit) addTo(all, unit, subject);
  }
  const isLiveMember = (subject: Subject): boolean =>
    earlierOf(subject)?.isPermanent === true && earlierOf(subject)?.instance !== undefined;
  // One instance of a module may have a single object while another has several: both use the graph.
  const withGraph = [...all].filter(([, members]) => members.length > 1 || members.some(isLiveMember));
  const definitions = new Set(withGraph.map(([unit]) => unit.definition));
  return new Map([...all].filter(([unit]) => definitions.has(unit.definition)));
}

function requestForUnit(
  { id, name, key, deployment }: Unit,
  members: readonly (EarlierObject | undefined)[],
): NameRequest {
  const inInstances = members.filter((member) => member?.instance !== undefined);
  return {
    id,
    space: INSTANCE_NAMES,
    earlier: (inInstances.find((member) => member?.isPermanent) ?? inInstances[0])?.instance,
    choices: [
      [name, key],
      [...wordsOfDeployment(deployment), name, key],
    ],
  };
}

function requestForSubject(
  { resource, kind }: Subject,
  group: string | undefined,
  object: EarlierObject | undefined,
  units: ReadonlyMap<string, Unit>,
): NameRequest {
  const { id, name, key } = resource;
  const [outermost, ...inner] = unitsAround(resource, units);
  const innerWords = inner.flatMap((unit) => [unit.name, unit.key]);
  if (group) {
    // A graph's instances share their templates, so a member's name is its instance's and its place in the module.
    const fits = object?.instance === group || object?.name.startsWith(group);
    return {
      id,
      space: kind.id,
      earlier: fits ? object?.name : undefined,
      choices: [
        [group, ...shortWords([...inner, resource])],
        [group, ...innerWords, name, key],
      ],
    };
  }

  const qualified = [outermost?.name, outermost?.key, ...innerWords, name, key];
  const short = outermost?.prefixesNames ? [] : [[name], [name, key]];
  const choices = [...short, qualified, [...wordsOfDeployment(resource.deployment), ...qualified]];
  return { id, space: kind.id, earlier: object?.name, choices };
}
