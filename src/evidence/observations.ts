import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { type Diagnostic, InputError } from '../model/diagnostic.js';
import { CLUSTER_FILES, type Observation } from '../model/observation.js';
import type { Workspace } from '../workspace/workspace.js';
import { ageWarnings } from './age.js';
import { readClusterFiles } from './cluster-files.js';
import { type ClusterObject, failureOf, ignoredPaths, isReadOnly, isSynced } from './cluster-objects.js';
import { type ControllerLog, keyOf } from './controller-log.js';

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
    const { objects, log } = readClusterFiles(workspace, objectsFile, logFiles);
    return observationsIn(objects, log);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { observations: [], diagnostics: [error.diagnostic] };
  }
}

function isObserved(object: ClusterObject): boolean {
  return isReadOnly(object) && !object.isManaged && isSynced(object) && !failureOf(object);
}

function observationsIn(saved: readonly ClusterObject[], log: ControllerLog): Observations {
  const objects = saved.filter(isObserved);
  const namesakes = groupBy(saved, keyOf);
  const isMixedUp = (object: ClusterObject): boolean =>
    namesakes.get(keyOf(object))?.length !== 1 && log.mayConfuse(object);
  const observations = objects
    .toSorted((a, b) => (a.reconciledAt ?? 0) - (b.reconciledAt ?? 0))
    .flatMap((object): Observation[] => {
      const { service, kind, spec, status } = object;
      const differences = log.errorSince(object) === undefined && !isMixedUp(object) && log.lastDifferences(object);
      return differences
        ? [{ service, kind, spec, status, differences, ignoredPaths: ignoredPaths(object.annotations) }]
        : [];
    });

  const unused = objects.length - observations.length;
  const warning: Diagnostic = {
    severity: 'warning',
    code: 'uncovered-objects',
    message: `The saved logs do not show how ${unused} of the ${objects.length} observed objects differ from AWS.`,
    remedy: 'Delete those objects, then follow the steps Observe and Verify in the report again.',
  };
  const oldest = objects.reduce((first, { reconciledAt = first }) => Math.min(first, reconciledAt), Date.now());
  const stale = ageWarnings("The controllers' saved readings", oldest, 'Get a fresh reading, as the report shows.');
  return { observations, diagnostics: [...(unused > 0 ? [warning] : []), ...stale] };
}
