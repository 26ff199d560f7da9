import { memberAt, parseJsonIfValid } from '../model/json.js';
import { DIFFERENCE_MESSAGE, type LogLine, parseLine, recordIn } from './controller-log-lines.js';

const SAVED_AT = /^saved at (\S+(?:Z|[+-]\d\d:\d\d))(?: after +(\d+) lines)?\s*$/;
const STARTS_RECORD = /^(\[[^\]]*\] )?\{"/;

export interface LogFile {
  readonly lines: readonly LogLine[];
  /** When the fetch began. The runbook writes that as the last line, and only once the fetch has succeeded. */
  readonly closedAt: number | undefined;
  /** Some line is missing, cut short or unreadable, so that the lack of a difference proves nothing. */
  readonly isDamaged: boolean;
}

/** Passes over whatever is not a controller's JSON, such as a panic. */
export function parseLog(text: string): LogFile {
  const rows = text.trimEnd().split(/\r?\n/);
  const [, time = '', rowCount] = SAVED_AT.exec(rows.at(-1) ?? '') ?? [];
  const body = time ? rows.slice(0, -1) : rows;
  // Earlier runbooks wrote the time first, which says nothing of where a log ends.
  const isClosed = rowCount !== undefined || !body.some((row) => SAVED_AT.test(row));
  const page = cloudWatchPage(body);

  const lines: LogLine[] = [];
  let isDamaged = Boolean(page?.isPartial) || (rowCount !== undefined && Number(rowCount) !== body.length);
  for (const row of page?.rows ?? body) {
    const line = parseLine(row);
    if (line) lines.push(line);
    if (isLoss(row, line)) isDamaged = true;
  }
  return { lines, closedAt: (isClosed && Date.parse(time)) || undefined, isDamaged };
}

/** Whether the row is, or may have been, a difference that cannot be laid to its object. */
function isLoss(row: string, line: LogLine | undefined): boolean {
  if (line?.comparison) return !line.kind || !line.namespace || !line.name;
  return row.includes(DIFFERENCE_MESSAGE) || (!line && STARTS_RECORD.test(row) && !recordIn(row));
}

/** The JSON that `aws logs filter-log-events` prints. */
function cloudWatchPage(rows: readonly string[]): { rows: string[]; isPartial: boolean } | undefined {
  const json = rows[0]?.startsWith('{') ? parseJsonIfValid(rows.join('\n')) : undefined;
  const events = memberAt(json, 'events');
  if (!Array.isArray(events)) return undefined;
  return {
    rows: events.map((event) => JSON.stringify(event)),
    isPartial: ['nextToken', 'NextToken'].some((member) => memberAt(json, member)),
  };
}
