import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ACCOUNT, folderWith, queue, queueArn, queueUrl } from './support.js';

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
