import { groupBy } from '../../../model/collections.js';
import type { Diagnostic } from '../../../model/diagnostic.js';
import type { Unit } from '../../../model/estate.js';
import type { Library } from '../library.js';
import type { KubeObject } from '../objects.js';
import { COMPOSITION } from '../scan.js';

/** What the instances of one Composition have in common. A graph that needs a longer name takes the file's. */
export function definitionId({ at, name }: Pick<KubeObject, 'at' | 'name'>): string {
  return `${at.file.replace(/\.\w+$/, '')}/${name}`;
}

/** Says why a Composition has no graph of its own, where the source alone shows that. */
export function compositionNotes(library: Library, units: readonly Unit[]): Diagnostic[] {
  const instancesOf = groupBy(units, ({ definition }) => definition);
  return library.all(COMPOSITION).flatMap((composition): Diagnostic | [] => {
    const why = whyNoGraph(instancesOf.get(definitionId(composition)) ?? []);
    if (why === undefined) return [];
    const message = `The Composition ${composition.name} gives no graph, because ${why}.`;
    return { severity: 'note', code: 'no-graph', message, at: composition.at };
  });
}

function whyNoGraph(instances: readonly Unit[]): string | undefined {
  const outermost = instances.filter(({ parent }) => parent === undefined);
  if (instances.length === 0) return 'no claim or composite was rendered with it';
  if (outermost.length === 0) return 'only other Compositions use it, and its resources are part of theirs';
  if (outermost.some(({ expectsGraph }) => expectsGraph)) return undefined;
  return 'it has no resource of provider-upjet-aws';
}
