import { allControllers, servicesWithKind } from '../../catalog/catalog.js';
import { KINDS_BY_ID } from '../../kinds/index.js';
import { CLUSTER_FILES } from '../../model/observation.js';
import { type AdoptionRecord, isApplicable, objectsOf, type RecordedObject } from '../../record/record.js';
import { makeIgnoredFolder, shellWord } from '../../text/shell.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { CLUSTER_SCRIPT } from '../../workspace/output-paths.js';
import { script } from './script.js';

const SAVED = CLUSTER_FILES.folder;
export const OBJECTS_FILE = `${SAVED}/${CLUSTER_FILES.objects}`;
const LOG_FILE = `${SAVED}/${CLUSTER_FILES.log}`;
const DEPLOYMENTS_FILE = `${SAVED}/${CLUSTER_FILES.deployments}`;
export const EVIDENCE = `--objects ${OBJECTS_FILE} --logs ${LOG_FILE}`;

const MAKE_FOLDER = makeIgnoredFolder(SAVED);
const SAVE_DEPLOYMENTS = `kubectl get deployments --all-namespaces -o json > ${DEPLOYMENTS_FILE}`;

/** It covers the objects of every run. Without any that can be applied, there is none. */
export function clusterScript(record: AdoptionRecord): FileToWrite[] {
  const objects = objectsOf(record).filter(isApplicable);
  if (objects.length === 0) return [];
  const usage = '[FLAG]...';
  const content = script(CLUSTER_SCRIPT, 'Reads a cluster with kubectl, and never writes to it.', '.', [
    {
      name: 'check',
      about: 'Check the versions and gates of self-managed controllers',
      lines: [...MAKE_FOLDER, SAVE_DEPLOYMENTS, `ack-adopt check-controllers . --deployments ${DEPLOYMENTS_FILE}`],
    },
    { name: 'save-objects', about: `Save the objects in ${SAVED}/`, lines: saveObjects(objects) },
    {
      name: 'save',
      about: "Save the controllers' logs too; from CloudWatch if ACK_LOG_GROUP is set",
      lines: ['step_save_objects', SAVE_DEPLOYMENTS, ...saveLog(objects)],
    },
    {
      name: 'verify',
      usage,
      about: 'Save, and run ack-adopt verify',
      lines: ['step_save', `ack-adopt verify . ${EVIDENCE} "$@"`],
    },
    {
      name: 'promote',
      usage,
      about: 'Save, and run ack-adopt promote',
      lines: ['step_save', `ack-adopt promote . ${EVIDENCE} "$@"`],
    },
    {
      name: 'adopted',
      usage,
      about: 'Before a release: fail unless ACK manages every promoted object',
      lines: ['step_save_objects', `ack-adopt verify . --objects ${OBJECTS_FILE} --before release "$@"`],
    },
    {
      name: 'gate',
      usage,
      about: 'For CI: fail unless whatever this commit makes writable passes the gate now',
      lines: ['ack-adopt audit . --without-sources', 'step_verify --before merge "$@"'],
    },
  ]);
  return [{ path: CLUSTER_SCRIPT, content, executable: true }];
}

function saveObjects(objects: readonly RecordedObject[]): string[] {
  const kinds = [...new Set(objects.flatMap(({ service, kind }) => KINDS_BY_ID.get(`${service}/${kind}`) ?? []))];
  // A logged difference names no service, so it is evidence only if no other service has an object of that Kind and name.
  const types = new Set(
    kinds.flatMap(({ name, crd }) =>
      servicesWithKind(name).map((service) => `${crd.plural}.${service}.services.k8s.aws`),
    ),
  );
  const [namespace, ...others] = new Set(objects.map((object) => object.namespace));
  const ofOne = namespace === undefined ? '' : `--namespace ${shellWord(namespace)} `;
  return [
    ...MAKE_FOLDER,
    `rm -f ${OBJECTS_FILE} ${LOG_FILE}`,
    "# A later wave's controller may not be installed yet.",
    `types=$(kubectl get crd --ignore-not-found -o name ${[...types].sort().join(' ')} | sed 's|.*/||' | paste -sd, -)`,
    `kubectl get ${others.length > 0 ? '--all-namespaces ' : ofOne}--show-managed-fields -o json \\`,
    `  "\${types:?the cluster has none of these CRDs}" > ${OBJECTS_FILE}`,
  ];
}

function saveLog(objects: readonly RecordedObject[]): string[] {
  // The umbrella chart names each controller after its service.
  const services = [...new Set(objects.map(({ service }) => service))].sort();
  const names = services.flatMap((service) => [allControllers().get(service)?.chart ?? [], service].flat());
  return [
    '# The time is taken before the fetch and written after it, so a log that was cut off lacks it.',
    'started=$(date -u +%Y-%m-%dT%H:%M:%SZ)',
    'if [ -n "${ACK_LOG_GROUP:-}" ]; then',
    '  aws logs filter-log-events --log-group-name "$ACK_LOG_GROUP" --start-time "$(($(date +%s) - 7200))000" \\',
    "    --query 'events[].[message]' --output text",
    'else',
    `  controllers='app.kubernetes.io/name in (${names.join(',')})'`,
    '  kubectl get deployments --all-namespaces --selector "$controllers" --no-headers -o custom-columns=:metadata.namespace |',
    '    sort -u | xargs -I {} kubectl logs --namespace {} --selector "$controllers" --prefix --tail=-1',
    `fi > ${LOG_FILE}`,
    `lines=$(wc -l < ${LOG_FILE})`,
    `echo "saved at $started after $((lines)) lines" >> ${LOG_FILE}`,
  ];
}
