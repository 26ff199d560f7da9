import { expect, it, vi } from 'vitest';
import { readDeployments } from '../../src/deployments/index.js';
import { loadPulumi } from '../../src/frontends/pulumi/index.js';
import { deploy } from '../support/deployments.js';
import { frontendInput, project } from '../support/project.js';
import { shown, typescript } from './support.js';

const FILES = typescript(
  `
class Jobs extends pulumi.ComponentResource {
  constructor(name, args) {
    super("shop:index:Jobs", name);
    new aws.sqs.Queue("main", { name: "jobs", tags: { Topic: args.topic } }, { parent: this });
  }
}
const config = new pulumi.Config();
const alerts = new aws.sns.Topic("alerts", { name: \`\${config.require("team")}-\${config.require("env")}\` });
new Jobs("jobs", { topic: alerts.arn });
new aws.sqs.Queue("late", { name: "late" }, { dependsOn: [alerts] });`,
  { 'Pulumi.prod.yaml': 'config: { team: shop }', 'Pulumi.test.yaml': 'config: { team: lab }' },
);

it('evaluates one project as two deployments', async () => {
  const both = Object.entries({ prod: 'eu-west-1', test: 'us-east-2' }).map(([id, region]) => ({
    id,
    root: 'Pulumi.yaml',
    stack: id,
    region,
    variables: [{ name: 'env', value: id }],
  }));
  const estate = await deploy(loadPulumi, FILES, both);

  expect(estate.roots).toEqual(['Pulumi.yaml']);
  expect(estate.deployments).toMatchObject([
    { id: 'prod', root: 'Pulumi.yaml', files: ['Pulumi.yaml', 'index.ts', 'Pulumi.prod.yaml'] },
    { id: 'test', root: 'Pulumi.yaml', files: ['Pulumi.yaml', 'index.ts', 'Pulumi.test.yaml'] },
  ]);
  expect(estate.places).toEqual([
    ['prod::aws:sns/topic:Topic::alerts', 'prod', undefined, 'eu-west-1'],
    ['prod::Jobs::jobs/aws:sqs/queue:Queue::main', 'prod', 'prod::Jobs::jobs', 'eu-west-1'],
    ['prod::aws:sqs/queue:Queue::late', 'prod', undefined, 'eu-west-1'],
    ['test::aws:sns/topic:Topic::alerts', 'test', undefined, 'us-east-2'],
    ['test::Jobs::jobs/aws:sqs/queue:Queue::main', 'test', 'test::Jobs::jobs', 'us-east-2'],
    ['test::aws:sqs/queue:Queue::late', 'test', undefined, 'us-east-2'],
  ]);
  expect(estate.units.map(({ deployment }) => deployment)).toEqual(['prod', 'test']);
  for (const [id, name] of Object.entries({ prod: 'shop-prod', test: 'lab-test' })) {
    const [topic, main, late] = estate.resources.filter(({ deployment }) => deployment === id);
    expect(shown(estate.value(topic.id, 'name'))).toBe(name);
    expect(estate.value(main.id, 'tags').entries.get('Topic').refersTo.resource).toBe(topic.id);
    expect(late.dependsOn).toEqual([topic.id]);
  }
  expect(estate.diagnostics).toEqual([]);
  expect(estate.objects.map(({ name }) => name).sort()).toEqual([
    'prod-alerts',
    'prod-jobs-main',
    'prod-late',
    'test-alerts',
    'test-jobs-main',
    'test-late',
  ]);
});

it('interprets a project once, though a program outside it might have been its import', async () => {
  const inFolder = Object.entries(FILES).map(([file, text]) => [`app/${file}`, text]);
  const stray = 'import * as aws from "@pulumi/aws";\nnew aws.sqs.Queue("stray");';
  const input = frontendInput(project({ ...Object.fromEntries(inFolder), 'tools/stray.ts': stray }));
  const readText = vi.spyOn(input.workspace, 'readText');

  const { deployments } = await readDeployments([loadPulumi], input);
  expect(deployments.map(({ id }) => id)).toEqual(['app/Pulumi.yaml', 'tools/stray.ts']);
  expect(readText.mock.calls.filter(([file]) => file === 'app/index.ts')).toHaveLength(1);
});
