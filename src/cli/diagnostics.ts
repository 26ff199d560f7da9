import type { Diagnostic } from '../model/diagnostic.js';
import { locatedMessage } from '../model/span.js';
import type { Workspace } from '../workspace/workspace.js';
import { SourceLines } from './source-lines.js';
import { inert, paint, printError } from './terminal.js';

const MOST_WARNINGS_SHOWN = 10;

/** Every error, every warning that the report lacks, and the first of the others. */
export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  workspace: Workspace,
  { hasReport }: { readonly hasReport: boolean },
): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning');
  const isReported = ({ printedOnly }: Diagnostic): boolean => hasReport && !printedOnly;
  const reported = warnings.filter(isReported);
  const shown = [
    ...errors,
    ...warnings.filter((warning) => !isReported(warning)),
    ...reported.slice(0, MOST_WARNINGS_SHOWN),
  ];
  const sourceLines = new SourceLines(workspace);
  for (const { severity, message, remedy, at } of shown) {
    const label = paint(severity === 'error' ? 'red' : 'yellow', severity, process.stderr);
    const lines = [`${label}: ${inert(locatedMessage({ message, at }))}`];
    const source = at && sourceLines.at(at);
    if (at && source) lines.push(paint('dim', `  ${at.line} | ${source}`, process.stderr));
    if (remedy) lines.push(`  ${inert(remedy)}`);
    printError(lines.join('\n'));
  }
  const more = reported.length - MOST_WARNINGS_SHOWN;
  if (more > 0) printError(`The report has ${more} more warnings.`);
}
