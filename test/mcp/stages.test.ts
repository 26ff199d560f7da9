import path from 'node:path';
import { expect, it } from 'vitest';
import { ACCOUNT, migration, observed, REGION, TWO_MODULES } from '../migration/support.js';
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

it('writes only the report when write_report is given other arguments than the run', async () => {
  const { directory, out } = migration(TWO_MODULES);
  const { call } = await connect(directory);
  await call('run_adoption', { ...RUN, observe: true });
  const { 'ADOPTION_REPORT.md': report, ...others } = filesIn(out);

  expect((await call('write_report', RUN)).text).toContain('not what the folder holds');
  expect(filesIn(out)).toEqual({ ...others, 'ADOPTION_REPORT.md': expect.not.stringContaining(report) });
  expect((await call('run_adoption', { ...RUN, observe: true })).data.audit.passed).toBe(true);
});

it('changes no folder outside its roots', async () => {
  const { out, generate } = migration(TWO_MODULES);
  generate();
  const before = filesIn(out);
  const { call } = await connect(project({}));
  expect((await call('forget', { path: out, only: ['.'] })).text).toContain('outside the allowed folders');
  expect(filesIn(out)).toEqual(before);
});
