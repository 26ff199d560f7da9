import path from 'node:path';
import { expect, it } from 'vitest';
import { ACCOUNT, migration, observed, REGION, TRUSTED, TWO_MODULES } from '../migration/support.js';
import { filesIn } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

const RUN = { path: '.', account: ACCOUNT, region: REGION, trustSource: true };

it('takes a module through every stage', async () => {
  const { directory, out, writable } = migration(TWO_MODULES);
  const { call } = await connect(directory);
  const stages = async () => (await call('status', { path: '.' })).data.deployments[0].stages;

  const preview = await call('run_adoption', { ...RUN, gated: true, preview: true });
  const first = await call('run_adoption', { ...RUN, gated: true });
  expect([first.data.changes.added.count, first.data.changes]).toEqual([4, preview.data.changes]);
  expect((await call('run_adoption', { ...RUN, gated: true })).data.changes.added.count).toBe(0);

  const saved = await observed(out, path.join(directory, 'saved'));
  expect((await call('promote', { path: '.', only: ['orders'], ...saved })).text).toContain('2 objects made writable');
  expect((await call('release', { path: '.', only: ['.'] })).data.refusedCount).toBe(2);
  expect(await stages()).toEqual({ observing: 2, promoted: 0, released: 2 });

  await call('forget', { path: '.', only: ['billing'], preview: true });
  expect(await writable()).toHaveProperty('billing-jobs');
  await call('forget', { path: '.', only: ['billing'] });
  expect(await writable()).toEqual({ 'orders-jobs': true, 'orders-dead': true });
});

it('takes a Kubernetes name as a scope, and pages what it refuses', async () => {
  const { directory, writable, generate } = migration(TWO_MODULES);
  generate(...TRUSTED, '--flat');
  const { call } = await connect(directory);
  await call('promote', { path: '.', only: ['orders-jobs'], undo: true });
  expect(await writable()).toMatchObject({ 'orders-jobs': false, 'orders-dead': true });

  await call('promote', { path: '.', undo: true });
  const { data, text } = await call('release', { path: '.', only: ['.'], limit: 3 });
  expect([data.refused.length, data.nextOffset, data.written]).toEqual([3, 3, false]);
  expect(text).toMatch(/^- refused[\s\S]*For the 1 more/);
});

it('changes no folder outside its roots', async () => {
  const { out, generate } = migration(TWO_MODULES);
  generate();
  const before = filesIn(out);
  const { call } = await connect(project({}));
  expect((await call('forget', { path: out, only: ['.'] })).text).toContain('outside the allowed folders');
  expect(filesIn(out)).toEqual(before);
});
