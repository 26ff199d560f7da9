/** A Deployment in the form that ACK's Helm charts give it, after its rollout. */
export function controller(service: string, changes = {}) {
  const { version, namespace, env, args, status, replicas } = {
    version: '99.0.0',
    namespace: 'ack-system',
    env: {},
    args: [],
    status: {},
    replicas: 1,
    ...changes,
  };
  const variables = {
    ACK_LOG_LEVEL: 'info',
    ACK_WATCH_NAMESPACE: undefined,
    RECONCILE_RESOURCES: '',
    FEATURE_GATES: 'IAMRoleSelector=false,ReadOnlyResources=true,ResourceAdoption=true',
    ...env,
  };
  const container = {
    name: 'controller',
    image: `public.ecr.aws/aws-controllers-k8s/${service}-controller:${version}`,
    args: [
      ...['--log-level', '$(ACK_LOG_LEVEL)', '--watch-namespace', '$(ACK_WATCH_NAMESPACE)'],
      ...['--reconcile-resources', '$(RECONCILE_RESOURCES)', '--feature-gates', '$(FEATURE_GATES)'],
      ...args,
    ],
    env: Object.entries(variables).map(([name, value]) => ({ name, value })),
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: {
      name: `ack-${service}`,
      namespace,
      generation: 2,
      annotations: { 'meta.helm.sh/release-name': service },
    },
    spec: { replicas, template: { spec: { containers: [container] } } },
    status: { observedGeneration: 2, replicas, updatedReplicas: replicas, availableReplicas: replicas, ...status },
  };
}
