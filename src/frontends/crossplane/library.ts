import { posix } from 'node:path';
import { groupBy } from '../../model/collections.js';
import { isExported, type KubeObject, typeOf } from './objects.js';

/** What managed resources and composites use without owning it: definitions, Compositions and configs, from any file. */
export class Library {
  readonly #byType: ReadonlyMap<string, readonly KubeObject[]>;
  readonly #visible = new Map<string, readonly (readonly KubeObject[])[]>();

  constructor(objects: readonly KubeObject[]) {
    this.#byType = groupBy(objects, typeOf);
  }

  all(type: string): readonly KubeObject[] {
    return this.#byType.get(type) ?? [];
  }

  /**
   * One group for each name, as a cluster has one object of a name. Where several files define it, the group has those
   * nearest to `file`, and more than one only if nothing tells them apart.
   */
  seenFrom(file: string, type: string): readonly (readonly KubeObject[])[] {
    const folder = posix.dirname(file);
    const key = `${type} ${folder}`;
    let groups = this.#visible.get(key);
    if (!groups) {
      const byName = groupBy(this.all(type), ({ namespace, name }) => `${namespace}/${name}`);
      groups = Array.from(byName.values(), (namesakes) => nearest(namesakes, folder));
      this.#visible.set(key, groups);
    }
    return groups;
  }

  named(file: string, type: string, name: string): readonly KubeObject[] {
    return this.seenFrom(file, type).flatMap((group) => (group[0]?.name === name ? group : []));
  }
}

/** At the same distance, what the cluster holds outranks what the code says. */
function nearest(namesakes: readonly KubeObject[], folder: string): KubeObject[] {
  const steps = folder.split('/');
  const scores = namesakes.map((object) => {
    const own = posix.dirname(object.at.file).split('/');
    const differs = steps.findIndex((step, index) => step !== own[index]);
    const shared = differs < 0 ? steps.length : differs;
    return 4 * shared + (isExported(object) ? 2 : 0) + (own.length === shared || own[0] === '.' ? 1 : 0);
  });
  const best = scores.reduce((a, b) => Math.max(a, b));
  return namesakes.filter((_, index) => scores[index] === best);
}
