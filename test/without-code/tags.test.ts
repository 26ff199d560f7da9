import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { nextStep } from '../../src/render/next-step.js';
import {
  ACCOUNT,
  folderWith,
  queue,
  queueArn,
  queueUrl,
  role,
  roleArn,
  roles,
  SHOP,
  stackId,
  stackResources,
  stacks,
  tagged,
} from './support.js';

const BY_TAG = { tags: ['Team=shop'] };
const JOBS = queueArn('jobs');
const ONE_QUEUE = { ...tagged([JOBS]), ...queue('jobs') };
const JOBS_CODE = { 'main.tf': 'resource "aws_sqs_queue" "work" { name = "jobs" }' };

test.each([
  [{ ManagedBy: 'Terraform' }, true],
  [{ terraform: 'true' }, true],
  [{ Terraform: 'false', ManagedBy: 'ops', Name: 'terraform' }, false],
])('the tags %j warn of code elsewhere: %s', async (tags, warns) => {
  const replies = { ...tagged([JOBS]), ...queue('jobs', { ...SHOP, ...tags }) };
  expect((await folderWith().generate(BY_TAG, replies)).codes.includes('managed-elsewhere')).toBe(warns);
  expect((await folderWith(JOBS_CODE).generate(BY_TAG, replies)).codes).not.toContain('managed-elsewhere');
});

test('a state file beside the code that nothing read is named', async () => {
  const state = { version: 4, resources: [] };
  const { generate } = folderWith({ ...JOBS_CODE, 'terraform.tfstate': state, 'old/terraform.tfstate': state });
  const { diagnostics } = await generate(BY_TAG, ONE_QUEUE);
  const unread = diagnostics.filter(({ code }) => code === 'state-not-read');
  expect(unread).toMatchObject([{ message: expect.stringMatching(/^old\/terraform.tfstate /) }]);
  expect((await generate({})).codes).not.toContain('state-not-read');
});

test("a nested stack's resource is to be adopted with the top-level stack", async () => {
  const nested = { StackName: 'shop-Inner-1', StackId: stackId('shop-Inner-1'), RootId: stackId('shop') };
  const { row } = await folderWith().generate(BY_TAG, {
    ...ONE_QUEUE,
    'cloudformation list-stacks': { StackSummaries: [nested] },
    ...stackResources(nested.StackId, { Jobs: ['AWS::SQS::Queue', queueUrl('jobs')] }),
  });
  expect(JSON.stringify(row(JOBS))).toContain('--deployed-stack shop.');
});

test('the first run asks for discovery, and the second is ready', async () => {
  const { generate, text } = folderWith();
  const first = await generate(BY_TAG);
  expect(first.codes).toEqual(['not-discovered']);
  expect(nextStep(first.plan, { resources: [] })).toMatch(/^Run `.\/discover.sh/);
  expect(text('ADOPTION_REPORT.md')).toContain('"tag:GetResources"');

  const volume = `arn:aws:ec2:eu-west-1:${ACCOUNT}:volume/vol-1`;
  const others = { ...roles('web', 'other'), ...role('web'), ...role('other', { Team: 'else' }) };
  const { verdicts, row } = await generate(BY_TAG, { ...ONE_QUEUE, ...tagged([JOBS, volume]), ...others });
  expect(verdicts).toEqual({ [JOBS]: 'ready', [roleArn('web')]: 'ready', [volume]: 'skipped' });
  expect(row(JOBS)).toMatchObject({
    name: 'jobs',
    managedBy: { is: 'nothing' },
    adoptionFields: { queueURL: queueUrl('jobs') },
  });
  expect(row(volume)).toMatchObject({ type: 'ec2:volume', managedBy: { is: 'unknown' } });
});

test('what could not be listed is said', async () => {
  const { diagnostics } = await folderWith().generate(BY_TAG, { ...ONE_QUEUE, 'iam list-roles': 'AccessDenied' });
  expect(diagnostics).toContainEqual(
    expect.objectContaining({ code: 'listing-failed', message: expect.stringContaining('iam/Role') }),
  );
});

test('what the tagging API still lists, but is gone or retagged, is skipped', async () => {
  const gone = { [Object.keys(queue('gone'))[0]]: 'QueueDoesNotExist' };
  const replies = { ...tagged([JOBS, queueArn('gone')]), ...queue('jobs', { Team: 'else' }), ...gone };
  const { verdicts } = await folderWith().generate(BY_TAG, replies);
  expect(verdicts).toEqual({ [JOBS]: 'skipped', [queueArn('gone')]: 'skipped' });
});

test.each(['iam', 'iam/Role', 'aws_iam_role', 'AWS::IAM::Role'])('--type %s narrows, and says so', async (type) => {
  const replies = { ...ONE_QUEUE, ...roles('web'), ...role('web') };
  const { verdicts, codes } = await folderWith().generate({ ...BY_TAG, types: [type] }, replies);
  expect(verdicts).toEqual({ [roleArn('web')]: 'ready' });
  expect(codes).toContain('left-out-by-type');
});

test.each([
  [{ tags: ['=shop'] }, /A tag needs a key/],
  [{ ...BY_TAG, types: ['sqs/Queu'] }, /Did you mean sqs\/Queue/],
  [{ types: ['sqs'] }, /--type narrows/],
  [{ arns: ['jobs'] }, /not the ARN of one resource/],
  [{ arns: [queueArn('jobs*')] }, /not the ARN of one resource/],
  [{ deployedStacks: ['template.yaml'] }, /not the name of a stack/],
])('%j is refused', async (options, message) => {
  await expect(folderWith().generate(options)).rejects.toThrow(message);
});

describe('owners', () => {
  test.each([
    ['crossplane-kind', 'Crossplane'],
    ['elbv2.k8s.aws/cluster', 'The AWS Load Balancer Controller'],
    ['karpenter.sh/nodepool', 'Karpenter'],
    ['eks:nodegroup-name', 'EKS'],
    ['aws:autoscaling:groupName', 'Auto Scaling'],
    ['services.k8s.aws/namespace', 'ACK'],
  ])('%s leaves it to %s', async (key, name) => {
    const { generate, text } = folderWith();
    const { row } = await generate(BY_TAG, { ...ONE_QUEUE, ...queue('jobs', { ...SHOP, [key]: 'x' }) });
    expect(row(JOBS)).toMatchObject({ verdict: 'skipped', managedBy: { is: 'owner', name } });
    expect(text('ADOPTION_REPORT.md')).toContain(`| \`${JOBS}\` | ${name} |`);
  });

  test('tags by which controllers only find a resource name no owner', async () => {
    const tags = { ...SHOP, 'karpenter.sh/discovery': 'a', 'kubernetes.io/cluster/a': 'shared' };
    expect((await folderWith().generate(BY_TAG, { ...ONE_QUEUE, ...queue('jobs', tags) })).row(JOBS).verdict).toBe(
      'ready',
    );
  });

  test('one is named for a type with no Kind too', async () => {
    const volume = `arn:aws:ec2:eu-west-1:${ACCOUNT}:volume/vol-1`;
    const { row } = await folderWith().generate(BY_TAG, tagged([[volume, { 'ebs.csi.aws.com/cluster': '****' }]]));
    expect(row(volume).managedBy).toEqual({ is: 'owner', name: 'A CSI driver' });
  });

  test('a stack owns what it lists, tagged or not, and nothing once it is deleted', async () => {
    const legacyUrl = `https://eu-west-1.queue.amazonaws.com/${ACCOUNT}/jobs`;
    const { row } = await folderWith().generate(BY_TAG, {
      ...tagged([JOBS, queueArn('left')]),
      ...queue('jobs'),
      ...queue('left', { ...SHOP, 'aws:cloudformation:stack-name': 'deleted' }),
      ...roles('web'),
      ...role('web'),
      ...stacks('old'),
      ...stackResources(stackId('old'), { Web: ['AWS::IAM::Role', 'web'], Jobs: ['AWS::SQS::Queue', legacyUrl] }),
    });
    for (const arn of [JOBS, roleArn('web')]) expect(row(arn).alternative).toContain('--deployed-stack old');
    expect(row(queueArn('left')).verdict).toBe('ready');
  });

  test('nothing is ready while the stacks could not be listed', async () => {
    const { row } = await folderWith().generate(BY_TAG, { ...ONE_QUEUE, 'cloudformation list-stacks': 'AccessDenied' });
    expect(row(JOBS)).toMatchObject({ verdict: 'observe', managedBy: { is: 'unknown' } });
  });
});

describe('beside code', () => {
  test('what the code declares gets one object, and the rest is shown as unmanaged', async () => {
    const replies = { ...tagged([JOBS, queueArn('stray')]), ...queue('jobs'), ...queue('stray') };
    const { verdicts, row, diagnostics } = await folderWith(JOBS_CODE).generate(BY_TAG, replies);
    expect(verdicts).toEqual({ 'aws_sqs_queue.work': 'ready', [JOBS]: 'skipped', [queueArn('stray')]: 'ready' });
    expect(row(JOBS).managedBy).toEqual({ is: 'code', name: 'aws_sqs_queue.work' });
    expect(diagnostics.find(({ code }) => code === 'unmanaged-resources').message).toMatch(/1 resource .*:stray\.$/);
  });

  test('a candidate for something that the code declares is not taken', async () => {
    const name = (digit: number) => `web-${'0'.repeat(25)}${digit}`;
    const code = { 'main.tf': 'resource "aws_iam_role" "web" {\n name_prefix = "web-"\n assume_role_policy = "{}"\n}' };
    const replies = { ...tagged([]), ...roles(name(1), name(2)), ...role(name(1)), ...role(name(2), {}) };
    const { verdicts } = await folderWith(code).generate(BY_TAG, replies);
    expect(verdicts).toEqual({ 'aws_iam_role.web': 'needs-discovery', [roleArn(name(1))]: 'skipped' });
  });

  test('code that was not read may declare anything', async () => {
    const code = { 'main.tf': 'module "a" { source = "terraform-aws-modules/sqs/aws" }' };
    const { row } = await folderWith(code).generate(BY_TAG, ONE_QUEUE);
    expect(row(JOBS)).toMatchObject({ verdict: 'observe', reasons: [expect.stringContaining('may declare it')] });
  });

  test('code takes over an object that a tag found, under its name', async () => {
    const { generate, directory } = folderWith();
    await generate(BY_TAG, ONE_QUEUE);
    writeFileSync(`${directory}/main.tf`, JOBS_CODE['main.tf']);
    const { stages, row } = await generate(BY_TAG, ONE_QUEUE);
    expect(stages).toEqual({ jobs: 'promoted' });
    expect(row('aws_sqs_queue.work').name).toBe('jobs');
  });

  test('a tag does not take over from code that is now read in another workspace', async () => {
    const { generate } = folderWith({ 'main.tf': 'resource "aws_sqs_queue" "work" { name = terraform.workspace }' });
    await generate({ workspace: 'jobs' }, ONE_QUEUE);
    const { row } = await generate({ ...BY_TAG, workspace: 'other' }, ONE_QUEUE);
    expect(row(JOBS)).toMatchObject({
      verdict: 'skipped',
      reasons: [expect.stringContaining('An earlier run wrote work')],
    });
  });
});

describe('reruns', () => {
  test("ACK's tags do not make this folder's own object another's", async () => {
    const { generate } = folderWith();
    await generate(BY_TAG, ONE_QUEUE);
    const { row, changes } = await generate(BY_TAG, {
      ...ONE_QUEUE,
      ...queue('jobs', { ...SHOP, 'services.k8s.aws/namespace': 'a' }),
    });
    expect(row(JOBS).verdict).toBe('ready');
    expect(changes.changed).toEqual([]);
  });

  test.each([
    [{}, { jobs: 'observing' }],
    [{ gated: true }, {}],
  ])('with %j, a resource that loses its tag leaves %j', async (options, expected) => {
    const { generate } = folderWith();
    await generate({ ...BY_TAG, ...options }, ONE_QUEUE);
    expect((await generate(BY_TAG, tagged([]))).stages).toEqual(expected);
  });

  test.each([
    ['no discovery', BY_TAG, undefined, {}],
    ['a refused listing', BY_TAG, { [Object.keys(tagged([]))[0]]: 'AccessDeniedException' }, {}],
    ['another type', { ...BY_TAG, types: ['iam'] }, ONE_QUEUE, {}],
    ['another region', BY_TAG, tagged([]), { region: 'us-east-1' }],
    ['another account', BY_TAG, tagged([]), { account: '222222222222' }],
    ['another tag', { tags: ['Team=else'] }, tagged([], ['Team', 'else']), {}],
    ['no selection', {}, undefined, {}],
  ])('%s leaves the earlier objects alone', async (_, options, replies, where) => {
    const { generate, text } = folderWith();
    await generate(BY_TAG, ONE_QUEUE);
    const before = text('sqs-queue-jobs.yaml');
    expect((await generate(options, replies, where)).stages).toEqual({ jobs: 'promoted' });
    expect(text('sqs-queue-jobs.yaml')).toBe(before);
  });

  test('a second tag on the same resource gives no second object', async () => {
    const { generate } = folderWith();
    await generate(BY_TAG, ONE_QUEUE);
    const replies = { ...tagged([JOBS], ['Env', 'prod']), ...queue('jobs', { ...SHOP, Env: 'prod' }) };
    const { stages, changes } = await generate({ tags: ['Env=prod'] }, replies);
    expect(stages).toEqual({ jobs: 'promoted' });
    expect(changes.added).toEqual([]);
  });
});

describe('ARNs', () => {
  const withTags = (arn: string) => ({ [`resourcegroupstaggingapi get-resources --resource-arn-list ${arn}`]: {} });

  test('nothing is assumed before discovery, whatever is trusted', async () => {
    const { generate } = folderWith();
    const { row } = await generate({ arns: [JOBS], trustSource: true });
    expect(row(JOBS)).toMatchObject({ verdict: 'needs-discovery', region: 'eu-west-1', account: ACCOUNT });
    expect((await generate({ arns: [JOBS] }, { ...queue('jobs'), ...withTags(JOBS) })).stages).toEqual({
      jobs: 'promoted',
    });
  });

  test("ACK's tags on one that was named before discovery are another object's", async () => {
    const { generate } = folderWith();
    await generate({ arns: [JOBS] });
    const { row } = await generate(
      { arns: [JOBS] },
      { ...queue('jobs', { 'services.k8s.aws/namespace': 'a' }), ...withTags(JOBS) },
    );
    expect(row(JOBS).managedBy).toEqual({ is: 'owner', name: 'ACK' });
  });

  test("one of AWS's own is left to AWS", async () => {
    const arn = 'arn:aws:iam::aws:policy/ReadOnlyAccess';
    expect((await folderWith().generate({ arns: [arn] })).row(arn).managedBy).toEqual({ is: 'owner', name: 'AWS' });
  });

  test('another list is another wave', async () => {
    const { generate } = folderWith();
    for (const name of ['a', 'b'])
      await generate({ arns: [queueArn(name)] }, { ...queue(name), ...withTags(queueArn(name)) });
    expect((await generate({})).stages).toEqual({ a: 'promoted', b: 'promoted' });
  });

  test('named deployments select too, and share no resource', async () => {
    const deployments = { shop: { tags: 'Team=shop' }, picked: { arns: [JOBS], namespace: 'picked' } };
    const { resources } = await folderWith({ 'ack-adopt.yaml': { deployments } }).generate(
      {},
      { ...ONE_QUEUE, ...withTags(JOBS) },
    );
    expect(resources).toMatchObject([
      { deployment: 'picked', verdict: 'ready', namespace: 'picked' },
      { deployment: 'shop', verdict: 'skipped' },
    ]);
  });

  test.each([{}, { root: '.', tags: 'a' }, { deployedStacks: ['a', 'b'] }])(
    'the deployment %j is refused',
    async (entry) => {
      const { generate } = folderWith({ 'ack-adopt.yaml': { deployments: { a: entry } } });
      await expect(generate({})).rejects.toThrow(/ack-adopt.yaml:\d+: deployments.a: expected a root/);
    },
  );
});
