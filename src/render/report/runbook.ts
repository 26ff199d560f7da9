import { CLUSTER_FILES, DELIVERY_MINUTES, LOG_PROBE, MAX_AGE_MINUTES } from '../../model/observation.js';
import { blocks, bullets, codeBlock } from '../../text/markdown.js';
import { APPLY_SCRIPT, CLUSTER_SCRIPT, inFolder } from '../../workspace/output-paths.js';
import { firstDryRun } from '../scripts/apply-script.js';
import { type Scope, scopeOf } from '../scripts/scope.js';
import type { PageInput } from './context.js';

const CLUSTER = `./${CLUSTER_SCRIPT}`;
const THE_GATE =
  `the controller read this very spec, in the right account, at most ${MAX_AGE_MINUTES} minutes before the files ` +
  'were saved, and would write nothing';
const CHECKS_CONTROLLERS =
  'The last command fails unless each service has a controller that is new enough and has its gates on. With EKS ' +
  'Capabilities, leave it out: those controllers run outside the cluster.';

/** The live proof pastes these blocks into a shell, and finds each by its bold lead. */
export function verifyAndRollBack(input: PageInput): string {
  const scope = scopeOf(input);
  if (scope.objects.length === 0) {
    return (
      'This run has nothing to apply. Once one has, this section gives the commands: check with ' +
      '`kubectl apply --dry-run=client`, observe read-only, verify, promote, and verify again.'
    );
  }
  const { gitops } = input.record;
  const steps = gitops
    ? throughGit(scope, gitops.twins !== false)
    : withKubectl(scope, `./${inFolder(input.folder, APPLY_SCRIPT)}`);
  return blocks(...steps, vendedLogs(scope));
}

function step(text: string, ...commands: string[]): string {
  return blocks(text, codeBlock('sh', commands));
}

function verify({ only }: Scope): string {
  return blocks(
    step(
      '**3. Verify.** `Synced=True` does not mean that an object matches AWS: only the log says so. Give the controllers ' +
        `a minute. This saves the objects and the logs in \`${CLUSTER_FILES.folder}\`, and judges them. **The files may hold secrets.**`,
      `${CLUSTER} verify${only}`,
    ),
    `The files are evidence too. Copy that folder into the discovery folder, or pass it as \`--discovered\`, and ` +
      'generate again: what the controllers saw can make `observe` objects `ready`.',
  );
}

const VERIFY_AGAIN = '**5. Verify again.** Repeat step 3. Every `ready` object should now be adopted.';

function throughGit(scope: Scope, hasTwins: boolean): string[] {
  const { only } = scope;
  const takesEffect = hasTwins
    ? 'The kustomization names each read-only object `twinN-NAME`. A promotion replaces that twin with the object ' +
      'itself, which the controller adopts at once.'
    : 'With `twins: false`, a controller adopts at its next resync, or at once with the `IgnoreFieldDrift` gate.';
  return [
    'Each step is a commit of this folder. None needs write access to the cluster.',
    step(`**1. Check.** ${CHECKS_CONTROLLERS}`, firstDryRun(scope), `${CLUSTER} check`),
    '**2. Observe.** Commit the folder and merge. Every object is read-only until you promote it, so ACK only reads.',
    verify(scope),
    step(
      `**4. Promote.** This makes a \`ready\` object writable if it passes the gate: ${THE_GATE}. Then commit and ` +
        `merge, with \`${CLUSTER} gate\` as a required check. ${takesEffect}`,
      `${CLUSTER} promote${only}`,
    ),
    VERIFY_AGAIN,
    hasTwins
      ? step(
          '**Read again.** A controller reads an object when it is applied, and then only every 10 hours. If the gate ' +
            'wants a fresh reading, this names new twins. Commit and merge.',
          `ack-adopt read-again .${only}`,
        )
      : '**Read again.** With the Helm value `reconcile.defaultResyncPeriod` at 300, no reading is over five minutes old.',
    step(
      '**Roll back.** This makes the objects read-only again. Commit, merge, and repeat step 3. To take them out of ' +
        'the cluster as well, use `ack-adopt forget`. Either way AWS keeps every resource, with the tags that ACK added.',
      `ack-adopt promote . --undo${only}`,
    ),
  ];
}

function withKubectl(scope: Scope, apply: string): (string | false)[] {
  const { isGated, graphs, hasBindings } = scope;
  const prepares = [
    ...(hasBindings ? ['binds the namespaces to their accounts'] : []),
    ...(graphs.length > 0 ? ['applies the graphs, which do nothing alone, and then checks their instances'] : []),
  ].join(', and ');
  return [
    'These steps write to the cluster with `kubectl`. To take them by pull request instead, see Apply order.',
    sizeNote(scope),
    step(
      `**1. Check.** Do not go on if any command fails. ${prepares && `The second ${prepares}. `}${CHECKS_CONTROLLERS}`,
      firstDryRun(scope),
      ...(prepares ? [`${apply} prepare`] : []),
      `${CLUSTER} check`,
    ),
    step(
      isGated
        ? '**2. Observe.** Every object is read-only until you promote it, so ACK only reads.'
        : '**2. Observe.** This applies everything read-only, so that ACK only reads. The files themselves may be ' +
            'writable, so let no GitOps tool apply them before step 5.',
      `${apply} observe`,
    ),
    verify(scope),
    step(
      `**4. Promote.** Do this straight after step 3. It stops unless every live object has \`retain\`, and every \`ready\` ` +
        `one passes the gate: ${THE_GATE}. A controller overlooks a changed annotation, so it then deletes the objects ` +
        'and applies them again. Those that are not `ready` stay read-only. Add `--only SCOPE` to promote one module or file at a time.',
      `${apply} promote`,
    ),
    VERIFY_AGAIN,
    step(
      '**Read again.** A controller reads a read-only object when it is applied, and then only every 10 hours. If the ' +
        'gate wants a fresh reading, do this and then step 3. Promoted objects are read-only too until step 4, so ' +
        'narrow it with `--only SCOPE`.',
      `${apply} read-again`,
    ),
    'A self-managed controller can be made to read without deleting anything:',
    bullets([
      'Restart it. That also starts a new log, and at once promotes any object that has lost its `read-only` annotation.',
      'Set the Helm value `reconcile.defaultResyncPeriod` to 300 while you migrate.',
      'With the `IgnoreFieldDrift` gate on, change an annotation of your own.',
    ]),
    step(
      '**Roll back.** This works at any step, and leaves every AWS resource as it is, with the tags that ACK added. ' +
        'Nothing is deleted unless every live object has `retain`.',
      `${apply} roll-back`,
    ),
  ];
}

function vendedLogs({ objects }: Scope): string {
  const { namespace = 'default' } = objects[0] ?? {};
  return blocks(
    '**Logs of EKS Capabilities.** These go to CloudWatch, once you have set that up: see Prerequisites. Export ' +
      `\`ACK_LOG_GROUP\` and the cluster's \`AWS_REGION\`, and \`${CLUSTER_SCRIPT}\` reads them there. Delivery takes time, so wait ` +
      `${DELIVERY_MINUTES} minutes after the last reading. A log proves nothing about the time before its first line, so have ` +
      'this probe in the cluster from **a minute before step 2** until you are done. It is read-only and names no ' +
      'possible queue, so the controller logs that it is not found.',
    codeBlock('yaml', [
      'apiVersion: sqs.services.k8s.aws/v1alpha1',
      'kind: Queue',
      'metadata:',
      `  name: ${LOG_PROBE}`,
      `  namespace: ${JSON.stringify(namespace)}`,
      '  annotations: { services.k8s.aws/read-only: "true", services.k8s.aws/deletion-policy: retain }',
      'spec: { queueName: not a queue }',
    ]),
  );
}

function sizeNote({ oversized }: Scope): string | false {
  const names = oversized.map(({ kind, name }) => `${kind.name} \`${name}\``).join(', ');
  return (
    oversized.length > 0 &&
    `Client-side apply refuses an object over 256 KiB (${names}), so these steps use \`--server-side\`. Flux does so ` +
      'anyway. In Argo CD, set the sync option `ServerSideApply=true`.'
  );
}
