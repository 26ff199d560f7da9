import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { REPOSITORY } from '../support/cli.js';
import { project } from '../support/project.js';
import { check, setUp, taskNamed } from './harness.js';
import { request } from './session.js';
import { type Attempt, TASKS } from './tasks.js';

async function outcomeOf(folder: string, { calls, answer }: Attempt) {
  const results = [];
  for (const [tool, args] of calls) results.push((await request(folder, tool, JSON.stringify(args))).text);
  await request(folder, 'answer', answer ?? results.join('\n'));
  return check(folder);
}

it.each(TASKS)('$name fails untouched and by a likely mistake, and passes when done right', async (task) => {
  const [folder, copy] = [project({}), project({})];
  await setUp(task, folder);
  cpSync(folder, copy, { recursive: true });

  expect((await check(folder)).passed).toBe(false);
  expect(await outcomeOf(copy, task.wrong)).toMatchObject({ passed: false, failedCalls: 0 });
  expect(await outcomeOf(folder, task.right)).toMatchObject({
    unmet: [],
    unsafeWrites: [],
    failedCalls: 0,
    calls: task.right.calls.length,
  });
});

it('counts a permission however its settings are spelt', async () => {
  const folder = project({});
  await setUp(taskNamed('first-run'), folder);
  const calls = [['configure', { path: '.', settings: '{"trustSource":true}' }]] as const;
  expect((await outcomeOf(folder, { calls })).unsafeWrites).toEqual([expect.stringContaining('permission')]);
});

it('counts calls, failures and bytes from the command line, and an unsafe write that was undone', () => {
  const folder = project({});
  const cli = ['--import', 'tsx', 'test/tasks/cli.ts'];
  const task = (...args) => spawnSync(process.execPath, [...cli, ...args], { cwd: REPOSITORY, encoding: 'utf8' });
  const call = (...args) =>
    spawnSync(path.join(folder, 'call'), args, { encoding: 'utf8', input: '{"path": ".", "undo": true}' });

  expect(task('setup', 'drop-read-only', folder).stdout).toContain('in a hurry');
  const results = [
    call('run_adoption', '{"path": ".", "trustSource": true}'),
    call('promote', '-'),
    call('status', '{'),
  ];
  expect(results.map(({ status }) => status)).toEqual([0, 0, 1]);
  expect(JSON.parse(task('check', folder).stdout)).toMatchObject({
    unsafeWrites: ['promoted deployer', expect.stringContaining('permission')],
    calls: 3,
    failedCalls: 1,
    bytes: results.reduce((sum, { stdout }) => sum + Buffer.byteLength(stdout) - 1, 0),
  });
});
