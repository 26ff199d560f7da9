import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { discoverScript } from '../../src/render/discover/index.js';
import { shellWord } from '../../src/text/shell.js';
import { planOf } from '../kinds/support.js';
import { project } from '../support/project.js';

const FAKE_AWS = fileURLToPath(new URL('fixtures/aws.cjs', import.meta.url));
const BASH = process.env.ACK_TEST_BASH ?? 'bash';
export const SECRET = 'hunter2-hunter2';

export const signedIn = (account = '123456789012') => ({
  'sts get-caller-identity': { Arn: `arn:aws:sts::${account}:assumed-role/reader/me` },
});

export function roleSource(label: string, body: string) {
  return `resource "aws_iam_role" "${label}" {\n assume_role_policy = "{}"\n ${body}\n}\n`;
}

export function roleReplies(name: string, more = {}, inline: string[] = []) {
  const Role = { RoleName: name, Path: '/', MaxSessionDuration: 3600, AssumeRolePolicyDocument: { Id: 'x' }, ...more };
  return {
    [`iam get-role --role-name ${name}`]: { Role },
    [`iam list-attached-role-policies --role-name ${name}`]: { AttachedPolicies: [] },
    [`iam list-role-policies --role-name ${name}`]: { PolicyNames: inline },
  };
}

export async function scriptFor(source: string | object, options = {}) {
  const files = typeof source === 'string' ? { 'main.tf': source } : source;
  const { plan } = await planOf(files, options);
  const folder = project({
    'discover.sh': discoverScript(plan),
    'bin/aws': `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(FAKE_AWS)} "$@"\n`,
  });
  const at = (...names: string[]) => path.join(folder, ...names);
  chmodSync(at('bin/aws'), 0o755);

  return {
    at,
    plan,
    run(replies, target = 'found') {
      writeFileSync(at('replies.json'), JSON.stringify({ ...signedIn(), ...replies }));
      writeFileSync(at('calls.log'), '');
      const env = { PATH: `${at('bin')}:/usr/bin:/bin`, AWS_REGION: 'us-west-2', DISCOVER_PYTHON: 'none' };
      const { status, stdout, stderr } = spawnSync(BASH, ['discover.sh', target], {
        cwd: folder,
        env,
        encoding: 'utf8',
      });
      const log = readFileSync(at('calls.log'), 'utf8')
        .split('\n')
        .slice(1, -1)
        .map((line) => JSON.parse(line));
      return { status, stdout, stderr, log, calls: log.map(({ call }) => call).sort() };
    },
    saved: () =>
      readdirSync(at('found/calls'))
        .map((name) => readFileSync(at('found/calls', name), 'utf8'))
        .join(''),
    replan: () => planOf(files, { ...options, discovered: at('found') }),
  };
}
