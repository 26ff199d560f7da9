import path from 'node:path';
import { groupBy } from '../../../model/collections.js';
import { idOf, type Resource, type Skip, type Unit } from '../../../model/estate.js';
import { withoutPlumbing } from '../deployment/cdk.js';
import { type ConstructTree, unitConstruct } from '../deployment/cdk-constructs.js';

/** The construct ids that CDK gives to what it deploys in order to run custom resources. */
const HELPERS = [
  /^Custom::[^/]+\/(ServiceRole|Resource|LogGroup)(\/|$)/,
  /^[^/]+CustomResourceProvider\/(Role|Handler)$/,
  /^(LogRetention|BucketNotificationsHandler|AWS)[0-9a-f]{32}\//,
  /^@aws-cdk--[^/]+(?<!\.NestedStack)\//,
  /^(framework-(onEvent|isComplete|onTimeout)|waiter-state-machine|AwsCliLayer)\//,
  /^SourceTableAttachedManagedPolicy-/,
];

const HELPER: Skip = {
  reason: "It is one of CDK's own helpers, which only run custom resources while a stack is deployed or deleted.",
  alternative: 'Nothing needs adopting. Keep it for as long as the stack, whose custom resources call it.',
};

export function helperSkip(constructPath: string | undefined): Skip | undefined {
  const tails = (constructPath ?? '').split('/').map((_, at, ids) => ids.slice(at).join('/'));
  return tails.some((tail) => HELPERS.some((helper) => helper.test(tail))) ? HELPER : undefined;
}

/** Gives each resource its construct paths as aliases, but for one that could also mean another resource. */
export function withAliases(resources: readonly Resource[], stackPath: string | undefined): Resource[] {
  const spellingsOf = ({ stackEntry }: Resource): string[] => {
    const full = stackEntry?.constructPath;
    if (full === undefined) return [];
    const short = withoutPlumbing(full);
    return [full, short, ...(short.startsWith(`${stackPath}/`) ? [short.slice(`${stackPath}/`.length)] : [])];
  };
  const uses = groupBy(
    resources.flatMap((resource) => [...new Set([resource.address, ...spellingsOf(resource)])]),
    (spelling) => spelling,
  );
  return resources.map((resource) => {
    const aliases = [...new Set(spellingsOf(resource))].filter((alias) => uses.get(alias)?.length === 1);
    return aliases.length > 0 ? { ...resource, aliases } : resource;
  });
}

/** Puts the resources of a top-level stack into the constructs that are used as units. A nested stack is one already. */
export function inConstructs(
  resources: readonly Resource[],
  tree: ConstructTree | undefined,
  assembly: string,
): { readonly units: Unit[]; readonly resources: Resource[] } {
  if (!tree) return { units: [], resources: [...resources] };
  const pathOf = ({ stackEntry }: Resource): string => {
    const full = stackEntry?.constructPath ?? '';
    return full.startsWith(`${tree.path}/`) ? full.slice(tree.path.length + 1) : '';
  };
  const candidates = resources.filter((one) => one.unit === undefined && !one.skip && pathOf(one).includes('/'));

  const units: Unit[] = [];
  const placed = new Map<Resource, Resource>();
  for (const [id = '', members] of groupBy(candidates, (resource) => pathOf(resource).split('/')[0])) {
    const construct = unitConstruct(tree, id, members.map(pathOf));
    const [first] = members;
    if (!construct || !first || members.length < 2) continue;
    const { deployment, at } = first;
    const { definitionName } = construct;
    const address = `${tree.path}/${id}`;
    const definition = path.posix.join(assembly, definitionName);
    const unit = { id: idOf(deployment, `/${address}`), deployment, address, name: id, definition, definitionName, at };
    units.push({ ...unit, prefixesNames: true, inputs: new Map(), outputs: new Map() });
    for (const member of members) {
      const inner = pathOf(member).slice(id.length + 1);
      const name = withoutPlumbing(inner);
      placed.set(member, { ...member, unit: unit.id, name, declaration: idOf(definition, inner) });
    }
  }
  return { units, resources: resources.map((resource) => placed.get(resource) ?? resource) };
}
