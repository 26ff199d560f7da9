import type { Deployment } from '../../model/deployment.js';
import { type Diagnostic, unlessUnreadable } from '../../model/diagnostic.js';
import { accountValue, regionValue } from '../../model/environment.js';
import { fromJson } from '../../model/json.js';
import { LIMITS } from '../../model/limits.js';
import { boolValue } from '../../model/value.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Claim, Identity } from './deployment/identify.js';
import { readParameterFile } from './deployment/parameter-file.js';
import { mergeTargets, unreadTarget } from './deployment/target.js';
import { Exports } from './evaluate/exports.js';
import type { StackRun } from './evaluate/nesting.js';
import { Stack } from './evaluate/stack.js';
import { Findings, overLimit } from './findings.js';
import type { Expansion } from './source/declaration.js';

type Request = Omit<Claim, 'expansion'>;

const NOTHING: Expansion = { declarations: new Map(), gaps: [] };

/** A run in which nothing is reported, and nothing is exported. */
export function trialOf(run: StackRun): StackRun {
  return { ...run, findings: new Findings(), exports: new Exports(run.deployed) };
}

/** What a deployment's settings, parameter files, samconfig and cloud assembly say of its stack. */
export function requestFor(workspace: Workspace, run: StackRun, deployment: Deployment): Request {
  const { findings } = run;
  const { root, region, account, stack, variables, parameterFiles } = deployment;
  const template = run.library.at(root);
  const cdk = run.cdk.targetOf(template);
  const sam = cdk ? undefined : run.sam.targetOf(template, stack, findings);
  const files = parameterFiles.map((file) => {
    const errors: Diagnostic[] = [];
    const read = unlessUnreadable(() => readParameterFile(workspace, file), errors);
    if (!read) return { ...unreadTarget(template, errors), stacks: [] };
    return { ...read, inFiles: Array.from(read.parameters?.keys() ?? [], (name) => ({ name, at: { file, line: 1 } })) };
  });
  const parameters = new Map(
    variables.flatMap((variable) => ('name' in variable ? [[variable.name, fromJson(variable.value)] as const] : [])),
  );
  const target = mergeTargets([sam, { region, account }, cdk, ...files, { parameters }]);
  for (const error of target.unread ?? []) findings.report(error);
  return {
    deployment,
    template,
    target: { ...target, name: (cdk ?? sam)?.name },
    requestedName: stack ?? mergeTargets(files).name,
    described: files.flatMap(({ stacks }) => stacks.flatMap((entry) => run.deployed.describe(entry, undefined) ?? [])),
  };
}

/** Its resources tell which deployed stack it is, so they are expanded in a trial, which needs no identity. */
export function claimOf(run: StackRun, request: Request): Claim {
  const stack = topLevelStack(trialOf(run), request);
  const expand = (): Expansion => stack.run.findings.attempt(stack.template.file, () => stack.expansion) ?? NOTHING;
  let expansion: Expansion | undefined;
  return { ...request, expansion: () => (expansion ??= expand()) };
}

export function topLevelStack(run: StackRun, { deployment, template, target }: Request, identity?: Identity): Stack {
  const deployed = identity?.deployed;
  return new Stack(run, template, {
    deployment,
    nesting: [],
    ancestors: [],
    environment: {
      region: regionValue(target.region ?? deployed?.region),
      account: accountValue(target.account ?? deployed?.account),
    },
    name: identity?.name,
    deployed,
    given: (name) => target.parameters?.get(name),
    tags: () => deployed?.tags ?? target.tags,
    exists: () => boolValue(true),
  });
}

/** Finds every nested stack and registers the exports, so that any stack can import from any other. */
export function openTree(top: Stack): Stack[] {
  const stacks: Stack[] = [];
  let instances = 0;

  function open(stack: Stack): void {
    instances += stack.expansion.declarations.size;
    if (instances > LIMITS.instancesPerRoot) {
      throw overLimit(`has more resources than the limit of ${LIMITS.instancesPerRoot}`, top.template.at);
    }
    if (stack.placement.nesting.length > LIMITS.unitDepth) {
      throw overLimit(`nests stacks deeper than the limit of ${LIMITS.unitDepth}`, top.template.at);
    }
    stacks.push(stack);
    for (const child of stack.children()) open(child);
  }

  open(top);
  for (const exported of stacks.flatMap((stack) => stack.exports())) top.run.exports.add(exported);
  return stacks;
}
