import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { connect } from '../mcp/support.js';
import { project } from '../support/project.js';
import { ACCOUNT, folderWith, queue, queueArn, queueUrl, role, stackId, stackResources, tagged } from './support.js';

function stored(module: string | undefined, name: string, queueName: string) {
  const attributes = {
    id: queueUrl(queueName),
    arn: queueArn(queueName),
    name: queueName,
    delay_seconds: 5,
    tags_all: {},
  };
  return { module, mode: 'managed', type: 'aws_sqs_queue', name, instances: [{ attributes }] };
}
const stateOf = (...resources: object[]) => ({ version: 4, resources });
const JOBS = stateOf(stored(undefined, 'work', 'jobs'));

describe('a state file alone', () => {
  test('is found, is read-only until discovery, and warns of what state lacks', async () => {
    const { generate, text } = folderWith({ 'terraform.tfstate': JOBS, 'terraform.tfstate.backup': JOBS });
    const { resources, codes } = await generate({ trustSource: true });
    expect(resources).toMatchObject([{ deployment: 'terraform.tfstate', verdict: 'observe', account: ACCOUNT }]);
    expect(codes).toEqual(['state-without-code']);
    expect((await generate({}, queue('jobs'))).verdicts).toEqual({ 'aws_sqs_queue.work': 'ready' });
    expect(text('decommission/terraform-tfstate.state-rm.txt')).toContain('terraform state rm aws_sqs_queue.work\n');
  });

  test('its modules give graphs', async () => {
    const instances = ['a', 'b'].flatMap((key) =>
      ['main', 'dead'].map((name) => stored(`module.jobs["${key}"]`, name, `${key}-${name}`)),
    );
    const { resources } = await folderWith({ 'prod.tfstate': stateOf(...instances) }).generate({});
    expect(new Set(resources.map(({ file, instance }) => `${file} ${instance}`))).toEqual(
      new Set(['rgd-jobs.yaml instance-jobs-a.yaml', 'rgd-jobs.yaml instance-jobs-b.yaml']),
    );
  });

  test('a second state leaves the objects of the first alone, and a tag does not take them over', async () => {
    const { generate, directory } = folderWith({
      'a.json': JOBS,
      'b.json': stateOf(stored(undefined, 'more', 'more')),
    });
    await generate({ state: [`${directory}/a.json`] }, queue('jobs'));
    await generate({ state: [`${directory}/b.json`] }, queue('more'));
    const { stages, verdicts } = await generate(
      { tags: ['Team=shop'] },
      { ...tagged([queueArn('jobs')]), ...queue('jobs') },
    );
    expect(stages).toEqual({ work: 'promoted', more: 'promoted' });
    expect(verdicts).toEqual({ [queueArn('jobs')]: 'skipped' });
  });

  test('beside code, it must be named as a root', async () => {
    const files = { 'app/main.tf': 'resource "aws_sqs_queue" "a" { name = "a" }', 'old.tfstate': JOBS };
    expect(Object.keys((await folderWith(files).generate({})).verdicts)).toEqual(['aws_sqs_queue.a']);
    const named = { ...files, 'ack-adopt.yaml': { deployments: { legacy: { root: 'old.tfstate' } } } };
    expect((await folderWith(named).generate({})).row('aws_sqs_queue.work').deployment).toBe('legacy');
  });

  test('does not stand in for code that has gone missing', async () => {
    const { generate, directory } = folderWith({
      'main.tf': 'resource "aws_sqs_queue" "work" { name = "jobs" }',
      'terraform.tfstate': JOBS,
    });
    await generate({}, queue('jobs'));
    rmSync(`${directory}/main.tf`);
    expect((await generate({}, queue('jobs'))).stages).toEqual({ work: 'observing' });
  });

  test('a field that releases change is held, until the user takes it over', async () => {
    const attributes = {
      name: 'live',
      function_name: 'web',
      function_version: '7',
      arn: `arn:aws:lambda:eu-west-1:${ACCOUNT}:function:web:live`,
    };
    const files = {
      'a.tfstate': stateOf({ mode: 'managed', type: 'aws_lambda_alias', name: 'live', instances: [{ attributes }] }),
    };
    const reasons = async (more = {}) =>
      (await folderWith({ ...files, ...more }).generate({})).resources[0].reasons.join();
    expect(await reasons()).toContain('a release pipeline changes functionVersion');
    const takeOver = { 'aws_lambda_alias.live': ['functionVersion', 'routingConfig'] };
    expect(await reasons({ 'ack-adopt.yaml': { takeOver } })).not.toContain('pipeline');
  });

  test('one that is cut off is an error', async () => {
    expect((await folderWith({ 'a.tfstate': '{"version": 4,' }).generate({})).codes).toEqual(['invalid-json']);
  });
});

describe('a deployed stack', () => {
  const TOP = stackResources('shop', {
    Jobs: ['AWS::SQS::Queue', queueUrl('jobs')],
    Grant: ['AWS::IAM::Policy', 'shop-Grant-1'],
    Inner: ['AWS::CloudFormation::Stack', stackId('shop-Inner-1')],
    Hook: ['Custom::Hook', 'x'],
  });
  const SHOP = {
    ...TOP,
    ...stackResources(stackId('shop-Inner-1'), { Web: ['AWS::IAM::Role', 'web'] }),
    ...queue('jobs'),
    ...role('web'),
  };

  test.each([{ deployedStacks: ['shop'] }, { stack: 'shop' }])(
    '%j reaches ready, with what is nested in it',
    async (options) => {
      const { generate, text } = folderWith();
      expect((await generate(options)).codes).toEqual(['not-discovered']);
      const { verdicts } = await generate(options, SHOP);
      expect(verdicts).toEqual({
        Jobs: 'ready',
        Grant: 'skipped',
        Hook: 'skipped',
        Inner: 'skipped',
        'Inner/Web': 'ready',
      });
      expect(text('decommission/stack-shop.retain.txt').match(/^\w+/gm)).toEqual(['Grant', 'Hook', 'Jobs', 'Web']);
    },
  );

  test.each([
    ['awseb-e-1-stack', {}, 'Elastic Beanstalk owns it'],
    [`SC-${ACCOUNT}-pp-1`, {}, 'Service Catalog owns it'],
    ['StackSet-baseline-1', {}, 'A stack set owns it'],
    ['shop', { 'services.k8s.aws/namespace': 'other' }, 'ACK owns it'],
  ])('%s is left to its owner', async (stack, tags, reason) => {
    const replies = {
      ...stackResources(stack, { Jobs: ['AWS::SQS::Queue', queueUrl('jobs')] }),
      ...queue('jobs', tags),
    };
    const { row } = await folderWith().generate({ stack }, replies);
    expect(row('Jobs')).toMatchObject({
      verdict: 'skipped',
      reasons: expect.arrayContaining([expect.stringContaining(reason)]),
    });
  });

  test("ACK's tags do not take this folder's own object away, nor a cluster's the stack's", async () => {
    const { generate } = folderWith();
    await generate({ stack: 'shop' }, SHOP);
    const tags = { 'services.k8s.aws/namespace': 'a', 'kubernetes.io/cluster/prod': 'owned' };
    expect((await generate({ stack: 'shop' }, { ...SHOP, ...queue('jobs', tags) })).verdicts.Jobs).not.toBe('skipped');
  });

  test('--type leaves nothing off the list of what to retain', async () => {
    const { generate, text } = folderWith();
    expect((await generate({ deployedStacks: ['shop'], types: ['iam'] }, SHOP)).verdicts.Jobs).toBe('skipped');
    expect(text('decommission/stack-shop.retain.txt')).toMatch(/^Jobs /m);
  });

  test('one that is gone, or whose nested stack was not listed, changes nothing', async () => {
    const { generate } = folderWith();
    const { stages } = await generate({ stack: 'shop' }, SHOP);
    const gone = await generate({ stack: 'shop' }, { [Object.keys(TOP)[0]]: 'ValidationError' });
    expect(gone).toMatchObject({ stages, codes: expect.arrayContaining(['no-such-stack']) });
    const partly = await generate({ stack: 'shop' }, { ...TOP, ...queue('jobs') });
    expect(partly).toMatchObject({ stages, codes: expect.arrayContaining(['listing-failed']) });
  });

  test("the retired extension's cluster is a cluster", async () => {
    const { row } = await folderWith().generate(
      { stack: 'eks' },
      stackResources('eks', { Plane: ['AWSQS::EKS::Cluster', 'prod'] }),
    );
    expect(row('Plane')).toMatchObject({ service: 'eks', kind: 'Cluster', identifiers: { name: 'prod' } });
  });
});

test('detect_iac shows what has no code, and names the ways in where there is nothing', async () => {
  const config = { deployments: { shop: { tags: 'Team=shop' }, old: { deployedStacks: 'old' } } };
  const { call } = await connect(project({ 'a/prod.tfstate': JOBS, 'a/ack-adopt.yaml': config, 'b/notes.txt': '' }));
  expect((await call('detect_iac', { path: 'a' })).data.roots).toMatchObject([
    { deployment: 'prod.tfstate', flavour: 'terraform', hasCode: false, resources: 1 },
    { deployment: 'old', flavour: 'cloudformation', hasCode: false },
    { deployment: 'shop', flavour: 'live', hasCode: false },
  ]);
  expect((await call('detect_iac', { path: 'b' })).data.next).toContain('deployedStacks, arns or tags');
}, 60_000);
