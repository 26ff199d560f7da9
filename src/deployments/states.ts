import type { StateFiles } from '../frontends/frontend.js';
import { unusedState } from '../frontends/state-files.js';
import { distinct } from '../model/collections.js';
import type { Deployment } from '../model/deployment.js';
import { type Diagnostic, unlessUnreadable } from '../model/diagnostic.js';

interface GivenFiles {
  /** Given for no deployment in particular. */
  readonly loose: readonly string[];
  namedFor(deployment: Deployment): readonly string[];
}

interface Assignment {
  readonly deployments: readonly Deployment[];
  /** The loose files that belong to no deployment, and can be read without code. */
  readonly standalone: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A deployment's state is the one named for it, else the `--state` that fits it best, else its tool's default. */
export function assignStates(deployments: readonly Deployment[], given: GivenFiles, states: StateFiles): Assignment {
  const byId = new Map<string, string>();
  const standalone: string[] = [];
  const diagnostics: Diagnostic[] = [];
  const accepts = (file: string): boolean => unlessUnreadable(() => states.accepts(file), diagnostics) ?? false;
  const withStates = (): Deployment[] => deployments.map((each) => ({ ...each, state: byId.get(each.id) }));

  function give({ id }: Deployment, file: string): void {
    const earlier = byId.get(id);
    if (earlier === undefined) byId.set(id, file);
    else diagnostics.push(unusedState(file, `the root ${id} already has ${earlier}`));
  }

  const loose = new Set(given.loose);
  for (const deployment of deployments) {
    for (const file of given.namedFor(deployment)) {
      loose.delete(file);
      if (accepts(file)) give(deployment, file);
    }
  }

  const match = states.matcher(withStates());
  for (const file of loose) {
    const matches = unlessUnreadable(() => match(file), diagnostics);
    if (!matches) continue;
    const [best, rival] = matches;
    if (!best) standalone.push(file);
    else if (rival) diagnostics.push(unusedState(file, `it matches the roots ${best.id} and ${rival.id} equally`));
    else give(best, file);
  }

  for (const deployment of deployments) {
    const file = byId.has(deployment.id) ? undefined : states.defaultFor?.(deployment);
    if (file !== undefined && accepts(file)) give(deployment, file);
  }
  return { deployments: withStates(), standalone, diagnostics: distinct(diagnostics) };
}
