import path from 'node:path';
import * as z from 'zod';
import { type PlainOption, takesMany, type ValueOf } from '../request/option.js';
import { FLAG_OPTIONS, type FlagName, type OPTIONS } from '../request/options.js';
import { filesThenVariables, locatedOptions, parseVariable, parseVariables, type Request } from '../request/request.js';
import type { ToolContext } from './tool.js';

type ArgumentOf<Row extends PlainOption> = Row['type'] extends 'variables' ? readonly string[] : ValueOf<Row>;
export type Options = { -readonly [Name in FlagName]?: ArgumentOf<(typeof OPTIONS)[Name]> };
type OptionSchemas = { [Name in FlagName]: z.ZodOptional<z.ZodType<NonNullable<Options[Name]>>> };

const toggle = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

function schemaOf(option: PlainOption): z.ZodType {
  const description = option.toolHelp ?? option.help;
  if (option.type === 'switch') return toggle(description);
  return (takesMany(option) ? z.array(z.string()) : z.string()).optional().describe(description);
}

export const PATH = z.string().describe('Folder that holds the IaC');

export const OUTPUT_PATH = z.string().describe('The output folder, or the folder that holds it');

export const SCOPES = z.array(z.string()).describe('Deployments, modules, addresses, paths or Kubernetes names');

export const ADDRESS = z.string().optional().describe('IaC address, construct path or Kubernetes name');

/** JSON is YAML, so an agent that sends the object itself means the same. */
export const YAML_TEXT = z.preprocess(
  (given) => (typeof given === 'object' ? JSON.stringify(given) : given),
  z.string(),
);

/** What every tool that compiles takes. */
export const RUN_ARGUMENTS = {
  path: z.string().optional().describe('Folder that holds the IaC, or one file'),
  ...(Object.fromEntries(FLAG_OPTIONS.map(([name, option]) => [name, schemaOf(option)])) as OptionSchemas),
  code: z.string().optional().describe('Pasted IaC, in place of path'),
  filename: z.string().optional().describe('A name for code, if its language is not recognised'),
  settings: YAML_TEXT.optional().describe('An ack-adopt.yaml for code'),
};

export type RunArguments = z.infer<z.ZodObject<typeof RUN_ARGUMENTS>>;

/** The arguments that a tool takes without listing them, since another tool's entry explains them. */
export function runArgumentsBut(...listed: readonly (keyof RunArguments)[]): string[] {
  return Object.keys(RUN_ARGUMENTS).filter((name) => !['path', 'out', ...listed].includes(name));
}

export const WRITE_ARGUMENTS = {
  preview: toggle('Write nothing'),
  force: toggle('The user allows overwriting edited files'),
};

export const PAGING = {
  offset: z.int().min(0).optional().describe('The last nextOffset'),
  limit: z.int().min(1).optional(),
};

export function located(file: string, { roots }: Pick<ToolContext, 'roots'>): string {
  return path.resolve(roots[0], file);
}

/** A path as a later call can give it. */
export function shownPath(file: string, { roots }: Pick<ToolContext, 'roots'>): string {
  const relative = path.relative(roots[0], file);
  return relative.startsWith('..') ? file : relative || '.';
}

export function optionsIn(args: RunArguments): Options {
  return Object.fromEntries(FLAG_OPTIONS.flatMap(([name]) => (args[name] === undefined ? [] : [[name, args[name]]])));
}

/** An empty text or list is no option: it only clears a remembered one. */
export function requestFrom(directory: string, options: Options, context: ToolContext): Request {
  const isSet = ([, value]: [string, unknown]): boolean =>
    value !== '' && !(Array.isArray(value) && value.length === 0);
  const {
    varFiles = [],
    vars = [],
    env,
    ...others
  }: Options = Object.fromEntries(Object.entries(options).filter(isSet));
  const variables = filesThenVariables(varFiles, vars.map(parseVariable));
  return {
    ...locatedOptions({ ...others, variables, env: env && parseVariables(env) }, (file) => located(file, context)),
    directory,
    allowedFolders: context.roots,
    onProgress: context.onProgress,
  };
}
