import * as z from 'zod';
import { formatSpan } from '../../model/span.js';
import type { InventoryRow } from '../../record/record.js';
import { totalsOf } from '../../render/inventory.js';
import { blockersIn } from '../../render/next-step.js';
import { PAGING, RUN_ARGUMENTS, runArgumentsBut } from '../arguments.js';
import { BLOCKERS, blockersResult } from '../blockers.js';
import { BUDGET, lines, page } from '../budget.js';
import {
  DIAGNOSTICS,
  diagnosticsResult,
  inScope,
  problemOf,
  problemsIn,
  problemText,
  referencesFor,
  SOURCE,
  TOTALS,
  totalsText,
  VERDICT,
} from '../results.js';
import { defineTool } from '../tool.js';

const ROW = z.object({
  deployment: z.string(),
  address: z.string(),
  type: z.string(),
  source: SOURCE,
  verdict: VERDICT,
  kind: z.string().optional(),
  name: z.string().optional(),
  file: z.string().optional(),
  reasons: z.array(z.string()),
});
type Row = z.infer<typeof ROW>;

export default defineTool({
  name: 'inventory',
  title: 'List resources and verdicts',
  description:
    "Says what blocks the most, and lists the IaC resources with Kind, verdict and first reason. Takes all of run_adoption's options.",
  input: z.strictObject({
    ...RUN_ARGUMENTS,
    verdict: VERDICT.optional(),
    type: z.string().optional().describe('IaC type or ACK Kind'),
    search: z.string().optional().describe('Part of an address, deployment, name or source file'),
    show: z.enum(['resources', 'problems']).optional(),
    ...PAGING,
  }),
  unlisted: runArgumentsBut('only'),
  output: z.object({
    totals: TOTALS,
    blockers: BLOCKERS,
    matching: z.number(),
    resources: z.array(ROW),
    nextOffset: z.number().optional(),
    diagnostics: DIAGNOSTICS,
  }),

  async run(args, context) {
    const [{ prepared }, { sourceOf }] = await Promise.all([import('../runs.js'), import('../source.js')]);
    const { request, notes, isFragment } = await sourceOf(args, context);
    // Verdicts do not depend on it, and the run before may then be reused.
    const run = await prepared({ ...request, promotesNothing: undefined });
    const { record, plan, diagnostics } = run;
    const resources = isFragment ? run.resources : record.resources;
    const totals = totalsOf(resources);
    const blockers = blockersResult(blockersIn(plan, record));
    const common = { totals, blockers: blockers.data };
    const next = 'map_resource has the spec and all the reasons of one address. run_adoption writes the output.';

    if (args.show === 'problems') {
      const problems = problemsIn(diagnostics);
      const { items, nextOffset, note } = page(problems, args, BUDGET * 0.8, problemOf);
      const text = lines(notes, `${problems.length} problems.`, items.map(problemText), note);
      return {
        text,
        data: { ...common, matching: problems.length, resources: [], nextOffset, diagnostics: items },
        next,
      };
    }

    const search = args.search?.toLowerCase() ?? '';
    const scoped = inScope(resources);
    const matching = scoped.resources.filter(
      ({ verdict, type, kind, deployment, address, name = '', source }) =>
        (args.verdict ?? verdict) === verdict &&
        (args.type === undefined || [type, kind].includes(args.type)) &&
        `${deployment} ${address} ${name} ${source.file}`.toLowerCase().includes(search),
    );
    const shown = page(matching, args, BUDGET * 0.8, rowOf);
    const problems = diagnosticsResult(diagnostics);
    const hasSeveral = plan.estate.deployments.length > 1;
    return {
      text: lines(
        !args.offset && [...problems.text, ...blockers.text, ...notes],
        totalsText(totals),
        scoped.note,
        matching.length < scoped.resources.length && `${matching.length} match the filter.`,
        shown.items.map((row, index) => rowText(row, shown.items[index - 1], hasSeveral)),
        shown.note,
      ),
      data: {
        ...common,
        matching: matching.length,
        resources: shown.items,
        nextOffset: shown.nextOffset,
        diagnostics: problems.data,
      },
      next,
      references: referencesFor(plan),
    };
  },
});

function rowOf({ deployment, address, type, source, verdict, kind, name, file, reasons }: InventoryRow): Row {
  return { deployment, address, type, source, verdict, kind, name, file, reasons: reasons.slice(0, 1) };
}

function rowText(row: Row, above: Row | undefined, namesDeployment: boolean): string {
  const { deployment, address, source, verdict, kind, reasons } = row;
  const [reason = ''] = reasons;
  const place = `${namesDeployment ? `${deployment}, ` : ''}${formatSpan(source)}`;
  const why = reason !== '' && reason === above?.reasons[0] ? 'As above.' : reason;
  return `- ${address} (${place}): ${verdict}${kind ? `, ${kind}` : ''}. ${why}`.trim();
}
