import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compareWithTransform } from './sam-comparison.js';
import { ACCOUNT, plain, REGION, read, saved } from './support.js';

const SETTINGS = { region: REGION, account: ACCOUNT };
const fixture = (file) => readFileSync(new URL(`fixtures/${file}`, import.meta.url), 'utf8');
const sam = (resources) => `Transform: AWS::Serverless-2016-10-31\nResources:\n${resources}`;
const lambda = (properties) => `{ Type: "AWS::Serverless::Function", Properties: { CodeUri: ., ${properties} } }`;

describe("the expansion agrees with AWS's transform, as scripts/cloudformation-sam-answers.py recorded it", () => {
  test.each([
    ['functions.yaml', ['Web.Code', 'WebAliasblueDgreen.FunctionVersion']],
    ['state-machines.yaml', ['Refund.DefinitionS3Location']],
  ])('%s', async (file, withheld) => {
    const ours = await read(fixture(`sam/${file}`), SETTINGS);
    const theirs = await read({ 'stack.json': fixture(`sam-answers/${file}.json`) }, SETTINGS);
    const result = compareWithTransform(ours.resources, theirs.resources);
    expect(result).toMatchObject({ differences: [], missing: [], withheld });
    expect(result.agreed.length).toBeGreaterThan(10);
    expect(new Set(ours.codes)).toEqual(new Set(['warning unexpanded-macro']));
  });
});

test('a generated resource says where it came from, and is retained with its function', async () => {
  const estate = await read(fixture('sam/functions.yaml'), SETTINGS);
  expect(estate.get('Worker')).toMatchObject({
    type: 'AWS::Lambda::Function',
    declaredType: 'AWS::Serverless::Function',
  });
  expect(estate.get('WorkerRole').stackEntry).toMatchObject({ generatedBy: 'Worker', retained: true });
  expect(estate.get('WorkerJobs').at.line).toBe(fixture('sam/functions.yaml').split('Jobs:')[0].split('\n').length);
});

test('a policy that cannot be known exactly is an unknown item, never a missing one', async () => {
  const events = 'Events: { E: { Type: MQ, Properties: { Broker: b } } }';
  const estate = await read(sam(`  F: ${lambda(`Policies: [BrandNew, { NewTemplate: {} }], ${events}`)}`), SETTINGS);
  expect(estate.properties('FRole')).toMatchObject({
    ManagedPolicyArns: [expect.stringContaining('AWSLambdaBasicExecutionRole'), '<lookup>'],
    Policies: [{ PolicyName: 'FRolePolicy1', PolicyDocument: '<unsupported>' }, '<unsupported>'],
  });
});

test('an application is a nested stack', async () => {
  const estate = await read({
    'template.yaml': sam('  App: { Type: "AWS::Serverless::Application", Properties: { Location: app/t.yaml } }'),
    'app/t.yaml': sam('  Table: { Type: "AWS::Serverless::SimpleTable" }'),
  });
  expect(estate.units.map(({ address }) => address)).toEqual(['App']);
  expect(plain(estate.get('App/Table').inheritedTags)).toEqual({ 'lambda:createdBy': 'SAM' });
});

test("a layer's reference leads to the deployed layer", async () => {
  const row = {
    LogicalResourceId: 'L0123456789',
    ResourceType: 'AWS::Lambda::LayerVersion',
    PhysicalResourceId: 'arn',
  };
  const discovery = saved({ 'cloudformation list-stack-resources --stack-name s': { StackResourceSummaries: [row] } });
  const template = sam(`  F: ${lambda('Layers: [!Ref L]')}\n  L: { Type: "AWS::Serverless::LayerVersion" }`);
  expect((await read(template, { stack: 's' }, discovery)).properties('F').Layers).toEqual(['<L0123456789.Ref>']);
});

describe('what is not expanded', () => {
  const CONNECTOR = sam('  Link: { Type: "AWS::Serverless::Connector" }');

  test('is skipped with the command that fetches the processed template', async () => {
    const estate = await read(CONNECTOR, { stack: 'shop' });
    expect(estate.get('Link').skip.alternative).toMatch(
      /aws cloudformation get-template --stack-name shop --template-stage Processed.*stack\.processed\.json/,
    );
    expect(estate.deployments[0].incomplete).toHaveLength(1);
  });

  test('is replaced by that template', async () => {
    const processed = { TemplateBody: { Resources: { LinkPolicy: { Type: 'AWS::IAM::ManagedPolicy' } } } };
    const estate = await read({ 'stack.yaml': CONNECTOR, 'stack.processed.json': processed });
    expect([estate.addresses, estate.deployments[0].incomplete]).toEqual([['LinkPolicy'], []]);
  });

  test('casts doubt on every resource, if it is a macro over the whole template', async () => {
    const estate = await read('Transform: Count\nResources: { Q: { Type: "AWS::SQS::Queue", Count: 3 } }');
    expect(estate.get('Q').doubts).toContain('the macro Count may have changed it');
    expect(estate.deployments[0].incomplete).toEqual(['the macro Count (stack.yaml:1) is not expanded']);
  });
});
