import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate } from '../model/estate.js';
import { firstOf } from '../text/first-of.js';
import { PULL_SCRIPT } from '../workspace/init-paths.js';
import type { Settings } from './settings.js';

/**
 * Pulled states are not in git, so a new clone lacks them as a new `init` does. That is no error, but such a deployment
 * is incomplete: its code alone makes nothing `ready`, and does not show that a resource has left.
 */
export function withUnpulledStates(settings: Settings, estate: Estate): Estate {
  const waiting = new Set(
    estate.deployments.filter(({ id, stateFiles }) => stateFiles.length === 0 && settings.awaitsState(id)),
  );
  if (waiting.size === 0) return estate;
  const names = Array.from(waiting, ({ id }) => id);
  const warning: Diagnostic = {
    severity: 'warning',
    code: 'state-not-pulled',
    message: `No state has been pulled yet for ${firstOf(names, ', ')}, so only the code was read.`,
    remedy:
      `Run ${PULL_SCRIPT} in the scanned folder, which installs modules and pulls states, and generate again. ` +
      'To do without a state, remove its `state:` from ack-adopt.yaml.',
  };
  const deployments = estate.deployments.map((each) =>
    waiting.has(each) ? { ...each, incomplete: [...each.incomplete, 'its state has not been pulled'] } : each,
  );
  return { ...estate, deployments, diagnostics: [warning, ...estate.diagnostics] };
}
