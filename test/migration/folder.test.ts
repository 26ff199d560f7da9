import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { prepare, write } from '../../src/generate.js';
import { ackAdopt, filesIn } from '../support/cli.js';
import { project } from '../support/project.js';
import { applied, migration, queue, summed, TRUSTED, TWO_MODULES, WHERE } from './support.js';

describe('where the folder lies', () => {
  it('passes the audit and --check with CRLF in the source and the output', () => {
    const { generate, directory, out } = migration(TWO_MODULES);
    generate(...TRUSTED);
    for (const [file, text] of Object.entries(filesIn(directory)))
      writeFileSync(path.join(directory, file), text.replaceAll('\n', '\r\n'));
    expect([ackAdopt(['audit', out]).status, generate(...TRUSTED, '--check').stale]).toEqual([0, []]);
  });

  it('goes on when it is moved', () => {
    const { generate, directory, out } = migration({ 'main.tf': `${queue('a')}resource "aws_vpc" "main" {}` });
    generate(...TRUSTED);
    const moved = path.join(directory, 'gitops/ack');
    mkdirSync(path.dirname(moved));
    renameSync(out, moved);
    const run = generate(...TRUSTED, '--out', moved);
    expect([run.status, summed(run)]).toEqual([0, {}]);
  });

  it('passes them through a link', () => {
    const { generate, out } = migration(TWO_MODULES);
    const elsewhere = path.join(project({}), 'deep/down');
    mkdirSync(elsewhere, { recursive: true });
    symlinkSync(elsewhere, out);
    expect([
      generate(...TRUSTED).status,
      ackAdopt(['audit', out]).status,
      generate(...TRUSTED, '--check').stale,
    ]).toEqual([0, 0, []]);
  });

  it('takes over a lock that a killed run with the same process id left', async () => {
    const request = {
      directory: project({ 'main.tf': queue('a'), 'ack-adoption/.ack-adopt.lock': String(process.pid) }),
    };
    expect((await write(await prepare(request), request, false)).audit.passed).toBe(true);
  });

  it('keeps both of two waves that were planned at the same time', async () => {
    const { directory, out } = migration({ 'main.tf': queue('a') + queue('b') });
    const requests = ['a', 'b'].map((name) => ({
      directory,
      only: [`aws_sqs_queue.${name}`],
      account: WHERE[1],
      region: WHERE[3],
    }));
    const planned = await Promise.all(requests.map(prepare));
    await Promise.all(planned.map((run, index) => write(run, requests[index], false)));
    expect((await applied(out)).map(({ name }) => name)).toEqual(['a', 'b']);
  });
});

it('fails the audit of a folder with no object, though finding none is no failure of the run', () => {
  const { generate, out } = migration({ 'main.tf': 'resource "random_pet" "name" {}' });
  expect(generate()).toMatchObject({ status: 0, audit: { passed: false } });
  expect(ackAdopt(['audit', out]).status).toBe(1);
});

it('records the options of the last run, and no value of a variable', () => {
  const { generate, text } = migration({ 'main.tf': `variable "token" {}\n${queue('a')}` });
  generate(...TRUSTED, '--var', 'token=hunter2');
  expect(JSON.parse(text('adoption.json')).options).toEqual({
    account: WHERE[1],
    region: WHERE[3],
    trustSource: true,
    vars: ['token'],
  });
  expect(text('adoption.json')).not.toContain('hunter2');
});
