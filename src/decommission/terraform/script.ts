import { shellWord } from '../../text/shell.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { STEPS_FOLDER } from '../../workspace/output-paths.js';
import type { Commands } from './commands.js';

export const RELEASE_SCRIPT = `${STEPS_FOLDER}/release.sh`;

/** `scanned` is the scanned folder, from the output folder. */
export function releaseScript(all: readonly Commands[], scanned: string): FileToWrite {
  const cases = all.flatMap(({ deployment, patch, isPatched, plan, check, apply, cleanUp }) => [
    ...branch(`plan ${deployment}`, [`${isPatched} || ${patch}`, cleanUp, ...plan, check]),
    ...branch(`apply ${deployment}`, [check, apply, cleanUp]),
  ]);
  const lines = [
    '#!/usr/bin/env bash',
    "# Makes Terraform forget the promoted resources, in the named deployments or else in all of this run's.",
    '#   release.sh plan [DEPLOYMENT]...    Applies each patch to the code, plans, and checks the plan.',
    '#   release.sh apply [DEPLOYMENT]...   Applies each saved plan that passes the check.',
    'set -euo pipefail',
    `cd -P "$(dirname "$0")"/${shellWord(`../${scanned}`)}`,
    '',
    'release() {',
    '  case "$1 $2" in',
    ...cases,
    '  *)',
    '    echo "Usage: release.sh plan|apply [DEPLOYMENT]... It has no step \'$1\' for $2." >&2',
    '    exit 2',
    '    ;;',
    '  esac',
    '}',
    '',
    'step=${1:-}',
    `if [ $# -gt 1 ]; then shift; else set -- ${all.map(({ deployment }) => shellWord(deployment)).join(' ')}; fi`,
    'for deployment; do release "$step" "$deployment"; done',
  ];
  return { path: RELEASE_SCRIPT, content: `${lines.join('\n')}\n`, executable: true };
}

function branch(pattern: string, commands: readonly string[]): string[] {
  return [`  ${shellWord(pattern)})`, ...[...commands, ';;'].map((line) => `    ${line}`)];
}
