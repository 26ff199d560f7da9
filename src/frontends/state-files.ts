import type { Diagnostic } from '../model/diagnostic.js';
import { isJsonObject, type Json, type JsonObject } from '../model/json.js';

/** Both front ends are given every `--state`. Pulumi takes these files, and Terraform answers for the rest. */
export function isStackExport(json: Json): json is JsonObject {
  return isJsonObject(json) && json.deployment !== undefined;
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
