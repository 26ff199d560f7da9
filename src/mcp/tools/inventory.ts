import * as z from 'zod';
import { formatSpan } from '../../model/span.js';
import type { InventoryRow } from '../../record/record.js';
import { totalsOf } from '../../render/inventory.js';
import { OFFSET, RUN_ARGUMENTS, requestFrom } from '../arguments.js';
import { BUDGET, clipped, lines, page } from '../budget.js';
import {
  DIAGNOSTICS,
  diagnosticsResult,
  inScope,
  referencesFor,
  SOURCE,
  TOTALS,
  totalsText,
  VERDICT,
} from '../results.js';
import { defineTool } from '../tool.js';

const ROW = z.object({
  address: z.string(),
  type: z.string(),
  source: SOURCE,
  verdict: VERDICT,
  kind: z.string().optional(),
  file: z.string().optional(),
  reasons: z.array(z.string()),
});

export default defineTool({
  name: 'inventory',
  title: 'List resources and verdicts',
  description: 'Lists every IaC resource with its ACK Kind and verdict. Filters and pages. Writes nothing.',
  input: z.strictObject({
    ...RUN_ARGUMENTS,
    verdict: VERDICT.optional().describe('Only this verdict'),
    type: z.string().optional().describe('Only this IaC type or ACK Kind'),
    search: z.string().optional().describe('Only addresses or source files that contain this'),
    offset: OFFSET,
    limit: z.number().int().min(1).optional().describe('At most this many resources'),
  }),
  output: z.object({
    totals: TOTALS,
    matching: z.number(),
    resources: z.array(ROW),
    nextOffset: z.number().optional(),
    diagnostics: DIAGNOSTICS,
  }),

  async run(args, context) {
    const { prepared } = await import('../runs.js');
    const { record, plan, diagnostics } = await prepared(requestFrom(args, context));
    const search = args.search?.toLowerCase() ?? '';
    const scoped = inScope(record.resources);
    const matching = scoped.resources.filter(
      ({ verdict, type, kind, address, source }) =>
        (args.verdict ?? verdict) === verdict &&
        (args.type === undefined || [type, kind].includes(args.type)) &&
        `${address} ${source.file}`.toLowerCase().includes(search),
    );

    const shown = page(matching, args, BUDGET * 0.8, rowOf);
    const totals = totalsOf(record.resources);
    const problems = diagnosticsResult(diagnostics);
    const filtered = matching.length < scoped.resources.length && `${matching.length} match the filter.`;
    return {
      text: lines(totalsText(totals), scoped.note, filtered, shown.items.map(rowText), shown.note, problems.text),
      data: {
        totals,
        matching: matching.length,
        resources: shown.items,
        nextOffset: shown.nextOffset,
        diagnostics: problems.data,
      },
      next: 'Call map_resource with an address for its spec and all its reasons, or run_adoption to write the output.',
      references: referencesFor(plan),
    };
  },
});

function rowOf({ address, type, source, verdict, kind, file, reasons }: InventoryRow): z.infer<typeof ROW> {
  return {
    address,
    type,
    source,
    verdict,
    kind,
    file,
    reasons: reasons.slice(0, 1).map((reason) => clipped(reason, 160)),
  };
}

function rowText({ address, source, verdict, kind, reasons }: z.infer<typeof ROW>): string {
  return [`- ${address} (${formatSpan(source)}): ${verdict}${kind ? `, ${kind}` : ''}.`, ...reasons].join(' ');
}
