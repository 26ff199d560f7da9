import { expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, plansOf } from './support.js';

const STREAMS = ['aws_kinesis_stream.clicks', 'aws_kinesis_stream.orders'];

test('the fixture gives the same specs in both dialects', async () => {
  const { terraform, cloudFormation } = await plansOf('kinesis', { trustSource: true });
  const specs = [
    { name: 'clicks', shardCount: 2, streamModeDetails: { streamMode: 'PROVISIONED' }, tags: { team: 'web' } },
    { name: 'orders', streamModeDetails: { streamMode: 'ON_DEMAND' } },
  ];
  expect(STREAMS.map((address) => terraform.object(address).spec)).toEqual(specs);
  expect(['Clicks', 'Orders'].map((id) => cloudFormation.object(id).spec)).toEqual(specs);
});

test('discovery gives the open shards, unless AWS chooses them', async () => {
  const stream = (StreamName, StreamMode) => ({
    [`kinesis describe-stream-summary --stream-name ${StreamName}`]: {
      StreamDescriptionSummary: { StreamName, OpenShardCount: 8, StreamModeDetails: { StreamMode } },
    },
    [`kinesis list-tags-for-stream --stream-name ${StreamName} --limit 50`]: { Tags: [] },
  });
  const replies = discovered({ ...stream('clicks', 'PROVISIONED'), ...stream('orders', 'ON_DEMAND') });
  const { object } = await planOf(fixture('kinesis', 'terraform'), { discovered: replies });
  expect(STREAMS.map(object).map(({ verdict, spec }) => [verdict, spec.shardCount])).toEqual([
    ['ready', 8],
    ['ready', undefined],
  ]);
});
