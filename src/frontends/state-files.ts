import { type Diagnostic, InputError, unlessUnreadable } from '../model/diagnostic.js';
import { isJsonObject, type Json, type JsonObject } from '../model/json.js';
import type { Workspace } from '../workspace/workspace.js';

/** Every front end is given every `--state`. Pulumi takes these files, and Terraform answers for what nobody takes. */
export function isStackExport(json: Json): json is JsonObject {
  return isJsonObject(json) && json.deployment !== undefined;
}

export function isTerraformState(json: Json): json is JsonObject {
  if (!isJsonObject(json)) return false;
  return (json.version === 4 && Array.isArray(json.resources)) || typeof json.format_version === 'string';
}

/** What kubectl saved, which is Crossplane's state. Any YAML is, since no other tool keeps its state in that. */
export function isClusterExport(workspace: Workspace, file: string): boolean {
  if (/\.(tfstate|ya?ml)$/i.test(file)) return !/\.tfstate$/i.test(file);
  const start = unlessUnreadable(() => workspace.skimText(file))?.slice(0, 200) ?? '';
  return /^(---)?[\s{]*"?apiVersion"?\s*:/.test(start);
}

export function notState(file: string): InputError {
  return new InputError({
    code: 'invalid-state',
    message: `${file} is neither Terraform state (version 4, or \`terraform show -json\`) nor a Pulumi stack export.`,
    remedy: 'Save it again with `terraform state pull` or `pulumi stack export`.',
    at: { file, line: 1 },
  });
}

export function unusedState(file: string, problem: string): Diagnostic {
  return {
    severity: 'error',
    code: 'unmatched-state',
    message: `${file} was not used: ${problem}.`,
    remedy: 'Name one state file for each root in ack-adopt.yaml, or scan one root at a time.',
    at: { file, line: 1 },
  };
}
