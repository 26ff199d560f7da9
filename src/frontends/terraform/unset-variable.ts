import type { Blocker } from '../../model/blocker.js';
import type { Span } from '../../model/span.js';
import { unknownValue, type Value } from '../../model/value.js';
import type { DeploymentRun } from './run.js';

const VARIABLE_FILE = /\.tfvars(\.json)?$/i;
const READ_UNASKED = /(^|\/)terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$/i;
const MOST_FILES_NAMED = 4;

/** A root's variable that nobody gave. */
export function unsetVariable(run: DeploymentRun, name: string, at: Span): Value {
  const message = `var.${name} has no value`;
  const blocker: Blocker = { kind: 'variable', cause: message, remedy: remedyIn(run) };
  return unknownValue({ cause: 'input', message, remedy: `Pass --var ${name}=VALUE or --var-file.`, at, blocker });
}

function remedyIn({ workspace, deployment: { root }, files }: DeploymentRun): string {
  const unread = workspace.files.filter(
    (file) =>
      (root === '.' || file.startsWith(`${root}/`)) &&
      VARIABLE_FILE.test(file) &&
      !READ_UNASKED.test(file) &&
      !files.has(file),
  );
  const examples = unread.length > 0 ? `, such as ${unread.slice(0, MOST_FILES_NAMED).join(' or ')}` : '';
  return `Pass --var NAME=VALUE, or --var-file with the file that it is deployed with${examples}.`;
}
