import { isDeepStrictEqual } from 'node:util';
import { type Prepared, prepare } from '../generate.js';
import type { Request } from '../request/request.js';
import { readLedger } from '../workspace/ledger.js';

const MOST_RUNS_KEPT = 3;
const runs = new Map<string, Prepared>();

/** Like `prepare`, but an agent's next call on the same files and options costs only a look at those files. */
export async function prepared(request: Request): Promise<Prepared> {
  const key = JSON.stringify(request);
  const earlier = runs.get(key);
  runs.delete(key);
  const run = earlier && isCurrent(earlier) ? earlier : await prepare(request);

  runs.set(key, run);
  for (const oldest of [...runs.keys()].slice(0, -MOST_RUNS_KEPT)) runs.delete(oldest);
  return run;
}

/** Names are the one thing that a run takes from the output folder. */
function isCurrent({ workspace, folder, earlier, ledger }: Prepared): boolean {
  const names = readLedger(folder)?.names;
  return [earlier?.names, ledger.names].some((known) => isDeepStrictEqual(known, names)) && workspace.isUnchanged();
}
