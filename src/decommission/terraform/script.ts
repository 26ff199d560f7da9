import { shellWord } from '../../text/shell.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { RELEASE_SCRIPT } from '../../workspace/output-paths.js';
import type { Commands } from './commands.js';

const OUTDATED =
  'No patch was applied. If the code has changed, generate again, so that the manifests have that change. ' +
  'If only downloaded modules are missing, run init first.';
const UNAUDITED =
  'is already patched, so the code cannot be audited, and no other patch was applied. ' +
  'Finish its release, generate again, and then plan the rest. Or revert its patch, and plan all in one call.';
const USAGE = 'Usage: release.sh [--without-cluster] plan|apply [DEPLOYMENT]...';

/** `scanned` is the scanned folder, from the output folder, and `out` is the way back. */
export function releaseScript(all: readonly Commands[], scanned: string, out: string): FileToWrite {
  const cases = all.flatMap(({ deployment, adopted, patch, isPatched, plan, check, apply, cleanUp }) => [
    ...branch(`adopted ${deployment}`, [`in_cluster ${adopted}`]),
    ...branch(`patch ${deployment}`, [`${isPatched} || { audit; ${patch}; }`]),
    ...branch(`plan ${deployment}`, [cleanUp, ...plan, check]),
    ...branch(`apply ${deployment}`, [`in_cluster ${adopted}`, check, apply, cleanUp]),
  ]);
  const refusals = Array.from(
    new Map(all.map(({ isPatched, deployment }) => [isPatched, deployment])),
    ([isPatched, deployment]) => `  if ${isPatched}; then unaudited ${shellWord(deployment)}; fi`,
  );
  const lines = [
    '#!/usr/bin/env bash',
    "# Makes Terraform forget the promoted resources, in the named deployments or else in all of this run's.",
    '#   release.sh plan [DEPLOYMENT]...    Applies the patches to the code, plans, and checks each plan.',
    '#   release.sh apply [DEPLOYMENT]...   Applies each saved plan that passes the check.',
    '# Both stop unless the cluster of the current kubectl context shows that ACK manages those resources.',
    '# Where kubectl has no access, see to that elsewhere, and put --without-cluster first.',
    'set -euo pipefail',
    `cd -P "$(dirname "$0")"/${shellWord(`../${scanned}`)}`,
    '',
    'if [ "${1:-}" = --without-cluster ]; then shift; in_cluster() { :; }; else in_cluster() { "$@"; }; fi',
    '',
    '# A patch may still apply to code that has changed, and would drop that change, so none is applied without an audit.',
    'audited=',
    `unaudited() { printf 'The deployment %s %s\\n' "$1" ${shellWord(UNAUDITED)} >&2; exit 1; }`,
    'audit() {',
    '  if [ -n "$audited" ]; then return; fi',
    ...refusals,
    `  ack-adopt audit ${shellWord(out)} || { echo ${shellWord(OUTDATED)} >&2; exit 1; }`,
    '  audited=yes',
    '}',
    '',
    'release() {',
    '  case "$1 $2" in',
    ...cases,
    '  *)',
    `    echo "${USAGE} It has no deployment $2." >&2`,
    '    exit 2',
    '    ;;',
    '  esac',
    '}',
    '',
    '# Every patch goes in before the first plan, so that the same call can be repeated after a plan has failed.',
    'case ${1:-} in',
    "plan) steps='adopted patch plan' ;;",
    'apply) steps=apply ;;',
    `*) echo ${shellWord(USAGE)} >&2; exit 2 ;;`,
    'esac',
    `if [ $# -gt 1 ]; then shift; else set -- ${all.map(({ deployment }) => shellWord(deployment)).join(' ')}; fi`,
    'for step in $steps; do for deployment; do release "$step" "$deployment"; done; done',
  ];
  return { path: RELEASE_SCRIPT, content: `${lines.join('\n')}\n`, executable: true };
}

function branch(pattern: string, commands: readonly string[]): string[] {
  return [`  ${shellWord(pattern)})`, ...[...commands, ';;'].map((line) => `    ${line}`)];
}
