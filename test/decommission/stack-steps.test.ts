import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { prepare } from '../../src/generate.js';
import { WHERE } from '../kinds/support.js';
import { save } from '../migration/support.js';
import { project } from '../support/project.js';
import { git, hasGit } from './git.js';

const QUEUE = '  Jobs:\n    Type: AWS::SQS::Queue\n    Properties: { QueueName: jobs }\n';
const POLICIES = '    DeletionPolicy: Retain\n    UpdateReplacePolicy: Retain\n';
const RETAINED = QUEUE.replace('    Properties', `${POLICIES}    Properties`);
const FLOW = 'DeletionPolicy: Retain, UpdateReplacePolicy: Retain';

async function stepsFor(files, options = {}, directory = project(files)) {
  const { handovers } = await prepare({ directory, flat: true, ...WHERE, ...options });
  const written = (suffix: string) => handovers[0]?.files.find((file) => file.path.endsWith(suffix))?.content;
  return { directory, handovers, written, steps: handovers[0]?.steps };
}

/** Applies the patch with the command that the steps give, and returns a reader of the files. */
async function patched(files, settings: string[] = []) {
  const { directory, written, steps } = await stepsFor(files);
  const [, flags = ''] = /git apply (.*) \S+\.patch/.exec(steps) ?? [];
  git(directory, ['init', '--quiet']);
  git(directory, ['add', '.']);
  git(directory, [...settings, 'apply', ...flags.split(' '), '-'], written('.patch'));
  expect((await stepsFor(files, {}, directory)).written('.patch')).toBeUndefined();
  return { steps, patch: written('.patch'), read: (file: string) => readFileSync(path.join(directory, file), 'utf8') };
}

describe.skipIf(!hasGit)('the patch', () => {
  test.each([
    [
      'comments, and a condition that is false',
      '  # Books\n  B: # old\n    Condition: Never\n    Type: AWS::S3::Bucket # yes\n\n    # More\n    Properties: {}\n',
      `  # Books\n  B: # old\n    Condition: Never\n    Type: AWS::S3::Bucket # yes\n${POLICIES}\n    # More\n    Properties: {}\n`,
    ],
    ['no last line end', '  B:\n    Type: AWS::S3::Bucket', `  B:\n    Type: AWS::S3::Bucket\n${POLICIES.trimEnd()}`],
    ['flow style', '  B: {Type: "AWS::S3::Bucket"} # x\n', `  B: {Type: "AWS::S3::Bucket", ${FLOW}} # x\n`],
    [
      'other policies',
      '  B:\n    DeletionPolicy: Snapshot # careful\n    Type: AWS::RDS::DBCluster\n',
      '  B:\n    DeletionPolicy: Retain # careful\n    UpdateReplacePolicy: Retain\n    Type: AWS::RDS::DBCluster\n',
    ],
    [
      'policies from functions',
      '  B:\n    DeletionPolicy: !If [Never, Retain, "Delete"]\n    UpdateReplacePolicy:\n      Fn::If:\n        - Never\n        - Retain\n        - Delete\n    Type: AWS::S3::Bucket\n',
      `  B:\n${POLICIES}    Type: AWS::S3::Bucket\n`,
    ],
    [
      'an empty policy, and one that retains already',
      '  B:\n    Type: AWS::S3::Bucket\n    DeletionPolicy: RetainExceptOnCreate\n    UpdateReplacePolicy:\n',
      '  B:\n    Type: AWS::S3::Bucket\n    DeletionPolicy: RetainExceptOnCreate\n    UpdateReplacePolicy: Retain\n',
    ],
    [
      'anchors',
      '  B: &b\n    Type: AWS::S3::Bucket\n  C: *b\n  D:\n    <<: *b\n',
      `  B: &b\n    Type: AWS::S3::Bucket\n${POLICIES}  C: *b\n  D:\n${POLICIES}    <<: *b\n`,
    ],
    [
      'a loop',
      '  Fn::ForEach::L: [N, [a, b], {"B${N}": {Type: AWS::S3::Bucket}}]\n',
      `  Fn::ForEach::L: [N, [a, b], {"B\${N}": {Type: AWS::S3::Bucket, ${FLOW}}}]\n`,
    ],
    [
      'brackets that only CloudFormation takes',
      '  B: {\n  Type: AWS::S3::Bucket,\n  Properties: {}\n  }\n',
      '  B: {\n  Type: AWS::S3::Bucket,\n  DeletionPolicy: Retain,\n  UpdateReplacePolicy: Retain,\n  Properties: {}\n  }\n',
    ],
    [
      "SAM's embedded connector, which inherits nothing",
      '  B:\n    Type: AWS::SNS::Topic\n    Connectors:\n      C: {Properties: {Destination: {Id: Jobs}, Permissions: [Write]}}\n',
      `  B:\n    Type: AWS::SNS::Topic\n${POLICIES}    Connectors:\n      C: {${FLOW}, Properties: {Destination: {Id: Jobs}, Permissions: [Write]}}\n`,
    ],
  ])('changes nothing else in YAML with %s', async (_, before, after) => {
    const head = 'Transform: AWS::LanguageExtensions\nConditions:\n  Never: !Equals [a, b]\nResources:\n';
    const { read, steps } = await patched({ 'stack.yaml': head + QUEUE + before });
    expect(read('stack.yaml')).toBe(head + RETAINED + after);
    expect(steps).not.toContain('by hand');
  });

  test.each([undefined, 2, '\t'])('keeps the layout of JSON indented by %j', async (indent) => {
    const template = (policies: object) => {
      const Jobs = { Type: 'AWS::SQS::Queue', ...policies, Properties: { QueueName: 'jobs' } };
      return JSON.stringify({ Resources: { Jobs, Files: { Type: 'AWS::S3::Bucket', ...policies } } }, null, indent);
    };
    const { read } = await patched({ 'stack.json': template({}) });
    expect(read('stack.json')).toBe(template({ DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' }));
  });

  test('keeps CRLF and a byte order mark, with the setting that the guide gives', async () => {
    const onWindows = (text: string) => `\uFEFFResources:\n${text}`.replaceAll('\n', '\r\n');
    const { read } = await patched({ 'stack.yaml': onWindows(QUEUE) }, ['-c', 'core.autocrlf=true']);
    expect(read('stack.yaml')).toBe(onWindows(RETAINED));
  });

  test('goes into a nested template, and retains whole a stack that it cannot read', async () => {
    const nested = (name: string, url: string, more = '') =>
      `  ${name}:\n    Type: AWS::CloudFormation::Stack\n${more}    Properties: { TemplateURL: "${url}" }\n`;
    const parent = (more = '') =>
      `Resources:\n${nested('Own', 'sub/child.yaml')}${nested('Vendor', 'https://example.com/db.yaml', more)}`;
    const { read } = await patched({ 'parent.yaml': parent(), 'sub/child.yaml': `Resources:\n${QUEUE}` });
    expect([read('parent.yaml'), read('sub/child.yaml')]).toEqual([parent(POLICIES), `Resources:\n${RETAINED}`]);
  });

  test('edits the source, not the processed template that is read in its place', async () => {
    const Jobs = { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs' } };
    const { read, patch } = await patched({
      'stack.yaml': `Resources:\n${QUEUE}`,
      'stack.processed.json': { TemplateBody: { Resources: { Jobs } } },
    });
    expect(read('stack.yaml')).toBe(`Resources:\n${RETAINED}`);
    expect(patch).not.toContain('a/stack.processed');
  });

  test.each([
    'Resources:\n  Db: { Type: AWS::RDS::DBCluster, Properties: { MasterUserPassword: hunter2 } }\n',
    'Resources:\n  U: { Type: AWS::ElastiCache::User, Properties: { Passwords: [hunter2] } }\n',
    'Resources:\n  K: { Type: AWS::ApiGateway::ApiKey, Properties: { Value: hunter2 } }\n',
    'Resources:\n  S: { Type: AWS::SecretsManager::Secret, Properties: { SecretString: !Sub hunter2 } }\n',
    'Parameters:\n  Key: { Type: String, NoEcho: true, Default: hunter2 }\nResources:\n',
    'Parameters:\n  Key: { Type: String, NoEcho: yes, Default: hunter2 }\nResources:\n',
  ])('shows no secret', async (head) => {
    const { patch, read } = await patched({ 'stack.yaml': head + QUEUE });
    expect(patch).not.toContain('hunter2');
    expect(read('stack.yaml')).toContain(RETAINED);
  });
});

test('an edit that would change anything else is left to the user', async () => {
  const bucket =
    '  B:\n    Type: AWS::S3::Bucket\n    DeletionPolicy: &word Delete\n    Properties: { BucketName: *word }\n';
  const { written, steps } = await stepsFor({ 'stack.yaml': `Resources:\n${QUEUE}${bucket}` });
  expect(written('.patch')).toBeUndefined();
  expect(steps).toContain('by hand on `Jobs` (stack.yaml:2), `B` (stack.yaml:5)');
});

test('so is a template in UTF-16', async () => {
  const directory = project({});
  writeFileSync(path.join(directory, 'stack.yaml'), Buffer.from(`\uFEFFResources:\n${QUEUE}`, 'utf16le'));
  expect((await stepsFor({}, {}, directory)).steps).toContain('every resource of `stack.yaml`, since it is not UTF-8');
});

test('the list has every declared logical id, and each stack that was not read', async () => {
  const template = `Transform: AWS::Serverless-2016-10-31
Conditions: { Never: !Equals [a, b] }
Resources:
${RETAINED}  Ledger: { Type: AWS::DynamoDB::Table, Condition: Never }
  Database: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: "https://example.com/db.yaml" } }
  Rotator: { Type: AWS::Serverless::Application, Properties: { Location: { ApplicationId: a, SemanticVersion: b } } }
`;
  const list = (await stepsFor({ 'template.yaml': template })).written('.retain.txt');
  expect(list.match(/^\w+/gm)).toEqual(['Ledger', 'Database', 'Rotator']);
});

test('what SAM does not pass the policies on to is named', async () => {
  const template = `Transform: AWS::Serverless-2016-10-31
Resources:
${QUEUE}  Web:
    Type: AWS::Serverless::Function
    Properties: { InlineCode: x, AutoPublishAlias: live, DeploymentPreference: { Type: AllAtOnce } }
  Tools: { Type: AWS::Serverless::LayerVersion, Properties: { ContentUri: ., RetentionPolicy: Delete } }
  Graph: { Type: AWS::Serverless::GraphQLApi, Properties: { DataSources: { Lambda: { L: { FunctionArn: f } } } } }
`;
  const { steps } = await stepsFor({ 'template.yaml': template });
  expect(steps).toMatch(/`DeploymentPreference` of Web.*\n.*the layer Tools.*\n.*data sources of Graph/);
  expect(steps.match(/(?<=--allow-delete )\w+/g)).toEqual([
    'ServerlessDeploymentApplication',
    'WebDeploymentGroup',
    'CodeDeployServiceRole',
  ]);
});

test('a stack goes after those that import from it, even in an output', async () => {
  const stack = (name: string, value: string) =>
    `Resources:\n${QUEUE.replace('jobs', name)}Outputs:\n  O: { Value: ${value}, Export: { Name: ${name} } }\n`;
  const { handovers } = await stepsFor({
    'a.yaml': stack('a', 'x'),
    'b.yaml': stack('b', '!ImportValue c'),
    'c.yaml': stack('c', '!ImportValue a'),
    'd.yaml': stack('d', '{ Fn::ImportValue: !Ref AWS::StackName }'),
  });
  expect(handovers.map(({ release }) => release.root.id)).toEqual(['b.yaml', 'c.yaml', 'a.yaml', 'd.yaml']);
  expect(handovers[2].steps).toContain('only after `c.yaml` (which imports `a`), and perhaps after `d.yaml`');
});

test('CDK gets an Aspect in place of a patch, and a warning about auto-deletion', async () => {
  const Resources = {
    Files: {
      Type: 'AWS::S3::Bucket',
      Properties: { BucketName: 'files' },
      Metadata: { 'aws:cdk:path': 'S/Files/Resource' },
    },
    Empty: { Type: 'Custom::S3AutoDeleteObjects', Properties: { BucketName: { Ref: 'Files' } } },
  };
  const { written, steps } = await stepsFor({ 'S.template.json': { Resources } });
  expect(written('.patch')).toBeUndefined();
  expect(steps).toMatch(/Aspects\.of\(stack\).*`Empty`.*`aws-cdk:auto-delete-objects`/s);
});

test('Serverless Framework gets extensions, except for the id that changes at each deployment', async () => {
  const Resources = {
    Jobs: { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs' } },
    ApiGatewayDeployment1700000000000: { Type: 'AWS::ApiGateway::Deployment' },
  };
  const { written, steps } = await stepsFor({ '.serverless/cloudformation-template-update-stack.json': { Resources } });
  expect(load(written('.extensions.txt'))).toEqual({ resources: { extensions: { Jobs: load(`{${FLOW}}`) } } });
  expect(steps).toContain('`ApiGatewayDeployment1700000000000` gets a new logical id');
});

test.skipIf(!hasGit)('the command reaches a nested template above the scanned folder', async () => {
  const nested =
    '  Data:\n    Type: AWS::CloudFormation::Stack\n    Properties: { TemplateURL: ../shared/data.yaml }\n';
  const top = project({ 'app/template.yaml': `Resources:\n${nested}`, 'shared/data.yaml': `Resources:\n${QUEUE}` });
  git(top, ['init', '--quiet']);
  const { directory, written, steps } = await stepsFor({}, {}, path.join(top, 'app'));
  const [, args = '', patch = ''] = /^git (.* \S*?(ack-adoption\/\S+\.patch))$/m.exec(steps) ?? [];
  save(path.join(directory, patch), written('.patch'));
  git(directory, args.split(' '));
  expect(readFileSync(path.join(top, 'shared/data.yaml'), 'utf8')).toBe(`Resources:\n${RETAINED}`);
});

test.runIf(hasGit)("saves the deployed stack over no file of the user's, and out of git", async () => {
  const template = JSON.stringify({
    Resources: { Jobs: { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs' } } },
  });
  const { directory, steps } = await stepsFor({ 'stack.json': template }, { stack: 'shop' });
  const [commands] = /^ *mkdir -p .*?check-stack.*?$/ms.exec(steps);
  const standIns = 'bash() { echo deployed; }; ack-adopt() { cat "${@: -1}"; }';
  git(directory, ['init']);

  expect(spawnSync('bash', ['-c', `${standIns}\n${commands}`], { cwd: directory, encoding: 'utf8' }).stdout).toBe(
    'deployed\n',
  );
  expect(readFileSync(path.join(directory, 'stack.json'), 'utf8')).toBe(template);
  expect(git(directory, ['status', '--short'])).toBe('?? stack.json\n');
});
