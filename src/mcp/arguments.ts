import path from 'node:path';
import * as z from 'zod';
import { type PlainOption, takesMany, type ValueOf } from '../request/option.js';
import { FLAG_OPTIONS, type FlagName, type OPTIONS } from '../request/options.js';
import { filesThenVariables, locatedOptions, parseVariable, parseVariables, type Request } from '../request/request.js';
import type { ToolContext } from './tool.js';

type ArgumentOf<Row extends PlainOption> = Row['type'] extends 'variables' ? readonly string[] : ValueOf<Row>;
type OptionArguments = { [Name in FlagName]: z.ZodOptional<z.ZodType<ArgumentOf<(typeof OPTIONS)[Name]>>> };

const toggle = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

function schemaOf(option: PlainOption): z.ZodType {
  const description = option.toolHelp ?? option.help;
  if (option.type === 'switch') return toggle(description);
  return (takesMany(option) ? z.array(z.string()) : z.string()).optional().describe(description);
}

export const PATH = z.string().describe('Folder that holds the IaC');

export const OUTPUT_PATH = z.string().describe('The output folder, or the folder that holds it');

/** What every tool that compiles takes. Each call stands alone, so each needs all the options. */
export const RUN_ARGUMENTS = {
  path: PATH,
  ...(Object.fromEntries(FLAG_OPTIONS.map(([name, option]) => [name, schemaOf(option)])) as OptionArguments),
};

export const WRITE_ARGUMENTS = {
  preview: toggle('Write nothing'),
  force: toggle('The user allows overwriting files that were edited'),
};

export const OFFSET = z
  .number()
  .int()
  .min(0)
  .optional()
  .describe('Where to go on from: the nextOffset of the last call');

export type RunArguments = z.infer<z.ZodObject<typeof RUN_ARGUMENTS>>;

export function located(file: string, { roots }: ToolContext): string {
  return path.resolve(roots[0], file);
}

/** A path as a later call can give it. */
export function shownPath(file: string, { roots }: ToolContext): string {
  const relative = path.relative(roots[0], file);
  return relative.startsWith('..') ? file : relative || '.';
}

export function requestFrom(given: RunArguments, context: ToolContext): Request {
  const { varFiles = [], vars = [], env, ...args } = given;
  const variables = filesThenVariables(varFiles, vars.map(parseVariable));
  return {
    ...locatedOptions({ ...args, variables, env: env && parseVariables(env) }, (file) => located(file, context)),
    directory: located(args.path, context),
    allowedFolders: context.roots,
    onProgress: context.onProgress,
  };
}
