import type { FrontendInput } from '../../frontends/frontend.js';
import type { ModuleLoader } from '../../frontends/terraform/config/loader.js';
import { Evaluation } from '../../frontends/terraform/evaluate.js';
import { Evaluations } from '../../frontends/terraform/evaluations.js';
import { evaluate } from '../../frontends/terraform/expression/evaluate.js';
import { attempt } from '../../frontends/terraform/expression/scope.js';
import { DeploymentRun, type Peers } from '../../frontends/terraform/run.js';
import type { Deployment } from '../../model/deployment.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import { formatSpan, locatedMessage } from '../../model/span.js';
import type { Proposed, ProposedRoot } from '../proposal.js';
import type { Evaluator } from './workspaces-in-code.js';

/** Its findings are dropped: `generate` reports them, with the right inputs. */
export function evaluatorOf(root: string, input: FrontendInput, loader: ModuleLoader): Evaluator {
  const evaluation = trial(root, {}, input, loader);
  return (expression) => evaluation.withRoot(({ site }) => attempt(() => evaluate(expression, site.scope)));
}

/**
 * Code often names workspaces that were never deployed, and lacks their settings. Terraform could not plan there, so
 * such a workspace becomes a question. An error that the soundest workspace has too tells nothing.
 */
export function withoutUnworkable(proposed: ProposedRoot, input: FrontendInput, loader: ModuleLoader): ProposedRoot {
  const { root } = proposed;
  const errorsOf = (deployment: Proposed): Diagnostic[] =>
    trial(root, deployment, input, loader)
      .evaluate()
      .diagnostics.filter(({ code }) => code === 'invalid-expression');
  const errors = new Map(proposed.deployments.flatMap((each) => (each.workspace ? [[each, errorsOf(each)]] : [])));
  const placeOf = ({ at }: Diagnostic): string | undefined => at && formatSpan(at);
  const [fewest = []] = [...errors.values()].sort((a, b) => a.length - b.length);
  const shared = new Set(fewest.map(placeOf));

  const questions = [...proposed.questions];
  const deployments = proposed.deployments.filter((deployment) => {
    const own = errors.get(deployment)?.find((error) => !shared.has(placeOf(error)));
    if (own) {
      questions.push(
        `Is ${root} deployed in the workspace ${deployment.workspace}? If so, add an entry for it. ` +
          `It is left out, since the code fails there: ${locatedMessage(own)}`,
      );
    }
    return !own;
  });
  return { ...proposed, deployments, questions };
}

function trial(
  root: string,
  { workspace, varFiles = [] }: Pick<Proposed, 'workspace' | 'varFiles'>,
  input: FrontendInput,
  loader: ModuleLoader,
): Evaluation {
  const start = (each: Deployment, peers: Peers): DeploymentRun =>
    new DeploymentRun(each, input, loader, undefined, peers);
  const unset = { state: undefined, stack: undefined, region: undefined, account: undefined };
  const deployment = {
    id: root,
    root,
    workspace,
    variables: varFiles.map((file) => ({ file })),
    parameterFiles: [],
    ...unset,
  };
  return new Evaluation(start(deployment, new Evaluations([], start)));
}
