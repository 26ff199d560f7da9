import { rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  ACCOUNT,
  applied,
  migration,
  call as module,
  queue,
  REGION,
  SVC,
  TRUSTED,
  TWO_MODULES,
  WHERE,
} from '../migration/support.js';
import { filesIn } from '../support/cli.js';
import { connect } from './support.js';

const HERE = { path: '.' };
const TRUST = { ...HERE, account: ACCOUNT, region: REGION, trustSource: true };
const BEFORE = { 'main.tf': module('orders') + queue('audit') + queue('old'), 'svc/main.tf': SVC };
const AFTER = module('orders', { timeout: 60 }) + module('billing') + queue('audit', { delay: 5 }) + queue('mail');
const PHASES = ['generate_manifest', 'generate_rgd', 'write_report'];

async function served(files, ...flags) {
  // The command that applies a patch depends on whether the run can see the top of the repository.
  const folder = migration({ ...files, '.git/HEAD': '' });
  folder.generate(...flags);
  /** The call's result, and the files that it added, changed or removed. */
  const { call } = await connect(folder.directory);
  async function touching(tool, args) {
    const before = filesIn(folder.out);
    const result = await call(tool, args);
    const after = filesIn(folder.out);
    return { ...result, touched: Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]) };
  }
  return { ...folder, call: touching };
}

describe('a phase', () => {
  it.each([
    ['generate_manifest', /^sqs-/, /^(instance|rgd)-|REPORT/, ['generate_rgd', 'write_report']],
    ['generate_rgd', /^instance-/, /^sqs-|REPORT/, ['generate_manifest', 'write_report']],
  ])('%s writes its own files, and leaves a folder that passes the audit', async (tool, own, foreign, pending) => {
    const { call, edit } = await served(BEFORE, ...WHERE);
    edit('main.tf', AFTER);
    const { touched, data } = await call(tool, HERE);
    expect(touched.filter((file) => own.test(file)).length).toBeGreaterThan(1);
    expect(touched.filter((file) => foreign.test(file))).toEqual([]);
    expect(data).toMatchObject({
      pending,
      audit: { passed: true },
      changes: { added: { count: tool === 'generate_rgd' ? 2 : 1 } },
    });
    expect(data.filesWritten + data.filesRemoved).toBe(touched.length);
  });

  it.each([
    ['new and changed resources', AFTER, TRUST],
    ['graphs that become manifests', AFTER, { ...HERE, flat: true }],
    ['a resource that needs discovery', `${AFTER}resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }`, HERE],
  ])('gives the whole folder with the other two, in any order: %s', async (_, source, args) => {
    const folders = [];
    for (const order of [
      ['run_adoption'],
      PHASES,
      PHASES.toReversed(),
      ['generate_rgd', 'write_report', 'generate_manifest'],
    ]) {
      const { call, edit, out } = await served(BEFORE, ...WHERE);
      edit('main.tf', source);
      for (const tool of order) {
        const { data } = await call(tool, args);
        // The report alone cannot record the new source.
        if (tool !== 'write_report') expect(data.audit.passed, tool).toBe(true);
      }
      folders.push(filesIn(out));
    }
    expect(folders.slice(1)).toEqual([folders[0], folders[0], folders[0]]);
  });

  it('keeps a folder for each deployment whole', async () => {
    const config = (names) =>
      `deployments:\n${names.map((name) => `  ${name}: { root: app, vars: { env: ${name} } }\n`).join('')}`;
    const main = `variable "env" {}\n${module('orders', { name: '${var.env}' })}${queue('audit', { name: '${var.env}' })}`;
    const folders = [];
    for (const order of [['run_adoption'], PHASES, PHASES.toReversed()]) {
      const { call, edit, out } = await served(
        { 'app/main.tf': main, 'app/svc/main.tf': SVC, 'ack-adopt.yaml': config(['prod']) },
        ...WHERE,
      );
      edit('ack-adopt.yaml', config(['prod', 'staging']));
      for (const tool of order) {
        const { data } = await call(tool, HERE);
        if (tool !== 'write_report') expect(data.audit.passed, tool).toBe(true);
      }
      folders.push(filesIn(out));
      expect((await call('read_output', { ...HERE, section: 'Inventory' })).text).toMatch(
        /From prod\/[\s\S]*From staging\//,
      );
      expect((await call('write_report', { ...HERE, section: 'Prerequisites' })).text).toContain('Minimum version');
    }
    expect(folders.slice(1)).toEqual([folders[0], folders[0]]);
  });

  it('leaves every manifest read-only when write_report omits the observe of the run', async () => {
    const { call, writable } = await served(TWO_MODULES, ...TRUSTED, '--observe');
    expect((await call('write_report', { ...HERE, trustSource: true })).touched).toEqual([]);
    const { touched, data } = await call('write_report', { ...TRUST, observe: false });
    expect([touched, data.pending]).toEqual([['ADOPTION_REPORT.md'], ['generate_rgd']]);
    expect(Object.values(await writable())).not.toContain(true);
  });

  it('makes nothing writable unless its own call asks', async () => {
    const { call, edit, writable } = await served(BEFORE, ...TRUSTED);
    edit('main.tf', AFTER);
    for (const tool of [...PHASES, 'run_adoption']) expect((await call(tool, HERE)).text).toContain('observe: false');
    expect(await writable()).toMatchObject({ audit: true, 'orders-jobs': true, mail: false, 'billing-jobs': false });

    await call('generate_manifest', { ...HERE, observe: false });
    expect(await writable()).toMatchObject({ mail: true, 'billing-jobs': false });
  });

  it('writes nothing when it is asked to show', async () => {
    const { call, edit } = await served(BEFORE, ...WHERE);
    edit('main.tf', AFTER);
    for (const [tool, args] of [
      ['generate_manifest', { address: 'mail' }],
      ['generate_rgd', { offset: 1 }],
      ['write_report', { section: 'Inventory' }],
    ]) {
      expect(await call(tool, { ...TRUST, ...args }), tool).toMatchObject({ touched: [], data: { written: false } });
    }
    expect((await call('write_report', { ...HERE, section: 'Inventory' })).data.excerpt).toContain('aws_sqs_queue.old');
  });
});

describe('options', () => {
  it('are remembered from the command line, added to, and cleared', async () => {
    const { call, text, out } = await served({ 'main.tf': queue('a') }, ...WHERE, '--namespace', 'infra');
    expect(await call('run_adoption', HERE)).toMatchObject({
      touched: [],
      text: expect.stringContaining('namespace infra'),
    });
    expect((await call('run_adoption', { path: out })).touched).toEqual([]);
    await call('run_adoption', { ...HERE, syncWaves: true });
    expect(text('sqs-queue-a.yaml')).toMatch(/namespace: infra[\s\S]*sync-wave/);
    await call('run_adoption', { ...HERE, syncWaves: false, namespace: '' });
    expect(text('sqs-queue-a.yaml')).not.toMatch(/namespace|sync-wave/);
    expect(text('sqs-queue-a.yaml')).toContain(REGION);
  });

  it('keep observe until a run repeats all the others without it, or turns it off', async () => {
    const { call, writable } = await served({ 'main.tf': queue('a') }, ...TRUSTED, '--observe');
    await call('run_adoption', { ...HERE, trustSource: true });
    await call('generate_manifest', TRUST);
    expect(await writable()).toEqual({ a: false });
    expect((await call('run_adoption', TRUST)).text).toMatch(/^1 object.*made writable/);
    expect(await writable()).toEqual({ a: true });
  });

  it.each([
    ['--only', 'orders'],
    ['--exclude', 'billing'],
  ])('start no other wave after %s %s', async (...scope) => {
    const { call, writable } = await served(TWO_MODULES, ...WHERE, ...scope);
    await call('run_adoption', HERE);
    expect(Object.keys(await writable())).toHaveLength(2);
    expect(
      (await call('map_resource', { ...HERE, address: 'module.billing.aws_sqs_queue.jobs' })).data.mappings[0].verdict,
    ).toBe('observe');
    await call('run_adoption', { ...HERE, only: [] });
    expect(Object.keys(await writable())).toHaveLength(4);
  });

  it('do not pass from one deployment to another', async () => {
    const { call } = await served({ 'main.tf': queue('a') }, ...TRUSTED, '--namespace', 'staging');
    const { data, text } = await call('generate_manifest', { ...HERE, account: '999999999999', preview: true });
    expect(text).toContain('does not reuse: trustSource, region, namespace');
    expect(data.remembered).toEqual([]);
  });

  it('give way to what has since been written into ack-adopt.yaml', async () => {
    const files = {
      'app/main.tf': `variable "env" {}\n${queue('a', { name: 'a-${var.env}' })}`,
      'app/prod.tfvars': 'env = "prod"',
      'app/staging.tfvars': 'env = "staging"',
      'ack-adopt.yaml': 'namespace: usual\n',
    };
    const { call, out } = await served(files, ...WHERE);
    const objects = async () =>
      (await applied(out)).map(({ json }) => `${json.metadata.namespace} ${json.spec.queueName}`).sort();
    await call('run_adoption', { ...HERE, varFiles: ['app/prod.tfvars'], namespace: 'special' });
    await call('run_adoption', HERE);
    expect(await objects()).toEqual(['special a-prod']);

    const deployment = (name) => ({ root: 'app', varFiles: `app/${name}.tfvars`, namespace: name });
    await call('configure', {
      ...HERE,
      settings: { namespace: null, deployments: { prod: deployment('prod'), staging: deployment('staging') } },
    });
    await call('run_adoption', HERE);
    expect(await objects()).toEqual(['prod a-prod', 'staging a-staging']);
  });

  it('never let a default stand in for a variable whose value was not recorded', async () => {
    const source = `variable "env" { default = "dev" }\n${queue('a', { name: 'a-${var.env}' })}`;
    const { call, text, generate } = await served({ 'main.tf': source }, ...WHERE, '--var', 'env=prod');
    expect(await call('generate_manifest', HERE)).toMatchObject({
      isError: true,
      touched: [],
      text: expect.stringContaining('vars (env)'),
    });
    expect((await call('inventory', HERE)).text).toContain("not the last run's result");

    await call('run_adoption', { ...HERE, vars: ['env=prod'] });
    expect(await call('generate_manifest', HERE)).toMatchObject({ isError: false, touched: [] });
    generate(...WHERE, '--var', 'env=qa');
    expect((await call('run_adoption', HERE)).isError).toBe(true);
    expect(text('sqs-queue-a.yaml')).toContain('a-qa');
  });

  it('stop a write when a remembered file is gone', async () => {
    const { call, directory } = await served({ 'main.tf': queue('a'), 'in/prod.tfvars': '' }, ...WHERE);
    await call('run_adoption', { ...HERE, varFiles: ['in/prod.tfvars'] });
    rmSync(path.join(directory, 'in'), { recursive: true });
    expect(await call('run_adoption', HERE)).toMatchObject({
      isError: true,
      touched: [],
      text: expect.stringContaining('no longer there'),
    });
    expect((await call('run_adoption', { ...HERE, varFiles: [] })).isError).toBe(false);
  });
});
