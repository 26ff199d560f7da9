import { posix } from 'node:path';
import { type Diagnostic, unlessUnreadable } from '../../../model/diagnostic.js';
import { printableText } from '../../../model/value.js';
import { Config } from './config.js';
import type { Reading } from './reading.js';
import { isSwitch } from './section.js';
import { folderOf, parseSource } from './source.js';

export const STACK_FILE = 'terragrunt.stack.hcl';

export interface Stack {
  /** The folders that its units and stacks are copied from. */
  readonly templates: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Its units are read where `terragrunt stack generate` has put them. This tells which of them are missing. */
export function readStack(file: string, reading: Reading): Stack {
  const folder = posix.dirname(file);
  const templates: string[] = [];
  const diagnostics: Diagnostic[] = [];
  unlessUnreadable(() => {
    const config = new Config(file, reading);
    const missing = ['unit', 'stack'].flatMap((type) =>
      [...config.blocks(type)].flatMap(([name, block]) => {
        const [source, path] = ['source', 'path'].map((key) => printableText(block.get(key)));
        const template = source === undefined ? undefined : folderOf(parseSource(source), reading);
        if (template !== undefined) templates.push(template);
        const base = isSwitch(block.get('no_dot_terragrunt_stack'), true) ? '.' : '.terragrunt-stack';
        return reading.run.workspace.list(posix.join(folder, base, path ?? '.')) ? [] : name;
      }),
    );
    if (missing.length === 0) return;
    diagnostics.push({
      severity: 'warning',
      code: 'stack-not-generated',
      message: `The Terragrunt stack in ${folder} has not generated ${missing.join(', ')}, so their resources are missing.`,
      remedy: `Run \`terragrunt stack generate\` in ${folder}.`,
      at: { file, line: 1 },
    });
  }, diagnostics);
  return { templates, diagnostics };
}
