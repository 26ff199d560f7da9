import { type Prepared, prepare } from '../generate.js';
import { recordTextIn } from '../record/read.js';
import { recordText } from '../record/text.js';
import type { Request } from '../request/request.js';

const MOST_RUNS_KEPT = 3;
const runs = new Map<string, Prepared>();

/** Like `prepare`, but an agent's next call on the same files and options costs only a look at those files. */
export async function prepared(request: Request, use: 'inventory' | 'changes' = 'inventory'): Promise<Prepared> {
  const key = JSON.stringify(request);
  const earlier = runs.get(key);
  runs.delete(key);
  const run = earlier && isCurrent(earlier, use) ? earlier : await prepare(request);

  runs.set(key, run);
  for (const oldest of [...runs.keys()].slice(0, -MOST_RUNS_KEPT)) runs.delete(oldest);
  return run;
}

/** Writing a run leaves its inventory true, but not what it says it changes, which also rests on the files that it keeps. */
function isCurrent(
  { workspace, folder, earlierText, record, carried }: Prepared,
  use: 'inventory' | 'changes',
): boolean {
  const onDisk = recordTextIn(folder);
  const isSame =
    use === 'changes'
      ? onDisk === earlierText && carried.length === 0
      : onDisk === earlierText || onDisk === recordText(record);
  return isSame && workspace.isUnchanged();
}
