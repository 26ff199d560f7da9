import type { Deployment } from '../../model/deployment.js';
import { type FrontendInput, notRoot } from '../frontend.js';
import type { StackRun } from './evaluate/nesting.js';
import type { Stack } from './evaluate/stack.js';
import type { Template } from './source/template.js';
import { requestFor, topLevelStack, trialOf } from './top-level.js';

/** The templates that no other nests. That can depend on parameters, so each is first tried as a stack. */
export function findRoots(input: FrontendInput, run: StackRun, candidates: readonly Deployment[]): string[] {
  const { workspace } = input;
  const trial = trialOf(run);
  const tried = candidates.map((deployment) => {
    const stack = topLevelStack(trial, requestFor(workspace, trial, deployment));
    const calls = trial.findings.attempt(deployment.root, () => templatesBelow(stack)) ?? new Set<Template>();
    return { deployment, template: stack.template, calls };
  });

  const files = new Set(candidates.map(({ root }) => root));
  const called = new Set(tried.flatMap(({ calls }) => [...calls]));
  const reached = new Set(tried.flatMap(({ template, calls }) => (called.has(template) ? [] : [...calls])));
  const roots = tried.flatMap(({ deployment, template, calls }) => {
    if (reached.has(template)) return [];
    // Of templates that only call each other, the first stands for all.
    for (const callee of calls) reached.add(callee);
    if (run.cdk.isLeftOver(template.file)) {
      const message = `${template.file} is not in its cloud assembly's manifest, so it was not read.`;
      run.findings.report({ severity: 'note', code: 'left-over-template', message, at: template.at });
      return [];
    }
    const isLent = workspace.linksTo(template.file).some((link) => files.has(link));
    if (isLent && !input.isNamed(template.file) && !run.sam.targetOf(template, undefined, trial.findings)) {
      run.findings.report(notRoot(template.file, 'other folders link to it'));
      return [];
    }
    // Now that it is a root, the faults in its samconfig and parameter files count.
    requestFor(workspace, run, deployment);
    return [template.file];
  });
  // A template is tried once for each of its deployments.
  return [...new Set(roots)];
}

function templatesBelow(top: Stack): Set<Template> {
  const templates = new Set<Template>();
  const stacks = [top];
  for (const stack of stacks) {
    for (const child of stack.children()) {
      if (!templates.has(child.template)) stacks.push(child);
      templates.add(child.template);
    }
  }
  return templates;
}
