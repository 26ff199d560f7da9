import { z } from 'zod';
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
    const result = await generation(args, context, ({ plan }) => address === undefined || entriesAt(plan, address));
    const { plan, manifests } = result.run;
    const wanted = new Set(
      address === undefined ? [] : entriesAt(plan, address).flatMap(({ object, parents }) => object ?? parents),
    );
    const files = manifests.files.filter(({ is, objects }) =>
      address === undefined ? is === 'object' : objects.some((object) => wanted.has(object)),
    );
    return withFiles(
      result,
      files,
      args.offset,
      'There is no plain manifest to show. generate_rgd shows the kro graphs.',
    );
  },
});
