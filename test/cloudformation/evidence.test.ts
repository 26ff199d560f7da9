import { describe, expect, test } from 'vitest';
import { ACCOUNT, plain, REGION, read, saved, variables } from './support.js';

const TEMPLATE = `
Parameters:
  Env: { Type: String, Default: dev }
  Key: { Type: String, NoEcho: true }
Conditions: { HasKey: !Not [!Equals [!Ref Key, ""]] }
Resources:
  Jobs: { Type: AWS::SQS::Queue, Properties: { QueueName: !Sub "\${AWS::StackName}-\${Env}", KmsMasterKeyId: !Ref Key } }
  Keyed: { Type: AWS::SNS::Topic, Condition: HasKey }
`;
const JOBS = { Jobs: 'AWS::SQS::Queue' };

const arn = (name) => `arn:aws:cloudformation:${REGION}:${ACCOUNT}:stack/${name}/0`;
const pairs = (object, key, value) => Object.entries(object).map(([k, v]) => ({ [key]: k, [value]: v }));
const parameters = (values) => pairs(values, 'ParameterKey', 'ParameterValue');
const description = (name, values = {}, tags = {}) => ({
  StackName: name,
  StackId: arn(name),
  Parameters: parameters(values),
  Tags: pairs(tags, 'Key', 'Value'),
});
const rows = (types) =>
  Object.entries(types).map(([id, type]) => ({
    LogicalResourceId: id,
    ResourceType: type,
    PhysicalResourceId: type === 'AWS::CloudFormation::Stack' ? arn(`shop-${id}`) : `id-${id}`,
  }));
const listing = (name, types, more = {}) => ({
  [`cloudformation list-stack-resources --stack-name ${name}`]: { StackResourceSummaries: rows(types), ...more },
});

describe('parameter files', () => {
  test.each([
    ['the AWS CLI', parameters({ Env: 'prod' })],
    ['cloudformation deploy', ['Env=prod']],
    ['CodePipeline', { Parameters: { Env: 'prod' } }],
    ['--cli-input-json', { Parameters: parameters({ Env: 'prod' }) }],
    ['describe-stacks', { Stacks: [description('other', { Env: 'x' }), description('shop', { Env: 'prod' })] }],
  ])('in the shape of %s', async (_shape, content) => {
    const estate = await read({ 't.yaml': TEMPLATE, 'p.json': content }, { parameterFiles: ['p.json'], stack: 'shop' });
    expect(estate.properties('Jobs').QueueName).toBe('shop-prod');
  });

  test('describe-stacks gives the name, tags and environment too, and **** is no value', async () => {
    const content = { Stacks: [description('shop', { Env: 'prod', Key: '****' }, { Team: 'a' })] };
    const estate = await read({ 't.yaml': TEMPLATE, 'p.json': content }, { parameterFiles: ['p.json'] });
    const { inheritedTags, environment, stackEntry } = estate.get('Jobs');
    expect(estate.properties('Jobs')).toEqual({ QueueName: 'shop-prod', KmsMasterKeyId: '<input>' });
    expect([plain(inheritedTags), plain(environment.region), stackEntry.stack]).toEqual([
      { Team: 'a' },
      REGION,
      'shop',
    ]);
  });

  test('--var outranks a file, and UsePreviousValue hides the default', async () => {
    const files = { 't.yaml': TEMPLATE, 'p.json': [{ ParameterKey: 'Env', UsePreviousValue: true }] };
    const settings = { parameterFiles: ['p.json'], stack: 's' };
    expect((await read(files, settings)).properties('Jobs').QueueName).toBe('<input>');
    expect((await read(files, { ...settings, ...variables({ Env: 'v' }) })).properties('Jobs').QueueName).toBe('s-v');
  });

  test('one of another shape is an error, and the template is still read', async () => {
    const estate = await read({ 't.yaml': TEMPLATE, 'p.json': { Env: 'prod' } }, { parameterFiles: ['p.json'] });
    expect([estate.codes, estate.addresses]).toEqual([['error invalid-parameters'], ['Jobs', 'Keyed']]);
  });
});

describe('saved stacks', () => {
  test('give physical ids, outrank every declared parameter, and settle conditions', async () => {
    const discovery = saved({
      'cloudformation describe-stacks': { Stacks: [description('shop', { Env: 'prod' })] },
      ...listing('shop', { ...JOBS, Keyed: 'AWS::SNS::Topic' }),
    });
    const estate = await read(TEMPLATE, variables({ Env: 'given' }), discovery);
    expect(estate.deployments[0].stack).toBe('shop');
    expect(estate.properties('Jobs').QueueName).toBe('shop-prod');
    expect(estate.resources.map(({ physicalId, exists }) => [physicalId, plain(exists)])).toEqual([
      ['id-Jobs', true],
      ['id-Keyed', true],
    ]);
  });

  test('describe-stack-resources names its stack itself', async () => {
    const StackResources = rows(JOBS).map((row) => ({ ...row, StackId: arn('shop') }));
    const discovery = saved({ 'cloudformation describe-stack-resources --physical-resource-id x': { StackResources } });
    const estate = await read(TEMPLATE, {}, discovery);
    expect(estate.resources.map(({ address, physicalId }) => [address, physicalId])).toEqual([['Jobs', 'id-Jobs']]);
  });

  test('what only one side has is kept, and marked', async () => {
    const estate = await read(TEMPLATE, { stack: 'shop' }, saved(listing('shop', { Extra: 'AWS::S3::Bucket' })));
    expect(estate.get('Jobs').exists.why.message).toBe('the deployed stack shop has no AWS::SQS::Queue called Jobs');
    expect(estate.get('Extra')).toMatchObject({ type: 'AWS::S3::Bucket', physicalId: 'id-Extra' });
    expect(estate.get('Extra').attributes).toBeUndefined();
  });

  test('a row that cannot be read leaves in doubt what the others lack', async () => {
    const replies = listing('shop', { Extra: 'AWS::S3::Bucket' });
    Object.values(replies)[0].StackResourceSummaries.push({});
    const estate = await read(TEMPLATE, { stack: 'shop' }, saved(replies));
    expect([plain(estate.get('Jobs').exists), plain(estate.get('Keyed').exists)]).toEqual(['<lookup>', '<input>']);
  });

  test('a first page proves no absence', async () => {
    const discovery = saved(listing('shop', { Extra: 'AWS::S3::Bucket' }, { NextToken: 'more' }));
    const estate = await read(TEMPLATE, { stack: 'shop' }, discovery);
    expect([plain(estate.get('Jobs').exists), plain(estate.get('Keyed').exists)]).toEqual([true, '<input>']);
  });

  test.each([
    ['two stacks fit', { 't.yaml': TEMPLATE }, { ...listing('dev', JOBS), ...listing('prod', JOBS) }, /dev.*prod/],
    ['two templates fit', { 'a.yaml': TEMPLATE, 'b.yaml': TEMPLATE }, listing('prod', JOBS), /a\.yaml, b\.yaml/],
  ])('nothing is picked when %s', async (_when, files, replies, message) => {
    const estate = await read(files, {}, saved(replies));
    expect(estate.diagnostics).toMatchObject([{ code: 'ambiguous-stack', message: expect.stringMatching(message) }]);
    expect(estate.resources.filter(({ physicalId }) => physicalId)).toEqual([]);
  });

  test.each([
    ['with other types', { Jobs: 'AWS::SNS::Topic' }, {}],
    ['with more resources', { ...JOBS, Extra: 'AWS::S3::Bucket' }, {}],
    ['in another region', JOBS, { region: 'us-east-1' }],
  ])('a stack %s does not fit', async (_how, types, settings) => {
    expect((await read(TEMPLATE, settings, saved(listing('shop', types)))).deployments[0].stack).toBeUndefined();
  });

  test('one --stack for several templates goes to none, unless evidence shows whose it is', async () => {
    const files = { 'a.yaml': TEMPLATE, 'b.yaml': 'Resources: { T: { Type: "AWS::SNS::Topic" } }' };
    const blind = await read(files, { stack: 'shop' });
    expect([blind.deployments.map(({ stack }) => stack), blind.codes]).toEqual([
      [undefined, undefined],
      ['warning ambiguous-stack'],
    ]);
    const informed = await read(files, { stack: 'shop' }, saved(listing('shop', JOBS)));
    expect(informed.deployments.map(({ stack }) => stack)).toEqual(['shop', undefined]);
  });

  test('nested stacks are followed by their physical id, with or without their template', async () => {
    const nested = (url) =>
      `{ Type: "AWS::CloudFormation::Stack", Properties: { TemplateURL: ${url}, Tags: [{ Key: Own, Value: b }] } }`;
    const discovery = saved({
      'cloudformation describe-stacks --stack-name shop': { Stacks: [description('shop', {}, { Team: 'a' })] },
      ...listing('shop', { Local: 'AWS::CloudFormation::Stack', Remote: 'AWS::CloudFormation::Stack' }),
      ...listing(arn('shop-Local'), JOBS),
      ...listing(arn('shop-Remote'), { Logs: 'AWS::S3::Bucket' }),
    });
    const files = {
      'main.yaml': `Resources: { Local: ${nested('t.yaml')}, Remote: ${nested('gone.yaml')} }`,
      't.yaml': TEMPLATE,
    };
    const estate = await read(files, {}, discovery);
    expect(estate.addresses).toEqual(['Local', 'Local/Jobs', 'Remote', 'Remote/Logs']);
    expect(estate.get('Local/Jobs')).toMatchObject({ physicalId: 'id-Jobs', stackEntry: { stack: arn('shop-Local') } });
    expect(estate.properties('Local/Jobs').QueueName).toBe('shop-Local-dev');
    expect(plain(estate.get('Local/Jobs').inheritedTags)).toEqual({ Team: 'a', Own: 'b' });
  });
});

describe('samconfig', () => {
  const deployment = (name) => `[${name}.deploy.parameters]
stack_name = "${name}"
region = "us-east-2"
parameter_overrides = "Env=\\"two words\\" Other=x"
`;

  test('gives the name, region and parameters of its one deployment', async () => {
    const estate = await read({ 'template.yaml': TEMPLATE, 'samconfig.toml': deployment('default') });
    expect(estate.properties('Jobs').QueueName).toBe('default-two words');
    expect(plain(estate.get('Jobs').environment.region)).toBe('us-east-2');
  });

  test('with several, none is used unless --stack names it', async () => {
    const files = { 'template.yaml': TEMPLATE, 'samconfig.toml': deployment('dev') + deployment('prod') };
    const estate = await read(files);
    expect([estate.deployments[0].stack, estate.codes]).toEqual([undefined, ['warning ambiguous-stack']]);
    expect((await read(files, { stack: 'prod' })).properties('Jobs').QueueName).toBe('prod-two words');
  });

  test('says nothing about another stack, or against --region', async () => {
    const files = { 'template.yaml': TEMPLATE, 'samconfig.toml': deployment('dev') };
    expect((await read(files, { stack: 'prod' })).properties('Jobs').QueueName).toBe('prod-dev');
    expect(plain((await read(files, { region: REGION })).get('Jobs').environment.region)).toBe(REGION);
  });
});
