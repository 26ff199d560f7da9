import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { project } from '../../support/project.js';
import { classify } from '../support/aws-call.js';
import { aws, resetMoto } from '../support/index.js';
import { MOTO_URL } from '../support/moto.js';
import { BY_CLI, discover, forward, generate, serve } from './support.js';

const PYTHON = process.env.DISCOVER_PYTHON;
const SOURCE = 'resource "aws_iam_role" "web" {\n name = "web"\n assume_role_policy = "{}"\n}\n';

async function estate(files = {}) {
  const folder = project({ 'main.tf': SOURCE, ...files });
  await generate(folder, '--region', 'us-east-1');
  return folder;
}

/** Stands before moto. `codeFor` may refuse a call with an error of IAM's. */
async function gate(codeFor: (action: string) => string | undefined | Promise<undefined>) {
  const calls: { action: string; agent: string; at: number }[] = [];
  const url = await serve(async (request) => {
    const [action, agent] = [classify(request).operation, request.headers['user-agent'].split('/')[0]];
    if (action !== 'GetCallerIdentity') calls.push({ action, agent, at: Date.now() });
    const code = await codeFor(action);
    const body = Buffer.from(`<ErrorResponse><Error><Code>${code}</Code></Error></ErrorResponse>`);
    return code ? { status: 400, headers: {}, body } : forward(request, MOTO_URL);
  });
  return { calls, env: { AWS_ENDPOINT_URL: url } };
}

/** A Python that first runs these shell commands. */
function pythonAfter(commands: string) {
  const file = path.join(project({ python: `#!/bin/sh\n${commands}\nexec ${PYTHON} "$@"\n` }), 'python');
  chmodSync(file, 0o755);
  return { DISCOVER_PYTHON: file };
}

const answersIn = (files: object) => Object.values(files).filter((text) => text.includes('"answer":')).length;

beforeAll(async () => {
  await resetMoto();
  await aws('iam', 'create-role', '--role-name', 'web', '--assume-role-policy-document', '{"Statement":[]}');
});

test('it waits when throttled, says so, and still gets every answer', async () => {
  let refusals = 3;
  const { calls, env } = await gate((action) => (action === 'GetRole' && refusals-- > 0 ? 'Throttling' : undefined));
  const { status, stderr, files } = await discover(await estate(), 'found', env);
  expect([status, answersIn(files)], stderr).toEqual([0, 3]);
  expect(stderr.match(/AWS is throttling iam/g)).toHaveLength(1);
  const tries = calls.filter(({ action }) => action === 'GetRole');
  expect(tries).toHaveLength(4);
  expect(tries[3].at - tries[0].at).toBeGreaterThan(500);
  expect(new Set(calls.map(({ agent }) => agent))).toEqual(new Set(['ack-adopt-discover']));
});

test('it reports a denied call, and either way resumes what the other began', async () => {
  const folder = await estate();
  let denied = ['ListRolePolicies', 'ListAttachedRolePolicies'];
  const { calls, env } = await gate((action) => (denied.includes(action) ? 'AccessDenied' : undefined));
  const first = await discover(folder, 'found', env);
  expect(first.status).toBe(1);
  expect(first.stderr).toContain('denied, AccessDenied: aws iam list-role-policies --role-name web --region us-east-1');

  denied = ['ListRolePolicies'];
  await discover(folder, 'found', { ...env, ...BY_CLI });
  denied = [];
  expect((await discover(folder, 'found', env)).status).toBe(0);
  expect(calls.slice(3).map(({ agent, action }) => `${agent} ${action}`)).toEqual([
    'aws-cli ListAttachedRolePolicies',
    'aws-cli ListRolePolicies',
    'ack-adopt-discover ListRolePolicies',
  ]);
});

test.each([
  ['there is no no-such-python', () => ({ DISCOVER_PYTHON: 'no-such-python' })],
  ['did not start', () => pythonAfter('exit 1')],
  ['it needs botocore', () => pythonAfter(`exec ${PYTHON} -S "$@"`)],
  [
    'it needs botocore',
    () => {
      const older = project({ 'sitecustomize.py': 'import botocore\nbotocore.__version__ = "1.9.200"\n' });
      return pythonAfter(`export PYTHONPATH=${older}`);
    },
  ],
  ['botocore could not sign in', () => pythonAfter('export AWS_PROFILE=none')],
  [
    'botocore signs in to the account 111111111111',
    () => {
      const role = 'role_arn = arn:aws:iam::111111111111:role/read\ncredential_source = Environment';
      const profiles = project({ config: `[profile other]\n${role}\n` });
      return pythonAfter(`export AWS_CONFIG_FILE=${profiles}/config\nset -- "$1" "$2" "$3" "$4" "$5" "$6" other`);
    },
  ],
])('the CLI makes the calls, and the script says that %s', async (message, envOf) => {
  const { calls, env } = await gate(() => undefined);
  const { status, stderr, files } = await discover(await estate(), 'found', { ...env, ...envOf() });
  expect([status, answersIn(files)], stderr).toEqual([0, 3]);
  expect(stderr).toContain(message);
  expect(calls.filter(({ agent, action }) => agent !== 'aws-cli' && action !== 'AssumeRole')).toEqual([]);
});

test('it takes AWS_PROFILE before AWS_DEFAULT_PROFILE, as the CLI does', async () => {
  const { calls, env } = await gate(() => undefined);
  const AWS_CONFIG_FILE = path.join(project({ config: '[profile chosen]\n' }), 'config');
  const profiles = { AWS_CONFIG_FILE, AWS_PROFILE: 'chosen', AWS_DEFAULT_PROFILE: 'absent' };
  const { status, stderr } = await discover(await estate(), 'found', { ...env, ...profiles });
  expect([status, calls.map(({ agent }) => agent)], stderr).toEqual([
    0,
    ['ack-adopt-discover', 'ack-adopt-discover', 'ack-adopt-discover'],
  ]);
});

test('the CLI takes over if the process dies', async () => {
  const folder = await estate();
  const { calls, env } = await gate(() => {
    if (calls.length === 2) process.kill(Number(readFileSync(path.join(folder, 'pid'), 'utf8')), 'SIGKILL');
    return undefined;
  });
  const { status, stderr, files } = await discover(folder, 'found', { ...env, ...pythonAfter('echo $$ >pid') });
  expect([status, answersIn(files)], stderr).toEqual([0, 3]);
  expect(calls.map(({ agent }) => agent)).toEqual(['ack-adopt-discover', 'ack-adopt-discover', 'aws-cli', 'aws-cli']);
});

test('the process ends with the script, and imports nothing from the working folder', async () => {
  const cwd = await estate({ 'json.py': 'open("imported", "w")' });
  const { calls, env } = await gate((action) => (action === 'GetRole' ? new Promise(() => {}) : undefined));
  const script = spawn('ack-adoption/discover.sh', ['found'], {
    cwd,
    env: { ...process.env, ...env, ...pythonAfter('echo $$ >pid') },
  });
  await expect.poll(() => calls.map(({ agent }) => agent)).toEqual(['ack-adopt-discover']);
  script.kill('SIGTERM');
  // It closes only once Python has let go of standard error.
  script.stderr.resume();
  script.stdout.resume();
  expect(await once(script, 'close')).toEqual([130, null]);
  expect(['imported', 'found/.work'].filter((file) => existsSync(path.join(cwd, file)))).toEqual([]);
});
