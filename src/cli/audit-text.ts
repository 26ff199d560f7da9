import type { Audit, Criterion } from '../audit/audit.js';
import { inert, paint } from './terminal.js';

const MOST_PROBLEMS_SHOWN = 20;

export function auditLines({ criteria }: Pick<Audit, 'criteria'>): string[] {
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
  const lines = problems
    .slice(0, MOST_PROBLEMS_SHOWN)
    .map(({ file, line, message }) => inert(`    ${line === undefined ? file : `${file}:${line}`}: ${message}`));
  const more = problems.length - lines.length;
  return more > 0 ? [...lines, `    and ${more} more; --json lists them all`] : lines;
}
