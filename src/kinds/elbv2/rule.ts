import {
  ackArn,
  byAdoptionFields,
  cannotExpress,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  noField,
  type Rule,
  type Rules,
  together,
} from '../../mapping/index.js';
import { API_ACTION, TERRAFORM_ACTION, whyActionsAreHeld } from './actions.js';
import { EACH_LOAD_BALANCER, eachListener, READ_TAGS, UNTIL_DISCOVERED, withAlbAlias } from './common.js';
import { BALANCER_CONTROLLER, RULE_SWITCHERS } from './writers.js';

const REGEX = cannotExpress('a condition with regular expressions');

/** Terraform names a condition by its block, where the API also wants a `field`. */
function condition(field: string, config: string, rules: Rules = {}): Rule[] {
  return [into(config, rules), convert('field', (block) => (block.isSet() ? field : undefined))];
}

const TERRAFORM_CONDITION: Rules = {
  host_header: condition('host-header', 'hostHeaderConfig', { regex_values: REGEX }),
  http_header: condition('http-header', 'httpHeaderConfig', { regex_values: REGEX }),
  http_request_method: condition('http-request-method', 'httpRequestMethodConfig'),
  path_pattern: condition('path-pattern', 'pathPatternConfig', { regex_values: REGEX }),
  query_string: condition('query-string', 'queryStringConfig.values'),
  source_ip: condition('source-ip', 'sourceIPConfig'),
};

const API_CONDITION: Rules = {
  HostHeaderConfig: into('hostHeaderConfig', { RegexValues: REGEX }),
  HttpHeaderConfig: into('httpHeaderConfig', { RegexValues: REGEX }),
  PathPatternConfig: into('pathPatternConfig', { RegexValues: REGEX }),
  RegexValues: REGEX,
};

/** ELB reports hosts and paths twice, and refuses an update that gives both forms. */
const LIVE_CONDITION: Rules = {
  ...API_CONDITION,
  Values: together('values', (one) =>
    one.has('HostHeaderConfig') || one.has('PathPatternConfig') ? undefined : one.get('Values'),
  ),
};

function whyConditionsNeverMatch(spec: Input): string | undefined {
  const conditions = spec.get('conditions');
  if (conditions.value?.is !== 'list') return undefined;
  const fields = conditions.items().map((one) => one.get('field').string());
  return new Set(fields).size < fields.length
    ? 'The controller compares two conditions of one type with the first of them, and would rewrite the rule at every pass.'
    : undefined;
}

export default defineKind('Rule', {
  facts: { arn: ackArn({ live: 'RuleArn' }) },
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    actions: {
      ifOmitted: erases('replace the actions'),
      writtenBy: RULE_SWITCHERS,
      members: {
        targetGroupARN: { refersTo: 'elbv2/TargetGroup' },
        'forwardConfig.targetGroups.targetGroupARN': { refersTo: 'elbv2/TargetGroup' },
      },
    },
    conditions: { ifOmitted: erases('replace the conditions'), writtenBy: [BALANCER_CONTROLLER] },
    priority: { ifOmitted: 'rewritten', writtenBy: [BALANCER_CONTROLLER] },
    listenerARN: { ifOmitted: 'ignored', refersTo: 'elbv2/Listener' },
    tags: 'ignored',
  },
  holds: [UNTIL_DISCOVERED, (spec) => whyActionsAreHeld(spec.get('actions')), whyConditionsNeverMatch],

  terraform: {
    sources: withAlbAlias({
      type: 'aws_lb_listener_rule',
      attributes: { id: 'arn', arn: 'arn' },
      rules: {
        action: into('actions', TERRAFORM_ACTION),
        condition: into('conditions', TERRAFORM_CONDITION),
        transform: noField(),
      },
    }),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElasticLoadBalancingV2::ListenerRule',
        attributes: { Ref: 'arn', RuleArn: 'arn' },
        rules: {
          Actions: into('actions', API_ACTION),
          Conditions: into('conditions', API_CONDITION),
          Transforms: noField(),
        },
      },
    ],
  },

  live: {
    find: [
      EACH_LOAD_BALANCER,
      eachListener('listenerArn'),
      {
        call: 'elbv2 describe-rules --listener-arn {listenerArn}',
        each: "Rules[?Priority!='default'].RuleArn",
        as: 'arn',
      },
    ],
    reads: [{ call: 'elbv2 describe-rules --rule-arns {arn}', pick: 'Rules[0]', absent: ['RuleNotFound'] }, READ_TAGS],
    rules: {
      RuleArn: convert('listenerARN', (arn) => arn.string()?.replace(/:listener-rule(\/.+)\/[^/]+$/, ':listener$1')),
      Actions: into('actions', API_ACTION),
      Conditions: into('conditions', LIVE_CONDITION),
    },
    match: ['listenerARN', 'priority'],
  },
});
