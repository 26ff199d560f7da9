import type { FileToWrite } from '../../workspace/output-changes.js';
import { APPLY_SCRIPT, CLUSTER_FOLDER, CLUSTER_SCRIPT, inFolder, TOP } from '../../workspace/output-paths.js';
import { EVIDENCE, OBJECTS_FILE } from './cluster-script.js';
import type { Scope } from './scope.js';
import { type ScriptStep, script } from './script.js';

/** On the server, so that the role map keeps the entries that others have made. */
const APPLY_BINDINGS = `kubectl apply --server-side --field-manager=ack-adopt -k ${CLUSTER_FOLDER}`;

/** The steps that write to a cluster, for a folder that no GitOps tool applies. */
export function applyScript(scope: Scope, folder: string): FileToWrite {
  const path = inFolder(folder, APPLY_SCRIPT);
  const { patterns, ownGraphs, isGated } = scope;
  const files = fileFlags(patterns);
  const apply = scope.oversized.length > 0 ? 'kubectl apply --server-side' : 'kubectl apply';
  const verify = `ack-adopt verify . --objects ${OBJECTS_FILE}${scope.only}`;
  const deleteRetained = [
    `./${CLUSTER_SCRIPT} save-objects`,
    `${verify} --before delete`,
    `kubectl delete --ignore-not-found ${files}`,
  ];
  const gate = isGated
    ? [`ack-adopt promote . ${EVIDENCE}${scope.only}`, `${verify} --before delete`]
    : [`ack-adopt verify . ${EVIDENCE}${scope.only} --before promote`];

  const steps: ScriptStep[] = [
    { name: 'prepare', about: 'Apply the bindings and graphs, and dry-run the instances', lines: prepare(scope) },
    {
      name: 'observe',
      about: 'Apply the objects read-only',
      // A gated folder's files are read-only as they are, but for what has been through the gate.
      lines: [isGated ? `${apply} ${files}` : `ack-adopt read-only ${patterns.join(' ')} | ${apply} -f -`],
    },
    {
      name: 'promote',
      usage: '[-f FILE]...',
      about: 'If the saved files pass the gate, delete the objects and apply them as they are in the folder',
      lines: [`[ $# -gt 0 ] || set -- ${files}`, ...gate, 'kubectl delete "$@"', `${apply} "$@"`],
    },
    { name: 'read-again', about: 'Delete the objects, and observe', lines: [...deleteRetained, 'step_observe'] },
    {
      name: 'roll-back',
      about: 'Delete the objects. AWS keeps the resources',
      lines: [
        ...deleteRetained,
        ...(ownGraphs.length > 0 ? [`kubectl delete --ignore-not-found ${fileFlags(ownGraphs)}`] : []),
      ],
    },
  ];
  const about = 'Writes to the cluster of the current kubectl context. The report explains each step.';
  return { path, content: script(path, about, folder === TOP ? '.' : '..', steps), executable: true };
}

function prepare({ patterns, graphs, hasBindings }: Scope): string[] {
  const graphSteps = [
    `kubectl apply ${fileFlags(graphs)}`,
    `kubectl wait --for=jsonpath='{.status.state}'=Active --timeout=5m ${fileFlags(graphs)}`,
    `kubectl apply --dry-run=client ${fileFlags(patterns.filter(isInstance))}`,
  ];
  const lines = [...(hasBindings ? [APPLY_BINDINGS] : []), ...(graphs.length > 0 ? graphSteps : [])];
  return lines.length > 0 ? lines : ["echo 'There is no binding and no graph.'"];
}

/** An instance can be checked only once its graph is active. */
export function firstDryRun({ patterns, graphs }: Scope): string {
  return `kubectl apply --dry-run=client ${fileFlags([...patterns.filter((one) => !isInstance(one)), ...graphs].sort())}`;
}

function isInstance(pattern: string): boolean {
  return /(^|\/)instance-[^/]*$/.test(pattern);
}

/** kubectl expands the patterns itself. */
function fileFlags(patterns: readonly string[]): string {
  return patterns.map((pattern) => `-f '${pattern}'`).join(' ');
}
