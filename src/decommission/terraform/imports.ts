import { stepsOf } from '../../frontends/terraform/address.js';
import type { ModuleInstance } from '../../frontends/terraform/module-instance.js';
import { argumentOf, type Block, blocksOf } from '../../frontends/terraform/syntax/tree.js';
import { formatSpan } from '../../model/span.js';
import { stringValue } from '../../model/value.js';
import { type CodeFile, Obstacle } from './code-file.js';
import { type Selection, unlessObstructed } from './selection.js';

/** Removes the `import` blocks of what leaves, since Terraform refuses one without a resource. Returns them. */
export function removeImports(
  files: readonly CodeFile[],
  roots: readonly ModuleInstance[],
  selection: Selection,
): Set<Block> {
  const gone = new Set<Block>();
  for (const file of files) {
    for (const block of blocksOf(file.body, 'import')) {
      const targets = roots.flatMap((root) => targetsOf(block, root));
      const leaving = targets.filter((id) => selection.leaving.has(id));
      if (leaving.length === 0) continue;
      const remove = (): void => {
        if (leaving.length < targets.length) {
          throw new Obstacle(
            `The import block at ${formatSpan(block.at)} also covers what stays. Delete it, if it has been applied.`,
          );
        }
        file.remove(block);
        gone.add(block);
      };
      unlessObstructed(remove, (reason) => selection.leaveOut(leaving, reason));
    }
  }
  return gone;
}

/** The ids of the resources that it may import. A key that is computed may be any. */
function targetsOf({ body }: Block, root: ModuleInstance): string[] {
  const ANY = '\0';
  const steps = stepsOf(argumentOf(body, 'to'), (key) => (key.is === 'literal' ? key.value : stringValue(ANY))) ?? [];
  const last = steps.pop();
  const fits = (wanted: unknown, key: unknown): boolean => wanted === ANY || wanted === key;
  const modules = steps.reduce(
    (around, { name, key }) =>
      around
        .flatMap((module) => module.children(name.slice('module.'.length))?.instances ?? [])
        .filter((one) => fits(key, one.key)),
    [root],
  );
  const instances = last ? modules.flatMap((module) => module.resources(last.name)?.instances ?? []) : [];
  return instances.flatMap(({ id, repetition }) => (fits(last?.key, repetition.key) ? id : []));
}
