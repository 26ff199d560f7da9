import { aws } from '../../support/index.js';
import { type Deployment, idIn } from './deployment.js';
import type { LaterChange, Run, SetUpContext } from './scenario.js';
import type { Walk } from './walk.js';

/** Makes every other writer's change, has the controllers compare again, and sees whose value stands. */
export async function aWeekLater(walk: Walk, deployment: Deployment, run: Run): Promise<void> {
  const { scenario, proxy, ids } = deployment;
  const changes = scenario.aWeekLater ?? [];
  const context: SetUpContext = { aws, idOf: (address) => idIn(ids, address) };
  const readAll = (): Promise<string[]> =>
    Promise.all(changes.map(async ({ read }) => JSON.stringify(await aws(...read(context).split(' ')))));
  walk.problems.push(...coverageProblems(walk.output.sharedFields, changes));

  const adopted = await readAll();
  for (const { make } of changes) await make(context);
  const changed = await readAll();
  proxy.forget();
  await walk.compareAgain();
  const standing = await readAll();

  const isTakenOver = run.writers === 'takeOver';
  for (const [index, change] of changes.entries()) {
    const [before, after, now] = [adopted[index], changed[index], standing[index]];
    const expected = isTakenOver ? before : after;
    if (before === after) walk.problems.push(`The later change to ${nameOf(change)} changed nothing: ${before}`);
    else if (now !== expected) walk.problems.push(`A week later, ${nameOf(change)} is ${now}, not ${expected}.`);
  }
  if (!isTakenOver) walk.forbidWrites('a week later');
}

function coverageProblems(shared: ReadonlyMap<string, readonly string[]>, changes: readonly LaterChange[]): string[] {
  const found = [...shared].flatMap(([address, fields]) => fields.map((field) => nameOf({ address, field })));
  const changed = changes.map(nameOf);
  return [
    ...found
      .filter((name) => !changed.includes(name))
      .map((name) => `${name} has another writer, but no later change.`),
    ...changed.filter((name) => !found.includes(name)).map((name) => `The report names no other writer of ${name}.`),
  ];
}

function nameOf({ address, field }: Pick<LaterChange, 'address' | 'field'>): string {
  return `${field} of ${address}`;
}
