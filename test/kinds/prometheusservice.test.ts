import { expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { terraformOf } from './deployed.js';
import { fixture, heldFor, planOf, READY, stateOf } from './support.js';

const ARN = 'arn:aws:aps:eu-west-1:123456789012';
const RULES = 'groups: [] # geändert\n';
const ALERTS = 'alertmanager_config: |\n  route: { receiver: ops }\n  receivers: [{ name: ops }]\n';
const LOGS = 'arn:aws:logs:eu-west-1:123456789012:log-group:rules:*';
const base64 = (text: string) => Buffer.from(text).toString('base64');

function workspace(id: string, alias: string, statusCode = 'ACTIVE') {
  const [of, status] = [`--workspace-id ${id}`, { statusCode }];
  return {
    [`amp describe-workspace ${of}`]: {
      workspace: { workspaceId: id, alias, arn: `${ARN}:workspace/${id}`, tags: { Team: 'ops' } },
    },
    [`amp list-rule-groups-namespaces ${of}`]: { ruleGroupsNamespaces: [{ name: 'uptime' }] },
    [`amp describe-rule-groups-namespace ${of} --name uptime`]: {
      ruleGroupsNamespace: {
        name: 'uptime',
        arn: `${ARN}:rulegroupsnamespace/${id}/uptime`,
        data: base64(RULES),
        status,
      },
    },
    [`amp describe-alert-manager-definition ${of}`]: { alertManagerDefinition: { data: base64(ALERTS), status } },
    [`amp describe-logging-configuration ${of}`]: { loggingConfiguration: { logGroupArn: LOGS, status } },
  };
}

const inAws = (alias: string, statusCode?: string) => ({
  discovered: discovered({
    'amp list-workspaces': { workspaces: [{ workspaceId: 'ws-1' }, { workspaceId: 'ws-2' }] },
    ...workspace('ws-1', 'other'),
    ...workspace('ws-2', alias, statusCode),
  }),
});

const TWINS = {
  'aws_prometheus_workspace.metrics': 'Metrics',
  'aws_prometheus_rule_group_namespace.uptime': 'Uptime',
  'aws_prometheus_alert_manager_definition.alerts': 'Metrics.AlertManagerDefinition',
};

it('finds the workspace by its alias, and the rest in it, in both dialects', async () => {
  const terraform = await planOf(terraformOf('prometheusservice'), inAws('metrics'));
  const stack = await planOf(fixture('prometheusservice', 'cloudformation'), inAws('metrics'));
  expect([...terraform.unrecognised, ...stack.unrecognised]).toEqual([]);
  for (const [address, logicalId] of Object.entries(TWINS)) {
    expect([terraform.entry(address), stack.entry(logicalId)], address).toMatchObject([READY, READY]);
    expect(stack.object(logicalId).spec).toEqual(terraform.object(address).spec);
  }
  expect(stack.object('Uptime').spec).toEqual({ name: 'uptime', workspaceID: 'ws-2', configuration: RULES });
  expect(stack.object('Metrics.AlertManagerDefinition')).toMatchObject({ spec: { configuration: ALERTS }, drift: [] });
  expect(stack.object('Metrics.LoggingConfiguration')).toMatchObject({
    ...READY,
    spec: { workspaceID: 'ws-2', logGroupARN: LOGS },
  });
});

it("does not take another workspace's rules for its own", async () => {
  const { entry } = await planOf(terraformOf('prometheusservice'), inAws('renamed'));
  expect(Object.keys(TWINS).map((address) => entry(address).verdict)).toEqual(Array(3).fill('needs-discovery'));
});

it('holds a file that AWS refused', async () => {
  const { entry } = await planOf(terraformOf('prometheusservice'), inAws('metrics', 'UPDATE_FAILED'));
  expect(entry('aws_prometheus_rule_group_namespace.uptime')).toMatchObject(heldFor('UPDATE_FAILED'));
  expect(entry('aws_prometheus_alert_manager_definition.alerts')).toMatchObject(heldFor('UPDATE_FAILED'));
});

it("takes a workspace's id from state, and reports its logging block", async () => {
  const address = 'aws_prometheus_workspace.metrics';
  const { entry, object } = await planOf({
    'main.tf': `resource "aws_prometheus_workspace" "metrics" {\nlogging_configuration { log_group_arn = "${LOGS}" }\n}`,
    ...stateOf({ [address]: { id: 'ws-2', alias: '', tags_all: {} } }),
  });
  expect(entry(address)).toMatchObject({
    ...READY,
    leftovers: [
      {
        attribute: 'logging_configuration',
        is: 'noField',
        reason: expect.stringContaining('Kind LoggingConfiguration'),
      },
    ],
  });
  expect(object(address).facts.get('id')).toBe('ws-2');
});

it("writes AWS's bytes where the source has the same JSON with other whitespace", async () => {
  const address = 'aws_prometheus_alert_manager_definition.alerts';
  const stored = '{"alertmanager_config":"route: {}"}';
  const definition = JSON.stringify(stored.replace(':', ': '));
  const { object } = await planOf(
    {
      'main.tf': `resource "aws_prometheus_alert_manager_definition" "alerts" {\nworkspace_id = "ws-2"\ndefinition = ${definition}\n}`,
    },
    {
      discovered: discovered({
        'amp describe-alert-manager-definition --workspace-id ws-2': {
          alertManagerDefinition: { data: base64(stored), status: { statusCode: 'ACTIVE' } },
        },
      }),
    },
  );
  expect(object(address)).toMatchObject({ ...READY, spec: { configuration: stored } });
});
