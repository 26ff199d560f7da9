import { prove } from '../harness/prove.js';

const LOG_GROUP = 'arn:aws:logs:eu-west-1:123456789012:log-group:rules:*';
const BY_CLI = "moto's CloudFormation passes over a workspace, so the CLI makes it.";

prove({
  name: 'a workspace and its rules',
  folder: 'test/kinds/fixtures/prometheusservice/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});

prove({
  name: 'a workspace and its logging',
  folder: 'test/lab/proof/fixtures/prometheus-logging',
  flavour: 'cloudformation',
  async setUp({ aws }) {
    // Its list of resources would say that there is no workspace.
    await aws('cloudformation', 'delete-stack', '--stack-name', 'proof');
    const { workspaceId } = await aws<{ workspaceId: string }>('amp', 'create-workspace', '--alias', 'metrics');
    await aws('amp', 'create-logging-configuration', '--workspace-id', workspaceId, '--log-group-arn', LOG_GROUP);
  },
  uncheckedIds: { Metrics: BY_CLI, 'Metrics.LoggingConfiguration': BY_CLI },
  runs: [{ evidence: 'discovery' }],
});
