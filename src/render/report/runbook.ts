import { allControllers } from '../../catalog/catalog.js';
import { CLUSTER_FILES, DELIVERY_MINUTES, LOG_PROBE, MAX_AGE_MINUTES } from '../../model/observation.js';
import type { AckObject } from '../../plan/plan.js';
import { blocks, bullets, codeBlock } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';
import type { ReportInput } from './context.js';
import { servicesOf } from './controllers.js';

const SAVED = CLUSTER_FILES.folder;
const OBJECTS_FILE = `${SAVED}/${CLUSTER_FILES.objects}`;
const LOG_FILE = `${SAVED}/${CLUSTER_FILES.log}`;
const DEPLOYMENTS_FILE = `${SAVED}/${CLUSTER_FILES.deployments}`;
const MAKE_FOLDER = `mkdir -p ${SAVED} && echo '*' > ${SAVED}/.gitignore`;
const SAVE_DEPLOYMENTS = `kubectl get deployments --all-namespaces -o json > ${DEPLOYMENTS_FILE}`;
const VERIFY = `ack-adopt verify . --objects ${OBJECTS_FILE}`;
const GRAPHS = "-f 'rgd-*.yaml'";

/** What the steps work on. Patterns keep a command short, however many files there are. */
interface Scope {
  readonly objects: readonly AckObject[];
  /** Of the manifests and instances. Never of the graphs, which must outlive their instances. */
  readonly patterns: readonly string[];
  readonly hasGraphs: boolean;
}

/** The live proof pastes these blocks into a shell, and finds each by its bold lead. */
export function verifyAndRollBack({ manifests }: ReportInput): string {
  const files = manifests.files.filter((file) => !file.isHeldBack && file.is !== 'graph');
  if (files.length === 0) {
    return 'Nothing can be applied yet. Once something can, the steps start with `kubectl apply --dry-run=client`.';
  }
  const scope: Scope = {
    objects: files.flatMap((file) => file.objects),
    patterns: [...new Set(files.map(({ path }) => `${path.slice(0, path.indexOf('-'))}-*.yaml`))].sort(),
    hasGraphs: files.some(({ is }) => is === 'instance'),
  };
  return blocks(
    check(scope),
    observe(scope),
    verify(scope),
    promote(scope),
    VERIFY_AGAIN,
    readAgain(scope),
    vendedLogs(scope),
    rollBack(scope),
  );
}

function check({ patterns, hasGraphs }: Scope): string {
  const firstChecked = patterns.map((pattern) => pattern.replace(/^instance-/, 'rgd-'));
  const graphs = [
    `kubectl apply ${GRAPHS}`,
    `kubectl wait --for=jsonpath='{.status.state}'=Active --timeout=5m ${GRAPHS}`,
    "kubectl apply --dry-run=client -f 'instance-*.yaml'",
  ];
  return blocks(
    [
      '**1. Check.**',
      ...(hasGraphs ? ['A graph alone does nothing, and must be active before its instances can be checked.'] : []),
      'The last command fails unless each service has a controller that is new enough and has its gates on. With EKS',
      'Capabilities, leave it out: those controllers run outside the cluster.',
    ].join(' '),
    codeBlock('sh', [
      `kubectl apply --dry-run=client ${fileFlags(firstChecked)}`,
      ...(hasGraphs ? graphs : []),
      MAKE_FOLDER,
      SAVE_DEPLOYMENTS,
      `ack-adopt check-controllers . --deployments ${DEPLOYMENTS_FILE}`,
    ]),
  );
}

function observe(scope: Scope): string {
  return blocks(
    '**2. Observe.** This applies everything read-only, so that ACK only reads. With GitOps, commit the folder only ' +
      'after step 5.',
    codeBlock('sh', [applyReadOnly(scope)]),
  );
}

function verify({ objects }: Scope): string {
  // The umbrella chart names each controller after its service.
  const names = servicesOf(objects).flatMap((service) => [allControllers().get(service)?.chart ?? [], service].flat());
  return blocks(
    '**3. Verify.** `Synced=True` does not mean that an object matches AWS: only the log says so. Give the ' +
      'controllers a minute, then save the objects and the logs, in this order. A log counts only with its last ' +
      'line, which is written once the fetch has succeeded. **The files may hold secrets.** Repeat this until every ' +
      'object has been read.',
    codeBlock('sh', [
      ...saveObjects(objects),
      SAVE_DEPLOYMENTS,
      `controllers='app.kubernetes.io/name in (${names.join(',')})'`,
      ...saveLog([
        'kubectl get deployments --all-namespaces --selector "$controllers" --no-headers -o custom-columns=:metadata.namespace |',
        '  sort -u | xargs -I {} kubectl logs --namespace {} --selector "$controllers" --prefix --tail=-1',
      ]),
      `${VERIFY} --logs ${LOG_FILE}`,
    ]),
    `The files are evidence too. Copy \`${SAVED}\` into the discovery folder, or pass it as \`--discovered\`, and ` +
      'generate again: what the controllers saw can make `observe` objects `ready`.',
  );
}

function promote({ patterns, hasGraphs }: Scope): string {
  const files = fileFlags(patterns);
  return blocks(
    '**4. Promote.** A controller overlooks a changed annotation until it restarts, so the objects are deleted and ' +
      'applied again, as generated. Those that are not `ready` stay read-only. The first command stops the others ' +
      'unless every live object has `retain`, and every `ready` one passes the gate: the controller read this very ' +
      `spec, in the right account, at most ${MAX_AGE_MINUTES} minutes before the files were saved, and would write nothing. ` +
      'So do it straight after step 3. To promote ' +
      `one ${hasGraphs ? 'object or instance' : 'object'} at a time, put its file in place of the patterns.`,
    codeBlock('sh', [
      `${VERIFY} --logs ${LOG_FILE} --before promote &&`,
      `  kubectl delete ${files} &&`,
      `  kubectl apply ${files}`,
    ]),
  );
}

const VERIFY_AGAIN = '**5. Verify again.** Repeat step 3. Every `ready` object should now be adopted.';

function readAgain(scope: Scope): string {
  const { objects, patterns } = scope;
  return blocks(
    '**Read again.** A controller reads a read-only object when it is applied, and then only every 10 hours. If the ' +
      'gate wants a fresh reading, do this and then step 3. It also makes any promoted object read-only again.',
    codeBlock('sh', [
      [
        ...saveObjects(objects),
        `${VERIFY} --before delete`,
        `kubectl delete --ignore-not-found ${fileFlags(patterns)}`,
        applyReadOnly(scope),
      ].join(' &&\n  '),
    ]),
    'A self-managed controller can be made to read without deleting anything:',
    bullets([
      'Restart it, with `kubectl rollout restart deployment`. That also starts a new log, and at once promotes any ' +
        'object that has lost its `read-only` annotation.',
      'Set the Helm value `reconcile.defaultResyncPeriod` to 300 while you migrate. Every reading is then at most five ' +
        'minutes old, with no write access to the cluster.',
      'With the `IgnoreFieldDrift` gate on, change an annotation of your own: `kubectl annotate --overwrite -f FILE read-at=$(date +%s)`.',
    ]),
  );
}

function vendedLogs({ objects }: Scope): string {
  const { namespace = 'default' } = objects[0] ?? {};
  return blocks(
    '**Logs of EKS Capabilities.** These go to CloudWatch, once you have set that up: see Prerequisites. A log proves ' +
      'nothing about the time before its first line, so **before step 2** apply this probe. It is read-only and names ' +
      'no possible queue, so the controller logs that it is not found. Delete it when you are done.',
    codeBlock('yaml', [
      'apiVersion: sqs.services.k8s.aws/v1alpha1',
      'kind: Queue',
      'metadata:',
      `  name: ${LOG_PROBE}`,
      `  namespace: ${JSON.stringify(namespace)}`,
      '  annotations: { services.k8s.aws/read-only: "true", services.k8s.aws/deletion-policy: retain }',
      'spec: { queueName: not a queue }',
    ]),
    `Delivery takes time, so wait ${DELIVERY_MINUTES} minutes after the last reading. Then use this as step 3, in the ` +
      "cluster's region, with `ACK_LOG_GROUP` set to the log group.",
    codeBlock('sh', [
      ...saveObjects(objects),
      SAVE_DEPLOYMENTS,
      ...saveLog([
        'aws logs filter-log-events --log-group-name "${ACK_LOG_GROUP:?}" --start-time "$(($(date +%s) - 7200))000" \\',
        "  --query 'events[].[message]' --output text",
      ]),
      `${VERIFY} --logs ${LOG_FILE}`,
    ]),
  );
}

function rollBack({ objects, patterns, hasGraphs }: Scope): string {
  const deletions = [fileFlags(patterns), ...(hasGraphs ? [GRAPHS] : [])];
  return blocks(
    '**Roll back.** This works at any step, and leaves every AWS resource as it is, with the tags that ACK added. ' +
      `Nothing is deleted unless every live object has \`retain\`.${hasGraphs ? ' A graph must outlive its instances.' : ''}`,
    codeBlock('sh', [
      [
        ...saveObjects(objects),
        `${VERIFY} --before delete`,
        ...deletions.map((files) => `kubectl delete --ignore-not-found ${files}`),
      ].join(' &&\n  '),
    ]),
  );
}

function applyReadOnly({ patterns }: Scope): string {
  return `ack-adopt read-only ${patterns.join(' ')} | kubectl apply -f -`;
}

/** The time is taken before the fetch and written after it, so a log that was cut off lacks it. */
function saveLog(fetch: readonly string[]): string[] {
  return [
    'started=$(date -u +%Y-%m-%dT%H:%M:%SZ)',
    `${fetch.join('\n')} > ${LOG_FILE} &&`,
    `  echo "saved at $started after $(wc -l < ${LOG_FILE}) lines" >> ${LOG_FILE}`,
  ];
}

/** kubectl expands the patterns itself. */
function fileFlags(patterns: readonly string[]): string {
  return patterns.map((pattern) => `-f '${pattern}'`).join(' ');
}

function saveObjects(objects: readonly AckObject[]): string[] {
  const types = new Set(objects.map(({ kind }) => `${kind.crd.plural}.${kind.service}.services.k8s.aws`));
  const [namespace, ...others] = new Set(objects.map((object) => object.namespace));
  const ofOne = namespace === undefined ? [] : ['--namespace', shellWord(namespace)];
  const get = [
    'kubectl get',
    ...(others.length > 0 ? ['--all-namespaces'] : ofOne),
    '--show-managed-fields -o json',
    [...types].sort().join(','),
  ];
  return [MAKE_FOLDER, `${get.join(' ')} > ${OBJECTS_FILE}`];
}
