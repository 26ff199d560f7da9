import * as z from 'zod';
import type { Prepared } from '../../generate.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { ADDRESS, PAGING, runArgumentsBut } from '../arguments.js';
import { entriesAt } from '../find-resource.js';
import { FILES_OUTPUT, GENERATION_INPUT, GENERATION_OUTPUT, generation, withFiles } from '../generation.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'generate_manifest',
  title: 'Generate ACK manifests',
  description:
    'Writes and shows the plain manifests; fills a new folder. With address or an offset above 0 it only shows. For code or one ' +
    "file it shows everything and writes nothing. Takes all of run_adoption's options.",
  writes: true,
  input: z.strictObject({ ...GENERATION_INPUT, address: ADDRESS, ...PAGING }),
  unlisted: [...runArgumentsBut('code', 'filename', 'settings', 'region', 'account'), 'force'],
  output: z.object({ ...GENERATION_OUTPUT, ...FILES_OUTPUT }),

  async run({ address, ...args }, context) {
    const onlyShows = address !== undefined || Boolean(args.offset);
    const result = await generation(args, context, { phase: 'manifests', onlyShows });
    const { run, source } = result;
    const all = run.manifests.files.filter(({ is }) => source.isFragment || is === 'object');
    const none =
      'This run makes no such manifest. generate_rgd shows the kro graphs, and read_output the files of earlier runs.';
    return withFiles(result, address === undefined ? all : filesOf(run, address), args, none);
  },
});

function filesOf({ plan, manifests }: Prepared, address: string): FileToWrite[] {
  const wanted = new Set(entriesAt(plan, address).flatMap(({ object, parents }) => object ?? parents));
  return manifests.files.filter(({ objects }) => objects.some((object) => wanted.has(object)));
}
