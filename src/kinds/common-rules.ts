import {
  type CheckContext,
  convert,
  type FieldOptions,
  type Input,
  type Rule,
  type RuleContext,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
} from '../mapping/index.js';
import type { Skip } from '../model/estate.js';
import type { Json } from '../model/json.js';

export const ON_CREATE = toolOnly('It affects creation only.');
export const ON_DELETE = toolOnly('It affects deletion only.');
export const REQUEST_ONLY = toolOnly('It guards the request, and is no setting.');

/** A field that causes a write unless it is exactly what AWS reports, which only discovery can show. */
export const COMPARED_WITH_AWS: FieldOptions = { ifOmitted: 'rewritten', evidence: 'discovery' };

/** A field that the controller compares, and that no update of its can change. */
export const FIXED: FieldOptions = { ifOmitted: 'rewritten', unwritten: true };

export const ANOTHER_OWNER: Skip = {
  reason: 'This account may use it, but does not own it.',
  alternative: 'Refer to it by its id or ARN, and adopt it in the account that owns it.',
};

/** For a Kind that accounts share with each other. `owner` is the live attribute that names the owning account. */
export function skipUnlessOurs(owner: string): (spec: Input, context: CheckContext) => Skip | undefined {
  return (_, { live, input, text }) => {
    const account = live?.get(owner).string();
    return account === undefined || account === input(text('{account}')).string() ? undefined : ANOTHER_OWNER;
  };
}

/** Whether two lists that a controller logged have the same items, in any order. It logs members in a fixed one. */
export function hasSameItems(desired: readonly Json[], live: readonly Json[]): boolean {
  const sorted = (items: readonly Json[]): string[] => items.map((item) => JSON.stringify(item)).sort();
  return sorted(desired).join() === sorted(live).join();
}

/** The rules of a Terraform resource that is one tag of another. */
export const SINGLE_TAG: Rules = {
  'key + value': together('tags', (tag) => ({ key: tag.get('key'), value: tag.get('value').take() })),
};

/** Normalises a field that AWS reports for some resources only, while Terraform records it for all. */
export function reportedIf(
  applies: (spec: Input) => boolean,
): (field: Input, spec: Input, context: RuleContext) => RuleResult {
  return (field, spec, { layer }) => (layer === 'live' || applies(spec) ? field : undefined);
}

/** AWS takes some values in any case, and reports them in lower case. */
export function asReported(field: Input, _: Input, { layer }: RuleContext): RuleResult {
  const text = field.string();
  return layer === 'live' || text === text?.toLowerCase() ? field : text?.toLowerCase();
}

/** One member of each item of a list in AWS's reply. */
export function pluck(to: string, member: string): Rule {
  return convert(to, (list) => list.items().map((item) => item.get(member)));
}
