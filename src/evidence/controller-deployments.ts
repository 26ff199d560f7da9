import { arrayOf, type Json, type JsonObject, memberAt, objectOf, textAt } from '../model/json.js';
import { itemsIn } from './cluster-objects.js';

const IMAGE = /(?:^|\/)([a-z0-9]+)-controller(?::([^@/]+))?(?:@.*)?$/;
const CHART = /^([a-z0-9]+)-chart-\d/;

/** What a self-managed controller's Deployment says about how it runs. */
export interface ControllerDeployment {
  readonly service: string;
  readonly namespace: string;
  readonly name: string;
  readonly helmRelease: string | undefined;
  /** Undefined if neither the image's tag nor a label gives one. */
  readonly version: string | undefined;
  /** Those that are set to `true`. A gate that is not named is off in some versions. */
  readonly gatesOn: ReadonlySet<string>;
  /** It reads the `owner-account-id` of namespaces. */
  readonly readsOwnerAccounts: boolean;
  /** Empty for all, like `kinds`. */
  readonly watchedNamespaces: readonly string[];
  readonly kinds: readonly string[];
  /** It takes only the objects with certain labels. */
  readonly hasSelectors: boolean;
  /** It logs JSON, at a level that includes differences. */
  readonly logsDifferences: boolean;
  readonly isScaledToZero: boolean;
  /** Its pods are up, and none is left from an earlier template. */
  readonly isRolledOut: boolean;
}

/** The ACK controllers in the output of `kubectl get deployments -o json`. They are known by their image or chart. */
export function controllerDeploymentsIn(json: Json, file: string): ControllerDeployment[] {
  return itemsIn(json, file)
    .filter(({ kind }) => kind === 'Deployment')
    .flatMap((deployment) => {
      const containers = arrayOf(
        ['spec', 'template', 'spec', 'containers'].reduce<Json | undefined>(memberAt, deployment),
      );
      return containers.flatMap((container) => controllerIn(deployment, objectOf(container)) ?? []);
    });
}

function controllerIn(deployment: JsonObject, container: JsonObject): ControllerDeployment | undefined {
  const metadata = objectOf(deployment.metadata);
  const labels = objectOf(metadata.labels);
  const [, ofImage, tag] = IMAGE.exec(String(container.image)) ?? [];
  const ofChart = container.name === 'controller' ? CHART.exec(String(labels['helm.sh/chart']))?.[1] : undefined;
  const service = ofImage ?? ofChart;
  if (service === undefined) return undefined;

  const flags = flagsOf(container);
  const listed = (flag: string): string[] =>
    flags
      .get(flag)
      ?.split(/\s*,\s*/)
      .filter(Boolean) ?? [];
  const gates = new Map(listed('feature-gates').map((gate) => gate.split('=') as [string, string]));
  const { replicas: wanted = 1 } = objectOf(deployment.spec);
  const { replicas, updatedReplicas, availableReplicas = 0, observedGeneration } = objectOf(deployment.status);
  const release = memberAt(metadata.annotations, 'meta.helm.sh/release-name');
  return {
    service,
    namespace: textAt(metadata, 'namespace') ?? 'default',
    name: textAt(metadata, 'name') ?? '',
    helmRelease: typeof release === 'string' ? release : undefined,
    // The label gives the chart's version, whatever tag the image was given.
    version: /^v?(\d+\.\d+\.\d+)/.exec(tag ?? String(labels['app.kubernetes.io/version']))?.[1],
    gatesOn: new Set([...gates].flatMap(([gate, value]) => (value === 'true' ? gate : []))),
    readsOwnerAccounts: flags.get('enable-carm') !== 'false' && listed('watch-namespace').length !== 1,
    watchedNamespaces: listed('watch-namespace'),
    kinds: listed('reconcile-resources'),
    hasSelectors: listed('watch-selectors').length > 0,
    logsDifferences:
      ['info', 'debug'].includes(flags.get('log-level')?.toLowerCase() || 'info') &&
      (flags.get('enable-development-logging') ?? 'false') === 'false',
    isScaledToZero: wanted === 0,
    isRolledOut: availableReplicas !== 0 && replicas === updatedReplicas && observedGeneration === metadata.generation,
  };
}

/** With each `$(NAME)` filled in from the container's environment, as Kubernetes does. */
function flagsOf(container: JsonObject): Map<string, string> {
  const variables = arrayOf(container.env).filter((variable) => !memberAt(variable, 'valueFrom'));
  const environment = new Map(variables.map((variable) => [textAt(variable, 'name'), textAt(variable, 'value') ?? '']));
  const words = [...arrayOf(container.command), ...arrayOf(container.args)].map((word) =>
    String(word).replace(/\$\((\w+)\)/g, (reference, name: string) => environment.get(name) ?? reference),
  );
  const flags = new Map<string, string>();
  for (const [index, word] of words.entries()) {
    const [, flag, value] = /^--([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    const next = words[index + 1];
    if (flag) flags.set(flag, value ?? (next === undefined || next.startsWith('--') ? 'true' : next));
  }
  return flags;
}
