import { DeployedStacks } from '../frontends/cloudformation/deployment/deployed-stacks.js';
import type { Kind } from '../mapping/kind.js';
import type { Discovery } from '../model/aws-call.js';
import { agree } from '../model/environment.js';
import { combineEstates, type Estate, type EvaluatedDeployment } from '../model/estate.js';
import type { Selection } from '../model/selection.js';
import { count } from '../text/markdown.js';
import { readArns } from './arns.js';
import { Reading } from './reading.js';
import { readStack } from './stack.js';
import { readTagged } from './tags.js';

/** The deployments that have no code: what discovery shows of a stack, of some ARNs or of some tags. */
export function readSelections(selections: readonly Selection[], kinds: readonly Kind[], discovery: Discovery): Estate {
  const stacks = new DeployedStacks(discovery);
  return combineEstates(selections.map((selection) => estateOf(new Reading(selection, kinds, discovery, stacks))));
}

function estateOf(reading: Reading): Estate {
  const { selection, resources, units, diagnostics, incomplete } = reading;
  const { id, selector } = selection;
  if (selector.by === 'stack') readStack(reading, selector.stack);
  else if (selector.by === 'arn') readArns(reading, selector.arns);
  else readTagged(reading, selector.tags);

  if (reading.narrowedOut > 0) {
    const message = `--type leaves out ${count(reading.narrowedOut, 'resource')} of ${id}.`;
    reading.note('left-out-by-type', message, 'Generate without it to see them.');
  }
  if (resources.length === 0 && incomplete.length === 0) {
    diagnostics.push({
      severity: 'warning',
      code: 'nothing-selected',
      message: `${id} selects no resource in ${selection.region} of the account ${selection.account}.`,
      remedy: 'Check the region and the account. Case matters in a tag.',
      at: reading.at,
    });
  }

  const deployment: EvaluatedDeployment = {
    id,
    root: id,
    flavour: selector.by === 'stack' ? 'cloudformation' : 'live',
    files: [],
    stack: selector.by === 'stack' ? selector.stack : undefined,
    stateFiles: [],
    takesVariable: () => false,
    incomplete,
    isCodeless: true,
    selection,
    covers: coverageOf(reading),
  };
  return { deployments: [deployment], units, resources, assumptions: [], lookups: [], diagnostics };
}

/** Another region, account, type or list of ARNs is another wave, and says nothing of the earlier ones. */
function coverageOf({ selection, wanted, kinds }: Reading): EvaluatedDeployment['covers'] {
  const { selector } = selection;
  const arns = selector.by === 'arn' ? new Set(selector.arns) : undefined;
  const leftOut = new Set(kinds.filter((kind) => !wanted.has(kind)).map(({ id }) => id));
  return ({ address, service, kind, region, account }) => {
    if (leftOut.has(`${service}/${kind}`)) return false;
    return arns?.has(address) ?? (agree(region, selection.region) && agree(account, selection.account));
  };
}
