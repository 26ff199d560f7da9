import * as z from 'zod';
import { PAGING, runArgumentsBut } from '../arguments.js';
import { FILES_OUTPUT, GENERATION_INPUT, GENERATION_OUTPUT, generation, withFiles } from '../generation.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'generate_rgd',
  title: 'Generate kro graphs',
  description:
    'Writes and shows the kro ResourceGraphDefinitions and instances; fills a new folder. With an offset above 0 it only shows. ' +
    "Takes all of run_adoption's options.",
  writes: true,
  input: z.strictObject({ ...GENERATION_INPUT, ...PAGING }),
  unlisted: [...runArgumentsBut(), 'force'],
  output: z.object({ ...GENERATION_OUTPUT, ...FILES_OUTPUT }),

  async run(args, context) {
    const result = await generation(args, context, { phase: 'graphs', onlyShows: Boolean(args.offset) });
    const files = result.run.manifests.files.filter(({ is }) => is !== 'object');
    const none = 'There is no graph: only a module, nested stack or component with several ACK objects becomes one.';
    return withFiles(result, files, args, none);
  },
});
