import { convert, type Input, type Rule, type RuleResult, together } from '../../mapping/index.js';

/** The members of a filter besides its tags, by CRD field. */
type Conditions = Readonly<Record<string, Input>>;

/** S3 takes one condition as it is, and several inside `and`. Undefined if there is none. */
export function filterOf(conditions: Conditions, tags: readonly RuleResult[]): RuleResult {
  const given = Object.entries(conditions).filter(([, input]) => input.isSet());
  const members = Object.fromEntries(given);
  const count = given.length + tags.length;
  if (count === 0) return undefined;
  return count === 1 ? { ...members, tag: tags[0] } : { and: { ...members, tags } };
}

/** S3 gives a lifecycle rule that applies to every object an empty prefix. */
export const EVERY_OBJECT = { prefix: '' };

/** Terraform's map of tags, as S3's list. */
export function tagsOf(tags: Input): RuleResult[] {
  return tags.entries().map(([key, value]) => ({ key, value: value.take() }));
}

/** A Terraform block that holds a `prefix` and a map of `tags`. */
export function prefixAndTags(block: Input, more: Conditions = {}): RuleResult {
  return filterOf({ prefix: block.get('prefix'), ...more }, tagsOf(block.get('tags')));
}

/** S3 reports the names of a notification's filter rules capitalised, however they were sent. */
export function keyFilterRule(name: string | undefined, value: Input): RuleResult {
  if (name === undefined || !value.isSet()) return undefined;
  return { name: name.charAt(0).toUpperCase() + name.slice(1).toLowerCase(), value };
}

export const TERRAFORM_KEY_FILTER = together('filter.key.filterRules', (target) => [
  keyFilterRule('prefix', target.get('filter_prefix')),
  keyFilterRule('suffix', target.get('filter_suffix')),
]);

/** The CRD wants a full timestamp, where the IaC tools also take a bare day. */
export function timestampOf(date: Input): string | undefined {
  const text = date.string();
  if (text === undefined) return undefined;
  const day = /^\d{4}-\d\d-\d\d(?=$|T00:00:00(\.0+)?(Z|\+00:00)?$)/.exec(text)?.[0];
  return day ? `${day}T00:00:00Z` : text;
}

export function timestamp(to: string): Rule {
  return convert(to, timestampOf);
}
