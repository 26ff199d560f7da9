import type * as z from 'zod';
import { UsageError } from '../model/diagnostic.js';
import type { GitOps } from '../model/gitops.js';
import type { SchemaBuilders } from './option.js';

const NAME = /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/;
const PATH = /^(?!\/)(?!(.*\/)?\.\.(\/|$))[\w./@+-]+$/;
/** A URL may name a user for SSH, but no password or token, since it is written into the folder. */
const REPOSITORY = /^(https?:\/\/[\w.:-]+\/|ssh:\/\/(\w[\w.-]*@)?[\w.:-]+\/|\w[\w.-]*@[\w.-]+:)[\w./~%+-]+$/;

const KEYS = { flux: ['source'], argocd: ['repository', 'revision', 'project', 'cluster'] } as const;

export function gitOpsSchema(zod: SchemaBuilders, text: z.ZodType<string>) {
  const name = zod.string().regex(NAME, 'expected a Kubernetes name').optional();
  return zod.strictObject(
    {
      tool: zod.enum(['flux', 'argocd', 'none'], 'expected flux, argocd or none'),
      path: zod.string().regex(PATH, 'expected a path from the top of the repository').optional(),
      namespace: name,
      twins: zod.boolean().optional(),
      source: name,
      repository: zod
        .string()
        .regex(REPOSITORY, "expected a git repository's URL, with no password or token")
        .optional(),
      revision: text.optional(),
      project: name,
      cluster: text.optional(),
    },
    'expected a map with `tool`, such as { tool: none }',
  );
}

/** Nothing about the repository is guessed: a tool that was pointed at the wrong place would prune every object. */
export function checkedGitOps(
  given: z.output<ReturnType<typeof gitOpsSchema>> | undefined,
): GitOps | 'none' | undefined {
  if (!given) return undefined;
  const { tool } = given;
  if (tool === 'none') return tool;
  const needed = {
    path: 'the output folder, from the top of its repository',
    ...(tool === 'flux' ? { source: "the name of that repository's GitRepository" } : { repository: 'its URL' }),
  };
  for (const [key, meaning] of Object.entries(needed)) {
    if (!(key in given)) throw new UsageError(`gitops in ack-adopt.yaml needs \`${key}\`: ${meaning}.`);
  }
  const foreign = KEYS[tool === 'flux' ? 'argocd' : 'flux'].find((key) => key in given);
  if (foreign) throw new UsageError(`gitops in ack-adopt.yaml has \`${foreign}\`, which ${tool} does not take.`);
  return given as GitOps;
}
