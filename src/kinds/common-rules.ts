import {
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

export const ON_CREATE = toolOnly('It affects creation only.');
export const ON_DELETE = toolOnly('It affects deletion only.');
export const REQUEST_ONLY = toolOnly('It guards the request, and is no setting.');

/** A field that causes a write unless it is exactly what AWS reports, which only discovery can show. */
export const COMPARED_WITH_AWS: FieldOptions = { ifOmitted: 'rewritten', evidence: 'discovery' };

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
