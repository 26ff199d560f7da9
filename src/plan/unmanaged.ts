import { groupBy } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Resource } from '../model/estate.js';
import { firstOf } from '../text/first-of.js';
import { count } from '../text/markdown.js';
import type { Entry } from './plan.js';
import { AWS_MANAGES } from './verdict/aws-owned.js';

/** Who manages a resource that was selected by a tag or an ARN. */
export type Manager =
  | { readonly is: 'code' | 'owner'; readonly name: string }
  /** `unknown`: it was not read, has no Kind to compare with the code by, or may have a manager that was not seen. */
  | { readonly is: 'nothing' | 'unknown' };

/** Undefined for any other resource, for one that is gone, and for one that another selection has. */
export function managerOf({ resource: { selected, skip }, object, reasons }: Entry): Manager | undefined {
  if (selected?.arn === undefined) return undefined;
  const { declaredBy, owner } = selected;
  if (declaredBy !== undefined) return { is: 'code', name: declaredBy };
  if (owner && reasons[0] === owner.reason) return { is: 'owner', name: owner.name };
  if (reasons[0]?.startsWith(AWS_MANAGES)) return { is: 'owner', name: 'AWS' };
  if (!object) return skip && !selected.hasNoKind ? undefined : { is: 'unknown' };
  const isInDoubt =
    object.evidence !== 'discovery' || object.findings.some(({ because }) => because === 'may-be-managed');
  return { is: isInDoubt ? 'unknown' : 'nothing' };
}

/** The report has the whole list. */
export function unmanagedNotes(entries: readonly Entry[]): Diagnostic[] {
  const unmanaged = entries.filter((entry) => managerOf(entry)?.is === 'nothing').map(({ resource }) => resource);
  return [...groupBy(unmanaged, ({ deployment }) => deployment)].flatMap(([deployment, resources]): Diagnostic[] => {
    const listOf = (some: readonly Resource[]): string => {
      const arns = some.map(({ address }) => address);
      return `${count(some.length, 'resource')} of ${deployment}: ${firstOf(arns, ', ')}`;
    };
    const note: Diagnostic = {
      severity: 'note',
      code: 'unmanaged-resources',
      message: `No scanned code, stack or known controller manages ${listOf(resources)}.`,
      remedy: 'Most IaC tools leave no mark on a resource. If code elsewhere declares one, scan that code too.',
    };
    const marked = resources.filter(({ selected }) => selected?.toolTag !== undefined);
    const warning: Diagnostic = {
      severity: 'warning',
      code: 'managed-elsewhere',
      message: `A tag such as ${marked[0]?.selected?.toolTag} says that code which was not scanned manages ${listOf(marked)}.`,
      remedy:
        'Scan that code or its state too, or make sure that it is never applied again. ACK would compete with it.',
    };
    return marked.length > 0 ? [note, warning] : [note];
  });
}
