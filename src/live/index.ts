import { DeployedStacks } from '../frontends/cloudformation/deployment/deployed-stacks.js';
import type { Kind } from '../mapping/kind.js';
import type { Discovery } from '../model/aws-call.js';
import type { Diagnostic } from '../model/diagnostic.js';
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
  if (resources.length === 0 && incomplete.length === 0) diagnostics.push(nothingSelected(reading));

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

function nothingSelected({ selection: { id, selector, region, account }, narrowedOut, at }: Reading): Diagnostic {
  const warning = { severity: 'warning', code: 'nothing-selected', at } as const;
  if (narrowedOut > 0) {
    return {
      ...warning,
      message: `Nothing of ${id} has a type that --type names.`,
      remedy: 'Widen --type, or leave it out.',
    };
  }
  const where = `${region ? ` in ${region}` : ''}${account ? ` of the account ${account}` : ''}`;
  const message = `Nothing${where} is selected by ${id}.`;
  const spelling = selector.by === 'tag' ? ' A tag is written key=value, and its case matters.' : '';
  return { ...warning, message, remedy: `Check the region and the account.${spelling}` };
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
