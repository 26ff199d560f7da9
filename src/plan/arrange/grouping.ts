import { addTo } from '../../model/collections.js';
import { wordsOfDeployment } from '../../model/deployment-words.js';
import type { Unit } from '../../model/estate.js';
import type { Subject } from '../identify/subject.js';
import { allocateNames, type NameRequest } from './names.js';
import { unitsAround } from './scope.js';

export interface Grouping {
  /** The outermost unit instances that hold more than one object. */
  readonly members: ReadonlyMap<Unit, readonly Subject[]>;
  /** By resource id and by unit id. */
  readonly names: ReadonlyMap<string, string>;
}

/**
 * Decides which objects share a kro graph, and names every object and graph instance. Names are shared out among the
 * subjects that are out of scope too, so that the outputs of two scopes can go into one cluster.
 */
export function groupAndName(
  selected: readonly Subject[],
  outOfScope: readonly Subject[],
  units: ReadonlyMap<string, Unit>,
  earlierNames: ReadonlyMap<string, string>,
): Grouping {
  const { members, names } = groupAndNameAll([...selected, ...outOfScope], units, earlierNames);
  const isSelected = new Set(selected);
  const narrowed = Array.from(members, ([unit, all]) => [unit, all.filter((one) => isSelected.has(one))] as const);
  const leftOut = new Set(outOfScope.map(({ resource }) => resource.id));
  return {
    members: new Map(narrowed.filter(([, some]) => some.length > 0)),
    names: new Map([...names].filter(([id]) => !leftOut.has(id))),
  };
}

function groupAndNameAll(
  subjects: readonly Subject[],
  units: ReadonlyMap<string, Unit>,
  earlierNames: ReadonlyMap<string, string>,
): Grouping {
  const members = groupByOutermostUnit(subjects, units);
  const groupNames = allocateNames([...members.keys()].map(requestForUnit), earlierNames);

  const requests = subjects.map(({ resource, kind }): NameRequest => {
    const { id, name, key } = resource;
    const [outermost, ...inner] = unitsAround(resource, units);
    const innerWords = inner.flatMap((unit) => [unit.name, unit.key]);
    const group = outermost && groupNames.get(outermost.id);
    // A graph's instances share their templates, so a member's name is its instance's and its place in the module.
    if (group) return { id, space: kind.id, prefix: group, choices: [[group, ...innerWords, name, key]] };

    const qualified = [outermost?.name, outermost?.key, ...innerWords, name, key];
    const choices = [[name], [name, key], qualified, [...wordsOfDeployment(resource.deployment), ...qualified]];
    return { id, space: kind.id, choices };
  });
  return { members, names: new Map([...groupNames, ...allocateNames(requests, earlierNames)]) };
}

function groupByOutermostUnit(subjects: readonly Subject[], units: ReadonlyMap<string, Unit>): Map<Unit, Subject[]> {
  const all = new Map<Unit, Subject[]>();
  for (const subject of subjects) {
    const [unit] = subject.choices.flat ? [] : unitsAround(subject.resource, units);
    if (unit) addTo(all, unit, subject);
  }
  // One instance of a module may have a single object while another has several: both use the graph.
  const definitions = new Set([...all].filter(([, members]) => members.length > 1).map(([unit]) => unit.definition));
  return new Map([...all].filter(([unit]) => definitions.has(unit.definition)));
}

function requestForUnit({ id, name, key, deployment }: Unit): NameRequest {
  return {
    id,
    space: 'instance',
    choices: [
      [name, key],
      [...wordsOfDeployment(deployment), name, key],
    ],
  };
}
