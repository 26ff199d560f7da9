import * as z from 'zod';
import type { Prepared } from '../../generate.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { OFFSET } from '../arguments.js';
import { entriesAt } from '../find-resource.js';
import { FILES_OUTPUT, GENERATION_INPUT, GENERATION_OUTPUT, generation, withFiles } from '../generation.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'generate_manifest',
  title: 'Generate ACK manifests',
  description: 'Brings the whole output folder up to date, or previews it, and shows the ACK manifests.',
  writes: true,
  input: z.strictObject({
    ...GENERATION_INPUT,
    address: z.string().optional().describe("Show only this resource's file"),
    offset: OFFSET,
  }),
  output: z.object({ ...GENERATION_OUTPUT, ...FILES_OUTPUT }),

  async run({ address, ...args }, context) {
    const result = await generation(args, context, { checkArguments: (run) => filesToShow(run, address) });
    const none = 'There is no plain manifest to show. generate_rgd shows the kro graphs.';
    return withFiles(result, filesToShow(result.run, address), args.offset, none);
  },
});

/** The plain manifests, or the files that hold the objects of one resource. */
function filesToShow({ plan, manifests }: Prepared, address: string | undefined): FileToWrite[] {
  if (address === undefined) return manifests.files.filter(({ is }) => is === 'object');
  const wanted = new Set(entriesAt(plan, address).flatMap(({ object, parents }) => object ?? parents));
  return manifests.files.filter(({ objects }) => objects.some((object) => wanted.has(object)));
}
