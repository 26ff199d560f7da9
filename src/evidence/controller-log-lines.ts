import {
  isJsonObject,
  type Json,
  type JsonObject,
  memberAt,
  objectOf,
  parseJsonIfValid,
  textAt,
} from '../model/json.js';
import type { Difference } from '../model/observation.js';

export const DIFFERENCE_MESSAGE = 'desired resource state has changed';

export interface LogLine {
  /** In milliseconds. */
  readonly at: number;
  /** What `kubectl logs --prefix` put before it: the pod. */
  readonly origin: string;
  /** EKS Capabilities delivered it, in one log with the lines of all its other controllers. */
  readonly isVended: boolean;
  /** Only the lines of the controller's framework name it. */
  readonly service: string | undefined;
  readonly kind: string | undefined;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly generation: number | undefined;
  readonly isStartUp: boolean;
  /** A controller that logs at this level logs its differences too. */
  readonly isInfo: boolean;
  /** May quote values, so it is matched and never printed. */
  readonly error: string | undefined;
  readonly comparison: { readonly isSkipped: boolean; readonly differences: readonly Difference[] } | undefined;
}

/** Reads a controller's own JSON, or a record of `EKS_CAPABILITY_ACK_LOGS`. Undefined for anything else. */
export function parseLine(raw: string): LogLine | undefined {
  const json = recordIn(raw);
  const at = timeIn(json?.ts ?? json?.timestamp ?? json?.event_timestamp);
  const message = textAt(json, 'msg') ?? textAt(json, 'message');
  if (!json || at === undefined || message === undefined) return undefined;

  const level = textAt(json, 'level')?.toLowerCase();
  const differences = message.startsWith(DIFFERENCE_MESSAGE) ? differencesIn(json.diff) : undefined;
  return {
    at,
    origin: /^\[[^\]]*\]/.exec(raw)?.[0] ?? '',
    isVended: json.msg === undefined,
    service: /^([a-z0-9]+)\.services\.k8s\.aws$/.exec(textAt(json, 'controllerGroup') ?? '')?.[1],
    kind: textAt(json, 'kind') || textAt(json, 'controllerKind') || undefined,
    namespace: textAt(json, 'namespace') || undefined,
    name: textAt(json, 'name') || undefined,
    generation: Number(json.generation) || undefined,
    isStartUp: message.startsWith('Starting '),
    isInfo: level === 'info' || level === 'debug',
    error: level === 'error' ? textAt(json, 'error') || textAt(json, 'err') || message : undefined,
    // A vended record lacks `skipped`.
    comparison: differences && { isSkipped: message.includes('read-only'), differences },
  };
}

export function recordIn(raw: string): JsonObject | undefined {
  const start = raw.indexOf('{');
  const json = start < 0 ? undefined : parseJsonIfValid(raw.slice(start));
  if (!isJsonObject(json)) return undefined;
  // CloudWatch wraps each record in an event.
  const message = textAt(json, 'message');
  return message?.startsWith('{') ? recordIn(message) : json;
}

/** Controllers count in seconds, and CloudWatch in milliseconds. */
function timeIn(json: Json | undefined): number | undefined {
  const count = Number(json);
  if (!count) return Date.parse(String(json)) || undefined;
  return count < 1e11 ? count * 1000 : count;
}

/** Undefined if it is not in the form that ACK logs, or in that form as a string. */
function differencesIn(json: Json | undefined): Difference[] | undefined {
  const items = typeof json === 'string' ? parseJsonIfValid(json) : json;
  if (!Array.isArray(items) || items.length === 0) return undefined;
  const differences: Difference[] = [];
  for (const item of items) {
    const { Path, A: desired = null, B: live = null } = objectOf(item);
    const parts = memberAt(Path, 'Parts');
    if (!Array.isArray(parts)) return undefined;
    const [head, ...path] = parts.map(String);
    if (head === 'Spec') differences.push({ path, desired, live });
  }
  return differences;
}
