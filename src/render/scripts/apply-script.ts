import type { FileToWrite } from '../../workspace/output-changes.js';
import { APPLY_SCRIPT, CLUSTER_FOLDER, CLUSTER_SCRIPT, inFolder, TOP } from '../../workspace/output-paths.js';
import { EVIDENCE, OBJECTS_FILE } from './cluster-script.js';
import type { Scope } from './scope.js';
import { type ScriptStep, script } from './script.js';

/** On the server, so that the role map keeps the entries that others have made. */
const APPLY_BINDINGS = `kubectl apply --server-side --field-manager=ack-adopt -k ${CLUSTER_FOLDER}`;

const CHOOSE = 'choose "$@"';
const FILES = '"${files[@]}"';
const ONLY = '"${only[@]}"';
const DELETE = `kubectl delete --ignore-not-found ${FILES}`;
/** On the client: the server would judge it as an update, and refuse a change of an immutable field. */
const DRY_RUN = 'kubectl apply --dry-run=client';
const MAKE_READ_ONLY = 'objects=$(ack-adopt read-only "${paths[@]}")';
const READ_ONLY_OBJECTS = '-f - <<<"$objects"';

/** The steps that write to a cluster, for a folder that no GitOps tool applies. Each has all that it needs before it deletes. */
export function applyScript(scope: Scope, folder: string): FileToWrite {
  const path = inFolder(folder, APPLY_SCRIPT);
  const { patterns, graphs, isGated } = scope;
  const apply = scope.oversized.length > 0 ? 'kubectl apply --server-side' : 'kubectl apply';
  const usage = '[--only SCOPE]...';
  const applyReadOnly = `${apply} ${READ_ONLY_OBJECTS}`;
  // A gated folder's files are read-only as they are, but for what has been through the gate.
  const observe = isGated ? [`${apply} ${FILES}`] : [MAKE_READ_ONLY, applyReadOnly];
  const deleteRetained = [
    `./${CLUSTER_SCRIPT} save-objects`,
    `ack-adopt verify . --objects ${OBJECTS_FILE} ${ONLY} --before delete`,
    DELETE,
  ];
  // `promote` moves what passes even if the rest fails, and does not judge again what it has moved.
  const gate = [
    `ack-adopt verify . ${EVIDENCE} ${ONLY} --before promote`,
    ...(isGated ? [`ack-adopt promote . ${EVIDENCE} ${ONLY}`] : []),
  ];

  const steps: ScriptStep[] = [
    { name: 'prepare', about: 'Apply the bindings and graphs, and dry-run the instances', lines: prepare(scope) },
    { name: 'observe', usage, about: 'Apply the objects read-only', lines: [CHOOSE, ...observe] },
    {
      name: 'promote',
      usage,
      about: 'If the saved files pass the gate, delete the objects and apply them as they are in the folder',
      lines: [CHOOSE, `${DRY_RUN} ${FILES} > /dev/null`, ...gate, DELETE, `${apply} ${FILES}`],
    },
    {
      name: 'read-again',
      usage,
      about: 'Delete the objects, and apply them read-only, promoted ones too',
      lines: [CHOOSE, MAKE_READ_ONLY, `${DRY_RUN} ${READ_ONLY_OBJECTS} > /dev/null`, ...deleteRetained, applyReadOnly],
    },
    {
      name: 'roll-back',
      usage,
      about: 'Delete the objects, and without --only their graphs. AWS keeps the resources',
      lines: [CHOOSE, ...(graphs.length > 0 ? withOwnGraphs(deleteRetained) : deleteRetained)],
    },
  ];
  const about = 'Writes to the cluster of the current kubectl context. The report explains each step.';
  const content = script(path, about, folder === TOP ? '.' : '..', steps, choose(patterns));
  return { path, content, executable: true };
}

/** The record says which graphs may go: a deployment's script outlives its run, and later ones may share its graphs. */
function withOwnGraphs(deleteObjects: readonly string[]): string[] {
  return [
    'graphs=()',
    `listed=$([ $# -gt 0 ] || ack-adopt files . --graphs ${ONLY})`,
    'for file in $listed; do graphs+=(-f "$file"); done',
    ...deleteObjects,
    '[ -z "$listed" ] || kubectl delete --ignore-not-found "${graphs[@]}"',
  ];
}

/** The gate and kubectl get one list. It is the record's, so that a pattern takes in no file that was added by hand. */
function choose(patterns: readonly string[]): string[] {
  return [
    'choose() {',
    '  paths=() files=() only=()',
    '  listed=$(ack-adopt files . "$@")',
    '  while read -r file; do',
    '    case $file in',
    `      ${patterns.join(' | ')}) paths+=("$file") files+=(-f "$file") only+=(--only "$file") ;;`,
    '    esac',
    '  done <<<"$listed"',
    `  [ \${#paths[@]} -gt 0 ] || { echo "None of this script's objects is in that scope." >&2; exit 2; }`,
    '}',
  ];
}

function prepare({ patterns, graphs, hasBindings }: Scope): string[] {
  const graphSteps = [
    `kubectl apply ${fileFlags(graphs)}`,
    `kubectl wait --for=jsonpath='{.status.state}'=Active --timeout=5m ${fileFlags(graphs)}`,
    `${DRY_RUN} ${fileFlags(patterns.filter(isInstance))}`,
  ];
  const lines = [...(hasBindings ? [APPLY_BINDINGS] : []), ...(graphs.length > 0 ? graphSteps : [])];
  return lines.length > 0 ? lines : ["echo 'There is no binding and no graph.'"];
}

/** An instance can be checked only once its graph is active. */
export function firstDryRun({ patterns, graphs }: Scope): string {
  return `${DRY_RUN} ${fileFlags([...patterns.filter((one) => !isInstance(one)), ...graphs].sort())}`;
}

function isInstance(pattern: string): boolean {
  return /(^|\/)instance-[^/]*$/.test(pattern);
}

/** kubectl expands the patterns itself. */
function fileFlags(patterns: readonly string[]): string {
  return patterns.map((pattern) => `-f '${pattern}'`).join(' ');
}
