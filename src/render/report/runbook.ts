import { allControllers } from '../../catalog/catalog.js';
import { CLUSTER_FILES, DELIVERY_MINUTES, LOG_PROBE, MAX_AGE_MINUTES } from '../../model/observation.js';
import type { AckObject } from '../../plan/plan.js';
import { blocks, bullets, codeBlock } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';
import { APPLY_BINDINGS } from './accounts.js';
import type { ReportInput } from './context.js';
import { servicesOf } from './controllers.js';
import { type Scope, scopeOf } from './runbook-scope.js';

const SAVED = CLUSTER_FILES.folder;
const OBJECTS_FILE = `${SAVED}/${CLUSTER_FILES.objects}`;
const LOG_FILE = `${SAVED}/${CLUSTER_FILES.log}`;
const DEPLOYMENTS_FILE = `${SAVED}/${CLUSTER_FILES.deployments}`;
const MAKE_FOLDER = `mkdir -p ${SAVED} && echo '*' > ${SAVED}/.gitignore`;
const SAVE_DEPLOYMENTS = `kubectl get deployments --all-namespaces -o json > ${DEPLOYMENTS_FILE}`;

/** The live proof pastes these blocks into a shell, and finds each by its bold lead. */
export function verifyAndRollBack(input: ReportInput): string {
  const scope = scopeOf(input);
  if (scope.objects.length === 0) {
    return 'This run has nothing to apply. Once one has, the steps start with `kubectl apply --dry-run=client`.';
  }
  return blocks(
    sizeNote(scope),
    check(scope, Boolean(input.record.bindings?.length)),
    observe(scope),
    verify(scope),
    scope.isGated ? promoteGated(scope) : promote(scope),
    VERIFY_AGAIN,
    readAgain(scope),
    vendedLogs(scope),
    rollBack(scope),
  );
}

function check({ patterns, graphs }: Scope, hasBindings: boolean): string {
  const hasGraphs = graphs.length > 0;
  const isInstance = (pattern: string): boolean => /(^|\/)instance-[^/]*$/.test(pattern);
  const firstChecked = [...patterns.filter((pattern) => !isInstance(pattern)), ...graphs].sort();
  const graphSteps = [
    `kubectl apply ${fileFlags(graphs)}`,
    `kubectl wait --for=jsonpath='{.status.state}'=Active --timeout=5m ${fileFlags(graphs)}`,
    `kubectl apply --dry-run=client ${fileFlags(patterns.filter(isInstance))}`,
  ];
  return blocks(
    [
      '**1. Check.**',
      ...(hasBindings ? ['The first command binds the namespaces to their accounts. Do not go on if it fails.'] : []),
      ...(hasGraphs ? ['A graph alone does nothing, and must be active before its instances can be checked.'] : []),
      'The last command fails unless each service has a controller that is new enough and has its gates on. With EKS',
      'Capabilities, leave it out: those controllers run outside the cluster.',
    ].join(' '),
    codeBlock('sh', [
      ...(hasBindings ? [APPLY_BINDINGS] : []),
      `kubectl apply --dry-run=client ${fileFlags(firstChecked)}`,
      ...(hasGraphs ? graphSteps : []),
      MAKE_FOLDER,
      SAVE_DEPLOYMENTS,
      `ack-adopt check-controllers . --deployments ${DEPLOYMENTS_FILE}`,
    ]),
  );
}

function observe(scope: Scope): string {
  return blocks(
    scope.isGated
      ? '**2. Observe.** Every object is read-only until you promote it, so ACK only reads. With GitOps, commit the ' +
          'folder in place of this command.'
      : '**2. Observe.** This applies everything read-only, so that ACK only reads. With GitOps, commit the folder ' +
          'only after step 5, or generate with `--gated`.',
    codeBlock('sh', [applyReadOnly(scope)]),
  );
}

function verify(scope: Scope): string {
  const { objects } = scope;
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
      `${verifyCommand(scope)} --logs ${LOG_FILE}`,
    ]),
    `The files are evidence too. Copy \`${SAVED}\` into the discovery folder, or pass it as \`--discovered\`, and ` +
      'generate again: what the controllers saw can make `observe` objects `ready`.',
  );
}

function promoteGated(scope: Scope): string {
  const files = fileFlags(scope.patterns);
  return blocks(
    '**4. Promote.** `promote` makes a `ready` object writable if it passes the gate: the controller read this very ' +
      `spec, in the right account, at most ${MAX_AGE_MINUTES} minutes before the files were saved, and would write nothing. ` +
      'So do it straight after step 3. A controller overlooks a changed annotation until it restarts, so the objects ' +
      'are then deleted and applied again. With GitOps, run only the first command, commit the folder, and restart ' +
      'the controllers once it is applied.',
    codeBlock('sh', [
      `ack-adopt promote . --objects ${OBJECTS_FILE} --logs ${LOG_FILE}${scope.only} &&`,
      `  ${verifyCommand(scope)} --before delete &&`,
      `  kubectl delete ${files} &&`,
      `  ${applyCommand(scope)} ${files}`,
    ]),
  );
}

function promote(scope: Scope): string {
  const hasGraphs = scope.graphs.length > 0;
  const files = fileFlags(scope.patterns);
  return blocks(
    '**4. Promote.** A controller overlooks a changed annotation until it restarts, so the objects are deleted and ' +
      'applied again, as generated. Those that are not `ready` stay read-only. The first command stops the others ' +
      'unless every live object has `retain`, and every `ready` one passes the gate: the controller read this very ' +
      `spec, in the right account, at most ${MAX_AGE_MINUTES} minutes before the files were saved, and would write nothing. ` +
      'So do it straight after step 3. To promote ' +
      `one ${hasGraphs ? 'object or instance' : 'object'} at a time, put its file in place of the patterns.`,
    codeBlock('sh', [
      `${verifyCommand(scope)} --logs ${LOG_FILE} --before promote &&`,
      `  kubectl delete ${files} &&`,
      `  ${applyCommand(scope)} ${files}`,
    ]),
  );
}

const VERIFY_AGAIN = '**5. Verify again.** Repeat step 3. Every `ready` object should now be adopted.';

function readAgain(scope: Scope): string {
  const { objects, patterns } = scope;
  return blocks(
    '**Read again.** A controller reads a read-only object when it is applied, and then only every 10 hours. If the ' +
      `gate wants a fresh reading, do this and then step 3.${scope.isGated ? '' : ' It also makes any promoted object read-only again.'}`,
    codeBlock('sh', [
      [
        ...saveObjects(objects),
        `${verifyCommand(scope)} --before delete`,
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

function vendedLogs(scope: Scope): string {
  const { objects } = scope;
  const { namespace = 'default' } = objects[0] ?? {};
  return blocks(
    '**Logs of EKS Capabilities.** These go to CloudWatch, once you have set that up: see Prerequisites. A log proves ' +
      'nothing about the time before its first line, so **a minute before step 2** apply this probe. It is read-only and names ' +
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
      `${verifyCommand(scope)} --logs ${LOG_FILE}`,
    ]),
  );
}

function rollBack(scope: Scope): string {
  const { objects, patterns, ownGraphs } = scope;
  const hasGraphs = ownGraphs.length > 0;
  const deletions = [fileFlags(patterns), ...(hasGraphs ? [fileFlags(ownGraphs)] : [])];
  return blocks(
    '**Roll back.** This works at any step, and leaves every AWS resource as it is, with the tags that ACK added. ' +
      `Nothing is deleted unless every live object has \`retain\`.${hasGraphs ? ' A graph must outlive its instances.' : ''}`,
    codeBlock('sh', [
      [
        ...saveObjects(objects),
        `${verifyCommand(scope)} --before delete`,
        ...deletions.map((files) => `kubectl delete --ignore-not-found ${files}`),
      ].join(' &&\n  '),
    ]),
  );
}

function verifyCommand({ only }: Scope): string {
  return `ack-adopt verify . --objects ${OBJECTS_FILE}${only}`;
}

/** A gated folder's files are read-only as they are, but for what has been through the gate. */
function applyReadOnly(scope: Scope): string {
  const { patterns, isGated } = scope;
  return isGated
    ? `${applyCommand(scope)} ${fileFlags(patterns)}`
    : `ack-adopt read-only ${patterns.join(' ')} | ${applyCommand(scope)} -f -`;
}

function applyCommand({ oversized }: Scope): string {
  return oversized.length > 0 ? 'kubectl apply --server-side' : 'kubectl apply';
}

function sizeNote({ oversized }: Scope): string | false {
  const names = oversized.map(({ kind, name }) => `${kind.name} \`${name}\``).join(', ');
  return (
    oversized.length > 0 &&
    `Client-side apply refuses an object over 256 KiB (${names}), so these steps use \`--server-side\`. Flux does so ` +
      'anyway. In Argo CD, set the sync option `ServerSideApply=true`.'
  );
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
