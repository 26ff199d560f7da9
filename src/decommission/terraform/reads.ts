import { partsOf, referencesIn, referencesInBody } from '../../frontends/terraform/syntax/references.js';
import {
  argumentOf,
  type Block,
  blocksOf,
  type Expression,
  type ExpressionOf,
  leadingNames,
  literalText,
  type Step,
} from '../../frontends/terraform/syntax/tree.js';
import type { Span } from '../../model/span.js';

/** `each` is every item; `keyed` also needs their keys; `splat` is every item of a list, or else the value itself. */
export type ReadStep = { readonly is: 'name'; readonly name: string } | { readonly is: 'each' | 'keyed' | 'splat' };

/** A part of a value that some code uses. */
export interface Read {
  readonly steps: readonly ReadStep[];
  /** False if it only has to be there, as an item does for `length`. */
  readonly isWhole: boolean;
}

export interface LocatedRead extends Read {
  readonly at: Span;
}

type Reference = ExpressionOf<'reference'>;

const EACH: ReadStep = { is: 'each' };
const KEYED: ReadStep = { is: 'keyed' };
const WHOLE: readonly Read[] = [{ steps: [], isWhole: true }];

/** Finds what one block reads of each thing that it refers to. Where that is not plain, it reads the whole. */
export class BlockReads {
  readonly #parents = new Map<Expression, Expression>();
  /** By the expression of a `for_each`: the references to its iterator. */
  readonly #iterators = new Map<Expression, () => Reference[]>();

  constructor(block: Block) {
    this.#index(block);
  }

  /** `skipped` is the number of the reference's steps that name the value. */
  of(reference: Reference, skipped: number): readonly Read[] {
    return this.#along(reference.steps.slice(skipped), reference);
  }

  #index({ type, labels, body }: Block): void {
    const queue = Array.from(body.attributes.values(), ({ expression }) => expression);
    for (const parent of queue) {
      for (const part of partsOf(parent)) {
        this.#parents.set(part, parent);
        queue.push(part);
      }
    }
    for (const inner of body.blocks) this.#index(inner);

    const collection = type === 'locals' || type === 'content' ? undefined : argumentOf(body, 'for_each');
    if (!collection) return;
    const [iterator] = type === 'dynamic' ? [...leadingNames(argumentOf(body, 'iterator')), ...labels] : ['each'];
    const scopes = type === 'dynamic' ? blocksOf(body, 'content').map((content) => content.body) : [body];
    this.#iterators.set(collection, () => {
      const outer = new Set(referencesIn(collection));
      return scopes.flatMap(referencesInBody).filter((one) => one.name === iterator && !outer.has(one));
    });
  }

  #along([step, ...rest]: readonly Step[], node: Expression | undefined): readonly Read[] {
    if (!step) return node ? this.#around(node) : WHOLE;
    if (step.is === 'splat') return after({ is: 'splat' }, this.#along(step.each, undefined));
    return after(stepTo(step.is === 'attribute' ? step.name : literalText(step.key)), this.#along(rest, node));
  }

  /** What the code around an expression reads of its value. */
  #around(node: Expression): readonly Read[] {
    const parent = this.#parents.get(node);
    if (!parent) return this.#byForEach(node);
    if (parent.is === 'access' && parent.of === node) return this.#along(parent.steps, parent);
    if (parent.is === 'call' && !parent.expandsLast) return this.#byCall(parent, node);
    if ((parent.is !== 'for' && parent.is !== 'repeat') || parent.loop.collection !== node) return WHOLE;

    const { keyName, valueName } = parent.loop;
    const inside = partsOf(parent).flatMap((part) => (part === node ? [] : referencesIn(part)));
    const reads = inside.flatMap((one) => (one.name === valueName ? this.of(one, 0) : []));
    return everyItem(inside.some(({ name }) => name === keyName) ? KEYED : EACH, reads);
  }

  #byForEach(node: Expression): readonly Read[] {
    const reads = this.#iterators
      .get(node)?.()
      .flatMap((reference) => {
        const [, part] = leadingNames(reference);
        if (part === 'key') return [];
        return part === 'value' ? this.of(reference, 1) : WHOLE;
      });
    return reads ? everyItem(KEYED, reads) : WHOLE;
  }

  #byCall(call: ExpressionOf<'call'>, argument: Expression): readonly Read[] {
    if (call.name === 'merge' || call.name === 'try') return this.#around(call);
    if (call.args[0] !== argument) return WHOLE;
    switch (call.name) {
      case 'length':
        return everyItem(EACH, []);
      case 'keys':
        return everyItem(KEYED, []);
      case 'one':
      case 'element':
        return everyItem(EACH, this.#around(call));
      case 'lookup':
        return after(stepTo(literalText(call.args[1])), this.#around(call));
      case 'values':
        return this.#around(call).map(({ steps, isWhole }) => ({ steps: [EACH, ...steps.slice(1)], isWhole }));
      default:
        return WHOLE;
    }
  }
}

function stepTo(name: string | undefined): ReadStep {
  return name === undefined ? EACH : { is: 'name', name };
}

function after(step: ReadStep, reads: readonly Read[]): Read[] {
  return reads.map(({ steps, isWhole }) => ({ steps: [step, ...steps], isWhole }));
}

function everyItem(step: ReadStep, reads: readonly Read[]): Read[] {
  return after(step, [{ steps: [], isWhole: false }, ...reads]);
}
