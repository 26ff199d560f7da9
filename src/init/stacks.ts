import { SamConfigs } from '../frontends/cloudformation/deployment/samconfig.js';
import { Findings } from '../frontends/cloudformation/findings.js';
import { findCandidates } from '../frontends/cloudformation/source/candidates.js';
import { Library } from '../frontends/cloudformation/source/library.js';
import type { FrontendInput } from '../frontends/frontend.js';
import { stackFiles } from '../frontends/pulumi/project/configuration.js';
import { readProject } from '../frontends/pulumi/project/project.js';
import { unlessUnreadable } from '../model/diagnostic.js';
import type { ProposedRoot } from './proposal.js';

/** A deployment for each stack that has a settings file. */
export function proposePulumi(roots: readonly string[], { workspace }: FrontendInput): ProposedRoot[] {
  return roots.map((root) => {
    const project = /(^|\/)Pulumi\.ya?ml$/i.test(root)
      ? unlessUnreadable(() => readProject(workspace, root))
      : undefined;
    const stacks = project ? [...stackFiles(workspace, project)] : [];
    const deployments = stacks.map(([stack, source]) => ({ environment: stack, stack, pullsState: true, source }));
    if (deployments.length > 0) return { root, tool: 'pulumi', deployments, questions: [] };
    const question = `Which stacks does ${root} have? \`pulumi stack ls\` says. Give each its \`stack:\` and a \`state:\`.`;
    return { root, tool: 'pulumi', deployments: [{ pullsState: false }], questions: [question] };
  });
}

/** A deployment for each samconfig environment. The stack's name selects it, with its region and parameters. */
export function proposeCloudFormation(roots: readonly string[], { workspace }: FrontendInput): ProposedRoot[] {
  const library = new Library(workspace, findCandidates(workspace).texts, new Findings());
  const sam = new SamConfigs(workspace, library);
  return roots.map((root) => {
    const template = library.scanned(root);
    const stacks = template ? sam.stacksOf(template) : [];
    const once = (...questions: string[]): ProposedRoot => ({
      root,
      tool: 'cloudformation',
      deployments: [{ pullsState: false }],
      questions,
    });
    const names = new Set(stacks.flatMap(({ name }) => name ?? []));
    if (stacks.length > 1 && names.size < stacks.length) {
      return once(
        `How is ${root} deployed? The environments of ${stacks[0]?.file} do not each have a stack name of their own. ` +
          'Give each an entry under `deployments:`, with `root:`, `stack:`, `region:` and `parameters:`.',
      );
    }
    if (names.size === 1 || /\.template\.json$/.test(root)) return once();
    if (names.size === 0)
      return once(`Which stack is ${root}? Give \`stack:\` and \`parameters:\`, or leave it to discovery.`);
    const deployments = stacks.map(({ name, file }) => ({
      environment: name,
      stack: name,
      pullsState: false,
      source: file,
    }));
    return { root, tool: 'cloudformation', deployments, questions: [] };
  });
}
