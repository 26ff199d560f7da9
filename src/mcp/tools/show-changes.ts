import * as z from 'zod';
import type { Prepared } from '../../generate.js';
import { UsageError } from '../../model/diagnostic.js';
import { idOf } from '../../model/estate.js';
import type { AckObject } from '../../plan/plan.js';
import { type CHANGE_KINDS, CHANGE_WORDS, changesText } from '../../record/changes.js';
import type { RecordedObject } from '../../record/record.js';
import { firstOf } from '../../text/first-of.js';
import { PAGING, RUN_ARGUMENTS, runArgumentsBut } from '../arguments.js';
import { BUDGET, fitting, lines, page } from '../budget.js';
import { DIAGNOSTICS, diagnosticsResult } from '../results.js';
import { defineTool } from '../tool.js';

const CHANGE = z.object({
  change: z.string(),
  deployment: z.string(),
  address: z.string(),
  file: z.string(),
  reason: z.string().optional(),
  values: z.array(z.string()),
});

/** What can do harm comes first, and what is merely left alone last. */
const ORDER = [
  'madeWritable',
  'removed',
  'changed',
  'madeReadOnly',
  'released',
  'added',
  'kept',
] satisfies typeof CHANGE_KINDS;

export default defineTool({
  name: 'show_changes',
  title: 'Show what changed since the last run',
  description:
    "Says which source files changed since the last run, and what run_adoption would now change, with values. Takes all of run_adoption's options.",
  input: z.strictObject({ ...RUN_ARGUMENTS, ...PAGING }),
  unlisted: runArgumentsBut('only'),
  output: z.object({
    sources: z.array(z.string()),
    sourceCount: z.number(),
    changes: z.array(CHANGE),
    changeCount: z.number(),
    nextOffset: z.number().optional(),
    diagnostics: DIAGNOSTICS,
  }),

  async run(args, context) {
    const [{ prepared }, { sourceOf }, { differences, differenceText, specsOnDisk }] = await Promise.all([
      import('../runs.js'),
      import('../source.js'),
      import('../differences.js'),
    ]);
    const { request, notes } = await sourceOf(args, context, { isWholeRun: true });
    const run = await prepared(request, 'changes');
    const { changes, plan, history } = run;
    if (!history.record)
      throw new UsageError('There is no earlier run to compare with. Give out if it was not the default.');

    const onDisk = specsOnDisk(run, context.roots);
    const objects = new Map(plan.objects.map((object) => [object.resource.id, object]));
    function valuesOf(id: string): string[] {
      const [before, after] = [history.entryOf(plan.earlier.get(id)), objects.get(id)];
      if (!before || !after) return [];
      const spec = onDisk(before);
      const found = [
        ...differences(placeOf(before), placeOf(after), 'object'),
        ...(spec ? differences(spec, after.spec) : []),
      ];
      const shown = fitting(found.map(differenceText), BUDGET / 4);
      if (shown.length < found.length) shown.push(`and ${found.length - shown.length} more fields`);
      return spec ? shown : [...shown, 'Its earlier spec cannot be read from its file.'];
    }

    // Objects of other waves are kept by every run, which is no news.
    const all = ORDER.flatMap((kind) => changes[kind].map((change) => ({ ...change, kind }))).filter(
      ({ kind, deployment, address }) => kind !== 'kept' || objects.has(idOf(deployment, address)),
    );
    const shown = page(all, args, BUDGET * 0.7, ({ kind, deployment, address, file, reason }) => {
      const values = kind === 'changed' || kind === 'kept' ? valuesOf(idOf(deployment, address)) : [];
      return { change: CHANGE_WORDS[kind], deployment, address, file, reason, values };
    });
    const sources = changedSources(run);
    const problems = diagnosticsResult(run.diagnostics);
    return {
      text: lines(
        problems.text,
        `A run would give: ${changesText(changes)} Nothing was written.`,
        shown.items.flatMap(({ change, address, file, reason = '', values }) => [
          `- ${change}: ${address} (${file}). ${reason}`.trim(),
          ...values.map((value) => `    ${value}`),
        ]),
        shown.note,
        sources.length > 0
          ? `Source files that are new, changed or gone: ${firstOf(sources, ', ')}.`
          : 'No source file has changed.',
        notes,
      ),
      data: {
        sources: sources.slice(0, 20),
        sourceCount: sources.length,
        changes: shown.items,
        changeCount: all.length,
        nextOffset: shown.nextOffset,
        diagnostics: problems.data,
      },
      next: `Tell the user.${all.length > 0 ? ' run_adoption with the same arguments makes these changes.' : ''}`,
    };
  },
});

function placeOf({ name, namespace, region, adoptionFields }: RecordedObject | AckObject): Record<string, string> {
  const fields = { name, namespace, region, adoptionFields: adoptionFields && JSON.stringify(adoptionFields) };
  return Object.fromEntries(
    Object.entries(fields).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

function changedSources({ history, record }: Prepared): string[] {
  const [before, after] = [history.record?.sources ?? [], record.sources].map(
    (sources) =>
      new Map(sources.filter(({ scanned }) => scanned === record.scanned).map(({ file, digest }) => [file, digest])),
  ) as [Map<string, string>, Map<string, string>];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((file) => before.get(file) !== after.get(file))
    .sort();
}
