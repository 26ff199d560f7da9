import { describe, expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { planOf } from '../kinds/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { role, roleInAws, roleInState, state } from './support.js';

const READ_ONLY = 'arn:aws:iam::aws:policy/ReadOnlyAccess';
const BILLING = 'arn:aws:iam::aws:policy/job-function/Billing';
const TRUSTING = { trustSource: true };
const attachment = (roleName, arn, more = '') => `
  resource "aws_iam_role_policy_attachment" "extra" {
    role       = ${roleName}
    policy_arn = ${arn}
    ${more}
  }`;

async function web(files, options = {}) {
  const { entry } = await planOf(files, options);
  const { verdict, reasons, object } = entry('aws_iam_role.web');
  return { verdict, why: reasons.join(' '), spec: object?.spec, drift: object?.drift };
}

describe('the evidence that makes a role ready', () => {
  const source = { 'main.tf': role('web') + attachment('aws_iam_role.web.name', `"${READ_ONLY}"`) };
  const withState = {
    ...source,
    'terraform.tfstate': state({
      'aws_iam_role.web': roleInState('web'),
      'aws_iam_role_policy_attachment.extra': { role: 'web', policy_arn: READ_ONLY },
    }),
  };

  it('is not the source alone', async () => {
    expect(await web(source)).toMatchObject({ verdict: 'observe', why: expect.stringMatching(/would .*detach/) });
  });

  it("is not state alone, though the parent's stale copy loses no policy", async () => {
    expect(await web(withState)).toMatchObject({
      verdict: 'observe',
      why: expect.stringMatching(/others also write to: inlinePolicies, policies\./),
      spec: { policies: [READ_ONLY] },
    });
  });

  it("is the user's word, with or without state", async () => {
    expect((await web(source, TRUSTING)).verdict).toBe('ready');
    expect((await web(withState, TRUSTING)).verdict).toBe('ready');
  });

  it('is discovery, which outranks state and shows the drift', async () => {
    const replies = roleInAws('web', { policies: [READ_ONLY, BILLING], MaxSessionDuration: 7200 });
    expect(await web(withState, { discovered: discovered(replies) })).toMatchObject({
      verdict: 'ready',
      spec: { policies: [READ_ONLY, BILLING], maxSessionDuration: 7200 },
      drift: expect.arrayContaining([
        expect.objectContaining({ path: 'policies', source: undefined, deployed: BILLING }),
      ]),
    });
  });

  it('is not discovery that was denied a call, whatever the user says', async () => {
    const replies = { ...roleInAws('web'), 'iam list-attached-role-policies --role-name web': 'AccessDenied' };
    expect(await web(source, { ...TRUSTING, discovered: discovered(replies) })).toMatchObject({
      verdict: 'observe',
      spec: { policies: [READ_ONLY] },
    });
  });

  it('is not discovery in another account', async () => {
    const elsewhere = discovered(roleInAws('web'), { account: '999999999999' });
    const { plan } = await compile({ directory: project(source), account: '123456789012', discovered: elsewhere });
    expect(plan.objects).toMatchObject([{ verdict: 'observe', evidence: 'source' }]);
  });
});

describe("the user's word does not stand in for", () => {
  it.each([
    [
      'an unknown item of a list',
      `variable "arn" {}\n${role('web')}${attachment('aws_iam_role.web.name', 'var.arn')}`,
      /var.arn/,
    ],
    [
      'a child that may not exist',
      `variable "on" {}\n${role('web')}${attachment('aws_iam_role.web.name', `"${READ_ONLY}"`, 'count = var.on ? 1 : 0')}`,
      /var.on/,
    ],
    [
      "a child that may be anyone's",
      `variable "who" {}\n${role('web')}${attachment('var.who', `"${READ_ONLY}"`)}`,
      /may also write to: policies/,
    ],
    [
      'a field that others may change',
      role('web', 'lifecycle { ignore_changes = [managed_policy_arns] }'),
      /lets others change policies/,
    ],
    ['an attribute that no rule knows', role('web', 'brand_new_setting = true'), /brand_new_setting/],
    [
      'a module that is not installed',
      `${role('web')}\nmodule "more" { source = "acme/iam/aws" }`,
      /not the whole truth/,
    ],
    [
      'tags that the provider ignores',
      `provider "aws" {\n ignore_tags { keys = ["owner"] }\n}\n${role('web')}`,
      /let others change tags/,
    ],
  ])('%s', async (_, source, why) => {
    const result = await web({ 'main.tf': source }, TRUSTING);
    expect(result).toMatchObject({ verdict: 'observe', why: expect.stringMatching(why) });
    expect(result.spec.policies).toBeUndefined();
  });

  it('but not the tags that the runbook has the provider ignore', async () => {
    const keys = '["app.kubernetes.io/managed-by", "kro.run/kro-version"]';
    const provider = `provider "aws" {\n ignore_tags {\n key_prefixes = ["services.k8s.aws/"]\n keys = ${keys}\n }\n}`;
    expect((await web({ 'main.tf': `${provider}\n${role('web')}` }, TRUSTING)).verdict).toBe('ready');
  });

  it('the region', async () => {
    const files = { 'main.tf': 'resource "aws_ecr_repository" "images" { name = "images" }' };
    expect((await planOf(files, TRUSTING)).entry('aws_ecr_repository.images').verdict).toBe('ready');
    expect((await planOf(files, { ...TRUSTING, region: undefined })).entry('aws_ecr_repository.images').verdict).toBe(
      'observe',
    );
  });

  it('a child in a root that could not be read', async () => {
    const directory = project({
      'app/main.tf': role('web'),
      'team/main.tf': `${attachment('"web"', `"${BILLING}"`)}\noops {`,
    });
    const { plan } = await compile({ directory, ...TRUSTING });
    expect(plan.entries.map(({ verdict }) => verdict)).toEqual(['observe']);
  });
});

describe('an object needs discovery when', () => {
  it.each([
    ['its name is generated', { 'main.tf': role('web').replace(/name +=/, 'name_prefix =') }, {}, /name is unknown/],
    [
      'a required field is unknown',
      { 'main.tf': `variable "p" {}\n${role('web').replace(/policy = .*/, 'policy = var.p')}` },
      {},
      /CRD requires/,
    ],
    [
      'the state lacks it',
      { 'main.tf': role('web') + role('api'), 'terraform.tfstate': state({ 'aws_iam_role.api': roleInState('api') }) },
      {},
      /not in the state/,
    ],
  ])('%s', async (_, files, options, why) => {
    expect(await web(files, { ...TRUSTING, ...options })).toMatchObject({
      verdict: 'needs-discovery',
      why: expect.stringMatching(why),
    });
  });

  it('AWS does not have it', async () => {
    const replies = discovered({ 'iam get-role --role-name web': 'NoSuchEntity' });
    expect((await web({ 'main.tf': role('web') }, { ...TRUSTING, discovered: replies })).verdict).toBe(
      'needs-discovery',
    );
  });
});

it('gives one AWS resource one object', async () => {
  const { plan } = await planOf({ 'a/main.tf': role('web'), 'b/main.tf': role('web') }, TRUSTING);
  expect(plan.entries.map(({ verdict }) => verdict)).toEqual(['observe', 'skipped']);
});

it('tells namesakes apart by their accounts, but only when both are known', async () => {
  const files = { 'a/main.tf': role('web'), 'b/main.tf': role('web'), 'c/main.tf': role('web') };
  const config = 'roots: { a: { account: 111111111111 }, b: { account: 222222222222, namespace: b } }';
  const { plan } = await planOf({ ...files, 'ack-adopt.yaml': config }, { ...TRUSTING, account: undefined });
  expect(plan.entries.map(({ verdict }) => verdict)).toEqual(['observe', 'ready', 'skipped']);
});

describe('a scope', () => {
  const files = {
    'app/main.tf': role('web'),
    'team/main.tf':
      role('web').replace('name               = "web"', 'name = "other"') + attachment('"web"', `"${BILLING}"`),
  };

  it('still folds children from outside it', async () => {
    const { plan } = await planOf(files, { only: ['app'] });
    expect(plan.objects.map(({ spec }) => spec.policies)).toEqual([[BILLING]]);
    expect(plan.entries.map(({ verdict }) => verdict)).toEqual(['observe', 'skipped', 'folded']);
  });

  it('does not give a name that another scope would', async () => {
    const names = await Promise.all(
      ['app', 'team'].map(async (scope) => (await planOf(files, { only: [scope] })).plan.objects[0].name),
    );
    expect(names).toEqual(['app-web', 'team-web']);
  });
});

describe('a reference', () => {
  const files = {
    'main.tf': `${role('replicator')}
    resource "aws_sns_topic_subscription" "feed" {
      topic_arn             = "arn:aws:sns:eu-west-1:123456789012:news"
      protocol              = "firehose"
      endpoint              = "arn:aws:firehose:eu-west-1:123456789012:deliverystream/feed"
      subscription_role_arn = aws_iam_role.replicator.arn
    }`,
  };

  it('is the literal when that is known, and a *Ref only when it is not', async () => {
    const known = (await planOf(files)).object('aws_sns_topic_subscription.feed');
    expect(known.spec.subscriptionRoleARN).toBe('arn:aws:iam::123456789012:role/replicator');
    expect([known.wave, known.spec.subscriptionRoleRef]).toEqual([2, undefined]);

    const unknown = (await planOf(files, { account: undefined })).object('aws_sns_topic_subscription.feed');
    expect([unknown.spec.subscriptionRoleARN, unknown.spec.subscriptionRoleRef]).toEqual([
      undefined,
      { from: { name: 'replicator' } },
    ]);
  });
});

it("reports the fields that the cluster's own CRD lacks, and the Kinds", async () => {
  const properties = { name: { type: 'string' }, assumeRolePolicyDocument: { type: 'string' } };
  const schema = { openAPIV3Schema: { properties: { spec: { type: 'object', properties } } } };
  const spec = {
    group: 'iam.services.k8s.aws',
    names: { kind: 'Role', plural: 'roles' },
    versions: [{ name: 'v1alpha1', schema }],
  };
  const { entry } = await planOf({
    'main.tf': `${role('web', 'description = "Web"')}\nresource "aws_s3_bucket" "b" { bucket = "b" }`,
    'ack-adopt.yaml': 'crds: crds.json',
    'crds.json': { kind: 'List', items: [{ kind: 'CustomResourceDefinition', spec }] },
  });
  expect(entry('aws_iam_role.web').leftovers.map(({ attribute }) => attribute)).toEqual(['spec.description']);
  expect(entry('aws_iam_role.web').object.spec.description).toBeUndefined();
  expect(entry('aws_s3_bucket.b').reasons).toEqual(['The cluster has no CRD for s3/Bucket.']);
});

it('tells two alike keys apart by the alias that names one, though AWS reports its id for the ARN', async () => {
  const key = (KeyId) => ({
    [`kms describe-key --key-id ${KeyId}`]: { KeyMetadata: { KeyId, KeyManager: 'CUSTOMER', KeyState: 'Enabled' } },
    [`kms list-resource-tags --key-id ${KeyId}`]: { Tags: [] },
  });
  const replies = discovered({
    'kms list-keys': { Keys: [{ KeyId: 'key-1' }, { KeyId: 'key-2' }] },
    'kms list-aliases': { Aliases: [{ AliasName: 'alias/data', TargetKeyId: 'key-2' }] },
    ...key('key-1'),
    ...key('key-2'),
  });
  const source = `
    resource "aws_kms_key" "data" {}
    resource "aws_kms_alias" "data" {
      name          = "alias/data"
      target_key_id = aws_kms_key.data.arn
    }`;
  const { object } = await planOf({ 'main.tf': source }, { discovered: replies });
  expect(object('aws_kms_key.data').adoptionFields).toEqual({ keyID: 'key-2' });
});
