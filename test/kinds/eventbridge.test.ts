import { expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, plansOf, stateOf } from './support.js';

const EVENTS = 'arn:aws:events:eu-west-1:123456789012';
const NIGHTLY = 'aws_cloudwatch_event_rule.nightly';

const rule = (name, body) => `resource "aws_cloudwatch_event_rule" "${name}" {
  name = "nightly"
  schedule_expression = "rate(1 day)"
  ${body}
}\n`;
const target = (name, body) => `resource "aws_cloudwatch_event_target" "${name}" {
  rule = "nightly"
  arn = "arn:aws:sqs:eu-west-1:123456789012:${name}"
  ${body}
}\n`;

test('the fixture gives the same specs in both dialects', async () => {
  const { terraform, cloudFormation } = await plansOf('eventbridge', { trustSource: true });
  const specs = ({ plan }) => Object.fromEntries(plan.objects.map(({ kind, spec }) => [kind.name + spec.name, spec]));
  expect(specs(cloudFormation)).toEqual(specs(terraform));
  const held = terraform.plan.objects.filter(({ findings }) => findings.length > 0);
  expect(held.map(({ resource }) => resource.address)).toEqual([NIGHTLY]);
  expect(specs(terraform)).toMatchObject({
    Ruleplaced: {
      eventBusName: 'orders',
      eventPattern: '{"source":["shop"]}',
      state: 'ENABLED',
      targets: [{ id: 'queue', inputTransformer: { inputPathsMap: { order_id: '$.detail.id' } } }],
    },
    Rulenightly: {
      eventBusName: 'default',
      state: 'DISABLED',
      targets: [{ ecsParameters: { enableECSManagedTags: false, enableExecuteCommand: false, taskCount: 1 } }],
    },
    Archiveorders: { eventSourceARN: `${EVENTS}:event-bus/orders`, retentionDays: 30 },
  });
});

test("a rule names its bus, and is not adopted on another account's", async () => {
  const { object } = await planOf({
    'main.tf':
      rule('ours', `event_bus_name = "${EVENTS}:event-bus/orders"`) +
      rule('theirs', 'event_bus_name = "arn:aws:events:eu-west-1:210987654321:event-bus/shared"'),
  });
  expect(object('aws_cloudwatch_event_rule.ours').spec.eventBusName).toBe('orders');
  expect(object('aws_cloudwatch_event_rule.theirs').verdict).toBe('needs-discovery');
});

test('a target goes to the rule on its own bus', async () => {
  const rules = rule('nightly', '') + rule('custom', 'event_bus_name = "orders"');
  const targets = target('a', 'target_id = "a"') + target('b', 'target_id = "b"\n event_bus_name = "orders"');
  const { object } = await planOf({ 'main.tf': rules + targets });
  expect(object(NIGHTLY).spec.targets).toMatchObject([{ id: 'a' }]);
  expect(object('aws_cloudwatch_event_rule.custom').spec.targets).toMatchObject([{ id: 'b' }]);
});

test("a target may name its rule by Terraform's id", async () => {
  const byId = target('a', 'target_id = "a"').replace('"nightly"', `${NIGHTLY}.id`);
  const { object } = await planOf({ 'main.tf': rule('nightly', '') + byId });
  expect(object(NIGHTLY).spec.targets).toMatchObject([{ id: 'a' }]);
});

test.each([
  ['ecs_target { task_definition_arn = "task" }', 'observe'],
  ['http_target { path_parameter_values = ["a"] }', 'observe'],
  ['input_transformer { input_template = "1" }', 'observe'],
  ['input_transformer {\n input_template = "<a>"\n input_paths = { a = "$.a" }\n }', 'ready'],
  ['sqs_target { message_group_id = "a" }', 'ready'],
])("on the source's word, a rule whose target has %j is %s", async (block, verdict) => {
  const files = { 'main.tf': rule('nightly', '') + target('a', `target_id = "a"\n ${block}`) };
  const { entry } = await planOf(files, { trustSource: true });
  const reasons = verdict === 'ready' ? [] : [expect.stringMatching(/empty lists in its targets/)];
  expect(entry(NIGHTLY)).toMatchObject({ verdict, reasons });
});

test('a generated target id comes from state, and is never guessed', async () => {
  const files = { 'main.tf': rule('nightly', '') + target('a', '') };
  const trusted = (await planOf(files, { trustSource: true })).object(NIGHTLY);
  expect([trusted.verdict, trusted.spec.targets]).toEqual(['observe', undefined]);

  const state = stateOf({
    [NIGHTLY]: { name: 'nightly', arn: `${EVENTS}:rule/nightly`, event_bus_name: 'default' },
    'aws_cloudwatch_event_target.a': {
      id: 'nightly-made-up',
      target_id: 'made-up',
      rule: 'nightly',
      arn: 'a',
      input: '',
    },
  });
  expect((await planOf({ ...files, ...state })).object(NIGHTLY).spec.targets).toEqual([{ id: 'made-up', arn: 'a' }]);
});

test('discovery gives the targets exactly as the controller reads them', async () => {
  const HttpParameters = { PathParameterValues: [], HeaderParameters: {}, QueryStringParameters: { a: 'b' } };
  const EcsParameters = { TaskDefinitionArn: 'task', CapacityProviderStrategy: [{ capacityProvider: 'FARGATE' }] };
  const replies = {
    'events describe-rule --name nightly --event-bus-name default': {
      Name: 'nightly',
      Arn: `${EVENTS}:rule/nightly`,
      EventBusName: 'default',
      ScheduleExpression: 'rate(1 day)',
      State: 'ENABLED',
    },
    'events list-targets-by-rule --rule nightly --event-bus-name default': {
      Targets: [
        { Id: 'api', Arn: 'api', HttpParameters },
        { Id: 'ecs', Arn: 'cluster', EcsParameters },
      ],
    },
    [`events list-tags-for-resource --resource-arn ${EVENTS}:rule/nightly`]: { Tags: [] },
  };
  const { object } = await planOf(fixture('eventbridge', 'terraform'), { discovered: discovered(replies) });
  expect(object(NIGHTLY).verdict).toBe('ready');
  expect(
    object(NIGHTLY).spec.targets.map(({ httpParameters, ecsParameters }) => httpParameters ?? ecsParameters),
  ).toEqual([
    { pathParameterValues: [], headerParameters: {}, queryStringParameters: { a: 'b' } },
    {
      taskDefinitionARN: 'task',
      capacityProviderStrategy: [{ capacityProvider: 'FARGATE', base: 0, weight: 0 }],
      enableECSManagedTags: false,
      enableExecuteCommand: false,
    },
  ]);
});

test.each([
  [
    'a state that the controller refuses',
    rule('nightly', 'state = "ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS"'),
    /any state but/,
  ],
  [
    'an AppSync target',
    rule('nightly', '') + target('a', 'target_id = "a"\n appsync_target {\n graphql_operation = "x"\n }'),
    /AppSync/,
  ],
])('a rule with %s stays read-only', async (_, code, reason) => {
  const { entry } = await planOf({ 'main.tf': code }, { trustSource: true });
  expect(entry(NIGHTLY).reasons).toEqual([expect.stringMatching(reason)]);
});
