import * as z from 'zod';
import type { Audit } from '../audit/audit.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { locatedMessage } from '../model/span.js';
import type { Plan } from '../plan/plan.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import type { InventoryRow } from '../record/record.js';
import { type Totals, VERDICTS } from '../render/inventory.js';
import { publicDiagnostic } from '../render/public-diagnostic.js';
import { clipped, fitting, type Paging, page } from './budget.js';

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
  nextOffset: z.number().optional(),
});

export function totalsText(totals: Totals, released = 0): string {
  const sum = VERDICTS.reduce((total, verdict) => total + totals[verdict], released);
  return `${sum} resources: ${VERDICTS.map((verdict) => `${totals[verdict]} ${verdict}`).join(', ')}${released > 0 ? `, ${released} released` : ''}.`;
}

/** With a scope, the rest of the estate would bury what was asked for. */
export function inScope(all: readonly InventoryRow[]): { resources: InventoryRow[]; note: string | false } {
  const resources = all.filter((row) => !isOutOfScope(row));
  const others = all.length - resources.length;
  return { resources, note: others > 0 && `${others} of the skipped are out of scope, and are not listed.` };
}

type Problem = z.infer<typeof DIAGNOSTICS>[number];

/** Errors first, then the warnings that no file has and a later call may not repeat, then the others. */
export function problemsIn(all: readonly Diagnostic[]): Diagnostic[] {
  const rankOf = ({ severity, printedOnly }: Diagnostic): number => (severity === 'error' ? 0 : printedOnly ? 1 : 2);
  return all.filter(({ severity }) => severity !== 'note').sort((a, b) => rankOf(a) - rankOf(b));
}

export function problemOf(diagnostic: Diagnostic): Problem {
  return publicDiagnostic({ ...diagnostic, message: clipped(diagnostic.message, 600) });
}

export function problemText({ severity, source, message, remedy = '' }: Problem): string {
  return `${severity}: ${locatedMessage({ message, at: source })} ${remedy}`.trim();
}

/** As many problems as fit beside a result. */
export function diagnosticsResult(all: readonly Diagnostic[]): { data: Problem[]; text: string[] } {
  const problems = problemsIn(all);
  const data = fitting(problems.slice(0, 20).map(problemOf), 2000);
  const text = data.map(problemText);
  const more = problems.length - data.length;
  return {
    data,
    text:
      more > 0 ? [...text, `There are ${more} more problems. inventory lists them all, with show: "problems".`] : text,
  };
}

/** The problems of all criteria are paged as one list. */
export function auditResult(
  audit: Audit,
  characters: number,
  paging: Paging = {},
): { data: z.infer<typeof AUDIT>; text: string[] } {
  const all = audit.criteria.flatMap(({ number, problems }) => problems.map((problem) => ({ number, problem })));
  const shown = page(all, paging, characters, ({ number, problem }) => ({
    number,
    problem: { ...problem, message: clipped(problem.message, 300) },
  }));
  const criteria = audit.criteria.map((criterion) => ({
    ...criterion,
    problemCount: criterion.problems.length,
    problems: shown.items.filter(({ number }) => number === criterion.number).map(({ problem }) => problem),
  }));
  const details = criteria
    .filter(({ status }) => status !== 'passed')
    .flatMap(({ number, title, status, problems, problemCount }) => [
      `Criterion ${number} (${title}): ${status === 'failed' ? `failed, ${problemCount} problems` : 'not checked'}`,
      ...problems.map(({ file, line, message }) => `  ${line === undefined ? file : `${file}:${line}`}: ${message}`),
    ]);
  const verdict = `The audit of ${audit.objects} ACK manifests and graph templates ${audit.passed ? 'passed' : 'FAILED'}.`;
  const { nextOffset } = shown;
  const more =
    nextOffset === undefined
      ? []
      : [`For ${all.length - nextOffset} more, call audit_annotations with offset ${nextOffset}.`];
  return { data: { ...audit, criteria, nextOffset }, text: [verdict, ...details, ...more] };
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
