import { convert, type Input, into, type Rule, type RuleResult, type Rules, withRules } from '../../mapping/index.js';
import { mapValue } from '../../model/value.js';

/** Statements that the CRD holds as YAML text or as bytes, or that choose a field by an empty block. */
const UNTRANSLATED =
  /^(and|or|not|bytematch|regex\w+|sizeconstraint|sqlimatch|xssmatch|asnmatch|scopedown)statement$|^customkeys?$/;

function untranslatedIn(input: Input): Input | undefined {
  if (input.value?.is === 'list') return input.items().map(untranslatedIn).find(Boolean);
  if (input.value?.is !== 'map') return undefined;
  const isUntranslated = (name: string): boolean => UNTRANSLATED.test(name.replaceAll('_', '').toLowerCase());
  return input
    .entries()
    .map(([name, member]) => (isUntranslated(name) && member.isSet() ? member : untranslatedIn(member)))
    .find(Boolean);
}

/** An action is chosen by a block that is most often empty, and must be written all the same. */
function action(to: string): Rule {
  return convert(to, (choices) => {
    const chosen = choices.entries().filter(([, block]) => block.value?.is === 'map' || block.isSet());
    const settingsOf = (block: Input): RuleResult =>
      block.entries().some(([, one]) => one.isSet()) ? block : emptied(block);
    return Object.fromEntries(chosen.map(([name, block]) => [name.toLowerCase(), settingsOf(block)]));
  });
}

function emptied(block: Input): RuleResult {
  block.take();
  return mapValue();
}

/** Part of a rule list would pass for all of it, so one statement that cannot be translated leaves the list unknown. */
function ruleList(members: Rules): Rule {
  return convert(
    'rules',
    (rules) => untranslatedIn(rules)?.refuse('is a statement that is not translated') ?? withRules(rules, members),
  );
}

export const TERRAFORM_RULES: Rules = {
  rule: ruleList({
    action: action('action'),
    override_action: action('overrideAction'),
    statement: into('statement', {
      managed_rule_group_statement: into('managedRuleGroupStatement', {
        rule_action_override: into('ruleActionOverrides', { action_to_use: action('actionToUse') }),
      }),
    }),
  }),
  custom_response_body: convert(
    'customResponseBodies',
    (bodies) =>
      new Map(bodies.items().map((body) => [body.get('key').string() ?? body.refuse('has no key'), withRules(body)])),
  ),
};

/** Leaves the field unknown while the attribute is in use. */
export function untranslated(to: string): Rule {
  return convert(to, (input) => (input.isSet() ? input.refuse('is not translated') : undefined));
}

export const TERRAFORM_DEFAULT_ACTION = action('defaultAction');

export const API_RULES: Rules = {
  Rules: ruleList({ Action: action('action'), OverrideAction: action('overrideAction') }),
};

export function whyRulesAreHeld(spec: Input): string | undefined {
  return spec.has('rules')
    ? 'The controller compares rules in a form of its own, and any difference would make it replace them all.'
    : undefined;
}
