import * as z from 'zod';
import type { Audit } from '../audit/audit.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { locatedMessage } from '../model/span.js';
import type { Plan } from '../plan/plan.js';
import { OUT_OF_SCOPE } from '../plan/verdict/skips.js';
import type { InventoryRow } from '../record/record.js';
import { type Totals, VERDICTS } from '../render/inventory.js';
import { publicDiagnostic } from '../render/public-diagnostic.js';
import { clipped, fitting } from './budget.js';

export const VERDICT = z.enum(VERDICTS);
export const SOURCE = z.object({ file: z.string(), line: z.number() });
export const TOTALS = z.object({
  ready: z.number(),
  observe: z.number(),
  'needs-discovery': z.number(),
  folded: z.number(),
  skipped: z.number(),
});
export const DIAGNOSTICS = z.array(
  z.object({
    severity: z.enum(['error', 'warning', 'note']),
    code: z.string(),
    message: z.string(),
    remedy: z.string().optional(),
    source: SOURCE.optional(),
  }),
);
export const AUDIT = z.object({
  passed: z.boolean(),
  objects: z.number(),
  criteria: z.array(
    z.object({
      number: z.number(),
      title: z.string(),
      status: z.enum(['passed', 'failed', 'not-checked']),
      problemCount: z.number(),
      problems: z.array(z.object({ file: z.string(), line: z.number().optional(), message: z.string() })),
    }),
  ),
});

export function totalsText(totals: Totals): string {
  const sum = VERDICTS.reduce((total, verdict) => total + totals[verdict], 0);
  return `${sum} resources: ${VERDICTS.map((verdict) => `${totals[verdict]} ${verdict}`).join(', ')}.`;
}

/** With a scope, the rest of the estate would bury what was asked for. */
export function inScope(all: readonly InventoryRow[]): { resources: InventoryRow[]; note: string | false } {
  const resources = all.filter(({ reasons }) => reasons[0] !== OUT_OF_SCOPE.reason);
  const others = all.length - resources.length;
  return { resources, note: others > 0 && `${others} of the skipped are out of scope, and are not listed.` };
}

/** Errors first, then warnings, as far as they fit. */
export function diagnosticsResult(all: readonly Diagnostic[]): { data: z.infer<typeof DIAGNOSTICS>; text: string[] } {
  const problems = ['error', 'warning'].flatMap((level) => all.filter(({ severity }) => severity === level));
  const data = fitting(
    problems.slice(0, 20).map((one) => publicDiagnostic({ ...one, message: clipped(one.message, 600) })),
    2000,
  );
  const text = data.map(({ severity, source, message, remedy = '' }) => {
    return `${severity}: ${locatedMessage({ message, at: source })} ${remedy}`.trim();
  });
  const more = problems.length - data.length;
  return { data, text: more > 0 ? [...text, `${more} more problems are listed in the report.`] : text };
}

export function auditResult(audit: Audit, characters: number): { data: z.infer<typeof AUDIT>; text: string[] } {
  const share = characters / Math.max(1, audit.criteria.filter(({ status }) => status === 'failed').length);
  const criteria = audit.criteria.map((criterion) => ({
    ...criterion,
    problemCount: criterion.problems.length,
    problems: fitting(
      criterion.problems.slice(0, 50).map((problem) => ({ ...problem, message: clipped(problem.message, 300) })),
      share,
    ),
  }));
  const details = criteria
    .filter(({ status }) => status !== 'passed')
    .flatMap(({ number, title, status, problems, problemCount }) => [
      `Criterion ${number} (${title}): ${status === 'failed' ? `failed, ${problemCount} problems` : 'not checked'}`,
      ...problems.map(({ file, line, message }) => `  ${line === undefined ? file : `${file}:${line}`}: ${message}`),
    ]);
  const verdict = `The audit of ${audit.objects} ACK objects ${audit.passed ? 'passed' : 'FAILED'}.`;
  return { data: { ...audit, criteria }, text: [verdict, ...details] };
}

/** The references that explain what this plan holds. */
export function referencesFor({ objects, groups, entries }: Plan): string[] {
  const signals = {
    'adoption-fields-ref.md': objects.some(({ verdict }) => verdict === 'needs-discovery'),
    'adoption-hazards.md': objects.some(({ verdict }) => verdict === 'observe'),
    'kro-patterns.md': groups.length > 0,
    'iac-to-ack-mapping.md': entries.some(({ verdict }) => verdict === 'skipped'),
  };
  return Object.entries(signals).flatMap(([name, applies]) => (applies ? name : []));
}
