import { renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ACCOUNT, applied, migration, queue, REGION, TRUSTED, WHERE } from '../migration/support.js';
import { filesIn, generate } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

const HERE = { path: '.' };
const PLACE = { ...HERE, account: ACCOUNT, region: REGION };
const ELSEWHERE = ['--account', '222222222222', '--region', 'us-east-1'];
const ROOTS = { 'a/main.tf': queue('a'), 'b/main.tf': queue('b') };
const named = (label) => `variable "env" { default = "dev" }\n${queue(label, { name: `${label}-\${var.env}` })}`;

async function served(files) {
  const folder = migration(files);
  const { call } = await connect(folder.directory);
  const queues = async () =>
    (await applied(folder.out))
      .map(({ json: { metadata, spec } }) => [metadata.namespace, spec.queueName].join(' ').trim())
      .sort();
  return { ...folder, call, queues };
}

describe('waves with different options', () => {
  it('each keep their own', async () => {
    const { call, generate, edit, text, writable, out } = await served(ROOTS);
    generate(...TRUSTED, '--namespace', 'first', '--only', 'a');
    generate(...ELSEWHERE, '--namespace', 'second', '--only', 'b');
    const first = text('sqs-queue-a.yaml');
    expect((await call('generate_manifest', HERE)).text).toContain('leaves out 1 object that had other options: a.');
    expect(text('sqs-queue-a.yaml')).toBe(first);
    expect(JSON.stringify((await call('map_resource', { ...HERE, address: 'a' })).data)).toContain(`${ACCOUNT}/a`);

    const before = filesIn(out);
    expect(await call('run_adoption', { ...HERE, only: [] })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/account \(222222222222\), for only some/),
    });
    expect(filesIn(out)).toEqual(before);

    edit('a/main.tf', queue('a') + queue('c'));
    await call('run_adoption', { ...HERE, only: ['a'] });
    expect(text('sqs-queue-c.yaml')).toMatch(new RegExp(`namespace: first[\\s\\S]*${ACCOUNT}/c`));
    expect(await writable()).toEqual({ a: true, b: false, c: false });
  });

  it('each get their own in the commands of status', async () => {
    const { call, generate } = await served(ROOTS);
    generate(...WHERE, '--only', 'a');
    generate(...ELSEWHERE, '--only', 'b');
    const [a, b] = (await call('status', HERE)).data.deployments.map(({ next }) => next.command);
    expect([a, b]).toEqual([expect.not.stringContaining('222222222222'), expect.not.stringContaining(ACCOUNT)]);
    expect(a).toContain(ACCOUNT);
  });

  it('keep an excluded one out', async () => {
    const { call, generate, queues } = await served(ROOTS);
    generate(...WHERE, '--namespace', 'first');
    generate(...WHERE, '--namespace', 'second', '--exclude', 'a');
    await call('run_adoption', HERE);
    expect(await queues()).toEqual(['first a', 'second b']);
  });

  it('keep their own when they were scanned apart', async () => {
    const { call, directory, out, queues } = await served(ROOTS);
    generate(path.join(directory, 'a'), ...WHERE, '--namespace', 'first', '--out', out);
    generate(path.join(directory, 'b'), ...WHERE, '--namespace', 'second', '--out', out);
    await call('run_adoption', { path: 'a', out });
    expect(await queues()).toEqual(['first a', 'second b']);
  });

  it('do not share the values of their variables', async () => {
    const { call, queues } = await served({ 'a/main.tf': named('a'), 'b/main.tf': named('b') });
    await call('run_adoption', { ...PLACE, only: ['a'], vars: ['env=prod'] });
    await call('run_adoption', { ...PLACE, only: ['b'], vars: ['env=qa'] });
    expect((await call('run_adoption', HERE)).isError).toBe(true);
    expect((await call('run_adoption', { ...HERE, only: ['a'] })).isError).toBe(false);
    expect(await queues()).toEqual(['a-prod', 'b-qa']);
  });
});

describe('an unrelated edit of ack-adopt.yaml', () => {
  it('lifts no observe', async () => {
    const { call, writable } = await served({
      ...ROOTS,
      'ack-adopt.yaml': 'trustSource: true\nroots: { a: { observe: true } }\n',
    });
    await call('run_adoption', { ...PLACE, observe: true });
    await call('configure', { ...HERE, settings: 'syncWaves: true' });
    await call('run_adoption', HERE);
    expect(await writable()).toEqual({ a: false, b: false });
  });

  it('takes no option from the roots that the file does not name', async () => {
    const { call, queues } = await served(ROOTS);
    await call('run_adoption', { ...PLACE, namespace: 'usual' });
    await call('configure', { ...HERE, settings: 'roots: { a: { namespace: special } }' });
    await call('run_adoption', HERE);
    expect(await queues()).toEqual(['special a', 'usual b']);
  });

  it('lets no default stand in for a file of variables', async () => {
    const { call, queues } = await served({
      'main.tf': `variable "team" {}\n${named('a')}`,
      'in/prod.tfvars': 'env = "prod"',
      'ack-adopt.yaml': 'vars: { team: data }\n',
    });
    await call('run_adoption', { ...PLACE, varFiles: ['in/prod.tfvars'] });
    await call('configure', { ...HERE, settings: 'syncWaves: true' });
    expect(await call('run_adoption', HERE)).toMatchObject({
      isError: true,
      text: expect.stringContaining('Give varFiles again'),
    });
    expect(await queues()).toEqual(['a-prod']);
  });
});

describe('a call that gives only what is new', () => {
  it.each([[['team=data']], [['env=prod', 'team=data']]])('keeps the rest beside vars %j', async (vars) => {
    const { call, queues } = await served({ 'main.tf': `variable "team" {}\n${named('a')}` });
    await call('run_adoption', { ...PLACE, namespace: 'infra', vars: ['env=prod'] });
    expect((await call('run_adoption', { ...HERE, vars })).isError).toBe(false);
    expect(await queues()).toEqual(['infra a-prod']);
  });

  it('keeps the rest when a file has moved', async () => {
    const { call, queues, directory } = await served({ 'main.tf': named('a'), 'old/prod.tfvars': 'env = "prod"' });
    await call('run_adoption', { ...PLACE, namespace: 'infra', varFiles: ['old/prod.tfvars'] });
    renameSync(path.join(directory, 'old'), path.join(directory, 'new'));
    await call('run_adoption', { ...HERE, varFiles: ['new/prod.tfvars'] });
    expect(await queues()).toEqual(['infra a-prod']);
  });

  it('lifts no observe by adding evidence', async () => {
    const config = `account: "${ACCOUNT}"\nregion: ${REGION}\n`;
    const { call, writable } = await served({ 'main.tf': queue('a'), 'ack-adopt.yaml': config });
    await call('run_adoption', { ...HERE, ignoreDrift: true, observe: true });
    await call('run_adoption', { ...HERE, ignoreDrift: true, trustSource: true });
    expect(await writable()).toEqual({ a: false });
  });
});

it('takes no options from a record that is a link out of the root', async () => {
  const outside = migration({ 'main.tf': queue('a') });
  outside.generate(...WHERE, '--namespace', 'private');
  const root = project({ 'main.tf': queue('a'), 'ack-adoption/keep': '' });
  symlinkSync(path.join(outside.out, 'adoption.json'), path.join(root, 'ack-adoption/adoption.json'));
  expect((await (await connect(root)).call('inventory', HERE)).text).not.toContain('private');
});

it('writes nothing if the command line read a file that the server may not', async () => {
  const { call, generate, out } = await served({ 'main.tf': named('a') });
  generate(...WHERE, '--var-file', path.join(project({ 'prod.tfvars': 'env = "prod"' }), 'prod.tfvars'));
  const before = filesIn(out);
  expect((await call('run_adoption', HERE)).text).toMatch(/^Nothing was written.*outside the server's roots/);
  expect(filesIn(out)).toEqual(before);
});

it('configures the source when given its output folder', async () => {
  const { call, generate, queues } = await served({ 'main.tf': queue('a') });
  generate(...WHERE);
  await call('configure', { path: 'ack-adoption', settings: 'namespace: infra' });
  await call('run_adoption', { path: 'ack-adoption' });
  expect(await queues()).toEqual(['infra a']);
});

it('takes no step for a later page', async () => {
  const { call, generate, out } = await served(ROOTS);
  generate(...TRUSTED);
  const before = filesIn(out);
  expect((await call('promote', { ...HERE, undo: true, offset: 1 })).data.written).toBe(false);
  expect(filesIn(out)).toEqual(before);
});
