import { allControllers } from '../../catalog/catalog.js';
import { CLUSTER_FILES } from '../../model/observation.js';
import type { AckObject } from '../../plan/plan.js';
import { blocks, codeBlock } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';
import type { ReportInput } from './context.js';
import { CONTROLLER_NAMESPACE, servicesOf } from './prerequisites.js';

const SAVED = CLUSTER_FILES.folder;
const OBJECTS_FILE = `${SAVED}/${CLUSTER_FILES.objects}`;
const LOG_FILE = `${SAVED}/${CLUSTER_FILES.log}`;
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
  return blocks(check(scope), observe(scope), verify(scope), promote(scope), VERIFY_AGAIN, rollBack(scope));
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
      'The last command must print nothing: it looks for a self-managed controller with a gate off.',
    ].join(' '),
    codeBlock('sh', [
      `kubectl apply --dry-run=client ${fileFlags(firstChecked)}`,
      ...(hasGraphs ? graphs : []),
      `! kubectl get deployments --namespace ${CONTROLLER_NAMESPACE} -o yaml | grep -E '(ResourceAdoption|ReadOnlyResources)=false'`,
    ]),
  );
}

function observe({ patterns }: Scope): string {
  return blocks(
    '**2. Observe.** This applies everything read-only, so that ACK only reads. If you cannot see the gates, ' +
      'as with EKS Capabilities, first take one `ready` file of each service through steps 2 and 3. With GitOps, ' +
      'commit the folder only after step 5.',
    codeBlock('sh', [`ack-adopt read-only ${patterns.join(' ')} | kubectl apply -f -`]),
  );
}

function verify({ objects }: Scope): string {
  const charts = servicesOf(objects).flatMap((service) => allControllers().get(service)?.chart ?? []);
  return blocks(
    '**3. Verify.** `Synced=True` does not mean that an object matches AWS: only the log says so. Give the ' +
      'controllers a minute, then save the objects and the logs, in this order. **The files may hold secrets.** ' +
      'Repeat this until every object has been read.',
    codeBlock('sh', [
      ...saveObjects(objects),
      `date -u '+saved at %Y-%m-%dT%H:%M:%SZ' > ${LOG_FILE}`,
      `kubectl logs --namespace ${CONTROLLER_NAMESPACE} --prefix --tail=-1 \\`,
      `  --selector 'app.kubernetes.io/name in (${charts.join(',')})' >> ${LOG_FILE}`,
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
      'unless every live object has `retain`, and every `ready` one was found and would write nothing. To promote ' +
      `one ${hasGraphs ? 'object or instance' : 'object'} at a time, put its file in place of the patterns.`,
    codeBlock('sh', [
      `${VERIFY} --logs ${LOG_FILE} --before promote &&`,
      `  kubectl delete ${files} &&`,
      `  kubectl apply ${files}`,
    ]),
    'If you cannot get the logs, leave out `--logs`, write `--before delete`, and go on only if step 3 says ' +
      '"observing" for every object. The verdicts are then all that you have to go by.',
  );
}

const VERIFY_AGAIN = '**5. Verify again.** Repeat step 3. Every `ready` object should now be adopted.';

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
    '-o json',
    [...types].sort().join(','),
  ];
  return [`mkdir -p ${SAVED} && echo '*' > ${SAVED}/.gitignore`, `${get.join(' ')} > ${OBJECTS_FILE}`];
}
