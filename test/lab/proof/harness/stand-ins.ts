import { allControllers } from '../../../../src/catalog/catalog.js';
import { kubectl } from '../../support/index.js';

/** Not the usual one, so that a runbook which assumes that shows. */
export const CONTROLLER_NAMESPACE = 'platform';

/** On in the lab's executables by default, and named by every Helm chart. */
const DEFAULT_GATES = ['ResourceAdoption=true', 'ReadOnlyResources=true'];
const GATES_FLAG = '--feature-gates=';

/** The lab runs its controllers as plain processes. These Deployments describe them to the runbook, and start nothing. */
export async function declareDeployments(
  services: readonly string[],
  flagsOf: (service: string) => readonly string[],
): Promise<void> {
  const items = services.map((service) => {
    const flags = flagsOf(service);
    const gates = [
      ...DEFAULT_GATES,
      ...flags.flatMap((flag) => (flag.startsWith(GATES_FLAG) ? flag.slice(GATES_FLAG.length) : [])),
    ];
    const labels = { 'app.kubernetes.io/name': `${service}-chart` };
    const image = `${service}-controller:${allControllers().get(service)?.version}`;
    const containers = [{ name: 'controller', image, args: [...flags, `${GATES_FLAG}${gates.join(',')}`] }];
    return {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: service, namespace: CONTROLLER_NAMESPACE, labels },
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
    };
  });
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: CONTROLLER_NAMESPACE } };
  await kubectl(['delete', 'deployments', '--all', '-n', CONTROLLER_NAMESPACE]);
  await kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [namespace, ...items] }));

  const status = { observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
  const patch = ['--subresource=status', '--type=merge', '-p', JSON.stringify({ status })];
  await kubectl(['patch', 'deployments', ...services, '-n', CONTROLLER_NAMESPACE, ...patch]);
}
