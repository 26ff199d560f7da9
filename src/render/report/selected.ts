import { groupBy } from '../../model/collections.js';
import type { Entry } from '../../plan/plan.js';
import { type Manager, managerOf } from '../../plan/unmanaged.js';
import { blocks, code, count, foldedIfLong, plain, table } from '../../text/markdown.js';
import type { ReportInput } from './context.js';

const HEADINGS: readonly (readonly [Manager['is'], string])[] = [
  ['nothing', 'No scanned code, stack or known controller manages these'],
  ['unknown', 'Who manages these could not be told'],
  ['owner', 'These have an owner, and are left alone'],
  ['code', 'The scanned code declares these'],
];

/** Who manages each resource that a tag or an ARN selected. */
export function selectedInAws({ plan }: ReportInput): string | false {
  const managed = plan.entries.flatMap((entry) => {
    const manager = managerOf(entry);
    return manager ? [{ entry, manager }] : [];
  });
  const groups = groupBy(managed, ({ manager }) => manager.is);
  const parts = HEADINGS.flatMap(([is, heading]) => {
    const rows = (groups.get(is) ?? []).map(({ entry, manager }) => rowOf(entry, manager));
    const header = ['Resource', is === 'owner' || is === 'code' ? 'Managed by' : 'Verdict'];
    return rows.length > 0
      ? [`${heading}:`, foldedIfLong(rows.length, count(rows.length, 'resource'), table(header, rows))]
      : [];
  });
  return parts.length > 0 && blocks('### Selected in AWS', ...parts);
}

function rowOf({ resource, verdict }: Entry, manager: Manager): string[] {
  if (!('name' in manager)) return [code(resource.address), verdict];
  return [code(resource.address), manager.is === 'code' ? code(manager.name) : plain(manager.name)];
}
