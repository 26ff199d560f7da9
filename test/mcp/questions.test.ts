import { expect, it } from 'vitest';
import { pageOfText } from '../../src/mcp/budget.js';
import { ACCOUNT, migration, call as module, queue, REGION, SVC, TRUSTED, WHERE } from '../migration/support.js';
import { connect } from './support.js';

const HERE = { path: '.' };
const VPC = 'resource "aws_vpc" "core_network" { cidr_block = "10.0.0.0/16" }\n';
const ESTATE = { 'main.tf': module('orders') + queue('audit') + VPC, 'svc/main.tf': SVC };

it('says what blocks the most, with its remedy, before the list', async () => {
  const main = `variable "env" {}\n${['a', 'b', 'c'].map((name) => queue(name, { name: `${name}-\${var.env}` })).join('')}`;
  const { call } = await connect(migration({ 'main.tf': main }).directory);
  const { data, text } = await call('inventory', { ...HERE, account: ACCOUNT, region: REGION, limit: 1 });
  expect(data.blockers[0]).toMatchObject({ kind: 'variable', resources: 3 });
  expect(text.indexOf(data.blockers[0].remedy)).toBeLessThan(text.indexOf('3 resources:'));
  expect([data.resources.length, text]).toEqual([
    1,
    expect.stringContaining('For the 2 more, call again with offset 1'),
  ]);
});

it('gives reasons whole, as the command line does', async () => {
  const { directory, generate } = migration({ 'main.tf': `${VPC}resource "aws_s3_bucket" "a" { bucket = "acme-a" }` });
  const { resources } = generate(...WHERE);
  const { call } = await connect(directory);
  for (const tool of ['inventory', 'run_adoption']) {
    const { text } = await call(tool, HERE);
    for (const { reasons } of resources) expect(text).toContain(reasons[0]);
  }
});

it('says what changed since the last run, and what promoting the older file would do, with values', async () => {
  const { directory, generate, edit } = migration(ESTATE);
  generate(...TRUSTED, '--gated');
  const { call } = await connect(directory);
  expect((await call('show_changes', HERE)).data).toMatchObject({ sources: [], changes: [] });
  expect((await call('map_resource', { ...HERE, address: 'audit' })).text).toContain(
    "nothing changes in AWS but ACK's own tags",
  );

  edit('main.tf', module('orders', { timeout: 120 }) + queue('audit', { delay: 5 }) + queue('mail'));
  const { data } = await call('show_changes', HERE);
  expect(data.sources).toEqual(['main.tf']);
  expect(Object.fromEntries(data.changes.map(({ address, change, values }) => [address, [change, ...values]]))).toEqual(
    {
      'aws_vpc.core_network': ['removed'],
      'aws_sqs_queue.audit': ['changed', 'spec.delaySeconds: "0" -> "5"'],
      'module.orders.aws_sqs_queue.jobs': ['changed', 'spec.visibilityTimeout: "30" -> "120"'],
      'aws_sqs_queue.mail': ['added'],
    },
  );
  expect((await call('map_resource', { ...HERE, address: 'orders-jobs' })).text).toMatch(
    /promoted as it is.*\n.*visibilityTimeout: "120" -> "30"/,
  );
});

it.each(['aws_vpc.core_network', 'core-network', 'VPC/core-network', 'vpc.ec2.services.k8s.aws/core-network'])(
  'says which adoption-fields %s needs',
  async (address) => {
    const { call } = await connect(migration(ESTATE).directory);
    const { data, text } = await call('map_resource', { ...HERE, address, region: REGION });
    expect(data.mappings).toMatchObject([{ address: 'aws_vpc.core_network', adoptionKeys: ['vpcID'] }]);
    expect(text).toMatch(/keys vpcID.*not known yet.\nTo look it up: aws ec2 describe-vpcs/);
  },
);

it('pages a report without cutting a block of commands', async () => {
  const { directory, generate, text } = migration(ESTATE);
  generate(...TRUSTED);
  const { call } = await connect(directory);
  const pages = [];
  for (let offset = 0; offset !== undefined; ) {
    const { data } = await call('read_output', { ...HERE, file: 'ADOPTION_REPORT.md', offset, limit: 7 });
    pages.push(data.text);
    offset = data.nextOffset;
  }
  expect(`${pages.join('\n')}\n`).toBe(text('ADOPTION_REPORT.md'));
  expect(pages.filter((page) => (page.match(/^\s*```/gm)?.length ?? 0) % 2 === 1)).toEqual([]);
  expect(pages.filter((page) => page.includes('```')).length).toBeGreaterThan(3);
});

it('keeps a continued line of a script with its end', () => {
  expect(pageOfText('a.sh', 'one\ntwo \\\n  three\nfour\n', { limit: 2 }, 100)).toMatchObject({
    items: ['one'],
    nextOffset: 1,
  });
  expect(pageOfText('a.sh', 'one\ntwo \\\n  three\nfour\n', { offset: 1, limit: 1 }, 100).items).toEqual([
    'two \\',
    '  three',
  ]);
});

it('takes a construct path as an address', async () => {
  const Jobs1A2B3C4D = { Type: 'AWS::SQS::Queue', Metadata: { 'aws:cdk:path': 'Shop/Worker/Jobs/Resource' } };
  const { call } = await connect(migration({ 'Shop.template.json': { Resources: { Jobs1A2B3C4D } } }).directory);
  for (const address of ['Shop/Worker/Jobs/Resource', 'Shop/Worker/Jobs', 'Jobs1A2B3C4D']) {
    expect((await call('map_resource', { ...HERE, address })).data?.mappings, address).toMatchObject([
      { kind: 'Queue' },
    ]);
  }
});
