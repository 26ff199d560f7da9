import { addTo, groupBy, remembered } from '../model/collections.js';
import type { Estate, EvaluatedDeployment, Resource } from '../model/estate.js';
import { referencesIn } from '../model/references.js';

/** A deployment and those that refer to it, in the estate's order. Searching the estate for each one's page would be quadratic. */
export function neighbourhoodOf(estate: Estate, deployment: string): Pick<Estate, 'deployments' | 'resources'> {
  const { deployments, resources } = neighbourhoodsIn(estate);
  return { deployments: deployments.get(deployment) ?? [], resources: resources.get(deployment) ?? [] };
}

const neighbourhoodsIn = remembered((estate: Estate) => {
  const reached = reachedIn(estate);
  const deployments = new Map<string, EvaluatedDeployment[]>();
  const resources = new Map<string, Resource[]>();
  for (const one of estate.deployments) for (const id of reached.get(one.id) ?? []) addTo(deployments, id, one);
  for (const one of estate.resources) for (const id of reached.get(one.deployment) ?? []) addTo(resources, id, one);
  return { deployments, resources };
});

/** For each deployment, itself and those that it refers to. */
function reachedIn({ deployments, resources }: Estate): Map<string, Set<string>> {
  const owners = new Map(resources.map(({ id, deployment }) => [id, deployment]));
  const byDeployment = groupBy(resources, ({ deployment }) => deployment);
  return new Map(
    deployments.map(({ id, mentions = [] }) => {
      const own = byDeployment.get(id) ?? [];
      const targets = [
        ...referencesIn(own.flatMap(({ attributes }) => attributes ?? [])),
        ...[...new Set(own.map(({ dependsOn }) => dependsOn))].flat(),
        ...mentions.flatMap((mention) => mention.resources),
      ];
      return [id, new Set([id, ...targets.flatMap((target) => owners.get(target) ?? [])])];
    }),
  );
}
