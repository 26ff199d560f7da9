import { shellWord } from '../../text/shell.js';
import { NESTED_STACK } from '../release.js';

const NESTED = `StackResourceSummaries[?ResourceType=='${NESTED_STACK}' && ResourceStatus!='DELETE_COMPLETE']`;

/** Prints what `check-stack` reads. It is one JSON document, so that a run which fails leaves nothing that passes. */
export function saveScript(stack: string | undefined, region: string | undefined): string {
  const name = stack === undefined ? '${1:?Give the name of the stack.}' : `\${1:-${shellWord(stack)}}`;
  return `#!/usr/bin/env bash
# Prints the deployed template, resources and status of a stack and of those nested in it. It only reads.
# A template may hold secrets, so keep the output out of git.
set -euo pipefail
export AWS_PAGER=
stack=${name}

ask() {
  aws cloudformation "$@"${region === undefined ? '' : ` --region ${shellWord(region)}`}
}

save() {
  local nested child
  printf '{"template":'
  ask get-template --stack-name "$1" --template-stage Processed --output json
  printf ',"resources":'
  ask list-stack-resources --stack-name "$1" --output json
  # Last, so that an update which is under way shows.
  printf ',"description":'
  ask describe-stacks --stack-name "$1" --output json
  printf '}'
  nested=$(ask list-stack-resources --stack-name "$1" --output text \\
    --query "${NESTED}.PhysicalResourceId")
  for child in \${nested//$'\\r'/}; do
    printf ','
    save "$child"
  done
}

printf '{"savedAt":"%s","stacks":[' "$(date -u +%Y-%m-%dT%H:%M:%SZ)"
save "$stack"
printf ']}\\n'
`;
}
