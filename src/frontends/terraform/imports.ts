import { EvaluationError } from '../../eval/call.js';
import type { Value } from '../../model/value.js';
import { type ImportId, importIdOf } from '../import-id.js';
import { addressOf, stepsOf } from './address.js';
import { evaluateArgument } from './arguments.js';
import { loopScope, type Site } from './expansion.js';
import { pairsOf } from './expression/collections.js';
import { evaluate } from './expression/evaluate.js';
import { attempt, type Scope } from './expression/scope.js';
import { argumentOf, type Block, type Expression } from './syntax/tree.js';

export interface Import extends ImportId {
  readonly block: Block;
}

/** The ids that `import` blocks give, by the address of their resources. */
export function readImports(blocks: readonly Block[], site: Site): Map<string, Import> {
  const { run } = site;
  const imports = new Map<string, Import>();

  function add(block: Block, scope: Scope): void {
    const keyOf = (key: Expression): Value | undefined => {
      const outcome = attempt(() => evaluate(key, scope));
      return outcome instanceof EvaluationError ? undefined : outcome;
    };
    const steps = stepsOf(argumentOf(block.body, 'to'), keyOf);
    const id = importIdOf(evaluateArgument(block.body, 'id', scope, run));
    if (steps && id) imports.set(steps.reduce(addressOf, ''), { ...id, block });
    else reportUnusedImport(site, block, 'its id or its address is not known');
  }

  for (const block of blocks) {
    const collection = evaluateArgument(block.body, 'for_each', site.scope, run);
    if (!collection) {
      add(block, site.scope);
    } else if (collection.is === 'list' || collection.is === 'map') {
      for (const [key, item] of pairsOf(collection)) add(block, loopScope(site.scope, 'for_each', key, item));
    } else {
      reportUnusedImport(site, block, 'its for_each is not known');
    }
  }
  return imports;
}

export function reportUnusedImport({ run }: Site, { at }: Block, reason: string): void {
  run.report({ severity: 'warning', code: 'unused-import', message: `An import block was not used: ${reason}.`, at });
}
