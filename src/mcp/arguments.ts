import path from 'node:path';
import * as z from 'zod';
import { parseVariable, type Request } from '../request/request.js';
import type { ToolContext } from './tool.js';

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);
const toggle = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);
const texts = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string()).optional().describe(description);

export const PATH = z.string().describe('Folder that holds the IaC');

/** What every tool that compiles takes. Each call stands alone, so each needs all the options. */
export const RUN_ARGUMENTS = {
  path: PATH,
  out: text('Output folder; default: ack-adoption inside path'),
  only: texts('Only these modules, stacks, components or paths'),
  flat: toggle('No kro graphs'),
  observe: toggle('Keep every object read-only'),
  trustSource: toggle('The user says that the code is all that is deployed'),
  state: texts('Terraform state files or Pulumi stack exports'),
  discovered: text('Folder that discover.sh filled'),
  vars: texts('Variables, parameters or config, each as name=value'),
  varFiles: texts('Terraform variable files'),
  parameters: texts('CloudFormation parameter files'),
  stack: text('CloudFormation or Pulumi stack name'),
  region: text('AWS region'),
  account: text('AWS account id'),
  namespace: text('Kubernetes namespace'),
  crds: text("File or folder with the cluster's own CRDs"),
  syncWaves: toggle('Add Argo CD sync waves'),
  writeEnvironment: toggle('The user allows writing Lambda environments, stage variables and user data from evidence'),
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

export function requestFrom(args: RunArguments, context: ToolContext): Request {
  const one = (file: string | undefined): string | undefined =>
    file === undefined ? undefined : located(file, context);
  const each = (files: readonly string[] = []): string[] => files.map((file) => located(file, context));
  const { only, flat, observe, trustSource, stack, region, account, namespace, syncWaves, writeEnvironment } = args;
  return {
    ...{ only, flat, observe, trustSource, stack, region, account, namespace, syncWaves, writeEnvironment },
    directory: located(args.path, context),
    out: one(args.out),
    discovered: one(args.discovered),
    crds: one(args.crds),
    state: each(args.state),
    parameters: each(args.parameters),
    variables: [...each(args.varFiles).map((file) => ({ file })), ...(args.vars ?? []).map(parseVariable)],
    allowedFolders: context.roots,
    onProgress: context.onProgress,
  };
}
