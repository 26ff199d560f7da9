import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, it } from 'vitest';
import { CLI } from '../support/cli.js';
import { project } from '../support/project.js';
import { migration, queue, TRUSTED, WHERE } from './support.js';

const commandIn = (report: string) => /^ack-adopt generate .*--discovered.*$/m.exec(report)?.[0];

it.skipIf(process.platform === 'win32')("repeats the run's flags when it is pasted", async () => {
  const { generate, text, out, directory, writable } = migration({
    'wave.tf': `variable "delay" {}\n${queue('a')}${queue('b')}`,
    'later.tf': queue('c'),
    "it's.tfvars": 'delay = 1\n',
  });
  const wave = ['--only', 'wave.tf', '--exclude', 'aws_sqs_queue.b', '--observe'];
  generate(...TRUSTED, ...wave, '--var-file', path.join(directory, "it's.tfvars"));
  const record = text('adoption.json');
  const pasted = commandIn(text('ADOPTION_REPORT.md')).replace(' --discovered ack-discovery', '');
  execFileSync('bash', ['-ec', pasted.replace('ack-adopt', '"$0" "$1"'), process.execPath, CLI], { cwd: out });
  expect(await writable()).toEqual({ a: false });
  expect(text('adoption.json')).toBe(record);
});

it("holds neither a variable's value nor the place of a state", () => {
  const { generate, text } = migration({ 'main.tf': `variable "token" {}\n${queue('a')}` });
  const elsewhere = project({ 'a.tfstate': JSON.stringify({ version: 4, resources: [] }) });
  generate(...WHERE, '--observe', '--var', 'token=hush', '--state', path.join(elsewhere, 'a.tfstate'));
  expect(commandIn(text('ADOPTION_REPORT.md'))).toContain('--observe --state <path> --var token=<value> --region');
});
