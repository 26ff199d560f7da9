import { renameSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { UsageError, WriteError } from '../../model/diagnostic.js';
import { realPath } from '../../workspace/boundary.js';
import { CONFIG_FILE } from '../../workspace/init-paths.js';
import { located, PAGING, PATH, shownPath, YAML_TEXT } from '../arguments.js';
import { BUDGET, lines, pageOfText } from '../budget.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'configure',
  title: 'Edit ack-adopt.yaml',
  description:
    "Merges the user's answers into ack-adopt.yaml: accounts, and each deployment's options, identifiers and takeOver. " +
    'With path alone, shows the file.',
  writes: true,
  input: z.strictObject({
    path: PATH,
    settings: YAML_TEXT.optional().describe(
      'YAML; null removes a key; paths start at path. Such as {accounts: {"ID": {namespace: NS}}, deployments: {NAME: ' +
        '{root: DIR, account: "ID", varFiles: [FILE], identifiers: {ADDRESS: vpc-1}}}}. Options may stand at the top too',
    ),
    ...PAGING,
  }),
  unlisted: Object.keys(PAGING),
  output: z.object({ file: z.string(), written: z.boolean(), text: z.string(), nextOffset: z.number().optional() }),

  async run({ path, settings, ...paging }, context) {
    const [{ openWorkspace }, { CONFIG_NAME }, { withoutVariableValues, withSettings }, { outputRecordIn }] =
      await Promise.all([
        import('../../compile.js'),
        import('../../request/settings.js'),
        import('../../request/config-edit.js'),
        import('../source.js'),
      ]);
    const target = located(path, context);
    const scanned = outputRecordIn(target, context)?.scanned;
    const directory = scanned === undefined ? target : resolve(realPath(target), scanned);
    const workspace = openWorkspace({ directory, allowedFolders: context.roots });
    const present = workspace.list('.')?.find((name) => CONFIG_NAME.test(name));
    const name = present ?? CONFIG_FILE;
    if (!workspace.isInside(name))
      throw new UsageError(`${name} is a link that leads out of ${path}. The user must edit it.`);
    const before = present ? workspace.readText(name) : '';
    const after = settings === undefined ? before : withSettings(before, settings, name);
    const written = after !== before;
    if (written) replace(workspace.absolute(name), after);

    const file = shownPath(workspace.absolute(name), context);
    const shown = pageOfText(name, withoutVariableValues(after, name), paging, BUDGET / 2);
    const text = lines(shown.items);
    return {
      text: lines(
        written ? `Wrote ${file}:` : `Nothing was written. ${file} ${present ? 'holds:' : 'does not exist.'}`,
        text,
        shown.note,
      ),
      data: { file, written, text, nextOffset: shown.nextOffset },
      next: 'No manifest changes until run_adoption. If init wrote a script, call init again, so that it follows the file.',
    };
  },
});

function replace(file: string, text: string): void {
  try {
    const target = realPath(file);
    writeFileSync(`${target}.${process.pid}`, text, {
      flag: 'wx',
      mode: statSync(target, { throwIfNoEntry: false })?.mode,
    });
    renameSync(`${target}.${process.pid}`, target);
  } catch (error) {
    throw new WriteError(`${file} cannot be written (${(error as NodeJS.ErrnoException).code}). Check its folder.`);
  }
}
