import { expect, it } from 'vitest';
import { managed, manifests, stored } from '../crossplane/support.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

it('names the framework behind each root, and the command that a service lacks', async () => {
  const queue = (more = {}) => ({ Resources: { Jobs: { Type: 'AWS::SQS::Queue', ...more } } });
  const service = 'service: shop\nprovider: { name: aws }\n';
  const { call } = await connect(
    project({
      'cdk/Shop.template.json': queue({ Metadata: { 'aws:cdk:path': 'Shop/Jobs/Resource' } }),
      'native/Pulumi.yaml': 'name: n\nruntime: nodejs\n',
      'native/index.ts': 'import * as native from "@pulumi/aws-native";\nnew native.sqs.Queue("jobs", {});\n',
      'packaged/serverless.yml': service,
      'packaged/.serverless/cloudformation-template-update-stack.json': queue(),
      'python/pyproject.toml': '[project]\nname = "acme"\n',
      'python/src/acme/queues.py': 'import pulumi_aws as aws\n\ndef make():\n    aws.sqs.Queue("jobs")\n',
      'python/src/acme/stack/Pulumi.yaml': 'name: p\nruntime: python\n',
      'python/src/acme/stack/__main__.py': 'from acme.queues import make\n\nmake()\n',
      'sam/template.yaml':
        'Transform: AWS::Serverless-2016-10-31\nResources: { Front: { Type: AWS::Serverless::HttpApi } }\n',
      'unpackaged/serverless.yml': service,
    }),
  );
  const { data, text } = await call('detect_iac', { path: '.' });
  expect(
    data.roots.map(({ root, frameworks, resources }) => [root.split('/')[0], frameworks, resources]).sort(),
  ).toEqual([
    ['cdk', ['cdk'], 1],
    ['native', ['aws-native'], 1],
    ['packaged', ['serverless'], 1],
    ['python', [], 1],
    ['sam', ['sam'], 2],
  ]);
  expect(text).toMatch(/unpackaged.*serverless package/s);
});

it("asks for Crossplane's export until it has one", async () => {
  const bucket = managed('s3/Bucket', 'logs');
  const detect = async (more = {}) =>
    (await connect(project({ 'bucket.yaml': manifests(bucket), ...more }))).call('detect_iac', { path: '.' });
  const alone = await detect();
  expect(alone.data.roots).toMatchObject([{ flavour: 'crossplane', resources: 1, hasState: false }]);
  expect(alone.text).toContain('kubectl get managed');
  const both = await detect({ 'managed.json': { kind: 'List', apiVersion: 'v1', items: [stored(bucket, 'logs')] } });
  expect(both.data.roots).toMatchObject([{ flavour: 'crossplane', resources: 1, hasState: true }]);
  expect(both.text).not.toContain('kubectl');
});
