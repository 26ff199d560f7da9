import { type Json, type JsonObject, memberAt, objectOf, textAt } from '../model/json.js';
import type { Difference } from '../model/observation.js';

const DIFFERENCE_MESSAGE = 'desired resource state has changed';

export interface LogLine {
  /** In milliseconds. */
  readonly at: number;
  /** What `kubectl logs --prefix` put before it: the pod. */
  readonly origin: string;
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

interface LogFile {
  readonly lines: readonly LogLine[];
  /** From the `saved at` line that the runbook writes before it fetches the log. */
  readonly savedAt: number | undefined;
  /** A difference was cut short or cannot be read, so that the lack of one proves nothing. */
  readonly isDamaged: boolean;
}

/** Passes over whatever is not a controller's JSON, such as a panic. */
export function parseLog(text: string): LogFile {
  const lines: LogLine[] = [];
  let savedAt: number | undefined;
  let isDamaged = false;

  for (const raw of text.split(/\r?\n/)) {
    savedAt ??= Date.parse(/^saved at (\S+)\s*$/.exec(raw)?.[1] ?? '') || undefined;
    const line = parseLine(raw);
    if (line) lines.push(line);
    if (!line?.comparison && raw.includes(DIFFERENCE_MESSAGE)) isDamaged = true;
  }
  return { lines, savedAt, isDamaged };
}

function parseLine(raw: string): LogLine | undefined {
  const json = jsonIn(raw);
  const at = typeof json?.ts === 'number' ? json.ts * 1000 : Date.parse(textAt(json, 'ts') ?? '');
  if (!json || Number.isNaN(at)) return undefined;

  const message = textAt(json, 'msg') ?? '';
  const differences = message.startsWith(DIFFERENCE_MESSAGE) ? differencesIn(json.diff) : undefined;
  return {
    at,
    origin: /^\[[^\]]*\]/.exec(raw)?.[0] ?? '',
    service: /^([a-z0-9]+)\.services\.k8s\.aws$/.exec(textAt(json, 'controllerGroup') ?? '')?.[1],
    kind: textAt(json, 'kind') ?? textAt(json, 'controllerKind'),
    namespace: textAt(json, 'namespace'),
    name: textAt(json, 'name'),
    generation: typeof json.generation === 'number' ? json.generation : undefined,
    isStartUp: message.startsWith('Starting '),
    isInfo: json.level === 'info' || json.level === 'debug',
    error: json.level === 'error' ? (textAt(json, 'error') ?? message) : undefined,
    comparison: differences && { isSkipped: json.skipped === true, differences },
  };
}

function jsonIn(raw: string): JsonObject | undefined {
  const start = raw.indexOf('{');
  if (start < 0) return undefined;
  try {
    return JSON.parse(raw.slice(start)) as JsonObject;
  } catch {
    return undefined;
  }
}

/** Undefined if it is not in the form that ACK logs. */
function differencesIn(json: Json | undefined): Difference[] | undefined {
  if (!Array.isArray(json)) return undefined;
  const differences: Difference[] = [];
  for (const item of json) {
    const { Path, A: desired = null, B: live = null } = objectOf(item);
    const parts = memberAt(Path, 'Parts');
    if (!Array.isArray(parts)) return undefined;
    const [head, ...path] = parts.map(String);
    if (head === 'Spec') differences.push({ path, desired, live });
  }
  return differences;
}
