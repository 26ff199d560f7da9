import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { helperSkip } from '../../src/frontends/cloudformation/inventory/constructs.js';
import { prepare } from '../../src/generate.js';
import { entriesAt } from '../../src/mcp/find-resource.js';
import { objectsInScope } from '../../src/record/scopes.js';
import { filesIn } from '../support/cli.js';
import { project } from '../support/project.js';

const APP = filesIn(fileURLToPath(new URL('fixtures/cdk-constructs', import.meta.url)));

const run = (options = {}, files = {}) =>
  prepare({ directory: project({ ...APP, ...files }), trustSource: true, ...options });
const instancesOf = ({ graphs }) =>
  Object.fromEntries(graphs.map(({ kind, instances }) => [kind, instances.map(({ group }) => group.name).sort()]));
const namesOf = ({ plan }) => plan.objects.map(({ name }) => name).sort();

it('gives one graph for a class, across stacks and stages, and names a bare group after its children', async () => {
  const prepared = await run();
  expect(instancesOf(prepared)).toEqual({ Worker: ['billing', 'shipping'], ReadsWrites: ['audit'] });
  expect(prepared.diagnostics.filter(({ severity }) => severity !== 'note')).toEqual([]);
  expect(namesOf(prepared)).toContain('billing-jobs');
  expect(namesOf(await run({ flat: true }))).toEqual(namesOf(prepared));
});

it('finds the uses of a class by their children where the assembly has no stack traces', async () => {
  const bare = Object.entries(APP).map(([file, text]) => [file, text.replaceAll('aws:cdk:creationStack', 'other')]);
  expect(instancesOf(await run({}, Object.fromEntries(bare))).DeadJobs).toEqual(['billing', 'shipping']);
});

it('warns of a broken tree.json, and writes the same objects flat', async () => {
  const prepared = await run({}, { 'assembly/tree.json': '{"tree":' });
  expect(prepared.graphs).toEqual([]);
  expect(prepared.diagnostics).toMatchObject([{ severity: 'warning', at: { file: 'assembly/tree.json' } }]);
  expect(namesOf(prepared)).toEqual(namesOf(await run()));
});

it.each([
  ['Shop/Billing', ['billing-dead', 'billing-jobs']],
  ['Billing/Jobs', ['billing-jobs']],
  ['Shop/Billing/Jobs/Resource', ['billing-jobs']],
  ['Prod', ['shipping-dead', 'shipping-jobs']],
  ['Shop/Uploads', ['uploads']],
])('takes %s as a scope, in a run and in the record', async (scope, names) => {
  expect(namesOf(await run({ only: [scope] }))).toEqual(names);
  const { record } = await run();
  const recorded = objectsInScope(record, [scope]).map(({ name }) => name);
  expect(recorded.sort()).toEqual(names);
});

it('takes a path as an address', async () => {
  const url = 'https://sqs.eu-west-1.amazonaws.com/123456789012/Shop-Unnamed-1A2B';
  const yaml = `version: 1\nidentifiers: { Shop/Unnamed: "${url}" }\ntakeOver: { Billing/Jobs: [tags] }\n`;
  const { plan, diagnostics } = await run({}, { 'ack-adopt.yaml': yaml });
  expect(entriesAt(plan, 'Shop/Unnamed/Resource')).toMatchObject([{ object: { adoptionFields: { queueURL: url } } }]);
  expect(diagnostics.filter(({ code }) => code.startsWith('unused'))).toEqual([]);
});

it("skips CDK's helper function and its role", async () => {
  const { resources } = await run();
  const helpers = resources.filter(({ type }) => /Lambda|IAM/.test(type));
  const skipped = { verdict: 'skipped', reasons: [expect.stringContaining("CDK's own helpers")] };
  expect(helpers).toMatchObject([skipped, skipped]);
});

it("tells CDK's helpers from the app's own handlers", () => {
  const helpers = [
    'Shop/LogRetentionaae0aa3c5b4d4f87b02d85b201efdd8a/ServiceRole/DefaultPolicy/Resource',
    'Shop/BucketNotificationsHandler050a0587b7544547bf325f094a3db834/Resource',
    'Shop/AWS679f53fac002430cb0da5b7982bd2287/Resource',
    'Shop/Mine/framework-onEvent/Resource',
    'Shop/Mine/waiter-state-machine/Role/Resource',
    'Shop/Custom::CDKBucketDeployment8693BB64968944B69AAFB0CC9EB8756C/Resource',
    'Shop/@aws-cdk--aws-dynamodb.ReplicaProvider/OnEventHandler/Resource',
  ];
  const own = [
    'Shop/OnEvent/Resource',
    'Shop/SingletonLambdaaaaaaaaa111122223333bbbbbbbbbbbb/Resource',
    'Shop/MyCustomResourceProvider/Handler/Resource',
  ];
  expect([...helpers, ...own].filter(helperSkip)).toEqual(helpers);
});
