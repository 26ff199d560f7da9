import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { LIMITS } from '../model/limits.js';
import { CLUSTER_FILES } from '../model/observation.js';
import type { Workspace } from '../workspace/workspace.js';
import { type ClusterObject, clusterObjectsIn } from './cluster-objects.js';
import { type ControllerDeployment, controllerDeploymentsIn } from './controller-deployments.js';
import { ControllerLog } from './controller-log.js';

/** What the runbook saves from a cluster. */
export interface ClusterFiles {
  readonly objects: readonly ClusterObject[];
  readonly log: ControllerLog;
  /** Undefined if there is no such file beside the objects. */
  readonly deployments: readonly ControllerDeployment[] | undefined;
}

/** Throws an `InputError`. */
export function readClusterFiles(workspace: Workspace, objectsFile: string, logFiles: readonly string[]): ClusterFiles {
  const beside = path.posix.join(objectsFile, '..', CLUSTER_FILES.deployments);
  try {
    const objects = clusterObjectsIn(workspace.readJson(objectsFile), objectsFile);
    const deployments = workspace.hasFile(beside)
      ? controllerDeploymentsIn(workspace.readJson(beside), beside)
      : undefined;
    const running = deployments?.filter(({ isScaledToZero }) => !isScaledToZero) ?? [];
    const selfManaged = groupBy(running, ({ service }) => service);
    const texts = logFiles.map((file) => workspace.readText(file, LIMITS.evidenceFileBytes));
    return { objects, log: new ControllerLog(texts, selfManaged), deployments };
  } finally {
    // They are not among the sources that must not change.
    for (const file of [objectsFile, beside, ...logFiles]) workspace.digests.delete(file);
  }
}
