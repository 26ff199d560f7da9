import { UsageError } from '../model/diagnostic.js';
import { addressesOf, idOf } from '../model/estate.js';
import { matchesScope, whereaboutsIn } from '../model/scope.js';
import type { Entry, Plan } from '../plan/plan.js';
import { objectsOf } from '../record/record.js';
import { objectScope } from '../record/scopes.js';
import { located } from './arguments.js';
import type { ToolContext } from './tool.js';

/** The entries that an address names, by the first way of naming that fits any. */
export function entriesAt({ entries, estate, groups }: Plan, address: string): Entry[] {
  const whereaboutsOf = whereaboutsIn(estate);
  const [name = '', type = '', outer] = address.toLowerCase().split('/').reverse();
  const [kind, service = outer] = type.split('.');
  const members = new Set(groups.filter((group) => group.name === address).flatMap((group) => group.members));
  const ways: readonly ((entry: Entry) => boolean | undefined)[] = [
    ({ resource }) => addressesOf(resource).includes(address) || resource.id === address,
    ({ resource, object }) => resource.name === address || object?.name === address,
    // As kubectl spells it: `queue/jobs`, `queue.sqs.services.k8s.aws/jobs`, or `NAMESPACE/jobs`.
    ({ object }) =>
      object?.name === name &&
      [object.kind.name.toLowerCase(), object.namespace].includes(kind) &&
      [undefined, object.kind.service, object.namespace].includes(service),
    ({ object }) => object && members.has(object),
    ({ resource }) => matchesScope(address, whereaboutsOf(resource)),
  ];
  for (const names of ways) {
    const found = entries.filter(names);
    if (found.length > 0) return found;
  }

  const words = address.toLowerCase().match(/[\w-]+/g) ?? [];
  const similar = entries.filter(({ resource }) => resource.address.toLowerCase().includes(words.at(-1) ?? ''));
  const examples = (similar.length > 0 ? similar : entries).slice(0, 5).map(({ resource }) => resource.address);
  throw new UsageError(
    `No resource has the address ${address}. Take one from inventory, such as: ${examples.join(', ')}.`,
  );
}

/** The scopes, with a bare Kubernetes name spelt as the stages take it. One that two Kinds have is refused. */
export async function withKubernetesNames(
  { path, only = [] }: { readonly path: string; readonly only?: readonly string[] },
  context: ToolContext,
): Promise<string[]> {
  if (only.length === 0) return [];
  const { openRecord } = await import('../stages/folder.js');
  const objects = objectsOf(openRecord({ directory: located(path, context), allowedFolders: context.roots }).record);
  return only.map((scope) => {
    if (objects.some((object) => matchesScope(scope, object))) return scope;
    const [first, ...others] = objects.filter(({ name }) => name === scope);
    if (first && others.length > 0) {
      const choices = [first, ...others].map((one) => `${objectScope(one)} (${idOf(one.deployment, one.address)})`);
      throw new UsageError(`Several objects are named ${scope}. Give one of: ${choices.join(', ')}.`);
    }
    return first ? objectScope(first) : scope;
  });
}
