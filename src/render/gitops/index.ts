import { posix } from 'node:path';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { ArgoCd, Flux, GitOps } from '../../model/gitops.js';
import type { JsonObject } from '../../model/json.js';
import { type AdoptionRecord, isApplicable, objectsOf } from '../../record/record.js';
import { count } from '../../text/markdown.js';
import { yamlText } from '../../text/yaml.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { CLUSTER_FOLDER, KUSTOMIZATION_FILE } from '../../workspace/output-paths.js';
import { type Unit, unitsOf } from './units.js';

export const TOOL_NAMES = { flux: 'Flux', argocd: 'Argo CD' } as const;

/** From the output folder. */
export function toolFolder({ tool }: GitOps): string {
  return `${CLUSTER_FOLDER}/${tool}`;
}

/** The objects that make Flux or Argo CD apply the output folder. */
export function gitOpsFiles(record: AdoptionRecord, hasClusterObjects: boolean): FileToWrite[] {
  const { gitops } = record;
  if (!gitops) return [];
  const documents = unitsOf(record, gitops, hasClusterObjects).map(
    (unit) => [`sync-${unit.label}.yaml`, gitops.tool === 'flux' ? flux(unit, gitops) : argoCd(unit, gitops)] as const,
  );
  const resources = documents.map(([file]) => file);
  const list = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources };
  return [...documents, [KUSTOMIZATION_FILE, list] as const].map(([file, json]) => ({
    path: `${toolFolder(gitops)}/${file}`,
    content: yamlText(json, [`Have ${TOOL_NAMES[gitops.tool]} apply this folder. See Apply order in the report.`]),
  }));
}

/** Only ACK objects and instances are pruned. They have `retain`; a graph or a namespace would take others with it. */
function flux({ is, name, path, after, patches }: Unit, { source, namespace = 'flux-system' }: Flux): JsonObject {
  const isActive = {
    apiVersion: 'kro.run/v1alpha1',
    kind: 'ResourceGraphDefinition',
    current: "has(status.state) && status.state == 'Active'",
  };
  return {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace },
    spec: {
      sourceRef: { kind: 'GitRepository', name: source },
      path: `./${path}`,
      interval: '10m',
      retryInterval: '1m',
      prune: is === 'objects',
      dependsOn: after.length > 0 ? after.map((other) => ({ name: other })) : undefined,
      patches,
      ...(is === 'graphs' && { wait: true, timeout: '5m', healthCheckExprs: [isActive] }),
    },
  };
}

const SYNC_WAVES = { cluster: '-2', graphs: '-1', objects: '0' } as const;

/** Applications cannot wait for each other, so each retries until the namespaces and CRDs are there. */
function argoCd({ is, name, path, patches }: Unit, settings: ArgoCd): JsonObject {
  const { repository, revision = 'HEAD', project = 'default', namespace = 'argocd', cluster = 'in-cluster' } = settings;
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace, annotations: { 'argocd.argoproj.io/sync-wave': SYNC_WAVES[is] } },
    spec: {
      project,
      source: { repoURL: repository, targetRevision: revision, path, kustomize: patches && { patches } },
      destination: { name: cluster },
      syncPolicy: {
        automated: { prune: is === 'objects', allowEmpty: true },
        syncOptions: ['ServerSideApply=true'],
        retry: { limit: 10, backoff: { duration: '10s', factor: 2, maxDuration: '3m' } },
      },
    },
  };
}

export function gitOpsWarnings(record: AdoptionRecord): Diagnostic[] {
  const homeless = objectsOf(record).filter((object) => isApplicable(object) && object.namespace === undefined);
  if (!record.gitops || homeless.length === 0) return [];
  return [
    {
      severity: 'warning',
      code: 'gitops-without-namespace',
      message: `${TOOL_NAMES[record.gitops.tool]} refuses an object without a namespace, and the folder has ${count(homeless.length, 'such object')}.`,
      remedy: 'Generate with --namespace, or give each account a `namespace` in ack-adopt.yaml.',
    },
  ];
}

/** `actual` is the output folder, from the top of the repository that it is in. It may yet be copied to another. */
export function warningsOfPath({ gitops }: AdoptionRecord, actual: string | undefined): Diagnostic[] {
  if (!gitops || actual === undefined || posix.relative(gitops.path, actual) === '') return [];
  return [
    {
      severity: 'warning',
      code: 'gitops-path-differs',
      message: `${TOOL_NAMES[gitops.tool]} will apply ${gitops.path}, but in this repository the output folder is ${actual}.`,
      remedy: `Set gitops.path to ${actual} in ack-adopt.yaml, unless you copy the folder to another repository.`,
    },
  ];
}
