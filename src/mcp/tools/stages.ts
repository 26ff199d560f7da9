import * as z from 'zod';
import { UsageError } from '../../model/diagnostic.js';
import type { StageRequest, StageResult } from '../../stages/folder.js';
import { located, OUTPUT_PATH, WRITE_ARGUMENTS } from '../arguments.js';
import { BUDGET, clipped, lines, page } from '../budget.js';
import { CHANGES, changesResult } from '../changes.js';
import { defineTool, type ToolContext, type ToolResult } from '../tool.js';

const SCOPES = z.array(z.string()).describe('Modules, stacks, addresses, paths or manifests');
const OUTPUT = z.object({
  passed: z.boolean(),
  written: z.boolean(),
  changes: CHANGES,
  refused: z.array(z.object({ address: z.string(), reason: z.string() })),
  refusedCount: z.number(),
  notes: z.array(z.string()),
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
  }),
  output: OUTPUT,

  async run({ objects, logs = [], maxAgeMinutes, undo, ...args }, context) {
    const { promote, undoPromotion } = await import('../../stages/promote.js');
    const request = requestFrom(args, context);
    if (undo) return resultOf(await undoPromotion(request), request);
    if (objects === undefined || logs.length === 0) {
      throw new UsageError('Give objects and logs. The report has the commands with which the user saves them.');
    }
    const files = { objects: located(objects, context), logs: logs.map((file) => located(file, context)) };
    return resultOf(await promote({ ...request, ...files, maxAgeMinutes }), request);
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
  }),
  output: OUTPUT,

  async run(args, context) {
    const { release } = await import('../../stages/release.js');
    const request = requestFrom(args, context);
    return resultOf(await release(request), request);
  },
});

export const forgetTool = defineTool({
  name: 'forget',
  title: 'Forget objects',
  description:
    'Drops objects from the record and the folder, and so from a cluster that prunes. Call it only when the user says so.',
  writes: true,
  destroys: true,
  input: z.strictObject({ path: OUTPUT_PATH, only: SCOPES.min(1), ...WRITE_ARGUMENTS }),
  output: OUTPUT,

  async run(args, context) {
    const { forget } = await import('../../stages/forget.js');
    const request = requestFrom(args, context);
    return resultOf(await forget(request), request);
  },
});

interface StageArguments {
  readonly path: string;
  readonly only?: readonly string[];
  readonly preview?: boolean;
  readonly force?: boolean;
}

function requestFrom({ path, only = [], preview, force }: StageArguments, context: ToolContext): StageRequest {
  return { directory: located(path, context), only, preview, force, allowedFolders: context.roots };
}

function resultOf(result: StageResult, { preview }: StageRequest): ToolResult<z.infer<typeof OUTPUT>> {
  const changes = changesResult(result.changes);
  const notes = result.notes.slice(0, 10);
  const { items: refused } = page(result.refused, {}, BUDGET / 2, ({ address, reason = '' }) => ({
    address,
    reason: clipped(reason, 500),
  }));
  const more = result.refused.length - refused.length;
  return {
    text: lines(
      preview && 'This is a preview: nothing was written.',
      changes.text,
      refused.map(({ address, reason }) => `- refused: ${address}. ${reason}`),
      more > 0 && `${more} more were refused.`,
      notes,
    ),
    data: {
      passed: result.passed,
      written: !preview,
      changes: changes.data,
      refused,
      refusedCount: result.refused.length,
      notes,
    },
    next: preview
      ? 'Call again without preview once the user agrees.'
      : 'Tell the user this. The status tool has the next step.',
  };
}
