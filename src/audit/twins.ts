import path from 'node:path';
import { arrayOf, parseJsonIfValid, textAt } from '../model/json.js';
import { type AdoptionRecord, objectsOf, ownFileOf } from '../record/record.js';
import { twinPrefix } from '../record/twins.js';
import { KUSTOMIZATION_FILE, nameInPath } from '../workspace/output-paths.js';
import { listAt, type ObjectOnDisk, type Problem } from './documents.js';

/** An object that loses or keeps a twin's name by mistake, as in a merge, is promoted or undone only hours later. */
export function twinProblems(record: AdoptionRecord, objects: readonly ObjectOnDisk[]): Problem[] {
  if (!record.gitops) return [];
  const renamed = new Map<string, string | undefined>();
  for (const { file, json } of objects.filter((one) => path.posix.basename(one.file) === KUSTOMIZATION_FILE)) {
    for (const patch of listAt(json, 'patches')) {
      const [operation] = arrayOf(parseJsonIfValid(textAt(patch, 'patch') ?? ''));
      const target = ['group', 'kind', 'name'].map((key) => textAt(patch, `target.${key}`));
      if (textAt(operation, 'path') === '/metadata/name')
        renamed.set([file, ...target].join(), textAt(operation, 'value'));
    }
  }

  const byFile = new Map(objectsOf(record).map((object) => [ownFileOf(object), object]));
  return [...byFile].flatMap(([own, object]) => {
    const { service, kind, instance, graph } = object;
    const name = instance === undefined ? object.name : nameInPath(instance);
    const type = graph ? ['kro.run', graph.kind] : [`${service}.services.k8s.aws`, kind];
    const file = path.posix.join(own, '..', KUSTOMIZATION_FILE);
    const [found, wanted] = [renamed.get([file, ...type, name].join()) ?? name, twinPrefix(object) + name];
    return found === wanted
      ? []
      : { file, message: `${own} is applied as ${found}, not as ${wanted}. Generate again.` };
  });
}
