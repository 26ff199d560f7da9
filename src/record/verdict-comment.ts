import { REPORT_FILE } from '../workspace/output-paths.js';
import type { RecordedObject } from './record.js';

/** The line at the top of a manifest, without its `#`. */
export function verdictComment({ verdict }: Pick<RecordedObject, 'verdict'>): string {
  const outlook = verdict === 'ready' ? "applying it changes nothing in AWS but ACK's tags" : `see ${REPORT_FILE}`;
  return `Verdict: ${verdict}; ${outlook}.`;
}

export function withVerdictComment(text: string, object: RecordedObject): string {
  return text.replace(/^# Verdict: .*/m, `# ${verdictComment(object)}`);
}
