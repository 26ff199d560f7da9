import { groupBy } from '../model/collections.js';
import { UsageError } from '../model/diagnostic.js';
import { compareText } from '../model/json.js';
import { parseArn, type Selector, type TagFilter } from '../model/selection.js';
import type { Given } from './request.js';

const STACK_NAME = /^[A-Za-z][A-Za-z\d-]{0,127}$/;
/** The tagging API's limits. */
const [MOST_KEYS, MOST_VALUES] = [50, 20];
/** Each would select nothing, and the last two under the name of the deployment that was meant, whose objects would go. */
const TAG_MISTAKES: readonly (readonly [RegExp, string])[] = [
  [/^(Key|Name)=[^,]+,\s*Values?=/, "is in the AWS CLI's form. Write it as key=value"],
  [/,[^,=]+=/, 'looks like several. Give --tag once for each'],
  [/=.*\|/, 'looks like several values. Give --tag once for each, with the same key'],
];

type Selecting = Pick<Given, 'deployedStacks' | 'arns' | 'tags'>;

export function selectorsIn({ deployedStacks = [], arns = [], tags = [] }: Selecting): Selector[] {
  return [
    ...sorted(deployedStacks).map((stack): Selector => ({ by: 'stack', stack: checkedStack(stack) })),
    ...(arns.length > 0 ? [{ by: 'arn', arns: sorted(arns).map(checkedArn) } as const] : []),
    ...(tags.length > 0 ? [{ by: 'tag', tags: filtersIn(sorted(tags)) } as const] : []),
  ];
}

/** A resource that is selected in several ways goes to the first: its stack, else a list of ARNs, else tags. */
export function inOrderOfClaim<T extends { readonly selector: Selector }>(selections: readonly T[]): T[] {
  return ['stack', 'arn', 'tag'].flatMap((by) => selections.filter(({ selector }) => selector.by === by));
}

/** What a deployment is called that has no name. The order of the flags does not matter. */
export function labelOf(selector: Selector): string {
  if (selector.by === 'stack') return `stack:${selector.stack}`;
  if (selector.by === 'arn') return 'arn:listed';
  const words = selector.tags.map(({ key, values }) => (values.length > 0 ? `${key}=${values.join('|')}` : key));
  return `tag:${words.join(',')}`;
}

function sorted(texts: readonly string[]): string[] {
  return [...new Set(texts)].sort(compareText);
}

function checkedStack(name: string): string {
  if (STACK_NAME.test(name)) return name;
  throw new UsageError(`${JSON.stringify(name)} is not the name of a stack, such as shop-prod. Give no ARN or file.`);
}

function checkedArn(text: string): string {
  if (/[\s,;]arn:/.test(text))
    throw new UsageError(`${JSON.stringify(text)} is several ARNs. Give --arn once for each.`);
  // Only a log group's own ARN ends in a star.
  if (parseArn(text) && !/[*\p{Cc}]/u.test(text.replace(/(:log-group:[^:]+):\*$/, '$1'))) return text;
  throw new UsageError(
    `${JSON.stringify(text)} is not the ARN of one resource, such as arn:aws:sqs:eu-west-1:123456789012:jobs.`,
  );
}

function filtersIn(texts: readonly string[]): TagFilter[] {
  const pairs = texts.map((text) => {
    const [, key, value] = /^([^=\p{Cc}]+)(?:=(\P{Cc}*))?$/u.exec(text) ?? [];
    if (key === undefined) throw new UsageError('A tag needs a key, and may have a value, as in Team=payments.');
    const mistake = TAG_MISTAKES.find(([form]) => form.test(text));
    if (mistake)
      throw new UsageError(
        `The tag ${JSON.stringify(text)} ${mistake[1]}. If it is really so, select by its key alone, or by ARN.`,
      );
    return { key, value };
  });
  const filters = Array.from(
    groupBy(pairs, ({ key }) => key),
    ([key, alike]): TagFilter => {
      const values = alike.flatMap(({ value }) => value ?? []);
      return { key, values: values.length === alike.length ? values : [] };
    },
  );
  if (filters.length > MOST_KEYS || filters.some(({ values }) => values.length > MOST_VALUES)) {
    throw new UsageError(`AWS takes at most ${MOST_KEYS} tags, with ${MOST_VALUES} values each. Make several runs.`);
  }
  return filters;
}
