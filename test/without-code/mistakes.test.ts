import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ackAdopt } from '../support/cli.js';
import { project } from '../support/project.js';
import { ACCOUNT, folderWith, queue, queueArn, queueUrl, stackResources, tagged } from './support.js';

const BY_TAG = { tags: ['Team=shop'] };
const JOBS = queueArn('jobs');
const ONE_QUEUE = { ...tagged([JOBS]), ...queue('jobs') };
const STACK = { ...stackResources('shop', { Jobs: ['AWS::SQS::Queue', queueUrl('jobs')] }), ...queue('jobs') };
const CODE = 'resource "aws_sqs_queue" "work" { name = "jobs" }';

describe('a wrong selection', () => {
  test.each([
    [{ tags: ['Env=prod,Team=shop'] }, /once for each/],
    [{ tags: ['Team=a|b'] }, /with the same key/],
    [{ tags: ['Key=Team,Values=shop'] }, /AWS CLI's form/],
    [{ tags: ['Name=tag:Team,Values=shop'] }, /AWS CLI's form/],
    [{ arns: [`${JOBS},${queueArn('b')}`] }, /several ARNs/],
    [{ arns: [`${JOBS} ${queueArn('b')}`] }, /several ARNs/],
    [{ arns: [queueArn('*')] }, /not the ARN of one resource/],
  ])('%j is refused', async (options, message) => {
    await expect(folderWith().generate(options)).rejects.toThrow(message);
  });

  test.each([
    { tags: ['Name=web, the old one'] },
    { tags: ['Query=a=b'] },
    { arns: [`arn:aws:logs:eu-west-1:${ACCOUNT}:log-group:/app/web:*`] },
  ])('%j is none', async (options) => {
    expect((await folderWith().generate(options)).plan.estate.deployments).toHaveLength(1);
  });

  test.each([
    [{ arns: [JOBS], types: ['iam'] }, undefined, 'Widen --type'],
    [BY_TAG, tagged([]), 'Check the region and the account. A tag is written key=value'],
  ])('%j selects nothing, and the next step says why', async (options, replies, step) => {
    const { generate, text } = folderWith();
    await generate(options, replies);
    expect(text('ADOPTION_REPORT.md')).toContain(`**Next step:** ${step}`);
    expect(text('ADOPTION_REPORT.md')).not.toContain('undefined');
  });

  test('an empty listing that was saved by hand names no account', () => {
    const cwd = project({ 'saved/shop.json': { StackResourceSummaries: [] } });
    const { stderr } = ackAdopt(['generate', '.', '--deployed-stack', 'shop', '--discovered', 'saved'], { cwd });
    expect(stderr).toContain('Nothing is selected by stack:shop.');
  });

  test.each(['', 'apiVersion: v1\nitems: []\nkind: List\n'])(
    'a Crossplane export of %j says that it is empty',
    (text) => {
      const cwd = project({ 'managed.yaml': text });
      const { status, stderr } = ackAdopt(['generate', '.', '--state', 'managed.yaml'], { cwd });
      expect([status, stderr]).toEqual([1, expect.stringContaining('holds no managed resource')]);
    },
  );

  test('the step after discovery keeps the selection', async () => {
    const { generate, text } = folderWith();
    await generate(BY_TAG);
    expect(text('ADOPTION_REPORT.md')).toContain('generate again with the same options and `--discovered');
  });

  test('a state file in place of the folder points to --state', () => {
    const { status, stderr } = ackAdopt(['generate', 'a.tfstate'], { cwd: project({ 'a.tfstate': '{}' }) });
    expect([status, stderr]).toEqual([2, expect.stringContaining('pass the file as --state')]);
  });
});

describe('a state file', () => {
  const EMPTY_STATE = { version: 4, resources: [] };

  test('that holds nothing says so', async () => {
    const { generate, text } = folderWith({ 'a.tfstate': EMPTY_STATE });
    await generate({});
    expect(text('ADOPTION_REPORT.md')).toContain('**Next step:** Check the backend and the workspace');
  });
});

describe('a week later', () => {
  test('a resource that lost its tag is not said to have left an IaC, and the remedy works', async () => {
    const { generate, directory } = folderWith();
    await generate(BY_TAG, ONE_QUEUE);
    const { diagnostics } = await generate(BY_TAG, tagged([]));
    expect(diagnostics.find(({ code }) => code === 'kept-without-source').remedy).toMatch(/forget.*--arn/);
    expect(ackAdopt(['status', '.'], { cwd: directory }).stdout).toContain('ack-adopt forget');
    const replies = {
      ...queue('jobs', {}),
      [`resourcegroupstaggingapi get-resources --resource-arn-list ${JOBS}`]: {},
    };
    const { stages, codes } = await generate({ arns: [JOBS] }, replies);
    expect(stages).toEqual({ jobs: 'promoted' });
    expect(codes).not.toContain('now-in-iac');
  });

  test.each([
    ['promoted', {}, true],
    ['released', {}, true],
    ['observing', { gated: true }, false],
  ])('code that appears for a %s object', async (stage, options, isWarned) => {
    const { generate, directory } = folderWith();
    await generate({ ...BY_TAG, ...options }, ONE_QUEUE);
    if (stage === 'released') ackAdopt(['release', '.', '--only', '.'], { cwd: directory });
    writeFileSync(`${directory}/main.tf`, CODE);
    const { stages, codes } = await generate(BY_TAG, ONE_QUEUE);
    expect([stages, codes.includes('now-in-iac')]).toEqual([{ jobs: stage }, isWarned]);
  });

  test('a stack that imports a promoted resource is a second writer too', async () => {
    const { generate } = folderWith();
    await generate(BY_TAG, ONE_QUEUE);
    expect((await generate({ deployedStacks: ['shop'] }, STACK)).codes).toContain('now-in-iac');
  });
});

describe('the steps for leaving', () => {
  const instances = [{ attributes: { id: queueUrl('jobs'), arn: JOBS, name: 'jobs' } }];
  const state = { version: 4, resources: [{ mode: 'managed', type: 'aws_sqs_queue', name: 'a', instances }] };

  test.each([
    ['a state', { 'a.tfstate': state }, {}],
    ['a stack', {}, { deployedStacks: ['shop'] }],
  ])('%s with no code speak of no patch', async (_, files, options) => {
    const { generate, text } = folderWith(files);
    await generate(options, STACK);
    expect(text('ADOPTION_REPORT.md')).toContain('### Without code');
    expect(text('ADOPTION_REPORT.md')).not.toMatch(/ignore-tags\.diff|git .*apply/);
  });
});
