import { controllerDeploymentsIn } from '../evidence/controller-deployments.js';
import { objectsOf } from '../record/record.js';
import { type Charge, type ControllerCheck, checkServices } from './controllers.js';
import { ignoredPaths } from './departures.js';
import { openOutput, orUsageError } from './input.js';
import { Manifests } from './manifests.js';

export interface ControllersCheck {
  readonly passed: boolean;
  readonly services: readonly ControllerCheck[];
}

/** Holds the saved Deployments of a cluster against what the objects that may be applied need of their controllers. */
export function checkControllers(directory: string, deploymentsFile: string): ControllersCheck {
  const { record, folder } = openOutput(directory);
  const file = folder.pathOf(deploymentsFile);
  const deployments = orUsageError(() => controllerDeploymentsIn(folder.readJson(file), file));
  const manifests = new Manifests(folder, []);

  const charges = objectsOf(record).flatMap((resource): Charge[] => {
    const { verdict, service, kind, namespace, instance = '' } = resource;
    const isApplied = (verdict === 'ready' || verdict === 'observe') && !instance.startsWith('needs-discovery/');
    if (!isApplied || !service || !kind) return [];
    return [{ service, kind, namespace, ignoresDrift: ignoredPaths(manifests.annotationsOf(resource)).length > 0 }];
  });
  const services = checkServices(deployments, charges);
  return { passed: services.every(({ problems }) => problems.length === 0), services };
}
