import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compareWithTransform, digestsOf } from './sam-comparison.js';
import { ACCOUNT, plain, REGION, read, saved, variables } from './support.js';

const SETTINGS = { region: REGION, account: ACCOUNT };
const fixture = (file) => readFileSync(new URL(`fixtures/${file}`, import.meta.url), 'utf8');
const sam = (resources) => `Transform: AWS::Serverless-2016-10-31\nResources:\n${resources}`;
const lambda = (properties) => `{ Type: "AWS::Serverless::Function", Properties: { CodeUri: ., ${properties} } }`;

describe("the expansion agrees with AWS's transform, as scripts/cloudformation-sam-answers.py recorded it", () => {
  test.each([
    ['functions.yaml', ['Web.Code', 'WebAliasblueDgreen.FunctionVersion']],
    ['state-machines.yaml', ['Refund.DefinitionS3Location']],
    ['apis.yaml', []],
    ['connectors.yaml', []],
  ])('%s', async (file, withheld) => {
    const answer = fixture(`sam-answers/${file}.json`);
    const deployed = [{ ...SETTINGS, stack: 's' }, digestsOf(JSON.parse(answer), 's')] as const;
    const ours = await read(fixture(`sam/${file}`), ...deployed);
    const theirs = await read({ 'stack.json': answer }, ...deployed);
    const result = compareWithTransform(ours.resources, theirs.resources);
    expect(result).toMatchObject({ differences: [], missing: [] });
    expect(result.withheld.filter((place) => !/\.Body$|Deployment\w{10}\.Description$/.test(place))).toEqual(withheld);
    for (const address of result.agreed) {
      expect([address, ours.get(address).stackEntry.retained]).toEqual([
        address,
        theirs.get(address).stackEntry.retained,
      ]);
    }
    expect(result.agreed.length).toBeGreaterThan(10);
    expect(ours.codes.filter((code) => !/unexpanded-macro|condition-false/.test(code))).toEqual([]);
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

test("without the deployed stack, an API's deployment and a layer have no logical id, and are reported", async () => {
  const estate = await read(fixture('sam/apis.yaml'), SETTINGS);
  expect(estate.properties('ServerlessRestApiProdStage')).toMatchObject({ DeploymentId: '<unsupported>' });
  expect(estate.addresses.filter((address) => address.includes('Deployment'))).toEqual([]);
  expect(estate.get('Libraries').skip.reason).toContain('not expanded');
  expect(estate.deployments[0].incomplete).toEqual([]);
});

test('the implicit API exists only if one of its functions does', async () => {
  const estate = await read(fixture('sam/apis.yaml'), { ...SETTINGS, ...variables({ Env: 'dev' }) });
  expect(estate.addresses.filter((address) => /^Serverless(Rest|Http)Api/.test(address))).toEqual([]);
});

describe('what is not expanded', () => {
  test.each([
    ['a role that the function is given as text', 'Role: "arn:aws:iam::1:role/r"', '[Read]'],
    ['a permission that the profile lacks', 'Handler: h', '[Delete]'],
  ])('a connector with %s', async (_, property, permissions) => {
    const connector = `{ Properties: { Destination: { Id: B }, Permissions: ${permissions} } }`;
    const worker = `{ Type: "AWS::Serverless::Function", Properties: { ${property} }, Connectors: { C: ${connector} } }`;
    const estate = await read(sam(`  F: ${worker}\n  B: { Type: "AWS::S3::Bucket" }`));
    expect(estate.deployments[0].incomplete).toEqual([expect.stringContaining('FC (AWS::Serverless::Connector)')]);
  });

  test('a usage plan that a conditional API shares', async () => {
    const api = (more: string) =>
      `{ Type: "AWS::Serverless::Api", ${more} Properties: { StageName: s, Auth: { UsagePlan: { CreateUsagePlan: SHARED } } } }`;
    const apis = sam(`  A: ${api('')}\n  B: ${api('Condition: Always,')}\n  C: ${api('')}`);
    const estate = await read(`${apis}\nConditions: { Always: !Equals [a, a] }`);
    expect(estate.addresses.filter((address) => address.startsWith('Serverless'))).toEqual([]);
    expect(estate.deployments[0].incomplete).toContainEqual(expect.stringContaining('the usage plan of B'));
  });

  test('a domain whose name is not known', async () => {
    const api =
      '{ Type: "AWS::Serverless::HttpApi", Properties: { Domain: { DomainName: !Sub "${AWS::StackName}.x" } } }';
    const estate = await read(sam(`  Front: ${api}`));
    expect(estate.deployments[0].incomplete).toEqual([expect.stringContaining('the custom domain of Front')]);
  });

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
