import { groupBy } from '../model/collections.js';
import { digestOf } from '../model/digest.js';
import { STATE_FOLDER } from '../workspace/init-paths.js';
import type { NamedRoot, Proposed, ProposedRoot } from './proposal.js';

const LONGEST_NAME = 63;
const DIGEST_LENGTH = 8;
const SAYS_NOTHING = /^(\.|Pulumi\.ya?ml|template\.(ya?ml|json))$/i;

interface Naming {
  readonly root: string;
  readonly deployment: Proposed;
  /** Shortest first. The first that no other has is taken. */
  readonly names: string[];
}

/** Gives each deployment a name and a state file of its own, also on a disk that ignores case. */
export function withNames(roots: readonly ProposedRoot[]): NamedRoot[] {
  const all = roots.flatMap(({ root, deployments }) =>
    deployments.map((deployment): Naming => ({ root, deployment, names: candidates(root, deployment) })),
  );
  const rootIds = new Set(roots.map(({ root }) => root.toLowerCase()));
  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    for (const [name, alike] of groupBy(all, ({ names }) => names[0]?.toLowerCase() ?? '')) {
      // A name that is also a root's path would make `--only` mean two things.
      const clashing = alike.filter(({ root }) => alike.length > 1 || (rootIds.has(name) && root !== name));
      for (const { names } of clashing.filter((each) => each.names.length > 1)) {
        names.shift();
        isSettled = false;
      }
    }
  }
  const chosen = new Map(all.map(({ deployment, names }) => [deployment, names[0] ?? '']));
  return roots.map((found) => ({
    ...found,
    deployments: found.deployments.map((deployment) => {
      const name = chosen.get(deployment) ?? '';
      const state = deployment.pullsState ? `${STATE_FOLDER}/${name}.json` : undefined;
      return { ...deployment, id: deployment.environment === undefined ? found.root : name, state };
    }),
  }));
}

function candidates(root: string, { environment }: Proposed): string[] {
  const folders = root.split('/').filter((part) => !SAYS_NOTHING.test(part));
  const parts = folders.map((part) => part.replace(/\.(ya?ml|json|template)$/, ''));
  const tails = parts.length > 0 ? parts.map((_, index) => parts.slice(-index - 1)) : [[]];
  const spelt = tails.map((tail) => {
    const lacking = tail.filter((part) => !`-${environment ?? ''}-`.includes(`-${part}-`));
    const words = [...lacking, environment ?? ''].join('-');
    return words.replace(/[^\w.-]+/g, '-').replace(/^[_.-]+|-+$/g, '') || 'main';
  });
  // A state file's name is read without its entry, so it has the whole path.
  const names = environment === undefined ? spelt.slice(-1) : spelt;
  const digest = digestOf(JSON.stringify([root, environment])).slice(-DIGEST_LENGTH);
  const unique = `${names[0]?.slice(0, LONGEST_NAME - DIGEST_LENGTH - 1)}-${digest}`;
  return [...names.filter((name) => name.length <= LONGEST_NAME), unique];
}
