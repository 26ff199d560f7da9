import { readFileSync } from 'node:fs';
import type { CheckFinding, ReleaseCheck } from '../decommission/recorded.js';
import { UsageError } from '../model/diagnostic.js';
import { readRecord } from '../record/read.js';
import type { AdoptionRecord } from '../record/record.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { decodeText } from '../workspace/text.js';
import { type Arguments, EXIT } from './command.js';
import { firstLines, inert, paint, print, printJson } from './terminal.js';

const MOST_FINDINGS_SHOWN = 30;

export async function recordFor(args: Arguments): Promise<AdoptionRecord> {
  const { outputFolderIn } = await import('../audit/folder.js');
  const record = readRecord(outputFolderIn(args.directory()));
  if (!record) throw new UsageError(`There is no ${RECORD_FILE} in ${args.directory()}. Generate first.`);
  return record;
}

/** The JSON in the file that an option names. `command` is what prints it. */
export function savedJson(args: Arguments, option: string, command: string): unknown {
  const file = args.one(option);
  if (file === undefined) throw new UsageError(`Give the output of \`${command}\` with --${option} FILE.`);
  try {
    return JSON.parse(decodeText(readFileSync(file)));
  } catch (error) {
    // The parser's own message quotes the text, which may be a secret.
    const { code } = error as NodeJS.ErrnoException;
    const problem = code ? `cannot be read (${code})` : 'is not JSON';
    throw new UsageError(`${file} ${problem}. Save it with \`${command} > FILE\`.`);
  }
}

/** Returns the exit status. */
export function printCheck(args: Arguments, check: ReleaseCheck, verdict: string): number {
  const lines = (label: string, findings: readonly CheckFinding[]): string[] =>
    firstLines(findings, MOST_FINDINGS_SHOWN, `${label}: `, ({ message }) => message);
  if (args.has('json')) printJson(check);
  else {
    const warnings = lines(paint('yellow', 'warning'), check.warnings);
    print([...warnings, ...lines(paint('red', 'error'), check.problems), inert(verdict)].join('\n'));
  }
  return check.passed ? EXIT.done : EXIT.failed;
}
