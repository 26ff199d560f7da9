/** One thing that a script does, under the word that asks for it. */
export interface ScriptStep {
  readonly name: string;
  /** Without it, the step takes no argument. */
  readonly usage?: string;
  readonly about: string;
  readonly lines: readonly string[];
}

/** A script that stops at the first command that fails. `home` is the output folder, from the script's own. `helpers` define what its steps share. */
export function script(
  file: string,
  about: string,
  home: string,
  steps: readonly ScriptStep[],
  helpers: readonly string[] = [],
): string {
  const functionOf = (name: string): string => `step_${name.replaceAll('-', '_')}`;
  const usage = steps.map((step) => `  ${[step.name, step.usage].join(' ').padEnd(30)}${step.about}`);
  return [
    '#!/usr/bin/env bash',
    `# ${about}`,
    'set -euo pipefail',
    `cd "$(dirname "$0")${home === '.' ? '' : `/${home}`}"`,
    ...(helpers.length > 0 ? ['', ...helpers] : []),
    ...steps.flatMap(({ name, lines }) => ['', `${functionOf(name)}() {`, ...lines.map((line) => `  ${line}`), '}']),
    '',
    'case "${1:-} $#" in',
    ...steps.map(
      (step) => `  ${step.usage ? `'${step.name} '*` : `'${step.name} 1'`}) shift; ${functionOf(step.name)} "$@" ;;`,
    ),
    "  *) cat >&2 <<'USAGE'",
    `Usage: ./${file} STEP`,
    ...usage,
    'USAGE',
    '    exit 2 ;;',
    'esac',
    '',
  ].join('\n');
}
