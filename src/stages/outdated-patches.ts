import { filesIn } from '../migration/output.js';
import { deploymentFolder } from '../record/layout.js';
import { type AdoptionRecord, objectsOf } from '../record/record.js';
import { objectScope } from '../record/scopes.js';
import { textOnDisk } from '../workspace/output-changes.js';
import { inFolder, RELEASE_SCRIPT, STEPS_FOLDER } from '../workspace/output-paths.js';

/** Terraform's release patches, and their script, that may let go of an object which ACK no longer manages after a step. */
export function outdatedPatches(folder: string, before: AdoptionRecord, after: AdoptionRecord): string[] {
  const managed = new Set(
    objectsOf(after).flatMap((object) => (object.stage === 'observing' ? [] : objectScope(object))),
  );
  const dropped = objectsOf(before).filter(
    (object) => object.stage === 'promoted' && !managed.has(objectScope(object)),
  );
  const [roots, addresses] = [new Set(dropped.map(({ root }) => root)), new Set(dropped.map(({ address }) => address))];

  // A root's deployments share one patch, and a child may be folded into another root's object.
  const concerned = before.resources.filter(
    ({ root, parents }) => roots.has(root) || parents?.some((one) => addresses.has(one)),
  );
  const folders = new Set(concerned.map((resource) => deploymentFolder(before, resource)));
  const files = [...folders].flatMap((one) => filesIn(folder, inFolder(one, STEPS_FOLDER)));
  const patches = files.filter((file) => file.endsWith('.patch') && files.includes(file.replace(/patch$/, 'tf.txt')));
  return patches.length > 0 && textOnDisk(folder, RELEASE_SCRIPT) !== undefined
    ? [...patches, RELEASE_SCRIPT]
    : patches;
}
