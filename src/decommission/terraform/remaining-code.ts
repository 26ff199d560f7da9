import { referencesIn } from '../../frontends/terraform/syntax/references.js';
import {
  type Attribute,
  type Block,
  type Expression,
  type ExpressionOf,
  leadingNames,
  withoutResourcePrefix,
} from '../../frontends/terraform/syntax/tree.js';
import { remembered } from '../../model/collections.js';
import type { CodeFile } from './code-file.js';
import { BlockReads, type LocatedRead } from './reads.js';

/** These hold addresses or names, and read no value. */
const NOT_VALUES = new Set(['moved.from', 'moved.to', 'removed.from', 'import.to', 'lifecycle.ignore_changes']);
const ORDERINGS = new Set(['depends_on', 'replace_triggered_by']);

/** One place where a block names something. */
export interface Use {
  readonly file: CodeFile;
  readonly expression: Expression;
  /** What it names: `aws_vpc.main`, `module.network`, `path.module`. */
  readonly name: string;
  /** How many dotted names spell that. */
  readonly length: number;
  /** The list that it is an item of, if it only orders things, as in `depends_on`. */
  readonly ordering?: { readonly name: string; readonly attribute: Attribute };
  reads(): LocatedRead[];
}

const readsOf = remembered((block: Block) => new BlockReads(block));

/** Everything that a top-level block names. */
export function usesIn(file: CodeFile, top: Block): Use[] {
  function use(expression: Expression, ordering?: Use['ordering']): Use {
    const names = leadingNames(expression);
    const length = names[0] === 'resource' ? 3 : 2;
    const reads = (reference: ExpressionOf<'reference'>): LocatedRead[] =>
      readsOf(top)
        .of(reference, length - 1)
        .map((read) => ({ ...read, at: reference.at }));
    const name = withoutResourcePrefix(names.slice(0, length)).join('.');
    return {
      file,
      expression,
      name,
      length,
      ordering,
      reads: () => (expression.is === 'reference' ? reads(expression) : []),
    };
  }

  function inBlock({ type, body }: Block): Use[] {
    const own = [...body.attributes].flatMap(([name, attribute]) => {
      const { expression } = attribute;
      if (NOT_VALUES.has(`${type}.${name}`)) return [];
      const isOrdering = ORDERINGS.has(name) && type !== 'locals' && expression.is === 'tuple';
      return isOrdering
        ? expression.items.map((item) => use(item, { name, attribute }))
        : referencesIn(expression).map((reference) => use(reference));
    });
    return [...own, ...body.blocks.flatMap(inBlock)];
  }
  return inBlock(top);
}

/** The outputs that the uses of a module call read. Undefined if that may be any of them. */
export function outputsReadBy(uses: readonly Use[], call: Block): Set<string> | undefined {
  const isRepeated = call.body.attributes.has('count') || call.body.attributes.has('for_each');
  const names = new Set<string>();
  for (const use of uses) {
    for (const { steps, isWhole } of use.reads()) {
      const [output] = steps.slice(isRepeated ? 1 : 0).filter(({ is }) => is !== 'splat');
      if (output ? output.is !== 'name' : isWhole && !use.ordering) return undefined;
      for (const step of steps) if (step.is === 'name') names.add(step.name);
    }
  }
  return names;
}
