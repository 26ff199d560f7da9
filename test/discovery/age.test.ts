import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { prepare } from '../../src/generate.js';
import { ackAdopt } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const HOUR = 3_600_000;
const SOURCE = { 'main.tf': 'resource "aws_iam_role" "a" {\n name = "a"\n assume_role_policy = "{}"\n}' };
const REPLIES = {
  'iam get-role --role-name a': { Role: { RoleName: 'a', Path: '/', AssumeRolePolicyDocument: { Id: 'x' } } },
  'iam list-attached-role-policies --role-name a': { AttachedPolicies: [] },
  'iam list-role-policies --role-name a': { PolicyNames: [] },
};

function resultsWith(change: object): string {
  const folder = discovered(REPLIES);
  const marker = path.join(folder, 'ack-adopt-discovery');
  writeFileSync(marker, JSON.stringify({ ...JSON.parse(readFileSync(marker, 'utf8')), ...change }));
  return folder;
}

const aged = (hours: number) =>
  resultsWith({ formatVersion: 2, startedAt: new Date(Date.now() - hours * HOUR).toISOString() });
const run = (folder: string, account = '123456789012') =>
  prepare({ directory: project(SOURCE), discovered: folder, account });

test('results over a day old are warned of, and the files are the same as with new ones', async () => {
  const [fresh, old] = [await run(aged(23)), await run(aged(25))];
  expect(fresh.diagnostics).toEqual([]);
  expect(old.diagnostics).toMatchObject([{ severity: 'warning', code: 'stale-discovery' }]);
  const texts = ({ files }) => files.filter((file) => file.path !== 'adoption.json');
  expect(texts(old)).toEqual(texts(fresh));
  expect(JSON.stringify(old.record)).not.toContain('25 hours');
});

test('the command prints the age', () => {
  const { status, output } = ackAdopt(['generate', project(SOURCE), '--discovered', aged(90 * 24 + 1)]);
  expect([status, output]).toEqual([0, expect.stringContaining('are 90 days old')]);
});

test('results of format 1 still open, and are as old as their marker file', async () => {
  const folder = resultsWith({ formatVersion: 1, startedAt: undefined });
  expect(await run(folder)).toMatchObject({ diagnostics: [], plan: { objects: [{ verdict: 'ready' }] } });
  const then = new Date(Date.now() - 73 * HOUR);
  utimesSync(path.join(folder, 'ack-adopt-discovery'), then, then);
  expect((await run(folder)).diagnostics).toMatchObject([{ message: expect.stringContaining('3 days old') }]);
});

test('format 2 without its time is damaged', async () => {
  await expect(run(resultsWith({ formatVersion: 2, startedAt: '' }))).rejects.toThrow('is damaged');
});

test("another account's results are warned of, and make nothing ready", async () => {
  const { diagnostics, plan } = await run(aged(1), '210987654321');
  expect(diagnostics).toMatchObject([
    { code: 'discovery-of-another-account', message: expect.stringMatching(/123456789012.*210987654321/) },
  ]);
  expect(plan.objects.map(({ verdict }) => verdict)).toEqual(['observe']);
});
