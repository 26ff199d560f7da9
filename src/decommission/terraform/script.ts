import { distinct } from '../../model/collections.js';
import { shellWord } from '../../text/shell.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { RELEASE_SCRIPT } from '../../workspace/output-paths.js';
import type { Commands } from './commands.js';

const OUTDATED =
  'No patch was applied. If the code has changed, generate again, so that the manifests have that change. ' +
  'If only downloaded modules are missing, run init first.';
const UNAUDITED =
  'Warning: a patch is already applied, so the code is not audited. A change made since generate may be missing from the manifests.';

/** `scanned` is the scanned folder, from the output folder, and `out` is the way back. */
export function releaseScript(all: readonly Commands[], scanned: string, out: string): FileToWrite {
  const cases = all.flatMap(({ deployment, adopted, patch, isPatched, plan, check, apply, cleanUp }) => [
    ...branch(`plan ${deployment}`, [
      `in_cluster ${adopted}`,
      `${isPatched} || { audit; ${patch}; }`,
      cleanUp,
      ...plan,
      check,
    ]),
    ...branch(`apply ${deployment}`, [`in_cluster ${adopted}`, check, apply, cleanUp]),
  ]);
  const lines = [
    '#!/usr/bin/env bash',
    "# Makes Terraform forget the promoted resources, in the named deployments or else in all of this run's.",
    '#   release.sh plan [DEPLOYMENT]...    Applies each patch to the code, plans, and checks the plan.',
    '#   release.sh apply [DEPLOYMENT]...   Applies each saved plan that passes the check.',
    '# Both stop unless the cluster of the current kubectl context shows that ACK manages those resources.',
    '# Where kubectl has no access, see to that elsewhere, and put --without-cluster first.',
    'set -euo pipefail',
    `cd -P "$(dirname "$0")"/${shellWord(`../${scanned}`)}`,
    '',
    'if [ "${1:-}" = --without-cluster ]; then shift; in_cluster() { :; }; else in_cluster() { "$@"; }; fi',
    '',
    '# A patch may still apply to code that has changed, and would drop that change. Once one is applied, the code differs anyway.',
    'audited=',
    `unaudited() { [ -n "$audited" ] || echo ${shellWord(UNAUDITED)} >&2; }`,
    'audit() {',
    ...distinct(all.map(({ isPatched }) => `  if ${isPatched}; then unaudited; return; fi`)),
    `  ack-adopt audit ${shellWord(out)} || { echo ${shellWord(OUTDATED)} >&2; exit 1; }`,
    '  audited=yes',
    '}',
    '',
    'release() {',
    '  case "$1 $2" in',
    ...cases,
    '  *)',
    '    echo "Usage: release.sh [--without-cluster] plan|apply [DEPLOYMENT]... It has no step \'$1\' for $2." >&2',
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
