import { expect, onTestFinished, test, vi } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, plansOf } from './support.js';

const ORDERS = 'aws_pipes_pipe.orders';

test('the fixture gives the same spec in both dialects, and waits for discovery', async () => {
  const { terraform, cloudFormation } = await plansOf('pipes', { trustSource: true });
  expect(cloudFormation.object('Orders').spec).toEqual(terraform.object(ORDERS).spec);
  expect(terraform.object(ORDERS)).toMatchObject({
    verdict: 'observe',
    spec: {
      desiredState: 'RUNNING',
      sourceParameters: { filterCriteria: { filters: [{ pattern: '{"body":{"kind":["order"]}}' }] } },
      targetParameters: { stepFunctionStateMachineParameters: { invocationType: 'FIRE_AND_FORGET' } },
    },
  });
});

test.each(['2025-01-01T01:00:00+01:00', '2025-01-01T00:00:00'])(
  'a stopped pipe stays stopped, from %s',
  async (time) => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    onTestFinished(() => void vi.unstubAllEnvs());
    const KinesisStreamParameters = { BatchSize: 100, StartingPositionTimestamp: time };
    const pipe = { Name: 'orders', RoleArn: 'role', Source: 'stream', Target: 'queue', DesiredState: 'STOPPED' };
    const replies = { 'pipes describe-pipe --name orders': { ...pipe, SourceParameters: { KinesisStreamParameters } } };
    expect(
      (await planOf(fixture('pipes', 'terraform'), { discovered: discovered(replies) })).object(ORDERS),
    ).toMatchObject({
      verdict: 'ready',
      spec: {
        desiredState: 'STOPPED',
        sourceParameters: { kinesisStreamParameters: { startingPositionTimestamp: '2025-01-01T00:00:00Z' } },
      },
    });
  },
);
