import { posix } from 'node:path';
import { groupBy } from '../model/collections.js';
import { environmentText } from '../model/deployment.js';
import type { Json } from '../model/json.js';
import { makeIgnoredFolder, shellWord } from '../text/shell.js';
import { STATE_FOLDER } from '../workspace/init-paths.js';
import type { Tool } from './proposal.js';

/** What the script does for one deployment. Files are workspace paths. */
export interface Pull {
  readonly id: string;
  readonly root: string;
  readonly tool: Tool;
  /** Absent if only its modules are to be installed. */
  readonly state: string | undefined;
  /** The workspace or stack to ask for. */
  readonly selects: string | undefined;
  readonly backendConfig: readonly string[];
  readonly profile: string | undefined;
  /** What Terragrunt is to see, which may decide where the state is. */
  readonly env: Readonly<Record<string, Json>>;
}

const FUNCTIONS = `#!/usr/bin/env bash
# Written by "ack-adopt init" from ack-adopt.yaml. Run that again after you edit the file.
#
#   pull.sh [DEPLOYMENT]...     default: all. TERRAFORM=tofu uses OpenTofu.
#
# It installs modules into .terraform or .terragrunt-cache, and saves each state in ${STATE_FOLDER}, which git ignores.
# States hold secrets. It needs only read access to them. Your selected workspace or stack, your backend settings and
# your lock files stay as they are. Terragrunt runs the hooks and commands that its files name.
set -o pipefail
unset CDPATH
cd -- "$(dirname -- "$0")/.." || exit 2
top=$PWD
wanted=("$@") seen=() failed=() saved=0
[[ $TERRAFORM ]] || TERRAFORM=terraform

${makeIgnoredFolder(STATE_FOLDER).join(' && ')} || exit 2
scratch=$(mktemp -d) || exit 2
trap 'rm -rf -- "$scratch"' EXIT

is_among() {
  local item=$1 other
  shift
  for other; do [[ $other == "$item" ]] && return; done
  return 1
}

# deployment NAME FOLDER STATE_FILE AWS_PROFILE FUNCTION [ARGUMENT]...
deployment() {
  local name=$1 folder=$2 state=$3 profile=$4
  shift 4
  [[ \${#wanted[@]} == 0 ]] || is_among "$name" "\${wanted[@]}" || return 0
  seen+=("$name")
  echo "== $name" >&2
  if (
    [[ -z $profile ]] || export AWS_PROFILE=$profile
    cd -- "$top/$folder" && "$@"
  ) </dev/null >"$scratch/state" && save "$state"; then return; fi
  failed+=("$name")
}

# An earlier copy is replaced only by a whole new one.
save() {
  [[ $1 ]] || return 0
  if ! grep -Eq '"(type|urn|value)"' "$scratch/state"; then
    echo "The state is empty. If this was never deployed, remove it from ack-adopt.yaml." >&2
    return 1
  fi
  mkdir -p -- "$(dirname -- "$1")" && chmod 600 "$scratch/state" && mv -- "$scratch/state" "$1" && saved=$((saved + 1))
}

# For the rest of the subshell. Initialising would otherwise write or update the lock file.
keep_lock_file() {
  if [[ -e .terraform.lock.hcl ]]; then
    cp -p .terraform.lock.hcl "$scratch/lock" || return
    trap 'cmp -s "$scratch/lock" .terraform.lock.hcl || cp -p "$scratch/lock" .terraform.lock.hcl' EXIT
  else
    trap 'rm -f .terraform.lock.hcl' EXIT
  fi
}

terraform_modules() {
  unset TF_DATA_DIR
  "$TERRAFORM" get >&2
}

# terraform_state WORKSPACE [INIT_FLAG]...
terraform_state() {
  local workspace=$1 listed
  shift
  terraform_modules && keep_lock_file || return
  # The backend is set up in a folder of our own, so the one in .terraform is neither used nor changed.
  export TF_DATA_DIR=$scratch/data
  rm -rf -- "$TF_DATA_DIR" && mkdir -p "$TF_DATA_DIR/modules" "$scratch/plugins" || return
  [[ ! -f .terraform/modules/modules.json ]] || cp .terraform/modules/modules.json "$TF_DATA_DIR/modules" || return
  [[ $TF_PLUGIN_CACHE_DIR ]] || export TF_PLUGIN_CACHE_DIR=$scratch/plugins
  # These could ask for a migration of the state.
  unset TF_WORKSPACE TF_CLI_ARGS TF_CLI_ARGS_init
  [[ -z $workspace ]] || export TF_WORKSPACE=$workspace
  "$TERRAFORM" init -input=false "$@" >/dev/null || return
  if [[ $workspace ]]; then
    listed=$("$TERRAFORM" workspace list | cut -c3-) || return
    echo "The backend has the workspaces: \${listed//$'\\n'/ }" >&2
    # Some backends create a workspace when asked for its state.
    grep -Fxq -- "$workspace" <<<"$listed" || return
  fi
  "$TERRAFORM" state pull
}

# terragrunt_modules WORKSPACE [NAME=VALUE]...
terragrunt_modules() {
  keep_lock_file || return
  unset TF_DATA_DIR TF_WORKSPACE TF_CLI_ARGS TF_CLI_ARGS_init
  terragrunt=(env -- "\${@:2}" \${1:+"TF_WORKSPACE=$1"})
  # Terragrunt may otherwise create or update the backend's bucket. Older releases read the longer names.
  terragrunt+=(TG_BACKEND_BOOTSTRAP=false TG_DISABLE_BUCKET_UPDATE=true)
  terragrunt+=(TERRAGRUNT_FAIL_ON_STATE_BUCKET_CREATION=true TERRAGRUNT_DISABLE_BUCKET_UPDATE=true terragrunt)
  "\${terragrunt[@]}" init -input=false >/dev/null
}

terragrunt_state() {
  terragrunt_modules "$@" && "\${terragrunt[@]}" state pull
}

pulumi_state() {
  pulumi stack export --non-interactive --stack="$1"
}
`;

const CLOSING = `
for name in "\${wanted[@]}"; do
  is_among "$name" "\${seen[@]}" || { echo "There is nothing to pull for $name." >&2 && failed+=("$name"); }
done
echo "States saved in ${STATE_FOLDER}: $saved." >&2
if [[ \${#failed[@]} != 0 ]]; then
  echo "Failed: \${failed[*]}. To try some again, give their names as arguments." >&2
  exit 1
fi
`;

/** Every value is one quoted word. One deployment's failure stops no other. */
export function pullScript(pulls: readonly Pull[]): string {
  const byRoot = [...groupBy(pulls, ({ root }) => root).values()];
  return `${FUNCTIONS}\n${byRoot.map((own) => own.map(lineOf).join('')).join('\n')}${CLOSING}`;
}

export function hasWork({ tool, state, selects }: Pull): boolean {
  return tool === 'pulumi' ? state !== undefined && selects !== undefined : tool !== 'cloudformation';
}

function lineOf({ id, root, tool, state, selects = '', backendConfig, env, profile = '' }: Pull): string {
  const folder = tool === 'pulumi' ? posix.dirname(root) : root;
  const flags = backendConfig.map((file) => `-backend-config=${posix.relative(`/${folder}`, '/') || '.'}/${file}`);
  const call = [
    `${tool}_${state === undefined ? 'modules' : 'state'}`,
    selects,
    ...(tool === 'terraform' ? flags : []),
    ...(tool === 'terragrunt' ? Object.entries(env).map(([name, value]) => `${name}=${environmentText(value)}`) : []),
  ];
  return `deployment ${[id, folder, state ?? '', profile, ...call].map(shellWord).join(' ')}\n`;
}
