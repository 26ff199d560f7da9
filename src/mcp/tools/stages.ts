import * as z from 'zod';
import { UsageError } from '../../model/diagnostic.js';
import { changesObjects } from '../../record/changes.js';
import type { StageRequest, StageResult } from '../../stages/folder.js';
import { located, OUTPUT_PATH, PAGING, SCOPES, WRITE_ARGUMENTS } from '../arguments.js';
import { BUDGET, lines, type Paging, page } from '../budget.js';
import { CHANGES, changesResult } from '../changes.js';
import { withKubernetesNames } from '../find-resource.js';
import { defineTool, type ToolContext, type ToolResult } from '../tool.js';

const OUTPUT = z.object({
  passed: z.boolean(),
  written: z.boolean(),
  changes: CHANGES,
  refused: z.array(z.object({ address: z.string(), reason: z.string() })),
  refusedCount: z.number(),
  notes: z.array(z.string()),
  nextOffset: z.number().optional(),
});

export const promoteTool = defineTool({
  name: 'promote',
  title: 'Promote objects',
  description:
    'Makes writable the ready objects that pass the gate, from files that the user saved from their cluster, and says why the ' +
    'others do not. With undo, makes objects read-only again.',
  writes: true,
  input: z.strictObject({
    path: OUTPUT_PATH,
    only: SCOPES.optional(),
    objects: z.string().optional().describe('File with the output of kubectl get -o json'),
    logs: z.array(z.string()).optional().describe('Files with controller logs'),
    maxAgeMinutes: z.int().positive().optional().describe('Oldest reading to accept; default 15'),
    undo: z.boolean().optional().describe('Make them read-only again; needs no files'),
    ...WRITE_ARGUMENTS,
    ...PAGING,
  }),
  unlisted: Object.keys(PAGING),
  output: OUTPUT,

  async run({ objects, logs = [], maxAgeMinutes, undo, ...args }, context) {
    const { promote, undoPromotion } = await import('../../stages/promote.js');
    const request = await requestFrom(args, context);
    if (undo) return resultOf(await undoPromotion(request), args);
    if (objects === undefined || logs.length === 0) {
      throw new UsageError('Give objects and logs. The report has the commands with which the user saves them.');
    }
    const files = { objects: located(objects, context), logs: logs.map((file) => located(file, context)) };
    return resultOf(await promote({ ...request, ...files, maxAgeMinutes }), args);
  },
});

export const releaseTool = defineTool({
  name: 'release',
  title: 'Release objects',
  description:
    'Records that the IaC has let go of objects, so that no run touches their files again. Call it only when the user says so.',
  writes: true,
  input: z.strictObject({
    path: OUTPUT_PATH,
    only: SCOPES.min(1),
    preview: WRITE_ARGUMENTS.preview,
    force: z.boolean().optional().describe('The user allows releasing objects that are not promoted'),
    ...PAGING,
  }),
  unlisted: Object.keys(PAGING),
  output: OUTPUT,

  async run(args, context) {
    const { release } = await import('../../stages/release.js');
    const request = await requestFrom(args, context);
    return resultOf(await release(request), args);
  },
});

export const forgetTool = defineTool({
  name: 'forget',
  title: 'Forget objects',
  description:
    'Drops objects from the record and the folder, and so from a cluster that prunes. Call it only when the user says so.',
  writes: true,
  input: z.strictObject({ path: OUTPUT_PATH, only: SCOPES.min(1), ...WRITE_ARGUMENTS, ...PAGING }),
  unlisted: Object.keys(PAGING),
  output: OUTPUT,

  async run(args, context) {
    const { forget } = await import('../../stages/forget.js');
    const request = await requestFrom(args, context);
    return resultOf(await forget(request), args);
  },
});

interface StageArguments extends Paging {
  readonly path: string;
  readonly only?: readonly string[];
  readonly preview?: boolean;
  readonly force?: boolean;
}

/** A later page of refusals must not take the step a second time. */
function isPreview({ preview, offset }: StageArguments): boolean {
  return Boolean(preview || offset);
}

async function requestFrom(args: StageArguments, context: ToolContext): Promise<StageRequest> {
  const { path, force } = args;
  const preview = isPreview(args);
  const only = await withKubernetesNames(args, context);
  return { directory: located(path, context), only, preview, force, allowedFolders: context.roots };
}

function resultOf(result: StageResult, args: StageArguments): ToolResult<z.infer<typeof OUTPUT>> {
  const changes = changesResult(result.changes);
  const notes = [...result.notes];
  const shown = page(result.refused, args, BUDGET * 0.7, ({ address, reason = '' }) => ({ address, reason }));
  const { items: refused, nextOffset } = shown;
  const written = !isPreview(args) && changesObjects(result.changes);
  return {
    text: lines(
      refused.map(({ address, reason }) => `- refused: ${address}. ${reason}`),
      shown.note,
      isPreview(args) && 'This is a preview: nothing was written.',
      changes.text,
      notes,
    ),
    data: {
      passed: result.passed,
      written,
      changes: changes.data,
      refused,
      refusedCount: result.refused.length,
      notes,
      nextOffset,
    },
    next: args.preview
      ? 'Call again without preview once the user agrees.'
      : 'Tell the user this. The status tool has the next step.',
  };
}
