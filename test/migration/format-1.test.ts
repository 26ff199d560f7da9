import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { filesIn } from '../support/cli.js';
import { applied, call, migration, removed, FORMAT_1 as STORED, summed } from './support.js';

const MANIFESTS = ['ec2-vpc-main.yaml', 'instance-billing.yaml', 'instance-orders.yaml', 'rgd-svc.yaml'];
const AS_STORED = MANIFESTS.map((file) => STORED[`ack-adoption/${file}`]);

function stored() {
  const folder = migration(STORED);
  const rerun = (...flags) => folder.generate('--discovered', path.join(folder.directory, 'ack-discovery'), ...flags);
  return { ...folder, rerun };
}

it('is read as it is, and left so by the commands that only read', () => {
  const { command, directory } = stored();
  expect(command('audit').passed).toBe(true);
  expect(command('status').deployments).toMatchObject([
    { stages: { observing: 0, promoted: 5, released: 0 }, needsDiscovery: 1 },
  ]);
  expect(filesIn(directory)).toEqual(STORED);
});

it.each([[[]], [['--gated']], [['--only', 'orders']]])(
  'becomes format 2 with no manifest changed, on a run with %j',
  (flags) => {
    const { rerun, text } = stored();
    const run = rerun(...flags);
    expect([run.status, Object.keys(summed(run)).filter((kind) => kind !== 'kept')]).toEqual([0, []]);
    expect(MANIFESTS.map(text)).toEqual(AS_STORED);
    expect(JSON.parse(text('adoption.json')).formatVersion).toBe(2);
    expect(rerun(...flags, '--check').stale).toEqual([]);
  },
);

it('gives its names and identifiers to a run that has no discovery', async () => {
  const { generate, edit, out } = stored();
  const names = (await applied(out)).map(({ name }) => name).sort();
  edit('earlier/main.tf', 'resource "aws_vpc" "main" { cidr_block = "10.9.0.0/16" }');
  expect(generate().changes.madeReadOnly).toHaveLength(5);
  expect((await applied(out)).map(({ name }) => name).sort()).toEqual(names);
});

it('knows what was writable when the first new run finds it gone', () => {
  const { rerun, edit, text } = stored();
  edit('main.tf', call('billing').replace(/.*timeout.*\n/, '') + removed('module.orders'));
  expect(summed(rerun())).toMatchObject({
    released: ['module.orders.aws_sqs_queue.dead', 'module.orders.aws_sqs_queue.jobs'],
    madeReadOnly: ['aws_vpc.main'],
    removed: ['aws_sqs_queue.scratch'],
  });
  expect(MANIFESTS.slice(2).map(text)).toEqual(AS_STORED.slice(2));
});

it('can be released by module before any new run, and still tells an edited report from its own', () => {
  const { command, rerun, edit, text, out } = stored();
  const report = text('ADOPTION_REPORT.md');
  expect(command('release', '--only', 'orders').changes.released).toHaveLength(2);
  appendFileSync(path.join(out, 'ADOPTION_REPORT.md'), 'mine\n');
  expect(rerun().status).toBe(2);
  edit('ack-adoption/ADOPTION_REPORT.md', report);
  expect(rerun().status).toBe(0);
});
