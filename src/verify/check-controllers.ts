import { controllerDeploymentsIn } from '../evidence/controller-deployments.js';
import { isApplicable, objectsOf } from '../record/record.js';
import { type ControllerCheck, checkServices } from './controllers.js';
import { openOutput, orUsageError } from './input.js';

export interface ControllersCheck {
  readonly passed: boolean;
  readonly services: readonly ControllerCheck[];
}

/** Holds the saved Deployments of a cluster against what the objects that may be applied need of their controllers. */
export function checkControllers(directory: string, deploymentsFile: string): ControllersCheck {
  const { record, folder } = openOutput(directory);
  const file = folder.pathOf(deploymentsFile);
  const deployments = orUsageError(folder, [deploymentsFile], () =>
    controllerDeploymentsIn(folder.readJson(file), file),
  );
  const charges = objectsOf(record)
    .filter(isApplicable)
    .map(({ service, kind, namespace, account, ignoredDrift }) => ({
      service,
      kind,
      namespace,
      ignoresDrift: Boolean(ignoredDrift),
      boundBy: record.bindings?.find((binding) => binding.account === account)?.by,
    }));
  const services = checkServices(deployments, charges);
  return { passed: services.every(({ problems }) => problems.length === 0), services };
}
