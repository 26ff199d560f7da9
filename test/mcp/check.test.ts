import path from 'node:path';
import { expect, it } from 'vitest';
import { exported, managed, stored } from '../crossplane/support.js';
import { ACCOUNT, migration, queue, REGION, TRUSTED } from '../migration/support.js';
import { ackAdopt } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

const cloudFormationQueue = (policies) => ({
  Resources: { Jobs: { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs' }, ...policies } },
});

const crossplaneQueue = (name, policies = {}) =>
  stored(managed('sqs/Queue', name, { name }, policies), `https://sqs.eu-west-1.amazonaws.com/${ACCOUNT}/${name}`, {
    name,
  });
const OBSERVE = { managementPolicies: ['Observe'] };

/** For each check, a source and what the user saves: with the resource protected, or not. */
const RELEASES = {
  plan: {
    files: { 'main.tf': queue('jobs') },
    saved: (isSafe) => ({
      format_version: '1.2',
      planned_values: {},
      resource_changes: [
        { address: 'aws_sqs_queue.jobs', mode: 'managed', change: { actions: [isSafe ? 'forget' : 'delete'] } },
      ],
    }),
  },
  stack: {
    files: { 'shop.json': cloudFormationQueue({}), 'ack-adopt.yaml': 'stack: shop\n' },
    saved: (isSafe) => ({
      savedAt: new Date().toISOString(),
      stacks: [
        {
          template: {
            TemplateBody: cloudFormationQueue(
              isSafe ? { DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' } : {},
            ),
          },
          resources: {
            StackResourceSummaries: [
              {
                LogicalResourceId: 'Jobs',
                PhysicalResourceId: 'jobs',
                ResourceType: 'AWS::SQS::Queue',
                ResourceStatus: 'CREATE_COMPLETE',
              },
            ],
          },
          description: {
            Stacks: [
              {
                StackId: `arn:aws:cloudformation:${REGION}:${ACCOUNT}:stack/shop/1`,
                StackName: 'shop',
                StackStatus: 'UPDATE_COMPLETE',
              },
            ],
          },
        },
      ],
    }),
  },
  preview: {
    files: {
      'Pulumi.yaml': 'name: shop\nruntime: nodejs\n',
      'Pulumi.prod.yaml': `config:\n  aws:region: ${REGION}\n`,
      'index.ts': 'import * as aws from "@pulumi/aws";\nnew aws.sqs.Queue("jobs", { name: "jobs" });\n',
    },
    saved: (isSafe) => ({
      steps: [
        {
          op: 'delete',
          urn: 'urn:pulumi:prod::shop::aws:sqs/queue:Queue::jobs',
          oldState: { custom: true, retainOnDelete: isSafe },
        },
      ],
      changeSummary: { delete: 1 },
    }),
  },
  export: {
    files: { 'managed.yaml': exported(crossplaneQueue('jobs')) },
    saved: (isSafe) => ({ kind: 'List', items: [crossplaneQueue('jobs', isSafe ? OBSERVE : {})] }),
  },
};

it.each(Object.entries(RELEASES))('passes a safe %s, and fails one that deletes', async (what, { files, saved }) => {
  const { directory, generate, edit } = migration(files);
  generate(...TRUSTED);
  const { call } = await connect(directory);
  for (const isSafe of [true, false]) {
    edit('saved.txt', JSON.stringify(saved(isSafe)));
    const { data, text } = await call('check', { path: '.', what, file: 'saved.txt' });
    expect([data?.passed, text]).toEqual([
      isSafe,
      expect.stringMatching(isSafe ? /^The \w+ passes/ : /^The \w+ FAILS.*\nerror: .*jobs/i),
    ]);
  }
});

it('checks one wave of an export, and narrows no other check', async () => {
  const { directory, generate, edit } = migration({
    'managed.yaml': exported(crossplaneQueue('a'), crossplaneQueue('b')),
  });
  generate(...TRUSTED);
  edit('saved.txt', JSON.stringify({ kind: 'List', items: [crossplaneQueue('a', OBSERVE), crossplaneQueue('b')] }));
  const { call } = await connect(directory);
  const check = (what, only) => call('check', { path: '.', what, file: 'saved.txt', only });
  expect((await check('export', [])).data.passed).toBe(false);
  expect((await check('export', ['queue.sqs.aws.upbound.io/a'])).data.passed).toBe(true);
  expect((await check('plan', ['a'])).text).toContain('Leave it out');
});

it('has every check of the command line', async () => {
  const { tools } = await connect(project({}));
  const commands = new Set(ackAdopt(['--help']).stdout.match(/(?<=check-)\w+/g));
  expect(new Set(tools.find(({ name }) => name === 'check').inputSchema.properties.what.enum)).toEqual(commands);
});

it('names a missing controller, quotes no broken file, and reads none outside the roots', async () => {
  const { directory, generate, edit } = migration({ 'main.tf': queue('jobs') });
  generate(...TRUSTED);
  edit('none.txt', '{"kind":"List","items":[]}');
  edit('broken.txt', '{"password":"hunter2"');
  const { call } = await connect(directory);
  const check = (what, file) => call('check', { path: '.', what, file });

  expect((await check('controllers', 'none.txt')).text).toMatch(/FAIL.*\nerror: sqs: /);
  expect((await check('plan', 'broken.txt')).text).toMatch(/^(?!.*hunter2).*broken.txt is not valid JSON/);
  expect((await check('controllers', path.join(project({ 'a.json': {} }), 'a.json'))).text).toContain(
    'outside the allowed folders',
  );
});
