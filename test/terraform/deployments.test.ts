import { expect, it } from 'vitest';
import { loadTerraform } from '../../src/frontends/terraform/index.js';
import { deploy } from '../support/deployments.js';
import { plain, state } from './support.js';

const FILES = {
  'app/main.tf': `
variable "env" {}
variable "team" {}
resource "aws_sns_topic" "alerts" { name = "\${var.team}-\${var.env}-\${file("suffix.txt")}" }
module "jobs" {
  source     = "../queue"
  name       = "jobs-\${var.env}"
  topic      = aws_sns_topic.alerts.arn
  depends_on = [aws_sns_topic.alerts]
}`,
  'app/suffix.txt': 'alerts',
  'app/terraform.tfvars': 'team = "shop"',
  'queue/main.tf': `
variable "name" {}
variable "topic" {}
resource "aws_sqs_queue" "main" {
  name = var.name
  tags = { Topic = var.topic }
}`,
  'prod.json': state(
    ['aws_sns_topic.alerts', { name: 'shop-prod-alerts', arn: 'arn:aws:sns:eu-west-1:123456789012:shop-prod-alerts' }],
    ['module.jobs.aws_sqs_queue.main', { name: 'jobs-prod' }],
    ['aws_sqs_queue.old', { name: 'old' }],
  ),
  'test.json': state(
    ['aws_sns_topic.alerts', { name: 'shop-test-alerts', arn: 'arn:aws:sns:us-east-2:123456789012:shop-test-alerts' }],
    ['module.jobs.aws_sqs_queue.main', { name: 'jobs-test' }],
  ),
};

function deployment(id, region, state) {
  return { id, root: 'app', region, state, variables: [{ name: 'env', value: id }] };
}

it('evaluates one root as two deployments', async () => {
  const regions = { prod: 'eu-west-1', test: 'us-east-2' };
  const both = Object.entries(regions).map(([id, region]) => deployment(id, region, `${id}.json`));
  const estate = await deploy(loadTerraform, FILES, both);

  expect(estate.roots).toEqual(['app']);
  expect(estate.deployments).toMatchObject([
    { id: 'prod', root: 'app', stateFiles: ['prod.json'] },
    { id: 'test', root: 'app', stateFiles: ['test.json'] },
  ]);
  expect(estate.places).toEqual([
    ['prod::aws_sns_topic.alerts', 'prod', undefined, 'eu-west-1'],
    ['prod::module.jobs.aws_sqs_queue.main', 'prod', 'prod::module.jobs', 'eu-west-1'],
    ['prod::aws_sqs_queue.old', 'prod', undefined, 'eu-west-1'],
    ['test::aws_sns_topic.alerts', 'test', undefined, 'us-east-2'],
    ['test::module.jobs.aws_sqs_queue.main', 'test', 'test::module.jobs', 'us-east-2'],
  ]);
  expect(estate.units).toMatchObject([
    { id: 'prod::module.jobs', deployment: 'prod', definition: 'queue' },
    { id: 'test::module.jobs', deployment: 'test', definition: 'queue' },
  ]);
  for (const [id, region] of Object.entries(regions)) {
    const [topic, queue] = [`${id}::aws_sns_topic.alerts`, `${id}::module.jobs.aws_sqs_queue.main`];
    expect(plain(estate.value(topic, 'name'))).toBe(`shop-${id}-alerts`);
    expect(estate.get(queue).dependsOn).toEqual([topic]);
    expect(estate.value(queue, 'tags').entries.get('Topic')).toMatchObject({
      value: `arn:aws:sns:${region}:123456789012:shop-${id}-alerts`,
      refersTo: { resource: topic },
    });
  }
  expect(estate.diagnostics).toMatchObject([{ code: 'only-in-state', subject: 'prod::aws_sqs_queue.old' }]);
  expect(estate.objects.map(({ name }) => name).sort()).toEqual([
    'old',
    'prod-alerts',
    'prod-jobs-main',
    'test-alerts',
    'test-jobs-main',
  ]);
});

it('keeps what one deployment claims in a state from another that reads the same file', async () => {
  const files = { ...FILES, 'other/main.tf': 'resource "aws_sqs_queue" "old" {}' };
  const other = { id: 'other', root: 'other', state: 'prod.json' };
  const estate = await deploy(loadTerraform, files, [other, deployment('prod', 'eu-west-1', 'prod.json')]);
  expect(estate.get('prod::aws_sqs_queue.old').doubts).toEqual(['it is in the state but not in the source']);
});
