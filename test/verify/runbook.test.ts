import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseLog } from '../../src/evidence/controller-log-file.js';
import { project } from '../support/project.js';
import { generated, MODULES } from './support.js';

const PROGRAM = `#!/bin/sh
call="$(basename "$0") $*"
echo "$call" >> calls
case "$*" in
  *--graphs*) echo rgd-own.yaml ;;
  files*) printf '%s\\n' instance-orders.yaml another-wave.yaml ;;
  logs*) echo '{"ts":1,"msg":"one"}'; echo '{"ts":2,"msg":"two"}' ;;
  *custom-columns*) echo platform ;;
  'get crd'*) echo customresourcedefinition.apiextensions.k8s.io/queues.sqs.services.k8s.aws ;;
esac
case "$call" in "$FAILING"*) exit 1 ;; esac`;

async function runbookOf(files) {
  const { text } = await generated(files, { trustSource: true });
  const report = text('ADOPTION_REPORT.md');
  const section = report.slice(report.indexOf('## Verify and roll back'), report.indexOf('## Decommission'));
  const blocks = Array.from(section.matchAll(/```sh\n(.*?)\n```/gs), ([, commands]) => commands);
  return { blocks, scripts: { 'apply.sh': text('apply.sh'), 'cluster.sh': text('cluster.sh') } };
}

/** Runs commands with stand-ins for the programs. The call that starts with `failing` exits with 1. */
async function paste(commands: string, failing = 'none', env = {}) {
  const programs = { 'bin/kubectl': PROGRAM, 'bin/aws': PROGRAM, 'bin/ack-adopt': PROGRAM };
  const files = { ...(await runbookOf(MODULES)).scripts, ...programs };
  const cwd = project(files);
  for (const file of Object.keys(files)) chmodSync(path.join(cwd, file), 0o755);
  const { status } = spawnSync('sh', ['-c', commands], {
    cwd,
    env: { ...env, PATH: `${cwd}/bin:/usr/bin:/bin`, FAILING: failing },
  });
  const read = (file) => (existsSync(path.join(cwd, file)) ? readFileSync(path.join(cwd, file), 'utf8') : '');
  return { status, calls: read('calls'), read };
}

test('the commands do not grow with the number of objects', async () => {
  const queues = (count) => ({
    'main.tf': `resource "aws_sqs_queue" "q" {\n count = ${count}\n name = "q\${count.index}"\n}`,
  });
  expect(await runbookOf(queues(200))).toEqual(await runbookOf(queues(1)));
});

describe.skipIf(process.platform === 'win32')('the scripts', () => {
  test('start with a dry run, and check instances only once their graphs are active', async () => {
    const { calls } = await paste((await runbookOf(MODULES)).blocks[0]);
    expect(calls).toMatch(/^kubectl apply --dry-run=client .*=Active .*--dry-run=client -f instance-\*\.yaml/s);
  });

  test.each(['promote', 'read-again', 'roll-back'])('%s deletes only once verify has passed', async (step) => {
    const { calls } = await paste(`./apply.sh ${step}`);
    expect(calls).toMatch(/ack-adopt verify .* --before \w+\nkubectl delete \S+ -f instance-orders\.yaml\n/);
    expect(/delete \S+ -f rgd-own\.yaml\n$/.test(calls)).toBe(step === 'roll-back');
    expect(await paste(`./apply.sh ${step}`, 'ack-adopt verify')).toMatchObject({
      status: 1,
      calls: expect.not.stringContaining('kubectl delete'),
    });
  });

  test.each([
    ['promote', 'kubectl apply --dry-run'],
    ['read-again', 'kubectl apply --dry-run'],
    ['read-again', 'ack-adopt read-only'],
    ['roll-back', 'ack-adopt files . --graphs'],
  ])('%s deletes nothing if %s fails', async (step, failing) => {
    expect(await paste(`./apply.sh ${step}`, failing)).toMatchObject({
      status: 1,
      calls: expect.not.stringContaining('kubectl delete'),
    });
  });

  test('delete nothing if the objects could not be listed', async () => {
    expect((await paste('./apply.sh roll-back', 'kubectl get crd')).calls).not.toMatch(/verify|delete/);
  });

  test.each(['', 'prepare --only orders'])('do nothing for "%s"', async (args) => {
    expect(await paste(`./apply.sh ${args}`)).toMatchObject({ status: 2, calls: '' });
  });

  test.each(['check', 'verify', 'promote', 'adopted', 'gate'])('cluster.sh %s only reads', async (step) => {
    const { status, calls } = await paste(`./cluster.sh ${step}`);
    expect(status).toBe(0);
    expect(calls).toContain('kubectl get');
    expect(calls).not.toMatch(/^kubectl (?!get|logs)/m);
  });

  test.each([
    ['none', '', true],
    ['kubectl logs', '', false],
    ['none', 'ack', true],
    ['aws logs', 'ack', false],
  ])('when %s fails, with the log group "%s", whether the log is closed is %s', async (failing, group, closed) => {
    const { read } = await paste('./cluster.sh save', failing, { ACK_LOG_GROUP: group });
    const { lines, closedAt, isDamaged } = parseLog(read('ack-cluster/controllers.log'));
    expect([lines.length, closedAt !== undefined, isDamaged]).toEqual([2, closed, false]);
  });
});
