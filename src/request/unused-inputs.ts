import { groupBy } from '../model/collections.js';
import type { DeploymentSettings } from '../model/deployment.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { locationIn } from '../model/environment.js';
import { type Estate, type EvaluatedDeployment, type Flavour, withUnreadInputs } from '../model/estate.js';
import type { Settings } from './settings.js';
import { unusedVariables } from './unused-variables.js';

const MOST_ROOTS_NAMED = 20;

interface ValueFiles {
  readonly flag: string;
  readonly readBy: Flavour;
  readonly tool: string;
  filesIn(settings: DeploymentSettings): readonly string[];
}

const VALUE_FILES: readonly ValueFiles[] = [
  {
    flag: '--var-file',
    readBy: 'terraform',
    tool: 'Terraform',
    filesIn: ({ variables }) => variables.flatMap((source) => ('file' in source ? [source.file] : [])),
  },
  { flag: '--parameters', readBy: 'cloudformation', tool: 'CloudFormation', filesIn: (own) => own.parameterFiles },
];

/** An error, and the deployments that the input may have been meant for. */
interface Unread {
  readonly error: Diagnostic;
  readonly meantFor: readonly EvaluatedDeployment[];
}

/** Reports what the user gave and nothing took. Defaults would otherwise stand in for it unnoticed. */
export function withUnusedInputs(settings: Settings, estate: Estate): Estate {
  const { deployments, diagnostics } = estate;
  const { warnings, mistyped } = unusedVariables(settings, deployments);
  const unread: Unread[] = [
    ...mistyped,
    ...unreadValueFiles(settings, deployments),
    ...unusedStateFiles(settings, deployments, diagnostics),
    ...strayRoots(settings, deployments),
  ];
  const unused = [...unread.map(({ error }) => error), ...warnings, ...foreignStates(settings, estate)];
  return withUnreadInputs({ ...estate, diagnostics: [...diagnostics, ...unused] }, (deployment) =>
    unread.filter(({ meantFor }) => meantFor.includes(deployment)).map(({ error }) => error),
  );
}

/** Those that were given only to roots of another flavour. */
function unreadValueFiles(settings: Settings, deployments: readonly EvaluatedDeployment[]): Unread[] {
  return VALUE_FILES.flatMap(({ flag, readBy, tool, filesIn }) => {
    const filesOf = ({ id }: EvaluatedDeployment): readonly string[] => filesIn(settings.forDeployment(id));
    const read = new Set(deployments.filter(({ flavour }) => flavour === readBy).flatMap(filesOf));
    const unread = new Set(deployments.flatMap(filesOf).filter((file) => !read.has(file)));
    return Array.from(unread, (file) => {
      const error: Diagnostic = {
        severity: 'error',
        code: 'unread-values',
        message: `${file} was not read: ${flag} is for ${tool}, and no such root takes it.`,
        remedy:
          'Give the values with --var. Terraform also takes --var-file, CloudFormation --parameters, ' +
          'and Pulumi the file of its --stack.',
        at: { file, line: 1 },
      };
      return { error, meantFor: deployments.filter((deployment) => filesOf(deployment).includes(file)) };
    });
  });
}

/** State outranks `--account` without a word. A root may span accounts, so one resource in the given one is enough. */
function foreignStates(settings: Settings, { deployments, resources }: Estate): Diagnostic[] {
  const resourcesOf = groupBy(resources, ({ deployment }) => deployment);
  return deployments.flatMap(({ id, stateFiles: [file] }) => {
    const { account } = settings.forDeployment(id);
    if (file === undefined || account === undefined) return [];
    const arns = (resourcesOf.get(id) ?? []).map(
      ({ deployed }) => deployed?.entries.get('arn') ?? deployed?.entries.get('Arn'),
    );
    const accounts = new Set(arns.flatMap((arn) => locationIn(arn).account ?? []));
    if (accounts.size === 0 || accounts.has(account)) return [];
    return {
      severity: 'warning',
      code: 'state-of-another-account',
      message: `${file} holds resources of ${[...accounts].sort().join(' and ')} and none of the given account, ${account}. The objects follow the state.`,
      remedy: 'Give the state of that account, or correct --account.',
      at: { file, line: 1 },
    };
  });
}

/** A front end passes over a state file of another tool in silence, since it may be meant for another front end. */
function unusedStateFiles(
  settings: Settings,
  deployments: readonly EvaluatedDeployment[],
  reported: readonly Diagnostic[],
): Unread[] {
  const explained = new Set(reported.filter(({ severity }) => severity === 'error').map(({ at }) => at?.file));
  return deployments.flatMap((deployment) => {
    const { id, stateFiles } = deployment;
    const unused = settings
      .forDeployment(id)
      .stateFiles.filter((file) => !stateFiles.includes(file) && !explained.has(file));
    return unused.map((file) => {
      const error: Diagnostic = {
        severity: 'error',
        code: 'unmatched-state',
        message: `${file} was not used: it is no state of the tool that deploys ${id}.`,
        remedy: 'Terraform takes its state, and Pulumi a stack export. CloudFormation takes discovery instead.',
        at: { file, line: 1 },
      };
      return { error, meantFor: [deployment] };
    });
  });
}

/** The entries of `ack-adopt.yaml` whose root is not among these. */
export function unknownRoots(settings: Settings, roots: readonly string[]): Diagnostic[] {
  return settings.strayRoots(roots).map((root) => ({
    severity: 'error',
    code: 'unknown-root',
    message: `ack-adopt.yaml has options for the root ${root}, which was not found.`,
    remedy: `Correct or remove its entry. The roots are ${roots.slice(0, MOST_ROOTS_NAMED).join(', ')}.`,
  }));
}

/** A mistyped root may be any that has no options of its own. */
function strayRoots(settings: Settings, deployments: readonly EvaluatedDeployment[]): Unread[] {
  return unknownRoots(settings, [...new Set(deployments.map(({ root }) => root))]).map((error) => ({
    error,
    meantFor: deployments.filter((deployment) => !settings.hasOptionsFor(deployment.root)),
  }));
}
