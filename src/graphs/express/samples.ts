import type { Json } from '../../model/json.js';
import type { Value } from '../../model/value.js';
import type { Expansion } from '../instances/layout.js';

/** What one expansion must give at some place in a template. */
export interface Sample {
  readonly expansion: Expansion;
  /** What the template must give. It never holds a secret. */
  readonly json: Json;
  /** Only its derivation is used, never its contents. */
  readonly value: Value;
}

/** The same place in every expansion that has it. Never empty. */
export type Samples = readonly Sample[];

/** What a template must give each expansion, with no word on how. */
export type Expected = readonly Pick<Sample, 'expansion' | 'json'>[];

/** The results, unless there is none for some item. */
export function allOf<T, R>(items: readonly T[], result: (item: T, index: number) => R | undefined): R[] | undefined {
  const results: R[] = [];
  for (const [index, item] of items.entries()) {
    const one = result(item, index);
    if (one === undefined) return undefined;
    results.push(one);
  }
  return results;
}

/** What all the items have in common, if they do. */
export function shared<T, R>(items: readonly T[], property: (item: T) => R): R | undefined {
  const [first] = items;
  if (first === undefined) return undefined;
  const common = property(first);
  return items.every((item) => property(item) === common) ? common : undefined;
}

export function argument({ value: { from } }: Sample, index: number): Value | undefined {
  return from?.op === 'call' ? from.args[index] : undefined;
}
