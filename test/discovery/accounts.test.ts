import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { shellWord } from '../../src/text/shell.js';
import { migration } from '../migration/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const FAKE_AWS = fileURLToPath(new URL('fixtures/aws.cjs', import.meta.url));
const [PROD, STAGING] = ['111111111111', '022222222222'];
const ROLE = 'resource "aws_iam_role" "web" {\n name_prefix = "web-"\n assume_role_policy = "{}"\n}\n';
const NAME = `web-${'0'.repeat(26)}`;
const PROFILES = {
  [PROD]: { namespace: 'prod', profile: 'prod' },
  [STAGING]: { namespace: 'staging', profile: "st'age 1" },
};
const NO_PROFILES = { [PROD]: { namespace: 'prod' }, [STAGING]: { namespace: 'staging' } };

/** Both accounts have a role of one name. Only its description tells whose reply was used. */
function repliesOf(account: string) {
  const Role = {
    RoleName: NAME,
    Path: '/',
    MaxSessionDuration: 3600,
    AssumeRolePolicyDocument: { Id: 'x' },
    Description: `of ${account}`,
  };
  return {
    'sts get-caller-identity': { Arn: `arn:aws:sts::${account}:assumed-role/reader/me` },
    'iam list-roles': { Roles: [{ RoleName: NAME }] },
    [`iam get-role --role-name ${NAME}`]: { Role },
    [`iam list-attached-role-policies --role-name ${NAME}`]: { AttachedPolicies: [] },
    [`iam list-role-policies --role-name ${NAME}`]: { PolicyNames: [] },
  };
}

function estate(accounts: object, files = { 'app/main.tf': ROLE } as object, root = 'app', more = {}) {
  const deployments = { prod: { root, account: PROD }, staging: { root, account: STAGING }, ...more };
  const source = migration({
    ...files,
    'ack-adopt.yaml': JSON.stringify({ region: 'eu-west-1', accounts, deployments }),
  });
  const cwd = project({ 'bin/aws': `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(FAKE_AWS)} "$@"\n` });
  chmodSync(path.join(cwd, 'bin/aws'), 0o755);
  const found = path.join(cwd, 'found');
  return {
    ...source,
    found,
    /** `sessions` has the account of each profile, and that of the current credentials under `''`. */
    discover(sessions: Record<string, string>, ...only: string[]) {
      const replies = Object.entries(sessions).flatMap(([profile, account]) =>
        Object.entries(repliesOf(account)).map(([call, reply]) => [
          profile ? `${call} --profile ${profile}` : call,
          reply,
        ]),
      );
      cpSync(project({ 'replies.json': Object.fromEntries(replies), 'calls.log': '' }), cwd, { recursive: true });
      const script = [path.join(source.out, 'discover.sh'), 'found', ...only];
      const env = { PATH: `${cwd}/bin:/usr/bin:/bin`, DISCOVER_PYTHON: 'none' };
      const { status, stderr } = spawnSync(process.env.ACK_TEST_BASH ?? 'bash', script, { cwd, env, encoding: 'utf8' });
      return { status, stderr, calls: readFileSync(path.join(cwd, 'calls.log'), 'utf8') };
    },
    /** Puts saved replies where discover.sh would. */
    save: (account: string, replies) =>
      cpSync(discovered(replies, { account }), path.join(found, 'accounts', account), { recursive: true }),
    outcome() {
      const run = source.generate('--discovered', found);
      const specs = Object.fromEntries(run.resources.map(({ deployment, file }) => [deployment, run.yaml(file).spec]));
      const verdicts = Object.fromEntries(run.resources.map(({ deployment, verdict }) => [deployment, verdict]));
      return { specs, verdicts, codes: run.diagnostics.map(({ code }) => code) };
    },
  };
}

const BOTH_READ = {
  specs: { prod: { description: `of ${PROD}` }, staging: { description: `of ${STAGING}` } },
  verdicts: { prod: 'ready', staging: 'ready' },
  codes: [],
};

describe.skipIf(process.platform === 'win32')('discover.sh with several accounts', () => {
  test('reads each with its profile, and answers each object from its own', () => {
    const { generate, discover, outcome, found } = estate(PROFILES);
    generate();
    expect(discover({ prod: PROD, "st'age 1": STAGING })).toMatchObject({ status: 0 });
    expect(outcome()).toMatchObject(BOTH_READ);
    expect(readFileSync(path.join(found, '.gitignore'), 'utf8')).toBe('*\n');
  });

  test("makes no call if a profile is another account's or cannot sign in, unless that account is left out", () => {
    const { generate, discover, found } = estate(PROFILES);
    generate();
    const wrong = discover({ prod: STAGING, "st'age 1": STAGING });
    expect(wrong).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`profile prod is for the account ${STAGING}`),
    });
    expect([wrong.calls.includes('iam'), existsSync(found)]).toEqual([false, false]);
    expect(discover({ prod: PROD })).toMatchObject({ status: 2, stderr: expect.stringContaining('could not sign in') });
    expect(discover({ prod: PROD }, '999999999999').status).toBe(2);
    expect(discover({ prod: PROD }, PROD).status).toBe(0);
  });

  test('without profiles, fills one folder over two runs', () => {
    const { generate, discover, outcome } = estate(NO_PROFILES);
    generate();
    expect(discover({ '': PROD })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`not read the account ${STAGING}`),
    });
    expect(outcome()).toMatchObject({
      verdicts: { prod: 'ready', staging: 'needs-discovery' },
      codes: ['discovery-of-another-account'],
    });
    expect(discover({ '': STAGING }).status).toBe(0);
    expect(outcome()).toMatchObject(BOTH_READ);
  });

  test('adds an account to results in an earlier format, which stay whole', () => {
    const { generate, discover, outcome, found } = estate(PROFILES);
    cpSync(discovered(repliesOf(PROD), { account: PROD }), found, { recursive: true });
    generate();
    expect(discover({ "st'age 1": STAGING }, STAGING).status).toBe(0);
    expect(outcome()).toMatchObject(BOTH_READ);
  });
});

test('code that names no account is answered from none of several', () => {
  const { save, outcome } = estate(PROFILES, undefined, 'app', { other: { root: 'app' } });
  save(PROD, repliesOf(PROD));
  expect(outcome()).toMatchObject({
    verdicts: { prod: 'ready', other: 'needs-discovery' },
    codes: ['discovery-of-another-account', 'discovery-without-account'],
  });
});

test("a folder under another account's id is refused", () => {
  const { save, generate, found } = estate(PROFILES);
  save(PROD, repliesOf(PROD));
  renameSync(path.join(found, 'accounts', PROD), path.join(found, 'accounts', STAGING));
  expect(generate('--discovered', found).diagnostics[0].message).toContain(`holds the results of ${PROD}`);
});

test("a data source is answered from its provider's account", () => {
  const main = `data "aws_availability_zones" "all" {}
resource "aws_sqs_queue" "jobs" { name = data.aws_availability_zones.all.zone_ids[0] }`;
  const { save, outcome } = estate(PROFILES, { 'app/main.tf': main });
  const zones = (ZoneId) => ({
    'ec2 describe-availability-zones': { AvailabilityZones: [{ ZoneName: 'eu-west-1a', ZoneId }] },
  });
  save(PROD, zones('euw1-az1'));
  save(STAGING, zones('euw1-az3'));
  expect(outcome().specs).toMatchObject({ prod: { queueName: 'euw1-az1' }, staging: { queueName: 'euw1-az3' } });
});

test('stacks and exports of one name stay in their accounts', () => {
  const template = {
    Resources: { Jobs: { Type: 'AWS::SQS::Queue', Properties: { DelaySeconds: { 'Fn::ImportValue': 'delay' } } } },
  };
  const { save, outcome } = estate(PROFILES, { 'app.json': template }, 'app.json', { other: { root: 'app.json' } });
  for (const [account, Value] of [
    [PROD, '1'],
    [STAGING, '2'],
  ]) {
    const PhysicalResourceId = `https://sqs.eu-west-1.amazonaws.com/${account}/jobs-${Value}`;
    save(account, {
      'cloudformation list-stack-resources --stack-name shop': {
        StackResourceSummaries: [{ LogicalResourceId: 'Jobs', ResourceType: 'AWS::SQS::Queue', PhysicalResourceId }],
      },
      'cloudformation list-exports': { Exports: [{ Name: 'delay', Value }] },
    });
  }
  const { specs } = outcome();
  expect(specs).toMatchObject({
    prod: { queueName: 'jobs-1', delaySeconds: '1' },
    staging: { queueName: 'jobs-2', delaySeconds: '2' },
  });
  expect(JSON.stringify(specs.other)).not.toMatch(/jobs-\d|"[12]"/);
});
