import { spawnSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI } from '../support/cli.js';
import { git, hasGit } from './git.js';
import { call, estate, user } from './terraform-support.js';

const DIFF = 'ack-adoption/decommission/ignore-tags.diff';

describe.skipIf(!hasGit)('ignore-tags.diff', () => {
  test('covers every AWS provider of every root, keeps what they ignore, and changes no object', async () => {
    const { folder, generate, read, has } = estate({
      'a/main.tf': `provider "aws" {}\nprovider "aws" {\n alias = "dr"\n ignore_tags { keys = ["Cost"] }\n}\n${user('a')}`,
      'b/main.tf': user('b', '"b"', 'tags = { "app.kubernetes.io/managed-by" = "me" }'),
    });
    await generate();
    expect((await generate({ only: ['a'] })).steps).toContain(DIFF);
    git(folder, ['apply', DIFF]);
    expect(read('a/ack_tags_override.tf').match(/key_prefixes = \["services.k8s.aws\/"\]/g)).toHaveLength(2);
    expect(read('a/ack_tags_override.tf')).toMatch(/alias = "dr"[\s\S]*"Cost",\n *"app.kubernetes.io\/managed-by"/);
    expect(read('b/ack_tags_override.tf')).not.toContain('managed-by');

    const { changes, steps } = await generate();
    expect(changes).toMatchObject({ changed: [], madeReadOnly: [] });
    expect(has(DIFF)).toBe(false);
    expect(steps).not.toContain(DIFF);
  });

  test.each([
    ['above the root', { '.gitignore': '*_override.tf\n' }],
    ['in the root, with CRLF and no last line end', { 'a/.gitignore': '.terraform/\r\n*_override.tf' }],
  ])('has git take the file despite the usual .gitignore %s', async (_, files) => {
    const { folder, generate } = estate({ ...files, 'a/main.tf': user('a'), 'a/my_override.tf': '' });
    git(folder, ['init', '--quiet']);
    await generate();
    git(folder, ['apply', '--ignore-whitespace', DIFF]);
    git(folder, ['add', '--all']);
    expect(git(folder, ['ls-files', 'a/*override.tf'])).toBe('a/ack_tags_override.tf\n');
  });

  test('leaves to the user what it cannot repeat or reach', async () => {
    const { generate, has } = estate({
      'main.tf': `locals { keys = [] }\nprovider "aws" {\n ignore_tags { keys = local.keys }\n}\n${call('m', './m')}`,
      'm/main.tf': `provider "aws" { region = "eu-west-1" }\n${user('a')}`,
    });
    expect((await generate()).steps).toContain('by hand to the providers at `main.tf:2`, `m/main.tf:1`.');
    expect(has(DIFF)).toBe(false);
  });
});

describe.skipIf(!hasGit || process.platform === 'win32')('release.sh', () => {
  async function setUp(laterEdits: Record<string, string> = {}) {
    const project = estate({
      "it's a/main.tf": user('a'),
      "it's a/.terraform/x": '',
      'b/main.tf': user('b'),
      'b/.terraform/x': '',
      'bin/x': '',
    });
    await project.generate();
    const { folder, read } = project;
    const standIns = {
      terraform: 'echo "$2" >> calls',
      'ack-adopt': `[ $1 != audit ] || exec '${process.execPath}' '${CLI}' "$@"\necho "check $4" >> calls; exit $CHECK`,
    };
    for (const [file, text] of Object.entries(laterEdits)) writeFileSync(path.join(folder, file), text);
    for (const [name, body] of Object.entries(standIns)) {
      writeFileSync(path.join(folder, 'bin', name), `#!/bin/sh\n${body}\n`);
      chmodSync(path.join(folder, 'bin', name), 0o755);
    }
    const release = (check: number, ...args: string[]) => {
      writeFileSync(path.join(folder, 'calls'), '');
      const env = { PATH: `${path.join(folder, 'bin')}:${process.env.PATH}`, CHECK: String(check) };
      const script = path.join(folder, 'ack-adoption/decommission/release.sh');
      const { status, stderr } = spawnSync(script, ['--without-cluster', ...args], { env });
      const refusal = /\S+ is already patched.*generate again/.exec(String(stderr))?.[0];
      return { status, calls: read('calls').trim().split('\n').join(), source: read('b/main.tf'), refusal };
    };
    return Object.assign(release, { generate: () => project.generate() });
  }

  test('patches once, and applies no plan that fails the check', async () => {
    const release = await setUp();
    expect(release(1, 'plan')).toEqual({ status: 1, calls: 'init,plan,show,check b', source: '' });
    expect(release(1, 'apply')).toMatchObject({ status: 1, calls: 'check b' });
    expect(release(0, 'plan')).toMatchObject({
      status: 0,
      calls: "init,plan,show,check b,init,plan,show,check it's a",
    });
    expect(release(0, 'apply', "it's a")).toMatchObject({ status: 0, calls: "check it's a,apply" });
  });

  test('patches no code that has changed since, though the patch would apply', async () => {
    const release = await setUp({ "it's a/main.tf": `# Changed.\n${user('a')}` });
    expect(release(0, 'plan')).toEqual({ status: 1, calls: '', source: user('b') });
  });

  test('patches no second root without an audit, which generating again allows', async () => {
    const release = await setUp();
    expect(release(0, 'plan', "it's a")).toMatchObject({ status: 0 });
    const refusal = expect.stringContaining('a is already patched');
    for (const args of [['plan', 'b'], ['plan']]) {
      expect(release(0, ...args)).toEqual({ status: 1, calls: '', source: user('b'), refusal });
    }
    expect(release(0, 'apply', "it's a")).toMatchObject({ status: 0 });
    await release.generate();
    expect(release(0, 'plan')).toEqual({ status: 0, calls: 'init,plan,show,check b', source: '' });
  });

  test('does nothing for an unknown step or deployment', async () => {
    const release = await setUp();
    for (const args of [[], ['destroy'], ['patch'], ['plan', 'c'], ['plan', 'b', 'c']]) {
      expect(release(0, ...args)).toEqual({ status: 2, calls: '', source: user('b') });
    }
  });
});
