import { unicodeEscape } from '../text/json-escapes.js';
import { oneLine } from '../text/one-line.js';
import { PULL_SCRIPT } from '../workspace/init-paths.js';
import type { Named, NamedRoot } from './proposal.js';

export const ACCOUNT_QUESTION =
  'Which AWS account is each deployment in? Fill in `account:` wherever its code and state name none, ' +
  'and give each account a namespace under `accounts:`.';

const WIDTH = 116;

const OPENING = [
  '# Written by `ack-adopt init`, and yours to edit. Paths start at this folder.',
  '# 1. Answer each QUESTION, and remove the deployments that do not exist.',
  `# 2. Run \`ack-adopt init\` again. It leaves this file alone, and makes ${PULL_SCRIPT} follow it.`,
  `# 3. Run ${PULL_SCRIPT}, then \`ack-adopt generate\`.`,
  'version: 1',
  '',
  '# New objects are read-only until `ack-adopt promote`.',
  'gated: true',
  '',
  ...comment(`QUESTION: ${ACCOUNT_QUESTION}`, ''),
  '# accounts:',
  '#   "ACCOUNT_ID": { namespace: NAMESPACE, profile: AWS_CLI_PROFILE }',
  '# To have the namespaces bound, give each account the `role` that ACK assumes, and choose selector or annotation.',
  '# accountBinding: selector',
];

export function configText(roots: readonly NamedRoot[]): string {
  const isNamed = ({ deployments }: NamedRoot): boolean => deployments.some((each) => each.environment !== undefined);
  const section = (key: string, heading: string, own: readonly NamedRoot[]): string[] =>
    own.length > 0 ? ['', `# ${heading}`, `${key}:`, ...own.flatMap(rootLines).slice(1)] : [];
  const once = roots.filter((root) => !isNamed(root));
  return [
    ...OPENING,
    ...section('deployments', 'Roots with a deployment for each environment.', roots.filter(isNamed)),
    ...section('roots', 'Roots that are one deployment each.', once),
    '',
  ].join('\n');
}

function rootLines({ root, deployments, questions }: NamedRoot): string[] {
  return [
    '',
    ...questions.flatMap((question) => comment(`QUESTION: ${question}`, '  ')),
    ...deployments.flatMap((deployment) => entryLines(root, deployment)),
  ];
}

function entryLines(root: string, deployment: Named): string[] {
  const { id, environment, source, workspace, stack, varFiles, backendConfig, state } = deployment;
  const options = {
    root: environment === undefined ? undefined : root,
    workspace,
    stack,
    varFiles,
    backendConfig,
    state,
  };
  const lines = Object.entries(options).flatMap(([name, value]) => {
    if (!value?.length) return [];
    return `    ${name}: ${typeof value === 'string' ? quoted(value) : `[${value.map(quoted).join(', ')}]`}`;
  });
  return [
    ...(source === undefined ? [] : comment(`From ${source}.`, '  ')),
    `  ${quoted(id)}:`,
    ...lines,
    '    # account: "ACCOUNT_ID"',
  ];
}

/** A JSON string is YAML too, once the characters that YAML does not print are escaped. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, unicodeEscape);
}

function comment(text: string, indent: string): string[] {
  const lines = oneLine(text).match(new RegExp(`\\S.{0,${WIDTH - indent.length}}(?= |$)|\\S+`, 'g')) ?? [];
  return lines.map((line) => `${indent}# ${line}`);
}
