import path from 'node:path';
import { groupBy } from '../../model/collections.js';
import type { GitOps } from '../../model/gitops.js';
import type { JsonObject } from '../../model/json.js';
import { kubernetesName } from '../../plan/arrange/names.js';
import { appliedFolders } from '../../record/layout.js';
import { type AdoptionRecord, objectsOf, ownFileOf } from '../../record/record.js';
import { yamlText } from '../../text/yaml.js';
import { CLUSTER_FOLDER, folderOfPath, GRAPHS_FOLDER, TOP } from '../../workspace/output-paths.js';

/** What a GitOps tool applies as one: a Flux Kustomization, or an Argo CD Application. */
export interface Unit {
  readonly is: 'cluster' | 'graphs' | 'objects';
  /** Unique in the output folder. */
  readonly label: string;
  readonly name: string;
  /** From the top of the repository. */
  readonly path: string;
  /** The names of those that must be applied first. */
  readonly after: readonly string[];
  readonly patches: readonly JsonObject[] | undefined;
}

const GRAPH = { group: 'kro.run', kind: 'ResourceGraphDefinition' };

/** Graphs and instances never share one: Flux applies nothing while an instance's CRD is missing. */
export function unitsOf(record: AdoptionRecord, gitops: GitOps, hasClusterObjects: boolean): Unit[] {
  const members = objectsOf(record).filter(({ graph }) => graph);
  const withInstances = groupBy(members, (member) => folderOfPath(ownFileOf(member)));
  const isFlat = record.layout !== 'folders';
  const unit = (
    is: Unit['is'],
    label: string,
    folder: string,
    after: readonly Unit[],
    patches?: JsonObject[],
  ): Unit => ({
    is,
    label,
    name: kubernetesName([gitops.path, label]),
    path: path.posix.join(gitops.path, folder, '.'),
    after: after.map(({ name }) => name),
    patches,
  });

  const kinds = [...new Set(members.map(({ graph }) => graph?.kind))].sort();
  const allButGraphs = [{ group: '.+\\.services\\.k8s\\.aws' }, ...kinds.map((kind) => ({ group: 'kro.run', kind }))];
  const cluster = hasClusterObjects ? [unit('cluster', CLUSTER_FOLDER, CLUSTER_FOLDER, [])] : [];
  const [folder, patches] = isFlat ? [TOP, allButGraphs.map(dropping)] : [GRAPHS_FOLDER, undefined];
  const graphs = members.length > 0 ? [unit('graphs', GRAPHS_FOLDER, folder, cluster, patches)] : [];
  const objects = appliedFolders(record)
    .filter((one) => one !== GRAPHS_FOLDER)
    .map((one) => {
      const after = withInstances.has(one) ? [...cluster, ...graphs] : cluster;
      return unit(
        'objects',
        isFlat ? 'objects' : one,
        one,
        after,
        isFlat && members.length > 0 ? [dropping(GRAPH)] : undefined,
      );
    });
  return [...cluster, ...graphs, ...objects];
}

/** A flat folder has one kustomization, so each unit leaves out the other's part of it. */
function dropping(target: JsonObject): JsonObject {
  return {
    target,
    patch: yamlText({ $patch: 'delete', apiVersion: 'v1', kind: 'Any', metadata: { name: 'any' } }, []),
  };
}
