import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { filesIn } from '../support/cli.js';
import { project } from '../support/project.js';
import { call, migration, queue, SVC, TRUSTED } from './support.js';

const THREE = { 'main.tf': call('audit') + call('billing') + call('orders'), 'svc/main.tf': SVC };
const ALL_WRITABLE = Array(6).fill(true);

function repository(files) {
  const folder = migration(files);
  const env = { ...process.env, GIT_CONFIG_GLOBAL: path.join(folder.directory, 'none'), GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) =>
    spawnSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: folder.directory,
      encoding: 'utf8',
      env,
    });
  const commit = () => [git('add', '-A'), git('commit', '-m', 'work')];
  git('init', '-b', 'main');

  /** Does each piece of work on a branch of its own, and merges the two. */
  async function merged(ours, theirs) {
    commit();
    git('switch', '-c', 'theirs');
    await theirs();
    commit();
    git('switch', '-c', 'ours', 'main');
    await ours();
    commit();
    return git('merge', 'theirs');
  }

  /** The number of conflicts in the record for a host that, like GitHub, ignores `merge=union`. */
  function plainConflicts() {
    const versions = ['ours^', 'main', 'theirs'].map((branch) => [
      branch,
      git('show', `${branch}:ack-adoption/adoption.json`).stdout,
    ]);
    const copies = project(Object.fromEntries(versions));
    return git('merge-file', '-p', ...versions.map(([branch]) => path.join(copies, branch))).status;
  }
  return { ...folder, git, commit, merged, plainConflicts };
}

it('merges two waves from two branches', async () => {
  const { generate, merged, plainConflicts, writable, command, text } = repository(THREE);
  const wave = (name) => () => generate(...TRUSTED, '--only', name);
  wave('audit')();
  expect((await merged(wave('billing'), wave('orders'))).status).toBe(0);
  expect(plainConflicts()).toBe(0);
  expect(JSON.parse(text('adoption.json')).resources.map(({ stage }) => stage)).toEqual(Array(6).fill('promoted'));
  expect(command('audit').passed).toBe(true);

  expect(wave('orders')().status).toBe(0);
  expect(Object.values(await writable())).toEqual(ALL_WRITABLE);
});

it('merges a promotion with a release', async () => {
  const { generate, merged, plainConflicts, promote, command } = repository(THREE);
  generate(...TRUSTED, '--gated');
  await promote('--only', 'billing');
  const result = await merged(
    () => promote('--only', 'audit'),
    () => command('release', '--only', 'billing'),
  );
  expect([result.status, plainConflicts(), command('audit').passed]).toEqual([0, 0, true]);
  expect(command('status').deployments[0].stages).toEqual({ observing: 2, promoted: 2, released: 2 });
});

it('merges two branches that each started the folder', async () => {
  const { generate, merged, writable } = repository(THREE);
  const result = await merged(
    () => generate(...TRUSTED, '--only', 'audit', '--only', 'billing'),
    () => generate(...TRUSTED, '--only', 'orders'),
  );
  expect([result.status, generate(...TRUSTED, '--only', 'orders').status]).toEqual([0, 0]);
  expect(Object.values(await writable())).toEqual(ALL_WRITABLE);
});

it('merges two branches that each added a root at the end of the record', async () => {
  const { generate, merged, edit, writable } = repository({ 'a/main.tf': queue('a') });
  const add = (name) => () => [edit(`${name}/main.tf`, queue(name)), generate(...TRUSTED)];
  generate(...TRUSTED);
  expect((await merged(add('b'), add('c'))).status).toBe(0);
  expect(generate(...TRUSTED)).toMatchObject({ status: 0, changes: { added: [] } });
  expect(await writable()).toEqual({ a: true, b: true, c: true });
});

it('refuses a record in which both branches changed one object', async () => {
  const { generate, merged, command } = repository({ 'main.tf': queue('a') });
  generate(...TRUSTED);
  await merged(
    () => command('release', '--only', '.'),
    () => command('promote', '--undo'),
  );
  expect(generate(...TRUSTED)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/two entries for aws_sqs_queue.a/),
  });
});

it('refuses a record in which two branches gave one name to two resources', async () => {
  const { generate, merged, edit } = repository({ 'main.tf': queue('a') });
  generate(...TRUSTED);
  const add = (root) => () => [edit(`${root}/main.tf`, queue('jobs', { name: root })), generate(...TRUSTED)];
  await merged(add('b'), add('c'));
  expect(generate(...TRUSTED)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/gives the name jobs to both/),
  });
});

it.each([['generate'], ['status'], ['audit'], ['forget', '--only', '.', '--force']])(
  'refuses %s on a record with conflict markers, and its remedy works',
  (name, ...flags) => {
    const { generate, command, text, out } = migration(THREE);
    generate(...TRUSTED);
    const clean = text('adoption.json');
    const line = /^.*"module.billing.aws_sqs_queue.dead".*\n/m;
    const file = path.join(out, 'adoption.json');
    writeFileSync(file, clean.replace(line, '<<<<<<< HEAD\n$&=======\n$&>>>>>>> theirs\n'));
    const before = filesIn(out);
    const run = () => (name === 'generate' ? generate(...TRUSTED, '--force') : command(name, ...flags));

    expect(run()).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/adoption.json:\d+ has a merge conflict marker/),
    });
    expect(filesIn(out)).toEqual(before);
    writeFileSync(file, clean.replace(line, '$&$&'));
    expect(run().status).toBe(0);
  },
);

it('is checked out with LF where git would make CRLF, so that discover.sh still parses', () => {
  const { generate, git, commit, out, directory } = repository(THREE);
  generate(...TRUSTED);
  commit();
  for (const file of [out, path.join(directory, 'main.tf')]) rmSync(file, { recursive: true });
  git('-c', 'core.autocrlf=true', 'checkout', '.');
  expect(readFileSync(path.join(directory, 'main.tf'), 'utf8')).toContain('\r\n');
  expect(spawnSync('bash', ['-n', path.join(out, 'discover.sh')]).status).toBe(0);
  expect(generate(...TRUSTED, '--check').stale).toEqual([]);
});
