import { expect, test } from 'vitest';
import { ACCOUNT, plain, read } from './support.js';

const HASH = 'a'.repeat(64);
const construct = (Type, path, Properties = {}) => ({
  Type,
  Properties,
  Metadata: { 'aws:cdk:path': `Prod/Shop/${path}` },
});

const APP = {
  'cdk.json': { app: 'node app.js' },
  'cdk.out/assembly-Prod/manifest.json': {
    artifacts: {
      'Shop.assets': { type: 'cdk:asset-manifest', properties: { file: 'Shop.assets.json' } },
      Shop: {
        type: 'aws:cloudformation:stack',
        environment: `aws://${ACCOUNT}/unknown-region`,
        displayName: 'Prod/Shop (Prod-Shop)',
        properties: { templateFile: 'Shop.template.json', stackName: 'Prod-Shop', tags: { Team: 'a' } },
        metadata: { '/Prod/Shop/Bare/Default': [{ type: 'aws:cdk:logicalId', data: 'Bare1A2B' }] },
      },
    },
  },
  'cdk.out/assembly-Prod/Shop.assets.json': {
    files: {
      [HASH]: { source: { path: 'Data.nested.template.json' }, destinations: { d: { objectKey: `${HASH}.json` } } },
    },
  },
  'cdk.out/assembly-Prod/Shop.template.json': {
    Resources: {
      SiteAssets5F: construct('AWS::S3::Bucket', 'Site/Assets/Resource'),
      Bare1A2B: { Type: 'AWS::SQS::Queue' },
      Notify: construct('Custom::S3BucketNotifications', 'Site/Assets/Notifications/Resource'),
      Empty: construct('Custom::S3AutoDeleteObjects', 'Site/Assets/AutoDelete/Default'),
      CDKMetadata: construct('AWS::CDK::Metadata', 'CDKMetadata/Default'),
      Data9C: construct('AWS::CloudFormation::Stack', 'Data.NestedStack/Data.NestedStackResource', {
        TemplateURL: { 'Fn::Join': ['', ['https://s3.', { Ref: 'AWS::Region' }, `/assets/${HASH}.json`]] },
      }),
    },
  },
  'cdk.out/assembly-Prod/Data.nested.template.json': {
    Resources: { Orders7D: construct('AWS::DynamoDB::Table', 'Data/Orders/Resource') },
  },
  'cdk.out/assembly-Prod/Renamed.template.json': { Resources: { Old: { Type: 'AWS::SQS::Queue' } } },
  [`cdk.out/asset.${HASH}/template.yaml`]: 'Resources: { Bundled: { Type: "AWS::SQS::Queue" } }',
};

test('the manifest gives the stack, its environment and its tags', async () => {
  const estate = await read(APP, { region: 'eu-west-2', account: '999999999999' });
  const { environment, inheritedTags } = estate.get('Bare1A2B');
  expect(estate.deployments.map(({ stack }) => stack)).toEqual(['Prod-Shop']);
  expect([environment.account, environment.region, inheritedTags].map(plain)).toEqual([
    ACCOUNT,
    'eu-west-2',
    { Team: 'a' },
  ]);
  expect(estate.codes).toEqual(['note left-over-template']);
});

test('resources are named by construct path, in nested assets too', async () => {
  const estate = await read(APP);
  const names = ['SiteAssets5F', 'Bare1A2B', 'Data9C', 'Data9C/Orders7D'].map((address) => estate.get(address).name);
  expect(names).toEqual(['Site/Assets', 'Bare', 'Data', 'Data/Orders']);
});

test("CDK's own resources are skipped, except bucket notifications", async () => {
  const estate = await read(APP);
  expect(estate.resources.filter(({ skip }) => skip).map(({ address }) => address)).toEqual([
    'Empty',
    'CDKMetadata',
    'Data9C',
  ]);
  expect(estate.get('Empty').skip.alternative).toContain('empties the bucket');
});

test('an app without cdk.out is told to synthesize', async () => {
  const { diagnostics } = await read({ 'infra/cdk.json': { app: 'node app.js' } });
  expect(diagnostics).toMatchObject([{ code: 'cdk-not-synthesized', remedy: expect.stringContaining('cdk synth') }]);
});
