import { physicalIdTemplates, sourceFor } from '../../mapping/dialects.js';
import type { Kind } from '../../mapping/kind.js';
import { groupBy, remembered } from '../../model/collections.js';
import type { Estate, Resource } from '../../model/estate.js';
import { printableText } from '../../model/value.js';
import type { Plan, Sought } from '../../plan/plan.js';
import { shellWord } from '../../text/shell.js';
import { type SelectionAgenda, selectionAgenda } from './selections.js';
import { expansion, functionName, SCRIPT_VARIABLES, type Task, wordFrom } from './words.js';

/** What the script has to do for a plan. */
export interface Agenda {
  readonly tasks: readonly Task[];
  /** The accounts that the resources are known to be in. A look-up may be in yet another. */
  readonly accounts: readonly string[];
  readonly kinds: readonly Kind[];
  /** The Kinds that have to be listed, because some key is not known. */
  readonly listed: ReadonlySet<Kind>;
  /** The CloudFormation types whose physical id is their Kind's whole key. */
  readonly readByPhysicalId: ReadonlyMap<string, Kind>;
  /** Those of these types that are out of scope, each as `stackRow` gives it. */
  readonly passedOver: readonly string[];
  readonly walksStacks: boolean;
  /** The top-level resources of the templates whose stack has no known name. */
  readonly stackClues: readonly Resource[];
  readonly selections: SelectionAgenda;
}

// The policy on every deployment's page asks these of the whole estate.
const selectionsIn = remembered(({ deployments }: Estate) =>
  selectionAgenda(deployments.flatMap(({ selection }) => selection ?? [])),
);
const stackNamesIn = remembered(({ deployments }: Estate) => new Map(deployments.map(({ id, stack }) => [id, stack])));

export function agendaOf(plan: Plan): Agenda {
  const tasks: Task[] = [];
  const readByPhysicalId = new Map<string, Kind>();
  const unidentified: Sought[] = [];
  const sought = [...plan.objects, ...plan.outOfScope.filter(({ isNeeded }) => isNeeded)];
  for (const object of sought) {
    const { kind, resource, account, region } = object;
    const isFoundInStack = !resource.selected && resource.stackEntry && isKeyedByPhysicalId(kind, resource);
    if (isFoundInStack) readByPhysicalId.set(resource.type, kind);

    const key = kind.identity.key.map((fact) => factWord(object, fact));
    if (!key.includes(undefined)) {
      tasks.push({ account, region, command: [functionName('read', kind), ...key].join(' ') });
    } else if (!resource.selected && (!isFoundInStack || object.listedFacts.length > 0)) {
      unidentified.push(object);
    }
  }

  const wanted = new Set(sought.map(({ resource }) => stackRow(resource)));
  const passedOver = plan.outOfScope
    .filter(({ resource }) => readByPhysicalId.has(resource.type) && !wanted.has(stackRow(resource)))
    .map(({ resource }) => stackRow(resource));
  const stacks = stackTasks(plan);
  const selections = selectionsIn(plan.estate);
  const placed = [...stacks.tasks, ...selections.tasks, ...plan.objects];
  const lookups = plan.estate.lookups.map(
    ({ account, region, args }): Task => ({ account, region, command: ['call', ...args].map(shellWord).join(' ') }),
  );
  return {
    tasks: [...stacks.tasks, ...selections.tasks, ...lookups, ...listingTasks(unidentified), ...tasks],
    accounts: [...new Set(placed.flatMap(({ account }) => account ?? []))].sort(),
    kinds: [...new Set([...sought.map(({ kind }) => kind), ...selections.kinds])],
    listed: new Set([...unidentified.map(({ kind }) => kind), ...selections.listed]),
    readByPhysicalId,
    passedOver,
    walksStacks: stacks.tasks.length > 0,
    stackClues: stacks.clues,
    selections,
  };
}

/** How a resource's row starts in the script's list of a stack. */
export function stackRow({ type, stackEntry }: Resource): string {
  return `${type} ${stackEntry?.logicalId}`;
}

function isKeyedByPhysicalId(kind: Kind, resource: Resource): boolean {
  const source = kind.cloudformation.sources.find((one) => one.type === resource.type);
  const [fact, ...others] = kind.identity.key;
  return (
    source !== undefined &&
    others.length === 0 &&
    physicalIdTemplates(sourceFor(source, resource)).join() === `{${fact}}`
  );
}

/** A fact that is known without a listing, or that lacks only the account or region, which the script will know. */
function factWord({ kind, facts, region, account, listedFacts }: Sought, fact: string): string | undefined {
  if (listedFacts.includes(fact)) return undefined;
  function wordFor(name: string): string | undefined {
    const text = name === 'region' || name === 'account' ? { region, account }[name] : facts.get(name);
    const variable = SCRIPT_VARIABLES.get(name);
    return text === undefined ? variable && expansion(variable) : shellWord(text);
  }
  const built = kind.facts[fact]?.built;
  return wordFor(fact) ?? (built === undefined ? undefined : wordFrom(built, wordFor));
}

/** Objects that would make the same listing share one task, with all their prefixes. */
function listingTasks(objects: readonly Sought[]): Task[] {
  const listings = new Map<string, Task & { prefixes: Set<string | undefined> }>();
  for (const object of objects) {
    const { kind, account, region, keyPrefixes } = object;
    const known = kind.identity.key.map((fact) => factWord(object, fact) ?? "''");
    const command = [functionName('find', kind), ...known].join(' ');
    const id = JSON.stringify([account, region, command]);
    const listing = listings.get(id) ?? { account, region, command, prefixes: new Set() };
    listing.prefixes.add(keyPrefixes.get('name'));
    listings.set(id, listing);
  }
  return Array.from(listings.values(), ({ prefixes, ...task }) => {
    const words = prefixes.has(undefined) ? [] : [...prefixes].map((prefix) => shellWord(prefix ?? ''));
    return { ...task, command: [task.command, ...words].join(' ') };
  });
}

/** By deployment. */
const topLevelIn = remembered(({ resources }: Estate) => {
  const topLevel = resources.filter(({ stackEntry, selected }) => !selected && stackEntry?.nesting.length === 0);
  return groupBy(topLevel, ({ deployment }) => deployment);
});

function stackTasks({ estate, entries }: Plan): { tasks: Task[]; clues: Resource[] } {
  const stackNames = stackNamesIn(estate);
  const concerned = new Set(
    entries.filter(({ verdict }) => verdict !== 'skipped').map(({ resource }) => resource.deployment),
  );
  const topLevel = [...topLevelIn(estate)].flatMap(([deployment, own]) => (concerned.has(deployment) ? own : []));
  const tasks = topLevel.map(({ deployment, environment }): Task => {
    const name = stackNames.get(deployment);
    return {
      account: printableText(environment.account),
      region: printableText(environment.region),
      command: name === undefined ? 'find_stacks' : `read_stack ${shellWord(name)}`,
    };
  });
  return { tasks, clues: topLevel.filter(({ deployment }) => stackNames.get(deployment) === undefined) };
}
