import {
  ackArn,
  bySpec,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  type RuleContext,
  type RuleResult,
  together,
  withRules,
} from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { BUS_ARN } from './event-bus.js';
import { CLOUDFORMATION_TARGET, LIVE_TARGET, TERRAFORM_TARGET, whyTargetsMayDiffer } from './targets.js';

const DESCRIBE = 'events describe-rule --name {name} --event-bus-name {eventBusName}';

function busNameIn(bus: Input): string {
  return bus.string()?.replace(/^arn:.*?:event-bus\//, '') ?? 'default';
}

/** The controller needs the name. That of another account's bus would lead it to make a rule in its own. */
const busName = convert('eventBusName', (bus, { input, text }) => {
  if (bus.value?.is !== 'string' || !bus.value.value.startsWith('arn:')) return bus;
  const isOurs = bus.string()?.startsWith(input(text(BUS_ARN)).string() ?? '');
  return isOurs ? busNameIn(bus) : bus.refuse('is in another account or region');
});

function terraformState(rule: Input): RuleResult {
  const isEnabled = rule.get('is_enabled').boolean();
  if (rule.get('state').isSet()) return rule.get('state');
  return isEnabled === false ? 'DISABLED' : 'ENABLED';
}

function isOnSameBus(target: Input, { input, text }: RuleContext): boolean {
  return busNameIn(target.get('event_bus_name')) === input(text('{eventBusName}')).string();
}

function whyStateIsRefused(spec: Input): string | undefined {
  if (['ENABLED', 'DISABLED', undefined].includes(spec.get('state').string())) return undefined;
  return 'The controller fails on any state but ENABLED and DISABLED, and either would change what the rule matches.';
}

export default defineKind('Rule', {
  facts: {
    eventBusName: { spec: 'eventBusName', built: 'default', partOf: { arn: /(?<=:rule\/).+(?=\/)/ }, ofAnother: true },
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    // The ARN and Terraform's id hold the bus's name unless that is `default`, which no template can say.
    arn: ackArn({ live: 'Arn' }),
    terraformId: {},
  },
  identity: bySpec('eventBusName', 'name'),
  awsOwned: { live: 'ManagedBy' },
  fields: {
    eventBusName: { refersTo: 'eventbridge/EventBus' },
    targets: {
      ifOmitted: erases('remove the targets that are not listed'),
      evidence: 'discovery-or-trust',
      compared: 'as-text',
    },
    state: erases('enable the rule'),
    description: erases('clear the description'),
    roleARN: { ifOmitted: erases("remove the rule's role"), refersTo: 'iam/Role' },
    eventPattern: { ifOmitted: 'rewritten', compared: 'as-text' },
    scheduleExpression: 'rewritten',
  },
  holds: [whyStateIsRefused, whyTargetsMayDiffer],

  terraform: {
    sources: [
      {
        type: 'aws_cloudwatch_event_rule',
        attributes: { id: 'terraformId', name: 'name', arn: 'arn' },
        physicalId: ['{eventBusName}/{name}', '{name}'],
        rules: {
          event_bus_name: busName,
          'state + is_enabled': together('state', terraformState),
          force_destroy: ON_DELETE,
        },
        defaults: { state: 'ENABLED' },
      },
    ],
    folds: {
      aws_cloudwatch_event_target: {
        parent: { namedBy: ['rule'], matches: isOnSameBus },
        rules: { arn: together('targets', (target) => withRules(target, TERRAFORM_TARGET)) },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Events::Rule',
        attributes: { Arn: 'arn' },
        physicalId: [`${BUS_ARN}{eventBusName}|{name}`, '{eventBusName}|{name}', '{name}'],
        rules: { EventBusName: busName, Targets: into('targets', CLOUDFORMATION_TARGET) },
        defaults: { state: 'ENABLED' },
      },
    ],
  },

  live: {
    find: [
      { call: 'events list-event-buses', each: 'EventBuses[].Name', as: 'eventBusName' },
      { call: 'events list-rules --event-bus-name {eventBusName}', each: 'Rules[].Name', as: 'name' },
    ],
    reads: [
      { call: DESCRIBE, absent: ['ResourceNotFoundException'] },
      {
        as: 'Targets',
        call: 'events list-targets-by-rule --rule {name} --event-bus-name {eventBusName}',
        pick: 'Targets',
      },
      {
        as: 'Tags',
        using: { call: DESCRIBE, each: 'Arn', as: 'rule' },
        call: 'events list-tags-for-resource --resource-arn {rule}',
        pick: 'Tags',
      },
    ],
    rules: { Targets: into('targets', LIVE_TARGET) },
    match: ['eventBusName', 'eventPattern', 'scheduleExpression'],
  },
});
