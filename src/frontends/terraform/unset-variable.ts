import type { Blocker } from '../../model/blocker.js';
import type { Span } from '../../model/span.js';
import { unknownValue, type Value } from '../../model/value.js';
import { VARIABLE_FILE } from './config/root-inputs.js';
import type { DeploymentRun } from './run.js';

const READ_UNASKED = /(^|\/)terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$/i;
const MOST_FILES_NAMED = 4;

/** A root's variable that nobody gave. */
export function unsetVariable(run: DeploymentRun, name: string, at: Span): Value {
  const message = `var.${name} has no value`;
  const blocker: Blocker = { kind: 'variable', cause: message, remedy: remedyIn(run) };
  // A flag would give the value to the root's other deployments too.
  const remedy = run.deployment.isListed ? blocker.remedy : `Pass --var ${name}=VALUE or --var-file.`;
  return unknownValue({ cause: 'input', message, remedy, at, blocker });
}

function remedyIn({ workspace, deployment, files }: DeploymentRun): string {
  const { root } = deployment;
  const unread = workspace.files.filter(
    (file) =>
      (root === '.' || file.startsWith(`${root}/`)) &&
      VARIABLE_FILE.test(file) &&
      !READ_UNASKED.test(file) &&
      !files.has(file),
  );
  const examples = unread.length > 0 ? `, such as ${unread.slice(0, MOST_FILES_NAMED).join(' or ')}` : '';
  const how = deployment.isListed
    ? "In the deployment's entry in ack-adopt.yaml, add `vars:`, or `varFiles:`"
    : 'Pass --var NAME=VALUE, or --var-file';
  return `${how} with the file that it is deployed with${examples}.`;
}
