import type { Criterion } from '../audit/audit.js';
import { firstLines, paint } from './terminal.js';

const MOST_PROBLEMS_SHOWN = 20;

export function auditLines(criteria: readonly Criterion[]): string[] {
  return criteria.flatMap((criterion) => [
    `${mark(criterion)} ${criterion.number}. ${criterion.title}`,
    ...problemLines(criterion),
  ]);
}

function mark({ status }: Criterion): string {
  if (status === 'not-checked') return paint('dim', 'not checked');
  return status === 'passed' ? paint('green', 'passed     ') : paint('red', 'FAILED     ');
}

function problemLines({ problems }: Criterion): string[] {
  return firstLines(problems, MOST_PROBLEMS_SHOWN, '    ', ({ file, line, message }) =>
    line === undefined ? `${file}: ${message}` : `${file}:${line}: ${message}`,
  );
}
