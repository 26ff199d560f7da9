import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { main } from '../../src/cli/main.js';
import { checkStack } from '../../src/decommission/cloudformation/check-stack.js';
import { prepare } from '../../src/generate.js';
import type { AdoptionRecord } from '../../src/record/record.js';
import { project } from '../support/project.js';

const ACCOUNT = '123456789012';
const KEEP = { DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' };
const NESTED = 'AWS::CloudFormation::Stack';
const arn = (name: string, region = 'eu-west-1') => `arn:aws:cloudformation:${region}:${ACCOUNT}:stack/${name}/1`;
const queue = (QueueName: string, more: object = KEEP) => ({
  Type: 'AWS::SQS::Queue',
  Properties: { QueueName },
  ...more,
});
const DATA = { Type: NESTED, Properties: { TemplateURL: 'data.json' } };
const FILES = {
  'shop.json': { Resources: { Jobs: queue('jobs', {}), Data: DATA } },
  'data.json': { Resources: { Dead: queue('dead', {}) } },
};
const OPTIONS = { account: ACCOUNT, region: 'eu-west-1', stack: 'shop', trustSource: true, flat: true };

/** One stack, in the shapes of the three AWS CLI replies. */
function stack(
  name: string,
  Resources: Record<string, { Type: string }>,
  description = {},
  TemplateBody: unknown = { Resources },
) {
  const StackResourceSummaries = Object.entries(Resources).map(([id, { Type }]) => ({
    LogicalResourceId: id,
    PhysicalResourceId: Type === NESTED ? arn(id) : id,
    ResourceType: Type,
    ResourceStatus: 'CREATE_COMPLETE',
  }));
  const Stacks = [{ StackId: arn(name), StackName: name, StackStatus: 'UPDATE_COMPLETE', ...description }];
  return { template: { TemplateBody }, resources: { StackResourceSummaries }, description: { Stacks } };
}

const top = (more = {}, ...rest) => stack('shop', { Jobs: queue('jobs'), Data: DATA, ...more }, ...rest);
const data = (Dead = queue('dead'), more = {}) => stack('Data', { Dead, ...more }, { ParentId: arn('shop') });
const saved = (...stacks) => ({ savedAt: new Date().toISOString(), stacks });
const codes = (findings) => findings.map(({ code, address }) => [code, address].join(' ').trim());

let record: AdoptionRecord;
beforeEach(async () => {
  const observing = (await prepare({ directory: project(FILES), ...OPTIONS })).record;
  record = { ...observing, resources: observing.resources.map((one) => ({ ...one, stage: one.stage && 'promoted' })) };
});

test('a stack passes when everything in it and in its nested stacks is retained', () => {
  const check = checkStack(record, saved(top({ CDKMetadata: { Type: 'AWS::CDK::Metadata' } }), data()));
  expect(check).toEqual({ passed: true, root: 'shop.json', stack: 'shop', retained: 2, problems: [], warnings: [] });
});

test('a YAML template, which the AWS CLI prints as text, is read too', () => {
  const body = (policy: string) =>
    `Resources:\r\n  Data: { Type: ${NESTED} }\r\n  Jobs:\r\n    Type: AWS::SQS::Queue\r\n    DeletionPolicy: ${policy}\r\n` +
    '    UpdateReplacePolicy: Retain\r\n    Properties: { QueueName: !Sub jobs }';
  const passes = (policy: string) => checkStack(record, saved(top({}, {}, body(policy)), data())).passed;
  expect(['Retain', 'RetainExceptOnCreate', '!Ref Policy', 'retain', '['].map(passes)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test.each([
  ['the nested template was not uploaded', [top(), data(queue('dead', {}))], ['deleted Data/Dead']],
  ['Snapshot', [top({ Jobs: queue('jobs', { ...KEEP, DeletionPolicy: 'Snapshot' }) }), data()], ['deleted Jobs']],
  ['one policy only', [top({ Jobs: queue('jobs', { DeletionPolicy: 'Retain' }) }), data()], ['replaceable Jobs']],
  ['a resource that the source lacks', [top({ Extra: queue('x', {}) }), data()], ['deleted Extra']],
  ["CDK's handler", [top({ E: { Type: 'Custom::S3AutoDeleteObjects' } }), data()], ['empties E']],
  ['the nested stack was not saved', [top()], ['incomplete-stack Data', 'not-in-stack Data/Dead']],
  [
    'Retain on the nested stack alone',
    [top({ Data: { ...DATA, ...KEEP } }), data(queue('dead', {}))],
    ['deleted Data/Dead'],
  ],
  ['an update under way', [top({}, { StackStatus: 'UPDATE_IN_PROGRESS' }), data()], ['unsettled-stack']],
  ["staging's stack", [top({}, { StackName: 'shop-staging' }), data()], ['wrong-stack']],
  ['another region', [top({}, { StackId: arn('shop', 'us-east-1') }), data()], ['wrong-stack']],
  [
    'the template before the transform',
    [top({}, {}, { Resources: { Data: DATA, Jobs: { Type: 'AWS::Serverless::Function', ...KEEP } } }), data()],
    ['not-in-template Jobs'],
  ],
  [
    'one page of resources',
    [{ ...top(), resources: { ...top().resources, NextToken: 't' } }, data()],
    ['incomplete-stack'],
  ],
])('a mistake is caught: %s', (_, stacks, expected) => {
  const { passed, problems } = checkStack(record, saved(...stacks));
  expect([passed, codes(problems)]).toEqual([false, expected]);
});

test('an old reading fails', () => {
  const now = new Date(Date.now() + 61 * 60_000);
  expect(codes(checkStack(record, saved(top(), data()), { now }).problems)).toEqual(['old-reading']);
});

test('a deletion can be allowed, but not of what is adopted or of a handler that empties a bucket', () => {
  const stacks = saved(
    top({ Jobs: queue('jobs', {}), X: queue('x', {}), E: { Type: 'Custom::ECRAutoDeleteImages' } }),
    data(),
  );
  const { problems, warnings } = checkStack(record, stacks, { allowDelete: ['Jobs', 'X', 'E'] });
  expect([codes(problems), codes(warnings)]).toEqual([['empties E', 'deleted Jobs'], ['allowed-delete X']]);
  expect(() => checkStack(record, stacks, { allowDelete: ['Y'] })).toThrow('Y, which the stack does not hold');
});

test('it warns of exports, of detached stacks and of objects that are read-only', async () => {
  const observing = await prepare({ directory: project(FILES), ...OPTIONS, observe: true });
  const parent = top({ Data: { ...DATA, ...KEEP } }, { Outputs: [{ ExportName: 'jobs' }] });
  const { passed, warnings } = checkStack(observing.record, saved(parent, data()));
  expect([passed, codes(warnings).sort()]).toEqual([
    true,
    ['detached Data', 'exports', 'not-ready Data/Dead', 'not-ready Jobs'],
  ]);
});

test.each([{}, null, saved(), top().template])('anything else than a saved stack is refused', (json) => {
  expect(() => checkStack(record, json)).toThrow('no saved stack');
});

test('the command exits with 0, 1 or 2, and never quotes the file', async () => {
  const directory = project(FILES);
  const printed: unknown[] = [];
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, 'write').mockImplementation((text) => printed.push(text) > 0);
  await main(['generate', directory, '--account', ACCOUNT, '--region', 'eu-west-1', '--stack', 'shop']);
  const statuses = [];
  for (const text of [JSON.stringify(saved(top(), data())), JSON.stringify(saved(top())), '{"stacks": [hunter2']) {
    writeFileSync(path.join(directory, 'saved.txt'), `\uFEFF${text}`);
    statuses.push(await main(['check-stack', directory, '--saved', path.join(directory, 'saved.txt')]));
  }
  vi.restoreAllMocks();
  expect(statuses).toEqual([0, 1, 2]);
  expect(printed.join()).toMatch(/The stack passes.*Do not delete it.*is not JSON/s);
  expect(printed.join()).not.toContain('hunter2');
});

test('a gated stack of which nothing is promoted may not go', async () => {
  const gated = (await prepare({ directory: project(FILES), ...OPTIONS, gated: true })).record;
  expect(codes(checkStack(gated, saved(top(), data())).problems)).toEqual(['nothing-promoted']);
});
