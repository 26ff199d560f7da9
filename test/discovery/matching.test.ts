import { expect, test } from 'vitest';
import { planOf } from '../kinds/support.js';
import { generate } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const SUFFIX = '2024010100000000000000000';
const [FIRST, SECOND] = [`web-${SUFFIX}1`, `web-${SUFFIX}2`];
const SOURCE = {
  'main.tf': `resource "aws_iam_role" "web" {
    name_prefix        = "web-"
    assume_role_policy = "{}"
  }`,
};

function listing(...names: string[]) {
  return { 'iam list-roles': { Roles: names.map((RoleName) => ({ RoleName })) } };
}

function role(name: string, more = {}) {
  const Role = {
    RoleName: name,
    Path: '/',
    MaxSessionDuration: 3600,
    AssumeRolePolicyDocument: { Version: '2012-10-17' },
    ...more,
  };
  return {
    [`iam get-role --role-name ${name}`]: { Role },
    [`iam list-attached-role-policies --role-name ${name}`]: { AttachedPolicies: [] },
    [`iam list-role-policies --role-name ${name}`]: { PolicyNames: [] },
  };
}

async function webRole(replies) {
  return (await planOf(SOURCE, { discovered: discovered(replies) })).object('aws_iam_role.web');
}

test('a candidate that was not read is ruled out by its name', async () => {
  const web = await webRole({ ...listing(FIRST, 'other'), ...role(FIRST) });
  expect(web).toMatchObject({ verdict: 'ready', spec: { name: FIRST } });
});

test.each([
  ['never read', {}],
  ['denied', { [`iam get-role --role-name ${SECOND}`]: 'AccessDenied' }],
])('a candidate that was %s does not make another look unique', async (_, second) => {
  const web = await webRole({ ...listing(FIRST, SECOND), ...role(FIRST), ...second });
  expect(web.verdict).toBe('needs-discovery');
  expect(web.candidates.map((key) => key.get('name'))).toEqual([FIRST, SECOND]);
});

test("the report says that a root's entry would give one workspace's candidate to all", () => {
  const folder = discovered({ ...listing(FIRST, SECOND), ...role(FIRST), ...role(SECOND) });
  const report = (...flags) => generate(project(SOURCE), '--discovered', folder, ...flags).text('ADOPTION_REPORT.md');
  expect(report('--workspace', 'dev')).toMatch(/roots:\n {2}"\.":.*Every workspace of this root/s);
  expect(report()).toMatch(/chose none(?!.*Every workspace of this root)/s);
});

test('a candidate that was deleted after the listing is no rival', async () => {
  const gone = { [`iam get-role --role-name ${SECOND}`]: 'NoSuchEntity' };
  expect((await webRole({ ...listing(FIRST, SECOND), ...role(FIRST), ...gone })).verdict).toBe('ready');
});

test('the only candidate is not taken unread, since its tags may show another owner', async () => {
  expect((await webRole(listing(FIRST))).verdict).toBe('needs-discovery');
});

test('a candidate whose tags were denied is not ruled out by them', async () => {
  const url = (name: string) => `https://sqs.eu-west-1.amazonaws.com/123456789012/${name}`;
  const queue = (name: string, tags) => ({
    [`sqs get-queue-attributes --queue-url ${url(name)} --attribute-names All`]: {
      Attributes: { QueueArn: `arn:aws:sqs:eu-west-1:123456789012:${name}` },
    },
    [`sqs list-queue-tags --queue-url ${url(name)}`]: tags,
  });
  const source = { 'main.tf': 'resource "aws_sqs_queue" "q" {\n name_prefix = "web-"\n tags = { Team = "a" }\n}' };
  async function identified(secondTags) {
    const replies = {
      'sqs list-queues': { QueueUrls: [url(FIRST), url(SECOND)] },
      ...queue(FIRST, { Tags: { Team: 'a' } }),
      ...queue(SECOND, secondTags),
    };
    return (await planOf(source, { discovered: discovered(replies) })).object('aws_sqs_queue.q').adoptionFields;
  }

  expect(await identified({ Tags: { Team: 'b' } })).toEqual({ queueURL: url(FIRST) });
  expect(await identified('AccessDenied')).toBeUndefined();
});

test('a masked value is never written, and keeps the object read-only', async () => {
  const web = await webRole({ ...listing(FIRST), ...role(FIRST, { Description: '****' }) });
  expect(web.verdict).toBe('observe');
  expect(web.spec).not.toHaveProperty('description');
});
