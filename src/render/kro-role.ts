import { pluralOf } from '../graphs/cel/names.js';
import { KINDS_BY_ID } from '../kinds/index.js';
import { groupBy } from '../model/collections.js';
import { type AdoptionRecord, objectsOf } from '../record/record.js';

export const KRO_ROLE_FILE = 'kro-role.yaml';

const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

/** What kro must be allowed for the graphs of every run. Undefined if there are none. */
export function kroRole(record: AdoptionRecord) {
  const members = objectsOf(record).filter(({ graph }) => graph);
  if (members.length === 0) return undefined;
  const plurals = [...new Set(members.map(({ graph }) => pluralOf(graph?.kind.toLowerCase() ?? '')))].sort();
  const kinds = new Set(members.flatMap(({ service, kind }) => KINDS_BY_ID.get(`${service}/${kind}`) ?? []));
  const groups = [
    ['kro.run', plurals.flatMap((plural) => [plural, `${plural}/status`])] as const,
    ...Array.from(
      groupBy(kinds, ({ service }) => service),
      ([service, own]) => [`${service}.services.k8s.aws`, own.map(({ crd }) => crd.plural).sort()] as const,
    ).sort(),
  ];
  return {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata: { name: 'kro-ack-adoption', labels: { 'rbac.kro.run/aggregate-to-controller': 'true' } },
    rules: groups.map(([group, resources]) => ({ apiGroups: [group], resources, verbs: VERBS })),
  };
}
