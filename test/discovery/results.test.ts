import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compile } from '../../src/compile.js';
import { UsageError } from '../../src/model/diagnostic.js';
import { planOf } from '../kinds/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const TEMPLATE = {
  'app.json': {
    Parameters: { About: { Type: 'String' } },
    Resources: {
      Web: {
        Type: 'AWS::IAM::Role',
        Properties: {
          AssumeRolePolicyDocument: { Version: '2012-10-17' },
          Description: { Ref: 'About' },
          PermissionsBoundary: { 'Fn::ImportValue': 'boundary' },
        },
      },
    },
  },
};

const utf16 = (json: object) => Buffer.from(`\ufeff${JSON.stringify(json)}`, 'utf16le');
const compileWith = (folder: string) => compile({ directory: project(TEMPLATE), discovered: folder });

test('plain AWS CLI output gives names, parameters and exports, in UTF-16 too', async () => {
  const row = { LogicalResourceId: 'Web', PhysicalResourceId: 'shop-Web-1A2B', ResourceType: 'AWS::IAM::Role' };
  const folder = project({
    'shop.resources.json': utf16({ StackResourceSummaries: [row] }),
    'stacks.json': { Stacks: [{ StackName: 'shop', Parameters: [{ ParameterKey: 'About', ParameterValue: 'Shop' }] }] },
    'exports.json': utf16({ Exports: [{ Name: 'boundary', Value: 'arn:aws:iam::123456789012:policy/b' }] }),
  });
  expect((await planOf(TEMPLATE, { discovered: folder })).object('Web')).toMatchObject({
    verdict: 'observe',
    spec: { name: 'shop-Web-1A2B', description: 'Shop', permissionsBoundary: 'arn:aws:iam::123456789012:policy/b' },
  });
});

test('a folder that is missing, empty or of another format is refused', async () => {
  const newer = project({ 'ack-adopt-discovery': { formatVersion: 2 } });
  for (const folder of [path.join(newer, 'nowhere'), project({}), newer]) {
    await expect(compileWith(folder)).rejects.toThrow(UsageError);
  }
});

test.each([
  ['', /shop.json is not valid JSON/],
  [{ StackResourceSummaries: [], NextToken: 'more' }, /shop.json holds only the first part.*--max-items/],
])('a folder whose only listing is %j says what is wrong with it', async (listing, cause) => {
  await expect(compileWith(project({ 'shop.json': listing }))).rejects.toThrow(cause);
});

test('a damaged or foreign file is reported, and is not taken for a source', async () => {
  const folder = discovered({ 'iam list-roles': { Roles: [] } });
  writeFileSync(path.join(folder, 'calls/cut.json'), '{"region": ');
  writeFileSync(path.join(folder, 'notes.json'), '[]');
  const { plan, workspace } = await compileWith(folder);
  const errors = plan.diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ code }) => code).sort()).toEqual(['invalid-discovery', 'invalid-json']);
  expect([...workspace.digests.keys()]).toEqual(['app.json']);
});

test('the first page of a list does not pass for all of it', async () => {
  const Role = { RoleName: 'a', Path: '/', MaxSessionDuration: 3600, AssumeRolePolicyDocument: { Id: 'x' } };
  async function verdictWith(IsTruncated: boolean) {
    const folder = discovered({
      'iam get-role --role-name a': { Role },
      'iam list-attached-role-policies --role-name a': { AttachedPolicies: [], IsTruncated },
      'iam list-role-policies --role-name a': { PolicyNames: [] },
    });
    const source = { 'main.tf': 'resource "aws_iam_role" "a" { name = "a" }' };
    return (await planOf(source, { discovered: folder })).object('aws_iam_role.a').verdict;
  }
  expect([await verdictWith(false), await verdictWith(true)]).toEqual(['ready', 'observe']);
});

test('nor does the first page of plain AWS CLI output', async () => {
  const Exports = [{ Name: 'boundary', Value: 'arn:aws:iam::123456789012:policy/b' }];
  const folder = discovered({});
  writeFileSync(path.join(folder, 'exports.json'), JSON.stringify({ Exports, NextToken: 'more' }));
  const { plan } = await compileWith(folder);
  const errors = plan.diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ code: 'invalid-discovery', message: expect.stringContaining('first part') }]);
});

test.each([
  ['LogicalResourceId', { ResourceType: 'AWS::IAM::Role', PhysicalResourceId: 'web-1' }, 'AWS::IAM::Role web-1'],
  ['ResourceType', { LogicalResourceId: 'Web' }, 'Web'],
])('a row without %s is named, and its listing does not pass for whole', async (key, row, label) => {
  const folder = discovered({
    'cloudformation list-stack-resources --stack-name shop': { StackResourceSummaries: [row] },
  });
  const messagesOf = async (files) => {
    const { plan } = await compile({ directory: project(files), discovered: folder, stack: 'shop' });
    return plan.diagnostics.map(({ message }) => message).join('\n');
  };
  const named = `Row 1 (${label}) in the saved listing of the stack shop has no ${key}`;
  expect(await messagesOf(TEMPLATE)).toContain(named);
  const withoutCode = await messagesOf({});
  expect(withoutCode).toContain(named);
  expect(withoutCode).toContain('no whole answer');
});

test.each([
  ['names no stack', { StackResources: [{ LogicalResourceId: 'Web', ResourceType: 'AWS::IAM::Role' }] }, true],
  ['is empty', { StackResources: [] }, true],
  ['describes a stack without a name', { Stacks: [{ StackName: 'shop' }, { Parameters: [] }] }, true],
  ['names its stack', { StackResources: [{ StackName: 'shop', LogicalResourceId: 'Web' }] }, false],
])('a warning has the file of AWS CLI output that is left unread: it %s', async (_, reply, isUnread) => {
  const directory = project({ ...TEMPLATE, 'saved/reply.json': reply });
  const { plan } = await compile({ directory, discovered: path.join(directory, 'saved') });
  const warning = {
    severity: 'warning',
    message: expect.stringMatching(/^saved\/reply.json .* was not read/),
    remedy: expect.stringContaining('--stack-name NAME'),
    at: { file: 'saved/reply.json' },
  };
  expect(plan.diagnostics.filter(({ code }) => code === 'unnamed-stack')).toMatchObject(isUnread ? [warning] : []);
});
