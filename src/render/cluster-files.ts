import { groupBy } from '../model/collections.js';
import type { JsonObject } from '../model/json.js';
import { namespacesOf, type PlacedNamespace } from '../record/bindings.js';
import type { AdoptionRecord, RecordedBinding } from '../record/record.js';
import { yamlText } from '../text/yaml.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { CLUSTER_FOLDER, KUSTOMIZATION_FILE } from '../workspace/output-paths.js';
import { KRO_ROLE_FILE, kroRole } from './kro-role.js';

/** Pruning a namespace would delete all that is in it, and pruning a binding would move its objects to another account. */
const NEVER_PRUNED = {
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
  'kustomize.toolkit.fluxcd.io/prune': 'disabled',
};

/** The namespaces of every run, what binds them to their accounts, and kro's role. These take a cluster's administrator. */
export function clusterFiles(record: AdoptionRecord): FileToWrite[] {
  const role = hasRoleFile(record) ? kroRole(record) : undefined;
  const documents = new Map([...bindingFiles(record), ...(role ? [[KRO_ROLE_FILE, role] as const] : [])]);
  if (documents.size === 0) return [];
  const kustomization = {
    apiVersion: 'kustomize.config.k8s.io/v1beta1',
    kind: 'Kustomization',
    resources: [...documents.keys()],
  };
  return [...documents, [KUSTOMIZATION_FILE, kustomization] as const].map(([file, json]) => ({
    path: `${CLUSTER_FOLDER}/${file}`,
    content: yamlText(json, ['Apply this folder before any object. See Prerequisites in the report.']),
  }));
}

/** A flat folder that is applied by hand has kro's role in its report instead. */
export function hasRoleFile({ layout, gitops }: AdoptionRecord): boolean {
  return layout === 'folders' || gitops !== undefined;
}

/** Without bindings there are no namespaces either: applying one could strip the annotations that bind it now. */
function bindingFiles(record: AdoptionRecord): (readonly [string, JsonObject])[] {
  const { bindings = [] } = record;
  const [first] = bindings;
  if (!first) return [];
  const namespaces = namespacesOf(record);
  return [
    ...namespaces.map((one) => [`namespace-${one.name}.yaml`, namespace(one)] as const),
    ...(first.by === 'selector' ? selectors(namespaces) : [['role-account-map.yaml', roleMap(bindings)] as const]),
  ];
}

function namespace({ name, binding }: PlacedNamespace): JsonObject {
  const owner = binding?.by === 'annotation' ? { 'services.k8s.aws/owner-account-id': binding.account } : undefined;
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, annotations: { ...NEVER_PRUNED, ...owner } } };
}

/** A selector with no names would match every namespace, so an account without one gets none. */
function selectors(namespaces: readonly PlacedNamespace[]): (readonly [string, JsonObject])[] {
  return [...groupBy(namespaces, ({ binding }) => binding)].flatMap(([binding, own]) => {
    if (!binding) return [];
    const json = {
      apiVersion: 'services.k8s.aws/v1alpha1',
      kind: 'IAMRoleSelector',
      metadata: { name: `ack-adopt-${binding.account}`, annotations: NEVER_PRUNED },
      spec: { arn: binding.role, namespaceSelector: { names: own.map(({ name }) => name) } },
    };
    return [[`selector-${binding.account}.yaml`, json] as const];
  });
}

function roleMap(bindings: readonly RecordedBinding[]): JsonObject {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'ack-role-account-map', namespace: 'ack-system', annotations: NEVER_PRUNED },
    data: Object.fromEntries(bindings.map(({ account, role }) => [account, role])),
  };
}
