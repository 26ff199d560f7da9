import { expect, it } from 'vitest';
import { loadCloudFormation } from '../../src/frontends/cloudformation/index.js';
import { deploy } from '../support/deployments.js';
import { plain, variables } from './support.js';

const FILES = {
  'app/main.yaml': `
Parameters:
  Env: { Type: String }
Resources:
  Alerts:
    Type: AWS::SNS::Topic
    Properties: { TopicName: !Sub 'alerts-\${Env}-\${AWS::Region}' }
  Jobs:
    Type: AWS::CloudFormation::Stack
    DependsOn: Alerts
    Properties:
      TemplateURL: queue.yaml
      Parameters: { Topic: !Ref Alerts }
Outputs:
  Topic: { Value: !Ref Alerts, Export: { Name: alerts } }
`,
  'app/queue.yaml': `
Parameters:
  Topic: { Type: String }
Resources:
  Main:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
      Tags: [{ Key: Topic, Value: !Ref Topic }]
`,
  'reader.yaml': `
Resources:
  Address:
    Type: AWS::SSM::Parameter
    Properties: { Name: address, Type: String, Value: !ImportValue alerts }
`,
};
const REGIONS = { prod: 'eu-west-1', test: 'us-east-2' };
const BOTH = Object.entries(REGIONS).map(([id, region]) => ({
  id,
  root: 'app/main.yaml',
  region,
  ...variables({ Env: id }),
}));

it('evaluates one template as two deployments', async () => {
  const estate = await deploy(loadCloudFormation, FILES, BOTH);

  expect(estate.roots).toEqual(['app/main.yaml', 'reader.yaml']);
  expect(estate.deployments).toMatchObject([
    { id: 'prod', root: 'app/main.yaml', files: ['app/main.yaml', 'app/queue.yaml'] },
    { id: 'test', root: 'app/main.yaml', files: ['app/main.yaml', 'app/queue.yaml'] },
  ]);
  expect(estate.places).toEqual([
    ['prod::Alerts', 'prod', undefined, 'eu-west-1'],
    ['prod::Jobs', 'prod', undefined, 'eu-west-1'],
    ['prod::Jobs/Main', 'prod', 'prod::Jobs', 'eu-west-1'],
    ['test::Alerts', 'test', undefined, 'us-east-2'],
    ['test::Jobs', 'test', undefined, 'us-east-2'],
    ['test::Jobs/Main', 'test', 'test::Jobs', 'us-east-2'],
  ]);
  expect(estate.units).toMatchObject([
    { id: 'prod::Jobs', deployment: 'prod', definition: 'app/queue.yaml' },
    { id: 'test::Jobs', deployment: 'test', definition: 'app/queue.yaml' },
  ]);
  for (const [id, region] of Object.entries(REGIONS)) {
    const topic = `${id}::Alerts`;
    expect(plain(estate.value(topic, 'TopicName'))).toBe(`alerts-${id}-${region}`);
    expect(estate.get(`${id}::Jobs`).dependsOn).toEqual([topic]);
    expect(estate.value(`${id}::Jobs/Main`, 'Tags').items[0].entries.get('Value').refersTo.resource).toBe(topic);
  }
  expect(estate.diagnostics).toEqual([]);
  const names = estate.objects.map(({ name }) => name);
  expect(names.sort()).toEqual(['prod-alerts', 'prod-jobs-main', 'test-alerts', 'test-jobs-main']);
});

it('imports from the deployment in the same region, though that is evaluated later', async () => {
  const reader = { id: 'reader', root: 'reader.yaml', region: REGIONS.test };
  const estate = await deploy(loadCloudFormation, FILES, [reader, ...BOTH]);
  expect(estate.value('reader::Address', 'Value').refersTo.resource).toBe('test::Alerts');
});
