import { allControllers, isOlder } from '../catalog/catalog.js';
import type { ControllerDeployment } from '../evidence/controller-deployments.js';
import type { BindingWay } from '../model/account.js';
import { groupBy } from '../model/collections.js';

/** With either off, its annotation is ignored without a word. */
const NEEDED_GATES = ['ResourceAdoption', 'ReadOnlyResources'];

/** An object that some controller has to take. */
interface Charge {
  readonly service: string;
  readonly kind: string;
  /** Undefined for a manifest that names none. */
  readonly namespace: string | undefined;
  readonly ignoresDrift?: boolean;
  /** How its namespace is bound to its account, if the folder does that. */
  readonly boundBy?: BindingWay | undefined;
}

export interface ControllerCheck {
  readonly service: string;
  readonly minimumVersion: string;
  readonly found: readonly Pick<ControllerDeployment, 'namespace' | 'name' | 'helmRelease' | 'version'>[];
  /** Each with its remedy. The controller will do if there is none. */
  readonly problems: readonly string[];
}

export function controllersFor(deployments: readonly ControllerDeployment[], charge: Charge): ControllerDeployment[] {
  const takes = (list: readonly string[], item: string | undefined): boolean =>
    list.length === 0 || item === undefined || list.some((one) => one.toLowerCase() === item.toLowerCase());
  return deployments.filter(
    ({ service, isScaledToZero, watchedNamespaces, kinds }) =>
      service === charge.service &&
      !isScaledToZero &&
      takes(watchedNamespaces, charge.namespace) &&
      takes(kinds, charge.kind),
  );
}

/** Whether each service has a controller that takes its objects, adopts safely, and logs what the gate needs. */
export function checkServices(
  deployments: readonly ControllerDeployment[],
  charges: readonly Charge[],
): ControllerCheck[] {
  return Array.from(
    groupBy(charges, ({ service }) => service),
    ([service, ofService]) => {
      const minimumVersion = allControllers().get(service)?.version ?? '';
      const found = deployments.filter((deployment) => deployment.service === service);
      const problems =
        found.length === 0 ? [NONE_FOUND] : ofService.flatMap((charge) => problemsFor(charge, found, minimumVersion));
      return {
        service,
        minimumVersion,
        found: found.map(({ namespace, name, helmRelease, version }) => ({ namespace, name, helmRelease, version })),
        problems: [...new Set(problems)],
      };
    },
  ).sort((a, b) => a.service.localeCompare(b.service, 'en'));
}

const NONE_FOUND = 'No Deployment runs its controller. Install one, as Prerequisites in the report shows.';

function problemsFor(charge: Charge, found: readonly ControllerDeployment[], minimumVersion: string): string[] {
  const controllers = controllersFor(found, charge);
  const objects = `${charge.kind} objects${charge.namespace === undefined ? '' : ` in ${charge.namespace}`}`;
  if (controllers.length === 0) {
    return [`No running controller takes ${objects}. Check its replicas, watchNamespace and reconcile.resources.`];
  }
  // Those that share out namespaces or labels do not meet, and a manifest without a namespace may go to any.
  const rivals = controllers.filter(
    ({ hasSelectors, watchedNamespaces }) =>
      !hasSelectors && (charge.namespace !== undefined || watchedNamespaces.length === 0),
  );
  const gates = [
    ...NEEDED_GATES,
    ...(charge.ignoresDrift ? ['IgnoreFieldDrift'] : []),
    ...(charge.boundBy === 'selector' ? ['IAMRoleSelector'] : []),
  ];
  const deaf = controllers.filter(({ readsOwnerAccounts }) => charge.boundBy === 'annotation' && !readsOwnerAccounts);
  return [
    ...(rivals.length > 1
      ? [`${rivals.map(labelOf).join(' and ')} would take the same objects. Remove all but one.`]
      : []),
    ...deaf.map(
      (one) => `${labelOf(one)} ignores owner-account-id. Set enableCARM=true, and watch more than one namespace.`,
    ),
    ...controllers.flatMap((controller) =>
      faultsOf(controller, gates, minimumVersion).map((fault) => `${labelOf(controller)} ${fault}`),
    ),
  ];
}

function faultsOf(controller: ControllerDeployment, gates: readonly string[], minimumVersion: string): string[] {
  const { version, gatesOn, logsDifferences, isRolledOut } = controller;
  return [
    version === undefined && `has no version in its image's tag. Run ${minimumVersion} or later, by that tag.`,
    version !== undefined &&
      isOlder(version, minimumVersion) &&
      `runs ${version}. Upgrade it to ${minimumVersion} or later.`,
    ...gates.map((gate) => !gatesOn.has(gate) && `does not set ${gate}=true. Set featureGates.${gate}=true.`),
    !logsDifferences &&
      'does not log differences as JSON. Set log.level=info and log.enable_development_logging=false.',
    !isRolledOut && 'has not finished its rollout. Wait for it, or see why with kubectl describe.',
  ].filter((fault) => fault !== false);
}

function labelOf({ namespace, name }: ControllerDeployment): string {
  return `${namespace}/${name}`;
}
