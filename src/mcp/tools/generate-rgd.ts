import * as z from 'zod';
import { OFFSET } from '../arguments.js';
import { FILES_OUTPUT, GENERATION_INPUT, GENERATION_OUTPUT, generation, withFiles } from '../generation.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'generate_rgd',
  title: 'Generate kro graphs',
  description:
    'Brings the whole output folder up to date, or previews it, ' +
    'and shows the kro ResourceGraphDefinitions and instances.',
  writes: true,
  input: z.strictObject({ ...GENERATION_INPUT, offset: OFFSET }),
  output: z.object({ ...GENERATION_OUTPUT, ...FILES_OUTPUT }),

  async run(args, context) {
    const result = await generation(args, context);
    const files = result.run.manifests.files.filter(({ is }) => is !== 'object');
    const none = 'There is no graph: only a module, nested stack or component with several ACK objects becomes one.';
    return withFiles(result, files, args.offset, none);
  },
});
