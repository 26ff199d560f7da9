import { addTo } from '../model/collections.js';
import { type AdoptionRecord, objectsOf } from '../record/record.js';
import { CLUSTER_FOLDER } from '../workspace/output-paths.js';
import { listAt, type ObjectOnDisk, objectAt, type Problem } from './documents.js';

/** A writable object whose namespace leads to another account would be created there. */
export function bindingProblems(record: AdoptionRecord, objects: readonly ObjectOnDisk[]): Problem[] {
  const roles = rolesByNamespace(objects.filter(({ file }) => file.startsWith(`${CLUSTER_FOLDER}/`)));
  const writable = objectsOf(record).filter(({ stage }) => stage === 'promoted' || stage === 'released');
  const messages = writable.flatMap(({ namespace = 'default', account }) => {
    const found = roles.get(namespace) ?? [];
    const mustBeBound = record.bindings?.some((binding) => binding.account === account);
    const isRight = found.length === 0 ? !mustBeBound : found.length === 1 && found[0]?.split(':')[4] === account;
    if (isRight) return [];
    const owner = account ?? 'an unknown account';
    return `The namespace ${namespace} has writable objects of ${owner}, but is bound to ${found.join(' and ') || 'no role'}.`;
  });
  return [...new Set(messages)].map((message) => ({ file: CLUSTER_FOLDER, message }));
}

function rolesByNamespace(objects: readonly ObjectOnDisk[]): Map<string, string[]> {
  const roleMap = objects.find(({ json }) => objectAt(json, 'metadata').name === 'ack-role-account-map');
  const roles = new Map<string, string[]>();
  for (const { json } of objects) {
    if (json.kind === 'IAMRoleSelector') {
      const names = listAt(objectAt(json, 'spec', 'namespaceSelector'), 'names');
      for (const name of names) addTo(roles, String(name), String(objectAt(json, 'spec').arn));
    }
    const owner = objectAt(json, 'metadata', 'annotations')['services.k8s.aws/owner-account-id'];
    if (json.kind === 'Namespace' && owner !== undefined) {
      const role = objectAt(roleMap?.json, 'data')[String(owner)] ?? `${owner}, which the role map lacks`;
      addTo(roles, String(objectAt(json, 'metadata').name), String(role));
    }
  }
  return roles;
}
