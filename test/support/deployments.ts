import { loadGraphCheck } from '../../src/audit/kro/index.js';
import { evaluateDeployments } from '../../src/deployments/index.js';
import { decideGraphs } from '../../src/graphs/index.js';
import { KINDS } from '../../src/kinds/index.js';
import { NO_DISCOVERY } from '../../src/model/aws-call.js';
import { proposePlan } from '../../src/plan/build-plan.js';
import { frontendInput, NO_EARLIER_RUN, project } from './project.js';

const DEFAULTS = { variables: [], parameterFiles: [], account: '123456789012' };

/** Evaluates the deployments of one flavour, and plans them. */
export async function deploy(load, files, deployments) {
  const input = frontendInput(project(files));
  const frontend = await load(input);
  const { roots } = await frontend.find((candidates) => candidates.map((root) => ({ ...DEFAULTS, id: root, root })));
  const complete = deployments.map((deployment) => ({ ...DEFAULTS, ...deployment }));
  const estate = await evaluateDeployments(frontend, complete, input);
  const proposal = proposePlan(estate, {
    kinds: KINDS,
    discovery: NO_DISCOVERY,
    observations: [],
    choicesFor: () => ({ trustSource: true, flat: true, identifiers: new Map(), takeOver: new Map() }),
    only: [],
    earlier: NO_EARLIER_RUN,
  });
  const { plan } = await decideGraphs(proposal, loadGraphCheck);
  const get = (id) => estate.resources.find((resource) => resource.id === id);
  return {
    ...estate,
    roots,
    get,
    value: (id, name) => get(id).attributes.entries.get(name),
    /** Each resource's id, deployment, unit and region. */
    places: estate.resources.map(({ id, deployment, unit, environment }) => [
      id,
      deployment,
      unit,
      environment.region.value,
    ]),
    objects: plan.objects,
  };
}
