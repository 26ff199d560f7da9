import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type TestContext, test } from 'vitest';
import { aws, kubectl } from '../../support/index.js';
import { isSynced } from '../harness/cluster.js';
import { deploy } from '../harness/deployment.js';
import { begin, skipUnlessRunnable } from '../harness/prove.js';
import type { Run } from '../harness/scenario.js';
import { CONTROLLER_NAMESPACE } from '../harness/stand-ins.js';
import type { Walk } from '../harness/walk.js';

const GATE =
  'ack-adopt verify . --objects ack-cluster/objects.json --logs ack-cluster/controllers.log --before promote';
const VENDED = 'Logs of EKS Capabilities';
const ATTACH = [
  'iam',
  'attach-role-policy',
  '--role-name=worker',
  '--policy-arn=arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess',
];

async function start(context: TestContext, folder: string, run: Run): Promise<Walk> {
  skipUnlessRunnable(context);
  const deployment = await deploy({
    name: 'gate',
    folder: `test/lab/proof/fixtures/${folder}`,
    flavour: 'terraform',
    runs: [],
  });
  context.onTestFinished(deployment.proxy.stop);
  return begin(deployment, run, context);
}

/** Why each object fails the gate, by name. */
async function refusals({ output }: Walk, flags = ''): Promise<Record<string, string>> {
  await output.shell(`${GATE} ${flags} --json > gate.json`);
  const { objects } = JSON.parse(output.read('gate.json'));
  return Object.fromEntries(
    objects.filter(({ fails }) => fails).map(({ name, refusal, outcome }) => [name, refusal ?? outcome]),
  );
}

async function readAgain(walk: Walk): Promise<void> {
  await walk.paste('Read again');
  await walk.cluster.waitFor(walk.applied, isSynced);
  await walk.quiet();
}

test('a policy that is attached after the reading outlives the promotion', async (context) => {
  const walk = await start(context, 'basics', { evidence: 'discovery' });
  await walk.observe();
  await aws(...ATTACH);
  await sleep(61_000);
  await walk.verify();
  expect(await refusals(walk, '--max-age 1')).toEqual({ jobs: 'stale', worker: 'stale' });

  await readAgain(walk);
  await walk.verify();
  expect(await refusals(walk, '--max-age 1')).toEqual({ worker: 'differs' });

  await walk.output.discover();
  await readAgain(walk);
  walk.problems.length = 0;
  await walk.verify();
  await walk.promote();
  await walk.restart();
  expect(walk.problems).toEqual([]);
  expect(JSON.stringify(await aws('iam', 'list-attached-role-policies', '--role-name=worker'))).toContain(
    'AmazonS3ReadOnlyAccess',
  );
});

test('an edited instance does not pass on the reading of the old one, and does once it has been read', async (context) => {
  const walk = await start(context, 'modules', { evidence: 'discovery', kro: true });
  const { output } = walk;
  await walk.observe();
  await walk.verify();
  expect(await refusals(walk)).toEqual({});

  const instance = output.read('instance-emails.yaml');
  writeFileSync(join(output.folder, 'instance-emails.yaml'), instance.replace('attempts: 3', 'attempts: 9'));
  expect(await refusals(walk)).toEqual({ 'emails-queue': 'other-spec' });
  await walk.paste('Observe');
  await sleep(5000);
  await walk.verify();
  expect(await refusals(walk)).toEqual({ 'emails-queue': 'differs' });

  // The controller says nothing of this third generation, which matches AWS again.
  writeFileSync(join(output.folder, 'instance-emails.yaml'), instance);
  await walk.paste('Observe');
  await sleep(6000);
  await walk.cluster.restart();
  await walk.quiet();
  await walk.verify();
  expect(await refusals(walk)).toEqual({});
});

test("the commands for EKS Capabilities read the controllers' lines from CloudWatch", async (context) => {
  const walk = await start(context, 'basics', { evidence: 'discovery' });
  const { output, cluster } = walk;
  await aws(...ATTACH);
  await kubectl(['apply', '-f', '-'], output.blocks(VENDED, 'yaml').join('\n'));
  await sleep(7000);
  await walk.observe();
  await kubectl(['delete', 'deployments', '--all', '-n', CONTROLLER_NAMESPACE]);

  // As if the delivery was set up long after the controllers started. AWS lists the fields that a record may have.
  const events = cluster
    .logText()
    .split('\n')
    .flatMap((line) => (line.includes('{"') ? JSON.parse(line.slice(line.indexOf('{'))) : []))
    .filter(({ name }) => name !== undefined)
    .map(({ ts, msg, level, error, controllerGroup, controllerKind, kind, namespace, name, generation, diff }) => {
      const record = {
        timestamp: ts,
        message: msg,
        level,
        error,
        controllerGroup,
        controllerKind,
        kind,
        namespace,
        name,
      };
      return { timestamp: Date.parse(ts), message: JSON.stringify({ ...record, generation, diff }) };
    })
    .sort((a, b) => a.timestamp - b.timestamp);
  const stream = ['--log-group-name=ack', '--log-stream-name=all'];
  await aws('logs', 'create-log-group', '--log-group-name=ack');
  await aws('logs', 'create-log-stream', ...stream);
  await aws('logs', 'put-log-events', ...stream, '--log-events', JSON.stringify(events));

  const commands = output.blocks('Verify').join('\n');
  await output.shell(commands, { ACK_LOG_GROUP: 'ack' });
  expect(await refusals(walk)).toEqual({ jobs: 'log-not-whole', worker: 'differs' });
  await output.shell(`sed "s/date -u/date -u -d '+6 minutes'/" cluster.sh > later.sh && bash later.sh verify`, {
    ACK_LOG_GROUP: 'ack',
  });
  expect(await refusals(walk)).toEqual({ worker: 'differs' });
  expect(walk.problems).toEqual([]);
});

test('--ignore-drift does not pass while the controllers run without its gate', async (context) => {
  const walk = await start(context, 'later/tagged', { evidence: 'discovery', flags: ['--ignore-drift'] });
  expect(await walk.paste('Check', { mayFail: true })).toBe(false);
  expect(walk.problems.join()).toContain('IgnoreFieldDrift');

  await walk.paste('Observe');
  await walk.cluster.waitFor(walk.applied, isSynced);
  await walk.quiet();
  await walk.verify();
  expect([...new Set(Object.values(await refusals(walk)))]).toEqual(['drift-not-ignored']);
});
