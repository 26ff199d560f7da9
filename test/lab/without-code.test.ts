import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { camelCase } from 'change-case';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { exported, managed, stored } from '../crossplane/support.js';
import {
  ackAdopt,
  aws,
  kubectl,
  resetMoto,
  run,
  startController,
  startProxy,
  terraformApply,
  whyNotRunnable,
} from './support/index.js';

const WHERE = ['--region', 'us-east-1', '--account', '123456789012'];
const TAG = ['--tag', 'Team=shop'];
const TAGS = [{ Key: 'Team', Value: 'shop' }];
const TRUST = {
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: 'ec2.amazonaws.com' } }],
};

/** The lab removes it. */
const at = (...names: string[]) => path.join(process.env.ACK_LAB_RUN, 'without-code', ...names);

/** Discovery must see what the controllers will, such as the encryption that AWS gives every bucket and moto does not. */
const proxy = await startProxy();
afterAll(proxy.stop);

async function generate(way: string, ...flags: string[]) {
  mkdirSync(at(way), { recursive: true });
  const { status, stdout, stderr } = await ackAdopt(['generate', '.', '--flat', '--json', ...WHERE, ...flags], {
    cwd: at(way),
  });
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout).resources;
}

/** One round of discovery, with the script of that way alone. */
async function adopt(way: string, ...flags: string[]) {
  await generate(way, ...flags);
  const env = { AWS_ENDPOINT_URL: proxy.url };
  const { status, stderr } = await run('ack-adoption/discover.sh', ['found'], { cwd: at(way), env });
  expect(status, stderr).toBe(0);
  return generate(way, ...flags, '--discovered', 'found');
}

/** By ARN. The controllers compare policies by their meaning, and code keeps its own spacing. */
function specsOf(way: string, rows) {
  const objects = rows.filter(({ verdict }) => verdict !== 'folded' && verdict !== 'skipped');
  expect(objects.filter(({ verdict }) => verdict !== 'ready')).toEqual([]);
  const asMeant = (_, value) => (typeof value === 'string' && value.startsWith('{') ? JSON.parse(value) : value);
  return Object.fromEntries(
    objects.map(({ identifiers, file }) => [
      identifiers.arn,
      parse(readFileSync(at(way, 'ack-adoption', file), 'utf8'), asMeant).spec,
    ]),
  );
}

/** By Terraform's type: the provider's kind, and the attribute that is its external name. */
const UPJET = {
  aws_iam_policy: ['iam/Policy', 'name'],
  aws_iam_role: ['iam/Role', 'name'],
  aws_iam_role_policy_attachment: ['iam/RolePolicyAttachment', 'id'],
  aws_s3_bucket: ['s3/Bucket', 'bucket'],
  aws_s3_bucket_versioning: ['s3/BucketVersioning', 'id'],
  aws_security_group: ['ec2/SecurityGroup', 'id'],
  aws_sqs_queue: ['sqs/Queue', 'id'],
  aws_vpc: ['ec2/VPC', 'id'],
};

/** The arguments that the code sets. The provider takes a group's rules only as resources of their own. */
const FOR_PROVIDER =
  /^(assumeRolePolicy|bucket|cidrBlock|description|name|path|policy|policyArn|redrivePolicy|role|tags|versioningConfiguration|visibilityTimeoutSeconds|vpcId)$/;

/** Upjet's `atProvider` is Terraform's state in camel case, and Go leaves out what is null or an empty list. */
function inUpjetForm(value, key = '') {
  if (Array.isArray(value)) return value.map((item) => inUpjetForm(item));
  if (typeof value !== 'object' || /^tags/.test(key)) return value;
  const members = Object.entries(value).filter(([, one]) => one !== null && !(Array.isArray(one) && one.length === 0));
  return Object.fromEntries(
    members.map(([name, one]) => [camelCase(name, { mergeAmbiguousCharacters: true }), inUpjetForm(one, name)]),
  );
}

function exportOf(state): string {
  const items = state.resources.flatMap(({ type, name, instances, module = '' }) =>
    instances.map(({ attributes }) => {
      const [kind, external] = UPJET[type];
      const { [external === 'id' ? '' : external]: _, ...atProvider } = inUpjetForm(attributes);
      const given = Object.entries(atProvider).filter(([key, value]) => FOR_PROVIDER.test(key) && value !== '');
      const region = kind.startsWith('iam/') ? {} : { region: 'us-east-1' };
      const object = managed(kind, [/"(.+)"/.exec(module)?.[1] ?? [], name].flat().join('-'), {
        ...Object.fromEntries(given),
        ...region,
      });
      return stored(object, attributes[external], atProvider);
    }),
  );
  return exported(...items);
}

const rows = {};

beforeAll(async () => {
  await resetMoto();
  cpSync(new URL('without-code', import.meta.url), at('code'), { recursive: true });
  // moto gives a bucket its tags only on the second apply.
  for (const _ of [1, 2]) await terraformApply(at('code'));
  const state = readFileSync(at('code/terraform.tfstate'), 'utf8');
  for (const [file, text] of [
    ['state/prod.tfstate', state],
    ['crossplane/managed.yaml', exportOf(JSON.parse(state))],
  ]) {
    mkdirSync(path.dirname(at(file)));
    writeFileSync(at(file), text);
  }

  const worker = { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: TRUST, Tags: TAGS } };
  writeFileSync(at('inner.json'), JSON.stringify({ Resources: { Worker: worker } }));
  await aws('s3api', 'create-bucket', '--bucket', 'templates');
  await aws('s3api', 'put-object', '--bucket', 'templates', '--key', 'inner.json', '--body', at('inner.json'));
  const Resources = {
    Orders: { Type: 'AWS::SQS::Queue', Properties: { DelaySeconds: 7, Tags: TAGS } },
    Inner: {
      Type: 'AWS::CloudFormation::Stack',
      Properties: { TemplateURL: 'https://templates.s3.amazonaws.com/inner.json' },
    },
  };
  await aws('cloudformation', 'create-stack', '--stack-name', 'old', '--template-body', JSON.stringify({ Resources }));

  rows.tag = await adopt('tag', ...TAG);
  rows.stack = await adopt('stack', '--deployed-stack', 'old');
  rows.state = await adopt('state');
  // They name the same resources as the state, so their scripts would make the same calls.
  for (const way of ['code', 'crossplane']) rows[way] = await generate(way, '--discovered', at('state/found'));
}, 1_800_000);

test.each(['state', 'tag', 'crossplane'])('%s gives the specs that the code gives', (way) => {
  const expected = specsOf('code', rows.code);
  expect(Object.keys(expected)).toHaveLength(9);
  expect(specsOf(way, rows[way])).toEqual(expected);
});

// Discovery outranks both, and so would hide a wrong translation.
test('before discovery, the export gives the specs that the state gives', async () => {
  async function specs(way: string) {
    const out = at(`${way}-alone`);
    const objects = (await generate(way, '--out', out)).filter(({ verdict }) => verdict !== 'folded');
    const specIn = (file: string) => parse(readFileSync(path.join(out, file), 'utf8')).spec;
    return Object.fromEntries(objects.map(({ identifiers, file }) => [identifiers.arn, specIn(file)]));
  }
  const expected = await specs('state');
  expect(Object.keys(expected)).toHaveLength(9);
  expect(await specs('crossplane')).toEqual(expected);
});

test('a stack with no template is ready, and a tag leaves its resources to it', () => {
  const arns = Object.keys(specsOf('stack', rows.stack));
  expect(rows.stack.map(({ address }) => address)).toEqual(['Inner', 'Inner/Worker', 'Orders']);
  expect(rows.tag.filter(({ managedBy }) => managedBy.is === 'owner').map(({ address }) => address)).toEqual(arns);
});

test('beside the code, the tag adds no object', async () => {
  const both = await generate('code', ...TAG, '--discovered', at('tag/found'));
  const byTag = both.filter(({ deployment }) => deployment.startsWith('tag:'));
  expect(byTag.map(({ managedBy }) => managedBy.is).sort()).toEqual([...Array(9).fill('code'), 'owner', 'owner']);
});

test('the controllers adopt what the tag and the stack gave, and write only tags', async ({ skip }) => {
  const services = ['sqs', 'iam', 's3', 'ec2'];
  const reason = whyNotRunnable(...services);
  if (reason) skip(reason);
  for (const service of services) onTestFinished((await startController(service, proxy)).stop);

  for (const [way, count] of [
    ['tag', 9],
    ['stack', 2],
  ] as const) {
    const out = at(way, 'ack-adoption');
    await kubectl(['apply', '-k', out]);
    async function synced(): Promise<number> {
      const { items } = JSON.parse(await kubectl(['get', '-k', out, '-o', 'json']));
      const isSynced = ({ type, status }) => type === 'ACK.ResourceSynced' && status === 'True';
      return items.filter(({ status }) => status?.conditions?.some(isSynced)).length;
    }
    await expect.poll(synced, { timeout: 180_000, interval: 3000 }).toBe(count);
    await kubectl(['delete', '-k', out]);
  }
  const writes = [...new Set(proxy.writes().map(({ operation }) => operation))].sort();
  expect(writes).toEqual(['CreateTags', 'PutBucketTagging', 'TagPolicy', 'TagQueue', 'TagRole']);
}, 900_000);
