import type { StateFiles } from '../frontends/frontend.js';
import { unusedState } from '../frontends/state-files.js';
import { addTo, distinct } from '../model/collections.js';
import type { Deployment } from '../model/deployment.js';
import { type Diagnostic, unlessUnreadable } from '../model/diagnostic.js';
import { agree } from '../model/environment.js';

interface GivenFiles {
  /** Given for no deployment in particular. */
  readonly loose: readonly string[];
  namedFor(deployment: Deployment): readonly string[];
  statedAccount(deployment: Deployment): string | undefined;
}

interface Assignment {
  readonly deployments: readonly Deployment[];
  /** The loose files that belong to no deployment, and can be read without code. */
  readonly standalone: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  /** By deployment id: why a file that is, or may be, its state was not used. */
  readonly unread: ReadonlyMap<string, readonly Diagnostic[]>;
}

/** A deployment's state is the one named for it, else the `--state` that fits it best, else its tool's default. */
export function assignStates(deployments: readonly Deployment[], given: GivenFiles, states: StateFiles): Assignment {
  const byId = new Map<string, string>();
  const standalone: string[] = [];
  const diagnostics: Diagnostic[] = [];
  const unread = new Map<string, Diagnostic[]>();
  const withStates = (): Deployment[] => deployments.map((each) => ({ ...each, state: byId.get(each.id) }));

  function refuse(owners: readonly Deployment[], error: Diagnostic): void {
    diagnostics.push(error);
    for (const { id } of owners) addTo(unread, id, error);
  }

  function give(deployment: Deployment, file: string): void {
    const { id } = deployment;
    const earlier = byId.get(id);
    const stated = given.statedAccount(deployment);
    const found = stated && states.accountOf?.(file);
    if (!agree(stated, found)) {
      const error = unusedState(file, `its resources are in the account ${found}, but ${id} is in ${stated}`);
      refuse([deployment], { ...error, remedy: `Correct the \`state\` or \`account\` of ${id} in ack-adopt.yaml.` });
    } else if (earlier === undefined) byId.set(id, file);
    else refuse([deployment], unusedState(file, `the deployment ${id} already has ${earlier}`));
  }

  function giveIfAccepted(deployment: Deployment, file: string): void {
    const errors: Diagnostic[] = [];
    if (unlessUnreadable(() => states.accepts(file), errors)) give(deployment, file);
    for (const error of errors) refuse([deployment], error);
  }

  const loose = new Set(given.loose);
  for (const deployment of deployments) {
    for (const file of given.namedFor(deployment)) {
      loose.delete(file);
      giveIfAccepted(deployment, file);
    }
  }

  const match = states.matcher(withStates());
  const ownerless: Diagnostic[] = [];
  for (const file of loose) {
    const matches = unlessUnreadable(() => match(file), ownerless);
    if (!matches) continue;
    const [best, rival] = matches;
    if (!best) standalone.push(file);
    else if (rival) refuse(matches, unusedState(file, `it matches the roots ${best.id} and ${rival.id} equally`));
    else give(best, file);
  }

  // A file that cannot be read or placed may have been meant for any deployment that was given no other.
  const stateless = deployments.filter(({ id }) => !byId.has(id));
  for (const error of ownerless) refuse(stateless, error);
  for (const deployment of stateless) {
    const errors: Diagnostic[] = [];
    const file = unlessUnreadable(() => states.defaultFor?.(deployment), errors);
    for (const error of errors) refuse([deployment], error);
    if (file !== undefined) giveIfAccepted(deployment, file);
  }
  return { deployments: withStates(), standalone, diagnostics: distinct(diagnostics), unread };
}
