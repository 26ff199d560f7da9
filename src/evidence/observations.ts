import path from 'node:path';
import { type Diagnostic, InputError } from '../model/diagnostic.js';
import { LIMITS } from '../model/limits.js';
import { CLUSTER_FILES, type Observation } from '../model/observation.js';
import type { Workspace } from '../workspace/workspace.js';
import { type ClusterObject, clusterObjectsIn, failureOf, isReadOnly, isSynced } from './cluster-objects.js';
import { ControllerLog } from './controller-log.js';

interface Observations {
  /** The oldest first. */
  readonly observations: readonly Observation[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Reads what the runbook saved from a cluster, in the folder or one level down. Undefined if there is none. */
export function readObservations(workspace: Workspace, discovered: string): Observations | undefined {
  const folders = [path.posix.join(discovered, CLUSTER_FILES.folder), discovered];
  const folder = folders.find((candidate) => workspace.hasFile(path.posix.join(candidate, CLUSTER_FILES.objects)));
  if (folder === undefined) return undefined;

  const objectsFile = path.posix.join(folder, CLUSTER_FILES.objects);
  const logFiles = (workspace.list(folder) ?? [])
    .filter((name) => name.endsWith('.log'))
    .map((name) => path.posix.join(folder, name));
  try {
    const objects = clusterObjectsIn(workspace.readJson(objectsFile), objectsFile);
    const log = new ControllerLog(logFiles.map((file) => workspace.readText(file, LIMITS.evidenceFileBytes)));
    return observationsIn(objects.filter(isObserved), log);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { observations: [], diagnostics: [error.diagnostic] };
  } finally {
    // They are not among the sources that must not change.
    for (const file of [objectsFile, ...logFiles]) workspace.digests.delete(file);
  }
}

function isObserved(object: ClusterObject): boolean {
  return isReadOnly(object) && !object.isManaged && isSynced(object) && !failureOf(object);
}

function observationsIn(objects: readonly ClusterObject[], log: ControllerLog): Observations {
  const observations = objects
    .toSorted((a, b) => (a.reconciledAt ?? 0) - (b.reconciledAt ?? 0))
    .flatMap((object): Observation[] => {
      const { service, kind, spec, status, generation } = object;
      const differences = log.errorSince(object) === undefined ? log.lastDifferences(object) : undefined;
      // Silence does not say which edit of the spec the controller had seen.
      const isSure = differences && (generation === 1 || differences.length > 0);
      return isSure ? [{ service, kind, spec, status, differences }] : [];
    });

  const unused = objects.length - observations.length;
  const warning: Diagnostic = {
    severity: 'warning',
    code: 'uncovered-objects',
    message: `The saved logs do not show how ${unused} of the ${objects.length} observed objects differ from AWS.`,
    remedy: 'Delete those objects, then follow the steps Observe and Verify in the report again.',
  };
  return { observations, diagnostics: unused > 0 ? [warning] : [] };
}
