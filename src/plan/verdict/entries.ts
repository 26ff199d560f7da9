import type { Leftover } from '../../mapping/leftovers.js';
import { addTo } from '../../model/collections.js';
import type { Resource, Skip } from '../../model/estate.js';
import type { Survey } from '../identify/survey.js';
import type { AckObject, Entry } from '../plan.js';
import type { Selection } from './selection.js';
import { OUT_OF_SCOPE, skipFor } from './skips.js';

/** Accounts for every resource: it has an object, lives in a parent's, or is skipped with a reason. */
export function buildEntries(
  survey: Survey,
  selection: Selection,
  objects: readonly AckObject[],
  isInScope: (resource: Resource) => boolean,
): Entry[] {
  const objectOf = new Map(objects.map((object) => [object.resource.id, object]));
  const leftovers = leftoversByResource(selection);
  const embedded = new Map<string, string[]>();
  for (const [id, host] of survey.hosts) addTo(embedded, host, id);

  function skipOf(resource: Resource): Skip {
    if (!isInScope(resource)) return OUT_OF_SCOPE;
    return (
      selection.skipped.get(resource.id) ??
      skipFor(resource, survey.registry.useOf(resource), survey.folds.whyUnplaced(resource))
    );
  }

  return Array.from(survey.book.resources.values(), (resource): Entry => {
    const object = objectOf.get(resource.id);
    const parentIds = survey.folds.parentIdsOf(resource);
    const holderIds = object ? parentIds : [...parentIds, ...(embedded.get(resource.id) ?? [])];
    const parents = holderIds.flatMap((id) => objectOf.get(id) ?? []);
    const common = { resource, parents, leftovers: leftovers.get(resource.id) ?? [] };

    if (object) {
      const reasons = object.findings.map(({ message, remedy }) => (remedy ? `${message} ${remedy}` : message));
      return { ...common, verdict: object.verdict, reasons, object };
    }
    if (parents.length > 0 && !survey.book.subjects.has(resource.id)) {
      const reasons = parents.map(
        (parent) => `Folded into ${parent.resource.address} (${parent.kind.name} ${parent.name}).`,
      );
      return { ...common, verdict: 'folded', reasons };
    }
    const { reason, alternative } = skipOf(resource);
    return { ...common, verdict: 'skipped', reasons: [reason], alternative };
  });
}

/** A child of several parents is mapped once for each. An attribute is left over only if all of them left it. */
function leftoversByResource({ selected }: Selection): Map<string, readonly Leftover[]> {
  const all = new Map<string, readonly Leftover[]>();
  for (const { settled } of selected) {
    for (const [id, leftovers] of settled.source.leftovers) {
      const earlier = all.get(id);
      const isInBoth = ({ attribute }: Leftover): boolean => leftovers.some((other) => other.attribute === attribute);
      all.set(id, earlier ? earlier.filter(isInBoth) : leftovers);
    }
  }
  for (const { subject, omitted } of selected) {
    if (omitted.length > 0) all.set(subject.resource.id, [...(all.get(subject.resource.id) ?? []), ...omitted]);
  }
  return all;
}
