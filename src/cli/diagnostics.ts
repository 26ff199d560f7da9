import type { Diagnostic } from '../model/diagnostic.js';
import { formatSpan, type Span } from '../model/span.js';
import type { Workspace } from '../workspace/workspace.js';
import { inert, paint, printError } from './terminal.js';

const MOST_WARNINGS_SHOWN = 10;
const LONGEST_LINE_SHOWN = 160;
const CODE_FILE = /\.(tf|tofu|ya?ml|template|json|[cm]?[jt]s|py)$/i;
/** Files that hold values and not code. */
const VALUES_FILE = /tfvars|tfstate|Pulumi\.[^/]+\.ya?ml$/i;

/** Every error, and the first warnings. */
export function printDiagnostics(diagnostics: readonly Diagnostic[], workspace: Workspace): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning');
  for (const { severity, message, remedy, at } of [...errors, ...warnings.slice(0, MOST_WARNINGS_SHOWN)]) {
    const label = paint(severity === 'error' ? 'red' : 'yellow', severity, process.stderr);
    const lines = [`${label}: ${inert(at ? `${formatSpan(at)}: ${message}` : message)}`];
    const source = at && sourceLine(at, workspace);
    if (at && source) lines.push(paint('dim', `  ${at.line} | ${source}`, process.stderr));
    if (remedy) lines.push(`  ${inert(remedy)}`);
    printError(lines.join('\n'));
  }
  const more = warnings.length - MOST_WARNINGS_SHOWN;
  if (more > 0) printError(`The report has ${more} more warnings.`);
}

function sourceLine({ file, line }: Span, workspace: Workspace): string | undefined {
  if (!CODE_FILE.test(file) || VALUES_FILE.test(file) || !workspace.digests.has(file)) return undefined;
  const lines = workspace.readText(file).split(/\r?\n/);
  const text = inert(lines[line - 1] ?? '').trim();
  if (text === '' || text.length > LONGEST_LINE_SHOWN) return undefined;
  return MAY_HOLD_SECRET.test(lines.join('\n')) ? withoutValues(text) : text;
}

/** A file that does not parse cannot say which of its values are secret, so one that speaks of secrets shows none. */
const MAY_HOLD_SECRET =
  /sensitive|ephemeral|noecho|secret|secure|passw|token|credential|private|api_?key|ParameterValue/i;

function withoutValues(line: string): string {
  if (/^(resource|module|variable|data|output)\s+"[\w-]+"(\s+"[\w-]+")?\s*\{?$/.test(line)) return line;
  const key = /^-?\s*"?[\w.:-]+"?\s*[=:](?=\s|$)/.exec(line)?.[0];
  return key === line ? line : `${key ?? ''} …`.trim();
}
