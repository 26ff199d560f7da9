#!/usr/bin/env bash
# Saves read-only AWS CLI calls for `ack-adopt generate --discovered DIR`. It changes nothing in AWS.
#
#   usage: discover.sh DIR [ACCOUNT]...
#
# It needs bash 3.2 and AWS CLI 2. It reads each account, or those that you name, with its profile from
# ack-adopt.yaml, or else with your current credentials (AWS_PROFILE and the like).
# If python3 has a recent botocore, one Python process makes the calls, with the same results and many times faster.
# DISCOVER_PYTHON names another Python, or `none`. DISCOVER_JOBS sets how many calls run at once.
# The Python program, and then the calls, are at the end of this file.
# Exit 0: every call was answered. 1: some were not; the rest are saved. 2: it could not start.

# Most functions are called by name, from the queue or from the generated part.
# shellcheck disable=SC2317,SC2329
set -o pipefail
umask 077
export AWS_PAGER='' AWS_CLI_AUTO_PROMPT=off AWS_CLI_OUTPUT_ENCODING=UTF-8 AWS_CLI_ERROR_FORMAT=legacy
export AWS_RETRY_MODE=${AWS_RETRY_MODE:-adaptive} AWS_MAX_ATTEMPTS=${AWS_MAX_ATTEMPTS:-10}
# Git Bash would take a name such as /aws/lambda/web for a path, and rewrite it.
export MSYS2_ARG_CONV_EXCL='*' MSYS_NO_PATHCONV=1

FORMAT_VERSION=3
RESUME_MINUTES=720
# The minor version of AWS CLI 2 that the calls are tested with.
TESTED_CLI=36
PYTHON=${DISCOVER_PYTHON:-python3}
CLI_JOBS=${DISCOVER_JOBS:-8} SDK_JOBS=${DISCOVER_JOBS:-16}
EXPECTED_ACCOUNTS='' LOOKUP_ACCOUNTS='' SEVERAL_ACCOUNTS='' ONLY_REGION=''
SDK='' PROFILE=() SESSIONS=() UNREAD=()
LISTED_OPERATIONS=() LISTED_PATHS=() RULE_ACTIONS=() RULE_CALLS=() RULE_NAMES=() VALUES=() PAGES=()

# ---- Text ----

die() {
  printf 'discover.sh: %s\n' "$1" >&2
  exit 2
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c "1-${1:-64}"
}

# Sets QUOTED. Reading it needs no new process, as `$(json_string)` does.
quote_json() {
  local backslash=\\ quote=\"
  QUOTED=${1//"$backslash"/"$backslash$backslash"}
  QUOTED=$quote${QUOTED//"$quote"/$backslash$quote}$quote
}

json_string() {
  quote_json "$1"
  printf %s "$QUOTED"
}

# Prints the exact text of a JSON string or number. The CLI writes \u only for control characters.
json_text() {
  local backslash=\\ text=${1#\"}
  text=${text%\"}
  text=${text//"$backslash$backslash"/${backslash}x5c}
  text=${text//"$backslash\""/${backslash}x22}
  printf '%b' "${text//"${backslash}u00"/${backslash}x}"
}

# ---- Keeping secrets out of the folder ----

# rule hide|digest|reveal CALLS NAME: what to save of the members called NAME, in the calls that match a pattern.
rule() {
  quote_json "$3"
  RULE_ACTIONS+=("$1") RULE_CALLS+=("$2") RULE_NAMES+=("$QUOTED")
}

# Sets `hidden` and `digested`, each a run of quoted names, for one call.
rules_for() {
  local index revealed=''
  for index in "${!RULE_CALLS[@]}"; do
    # shellcheck disable=SC2053
    [[ $1 == ${RULE_CALLS[index]} ]] || continue
    case ${RULE_ACTIONS[index]} in
      hide) hidden+=${RULE_NAMES[index]} ;;
      digest) digested+=${RULE_NAMES[index]} ;;
      reveal) revealed=yes ;;
    esac
  done
  [[ -z $revealed ]] || digested=''
}

# Filters the CLI's JSON, which has one member a line. A name covers all that is below a member of that name, and
# the `…Value` that follows it in a pair such as a tag or a stack parameter. It may start with its parent's: `A.B`.
redact() {
  if [[ -z $hidden$digested ]]; then cat; return; fi
  shopt -s nocasematch
  local shape='^( *)(("([^"\\]|\\.)*"): )?(.*[^,])(,?)$' line indent label name value comma action
  local block_action='' block_indent='' in_secret_pair='' parent=''
  while IFS= read -r line; do
    [[ ${line%$'\r'} =~ $shape ]] || return 1
    indent=${BASH_REMATCH[1]} label=${BASH_REMATCH[2]} name=${BASH_REMATCH[3]}
    value=${BASH_REMATCH[5]} comma=${BASH_REMATCH[6]}

    action=$block_action
    if [[ -n $name && ($hidden == *"$name"* || $hidden == *"$parent.${name#?}"*) ]]; then
      action=hide
    elif [[ -n $in_secret_pair && $name == *'Value"' ]]; then
      action=hide
    elif [[ -z $action && -n $name && $digested == *"$name"* ]]; then
      action=digest
    fi

    case $value in
      '{' | '[')
        parent=${name%?}
        [[ -n $block_action ]] || block_action=$action block_indent=$indent
        ;;
      '}' | ']')
        in_secret_pair=''
        [[ $indent != "$block_indent" ]] || block_action=''
        ;;
      '{}' | '[]' | null) ;;
      *)
        [[ $value != \"?*\" || $hidden != *"$value"* ]] || in_secret_pair=yes
        case $action in
          hide) value='"****"' ;;
          digest) value="\"sha256:$(json_text "$value" | sha256)\"" ;;
        esac
        ;;
    esac
    printf '%s\n' "$indent$label$value$comma"
  done
}

rule hide 'ssm get-parameter*' SecureString
# A link to the function's code that works without credentials.
rule hide 'lambda get-function *' Code.Location
# Aliases and URLs are found through this listing, also when no function is adopted.
rule hide 'lambda list-functions' Variables
# A canary has the stage's variables under another name, and no manifest holds them.
rule hide 'apigateway get-stage*' stageVariableOverrides

# ---- Calls ----

# lists OPERATION PATH: has the CLI pick out PATH beside the whole reply, so that `each` needs no second call.
lists() {
  quote_json "$2"
  LISTED_OPERATIONS+=("$1") LISTED_PATHS+=("$QUOTED: [$2][], ")
}

# Sets `query` for one operation.
query_for() {
  local index
  for index in "${!LISTED_OPERATIONS[@]}"; do
    [[ ${LISTED_OPERATIONS[index]} != "$1" ]] || query+=${LISTED_PATHS[index]}
  done
  query="{${query}reply: @}"
}

# For an operation that the CLI does not page, sets the `member` that names the next page, its `indent`, and the `flag` that takes it.
paging_for() {
  case $1 in
    'wafv2 list-'*) member=NextMarker flag=--next-marker ;;
    'cloudfront list-'*-policies | 'cloudfront list-functions' | 'cloudfront list-vpc-origins') member=NextMarker flag=--marker indent=12 ;;
    's3api list-bucket-'*-configurations) member=NextContinuationToken flag=--continuation-token ;;
    'apigatewayv2 get-api-mappings' | 'apigatewayv2 get-vpc-links' | 'athena list-prepared-statements' | \
      'athena list-work-groups' | 'backup list-tags' | 'cloudwatch list-metric-streams' | 'cognito-idp list-user-pools' | \
      'events list-archives' | 'events list-event-buses' | 's3control list-access-points') member=NextToken flag=--next-token ;;
    'opensearchserverless list-security-policies') member=nextToken flag=--next-token ;;
  esac
}

# Sets `token` from the last page. Most pages have none, which shows without a new process.
next_token() {
  local page
  IFS= read -r -d '' page <"$SAVED"
  [[ $page == *"\"$member\": \""* ]] || return 1
  token=$(sed -n "s/^ \{$indent\}\"$member\": \(\".*\"\).*/\1/p" "$SAVED") && token=$(json_text "$token")
}

# call ARGUMENTS...: saves the reply to `aws ARGUMENTS` in $region as the files PAGES, of which $SAVED is the last.
# It fails if there is no answer. The error codes in $absent mean "there is none", and are not reported.
call() {
  local hidden='' digested='' member='' flag indent=8 token asked=()
  # A rule names the first page's call, and holds for them all.
  rules_for "$*"
  call_page "$@" || return
  PAGES=("$SAVED")
  paging_for "$1 $2"
  [[ -n $member ]] || return 0
  while next_token; do
    [[ -n $token && " ${asked[*]} " != *" $token "* ]] || return 0
    asked+=("$token")
    call_page "$@" "$flag=$token" || return
    PAGES+=("$SAVED")
  done
}

# Every call passes through here.
call_page() {
  local query='' word outcome=declined id code
  case $2 in
    describe-* | get-* | list-* | batch-get-*) ;;
    *) report_failure NotARead "$@"; return 1 ;;
  esac
  for word in "$@"; do
    case $word in
      # The CLI would send the contents of a local file.
      file://* | fileb://* | *@=file* | *[[:cntrl:]]*) report_failure UnsafeName "$@"; return 1 ;;
    esac
  done
  query_for "$1 $2"

  if [[ -n $SDK ]]; then
    printf '%s\0' $(($# + 4)) "$region" "$query" "$hidden" "$digested" "$@" >&5
    read -r -u 6 outcome id code || outcome=declined SDK=''
  fi
  if [[ $outcome == declined ]]; then ask_cli "$@"; return; fi
  SAVED=$FOLDER/calls/$id.json
  [[ -z $code || " $absent " == *" $code "* ]] || report_failure "$code" "$@"
  [[ $outcome == answered ]]
}

# Makes a call once, however many tasks ask for it.
ask_cli() {
  local id
  id=$1-$2-$(printf '%s\n' "$region" "$@" | sha256 20)
  SAVED=$FOLDER/calls/$id.json
  if mkdir "$WORK/$id" 2>/dev/null; then
    save "$WORK/$id" "$@"
    : >"$WORK/$id/done"
  fi
  while [[ -d $WORK && ! -e $WORK/$id/done ]]; do sleep 0.2; done
  [[ -e $WORK/$id/answered ]]
}

save() {
  local scratch=$1 recipe head word code words='' paging=()
  shift
  for word in "$@"; do quote_json "$word" && words+=${words:+, }$QUOTED; done
  recipe=$(sha256 12 <<<"$query$hidden/$digested")
  head="{\"region\": $(json_string "$region"), \"args\": [$words], \"recipe\": \"$recipe\","

  # Without a page size, SQS stops at 1,000 queues and does not say that there are more.
  [[ "$1 $2" != 'sqs list-queues' ]] || paging=(--page-size 1000)

  if [[ -f $SAVED && $(head -n 2 "$SAVED") == "$head"$'\n"answer":' ]]; then
    : >"$scratch/answered"
  elif aws "$@" "${paging[@]}" "${PROFILE[@]}" --region "$region" --output json --query "$query" 2>"$scratch/error" </dev/null |
    { printf '%s\n"answer":\n' "$head" && redact && echo '}'; } >"$scratch/reply"; then
    mv "$scratch/reply" "$SAVED" && : >"$scratch/answered"
  else
    code=$(sed -n 's/.*An error occurred (\([A-Za-z0-9._-]*\)).*/\1/p' "$scratch/error" | head -n 1)
    printf '%s\n"error": "%s"}\n' "$head" "${code:=CallFailed}" >"$scratch/reply"
    mv "$scratch/reply" "$SAVED"
    [[ $code != CallFailed ]] || code+=" ($(grep . "$scratch/error" | tail -n 1))"
    [[ " $absent " == *" $code "* ]] || report_failure "$code" "$@"
  fi
}

report_failure() {
  local kind=failed
  case $1 in *Denied* | *Unauthorized* | *Authorization* | *Forbidden* | 403) kind=denied ;; esac
  printf '  %s, %s: aws%s\n' "$kind" "$1" "$(printf ' %q' "${@:2}" "${PROFILE[@]}" --region "$region")" >>"$WORK/failures"
}

# each PATH ARGUMENTS...: makes a call, and sets VALUES to what a path given to `lists` finds in its reply.
each() {
  local page
  VALUES=()
  call "${@:2}" || return
  for page in "${PAGES[@]}"; do add_values "$1" "$page"; done
}

add_values() {
  local opening line inside=''
  quote_json "$1"
  opening="    $QUOTED: ["
  while IFS= read -r line; do
    line=${line%$'\r'}
    case $line in
      "$opening") inside=yes ;;
      '    "reply": '*) break ;;
      '    ]'*) inside='' ;;
      *)
        [[ -n $inside ]] || continue
        line=${line#        } && line=${line%,}
        if [[ $line == *\\* ]]; then line=$(json_text "$line"); else line=${line#\"} && line=${line%\"}; fi
        VALUES+=("$line")
        ;;
    esac
  done <"$2"
}

# known_or_each VALUE PATH ARGUMENTS...: as `each`, unless the value is known already.
known_or_each() {
  if [[ -n $1 ]]; then VALUES=("$1"); else each "${@:2}"; fi
}

# mentions TEXT: whether the last reply holds that string. A listing that does not has no such resource.
mentions() {
  quote_json "$1"
  grep -qF -- "$QUOTED" "${PAGES[@]}"
}

# starts_with TEXT PREFIXES...: true also when there are no prefixes.
starts_with() {
  local prefix
  for prefix in "${@:2}"; do [[ $1 != "$prefix"* ]] || return 0; done
  (($# == 1))
}

# ---- CloudFormation ----

TOP_LEVEL_STACKS="StackSummaries[?StackStatus != 'DELETE_COMPLETE' && !ParentId].StackId"
STACK_RESOURCES='StackResourceSummaries[?PhysicalResourceId]'
STACK_RESOURCES+=".join(' ', [ResourceType, LogicalResourceId, PhysicalResourceId])"
lists 'cloudformation list-stacks' "$TOP_LEVEL_STACKS"
lists 'cloudformation list-stack-resources' "$STACK_RESOURCES"

# The generated part replaces this if the run has a scope.
is_out_of_scope() { false; }

read_stack() {
  local row type id
  call cloudformation describe-stacks --stack-name "$1" || return
  each "$STACK_RESOURCES" cloudformation list-stack-resources --stack-name "$1"
  for row in "${VALUES[@]}"; do
    type=${row%% *} id=${row#* * }
    if [[ $type == AWS::CloudFormation::Stack ]]; then task "$region" read_stack "$id"; fi
    is_out_of_scope "${row%" $id"}" || read_stack_resource "$type" "$id"
  done
}

# For templates whose stack has no known name.
find_stacks() {
  local stack
  each "$TOP_LEVEL_STACKS" cloudformation list-stacks
  for stack in "${VALUES[@]}"; do task "$region" read_stack_if_ours "$stack"; done
}

read_stack_if_ours() {
  local row
  each "$STACK_RESOURCES" cloudformation list-stack-resources --stack-name "$1"
  for row in "${VALUES[@]}"; do
    if is_in_a_template "${row%" ${row#* * }"}"; then read_stack "$1"; return; fi
  done
}

# ---- Selections: what no code declares ----

ALL_STACKS="StackSummaries[?StackStatus != 'DELETE_COMPLETE'].StackId"
TAGGED_ARNS='ResourceTagMappingList[].ResourceARN'
lists 'cloudformation list-stacks' "$ALL_STACKS"
lists 'resourcegroupstaggingapi get-resources' "$TAGGED_ARNS"
# Code may hold a tag's value to be a secret, and only the resource's own calls know of that.
rule hide 'resourcegroupstaggingapi *' Value

# matches TEXT REGEX: sets BASH_REMATCH.
matches() {
  [[ $1 =~ $2 ]]
}

# Without its template nothing says which parameters and outputs are secrets, so the stack is not described.
walk_stack() {
  local row type id
  each "$STACK_RESOURCES" cloudformation list-stack-resources --stack-name "$1"
  for row in "${VALUES[@]}"; do
    type=${row%% *} id=${row#* * }
    if [[ $type == AWS::CloudFormation::Stack ]]; then task "$region" walk_stack "$id"; fi
    read_physical_id "$type" "$id"
  done
}

# CloudFormation tags only some types, so only these lists show all that it owns.
list_all_stacks() {
  local stack
  each "$ALL_STACKS" cloudformation list-stacks
  for stack in "${VALUES[@]}"; do task "$region" call cloudformation list-stack-resources --stack-name "$stack"; done
}

read_tagged() {
  local arn
  each "$TAGGED_ARNS" resourcegroupstaggingapi get-resources --tag-filters "$1"
  for arn in "${VALUES[@]}"; do read_arn "$arn"; done
}

# ---- One process for all calls ----

# start_sdk PROFILE: sets SDK if the Python program serves this account. It ends when its input does.
start_sdk() {
  local answer="there is no $PYTHON"
  SDK='' JOBS=$CLI_JOBS
  [[ $PYTHON != none ]] || return 0
  if command -v "$PYTHON" >/dev/null; then
    python_program >"$WORK/discover.py"
    mkfifo "$WORK/input" || die "$FOLDER cannot hold a named pipe. Choose a local folder."
    exec 4<>"$WORK/input"
    answer=$( ("$PYTHON" "$WORK/discover.py" "$FOLDER" "$WORK" "$SDK_JOBS" "$ACCOUNT" "$DEFAULT_REGION" "$1" <"$WORK/input" 4>&- &) | head -n 1)
  fi
  if [[ $answer == ready ]]; then SDK=yes JOBS=$SDK_JOBS; return; fi
  echo "Each call starts the AWS CLI, which is slow. One Python process could make them all, but ${answer:-$PYTHON did not start}" >&2
}

# open_pipes JOB: they are opened for writing first, so that nothing waits for a program that has ended.
open_pipes() {
  [[ -n $SDK ]] || return 0
  exec 5<>"$WORK/asks.$1" 7<>"$WORK/replies.$1"
  exec 6<"$WORK/replies.$1"
  exec 7>&-
}

# ---- The queue ----

# task REGION FUNCTION ARGUMENTS...: runs the function in the next round.
task() {
  local region=$1 word line
  [[ -n $region ]] || die 'The region of some resources is not known. Set AWS_REGION, or generate with --region.'
  if [[ $2 != call ]]; then
    for word in "${@:3}"; do
      # The CLI would take it for an option.
      if [[ $word == -* ]]; then report_failure UnsafeName "$word"; return; fi
    done
  fi
  printf -v line '%q ' "$@"
  printf '%s\n' "$line" >>"$WORK/queue"
}

run_task() {
  local region=$1 absent=''
  "${@:2}"
}

# A pipe holds the number of each job that may start.
run_rounds() {
  local round=0 line job total started began shown
  mkfifo "$WORK/jobs" || die "$FOLDER cannot hold a named pipe. Choose a local folder."
  exec 3<>"$WORK/jobs"
  for ((job = 0; job < JOBS; job++)); do echo "$job" >&3; done
  while [[ -s $WORK/queue ]]; do
    LC_ALL=C sort -u "$WORK/queue" | mixed >"$WORK/round" && rm "$WORK/queue"
    total=$(($(wc -l <"$WORK/round"))) round=$((round + 1)) started=0 began=$SECONDS shown=$SECONDS
    while IFS= read -r line; do
      read -r -u 3 job
      { open_pipes "$job"; eval "run_task ${line#* }"; echo "$job" >&3; } </dev/null &
      started=$((started + 1))
      show_progress $((started - JOBS))
    done <"$WORK/round"
    wait
    [[ ! -t 2 ]] || printf '\r\033[K' >&2
    printf 'Round %d: %d of %d, in %s\n' "$round" "$total" "$total" "$(duration $((SECONDS - began)))" >&2
  done
}

# Numbers the lines so that neighbours are far apart. That spreads the load over the services, and steadies the estimate.
mixed() {
  local line count=0
  while IFS= read -r line; do printf '%d %s\n' $((count++ * 618 % 1000)) "$line"; done | LC_ALL=C sort -n
}

# show_progress FINISHED: each second on a terminal, and each ten in a log.
show_progress() {
  local pause=10 form='%s\n'
  [[ ! -t 2 ]] || pause=1 form='\r\033[K%s'
  (($1 > 0 && SECONDS - shown >= pause)) || return 0
  shown=$SECONDS
  # shellcheck disable=SC2059
  printf "$form" "Round $round: $1 of $total, about $(duration $(((SECONDS - began) * (total - $1) / $1))) left" >&2
}

duration() {
  if (($1 < 120)); then echo "$1 s"; else echo "$(($1 / 60)) min"; fi
}

# ---- Start and finish ----

# The generated part replaces this if ack-adopt.yaml gives profiles.
profile_of() { :; }

# use_profile NAME: with no name, the current credentials. Unlike AWS_PROFILE, the flag outranks keys in the environment.
use_profile() {
  PROFILE=()
  [[ -z $1 ]] || PROFILE=(--profile "$1")
  DEFAULT_REGION=${ONLY_REGION:-${AWS_REGION:-${AWS_DEFAULT_REGION:-$(aws configure get region "${PROFILE[@]}")}}}
}

# sign_in PROFILE: sets PARTITION and ACCOUNT.
sign_in() {
  local arn
  use_profile "$1"
  arn=$(aws sts get-caller-identity "${PROFILE[@]}" --query Arn --output text ${DEFAULT_REGION:+--region "$DEFAULT_REGION"}) || return
  IFS=: read -r _ PARTITION _ _ ACCOUNT _ <<<"$arn"
}

# check_accounts ACCOUNT...: before any other call, sets SESSIONS to an `account:partition:profile` for each that can be read.
check_accounts() {
  local account profile current='' without='' known=" $EXPECTED_ACCOUNTS $LOOKUP_ACCOUNTS "
  for account in "$@"; do
    [[ $known == *" $account "* ]] || die "No resource is known to be in the account $account."
    profile=$(profile_of "$account")
    if [[ -z $profile ]]; then without+=" $account"; continue; fi
    sign_in "$profile" || die "The AWS CLI could not sign in with the profile $profile. To leave $account out, name the other accounts after DIR."
    [[ $ACCOUNT == "$account" ]] ||
      die "The profile $profile is for the account $ACCOUNT, but ack-adopt.yaml gives it for $account. Mend it, and generate again."
    SESSIONS+=("$ACCOUNT:$PARTITION:$profile")
  done
  [[ -n $without || $# == 0 ]] || return 0

  if sign_in ''; then current=$ACCOUNT; fi
  if [[ -n $current && ($# == 0 || "$without " == *" $current "*) ]]; then SESSIONS+=("$ACCOUNT:$PARTITION:"); fi
  if ((${#SESSIONS[@]} == 0)); then
    [[ -n $current ]] || die 'The AWS CLI could not sign in.'
    without=${without# }
    die "Your credentials are for the account $current, but the resources are in ${without// / and }."
  fi
  for account in $without; do
    [[ $account == "$current" || " $EXPECTED_ACCOUNTS " != *" $account "* ]] || UNREAD+=("$account")
  done
}

# An account stays where it is. The top of the folder also answers for code that names no account, so one of several never starts there.
folder_of() {
  local own=$TOP/accounts/$1 marker=$TOP/ack-adopt-discovery
  if grep -qs "\"account\": \"$1\"" "$marker"; then
    printf %s "$TOP"
  elif [[ -z $EXPECTED_ACCOUNTS || ($EXPECTED_ACCOUNTS == "$1" && -z $SEVERAL_ACCOUNTS && ! -f $marker && ! -d $TOP/accounts) ]]; then
    printf %s "$TOP"
  else
    printf %s "$own"
  fi
}

check_folder() {
  local markers=("$TOP"/accounts/*/ack-adopt-discovery)
  [[ ! -f $TOP/ack-adopt-discovery ]] || return 0
  if [[ -f ${markers[0]} ]]; then
    [[ -n $EXPECTED_ACCOUNTS ]] || die "$TOP holds results by account, and that of these resources is not known. Choose a new folder."
  elif [[ -e $TOP && -n $(ls -A "$TOP") ]]; then
    die "$TOP is not empty. Choose a new folder."
  fi
}

write_marker() {
  printf '{"formatVersion": %d, "account": "%s", "defaultRegion": %s, "startedAt": "%s", "finished": %s}\n' \
    "$FORMAT_VERSION" "$ACCOUNT" "$(json_string "$DEFAULT_REGION")" "$(cat "$STARTED")" "$1" >"$MARKER"
}

# A recent unfinished run is resumed, and keeps its time. Any other is replaced, since its replies would pass for new.
open_folder() {
  MARKER=$FOLDER/ack-adopt-discovery WORK=$FOLDER/.work STARTED=$FOLDER/calls/started
  if [[ -f $MARKER ]]; then
    grep -q "\"account\": \"$ACCOUNT\"" "$MARKER" || die "$FOLDER holds another account's results. Choose a new folder."
    if grep -q '"finished": true' "$MARKER" || [[ -z $(find "$STARTED" -mmin "-$RESUME_MINUTES" 2>/dev/null) ]]; then
      rm -rf "$FOLDER/calls"
    fi
  fi
  rm -rf "$WORK"
  mkdir -p "$FOLDER/calls" "$WORK" || die "$FOLDER cannot be written."
  if [[ -s $STARTED ]]; then
    echo "Resuming the run of $(cat "$STARTED"), whose answers are kept. To read everything again, delete $FOLDER/calls first." >&2
  else
    date -u +%Y-%m-%dT%H:%M:%SZ >"$STARTED"
  fi
  echo '*' >"$TOP/.gitignore"
  write_marker false
  trap 'rm -rf "$WORK"' EXIT
  trap 'kill $(jobs -p) 2>/dev/null; echo "Stopped. Run it again to resume." >&2; exit 130' INT TERM
}

warn_of_old_cli() {
  ((CLI_MAJOR == 2 && CLI_MINOR < TESTED_CLI)) || return 0
  echo "Warning: AWS CLI 2.$CLI_MINOR leaves out the settings that are newer than it is, and a manifest without them erases them." \
    "Update it to 2.$TESTED_CLI or later, and run this again with a new folder." >&2
}

# read_account SESSION: fails if some call was not answered.
read_account() {
  local profile status=0
  IFS=: read -r ACCOUNT PARTITION profile <<<"$1"
  use_profile "$profile"
  DNS_SUFFIX=$(dns_suffix "$PARTITION") FOLDER=$(folder_of "$ACCOUNT")
  open_folder
  queue_tasks
  start_sdk "$profile"
  run_rounds
  [[ -z $SDK ]] || echo >&4

  echo "Saved $(($(find "$FOLDER/calls" -name '*.json' | wc -l))) replies from the account $ACCOUNT." >&2
  [[ -n $SDK ]] || warn_of_old_cli
  if [[ -s $WORK/failures ]]; then
    echo 'These calls were not answered. Run it again to retry only them.' >&2
    sort -u "$WORK/failures" >&2
    status=1
  else
    write_marker true
  fi
  exec 3>&- 4>&-
  rm -rf "$WORK"
  return $status
}

# The comment at the top of this file.
print_usage() {
  local line
  while IFS= read -r line && [[ -n $line ]]; do
    [[ $line == '#!'* ]] || printf '%s\n' "${line:2}"
  done <"$0"
}

main() {
  local session account accounts=("${@:2}") status=0
  case $1 in -h | --help) print_usage; exit ;; esac
  [[ -n $1 && $1 != -* ]] || die 'usage: discover.sh DIR [ACCOUNT]...'
  for account in "${accounts[@]}"; do [[ $account =~ ^[0-9]{12}$ ]] || die 'usage: discover.sh DIR [ACCOUNT]...'; done
  [[ $CLI_JOBS =~ ^[1-9][0-9]{0,2}$ ]] || die 'DISCOVER_JOBS must be a number from 1 to 999.'
  matches "$(aws --version 2>&1)" '^aws-cli/([2-9])\.([0-9]+)' || die 'It needs AWS CLI 2 on the PATH.'
  CLI_MAJOR=${BASH_REMATCH[1]} CLI_MINOR=${BASH_REMATCH[2]}
  TOP=$1
  [[ $# -gt 1 || -z $EXPECTED_ACCOUNTS ]] || read -ra accounts <<<"$EXPECTED_ACCOUNTS $LOOKUP_ACCOUNTS"
  check_accounts "${accounts[@]}"
  check_folder
  for session in "${SESSIONS[@]}"; do read_account "$session" || status=1; done

  for account in "${UNREAD[@]}"; do
    echo "This run did not read the account $account. Give it a profile in ack-adopt.yaml, or run this again with its credentials." >&2
    grep -qs '"finished": true' "$(folder_of "$account")/ack-adopt-discovery" || status=1
  done
  printf 'Next: run ack-adopt generate again, with --discovered %q\n' "$TOP" >&2
  return $status
}

python_program() {
  cat <<'END_OF_PYTHON'
# PYTHON
END_OF_PYTHON
}

# ---- The calls for this estate ----

# GENERATED

main "$@"
