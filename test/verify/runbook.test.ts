import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseLog } from '../../src/evidence/controller-log-file.js';
import { project } from '../support/project.js';
import { generated, MODULES } from './support.js';

async function runbookOf(files, options = {}) {
  const report = (await generated(files, { trustSource: true, ...options })).text('ADOPTION_REPORT.md');
  const section = report.slice(report.indexOf('## Verify and roll back'), report.indexOf('## Decommission'));
  return Array.from(section.matchAll(/```sh\n(.*?)\n```/gs), ([, commands]) => commands);
}

test('it starts with a dry run, and checks instances only once their graphs are active', async () => {
  const [check] = await runbookOf(MODULES);
  expect(check).toMatch(/^kubectl apply --dry-run=client .*=Active .*--dry-run=client -f 'instance-\*\.yaml'/s);
});

test('every deletion waits for verify to pass, and a graph goes after its instances', async () => {
  const deleting = (await runbookOf(MODULES)).filter((commands) => commands.includes('kubectl delete'));
  expect(deleting).toHaveLength(3);
  for (const commands of deleting) {
    expect(commands.split(' &&\n')).toHaveLength(commands.split('\n').length);
    expect(commands).toMatch(/ack-adopt verify .* --before \w+ &&\n {2}kubectl delete .*'instance-\*\.yaml'/);
  }
  expect(deleting[0]).not.toContain('rgd-');
  expect(deleting[1]).not.toContain('rgd-');
  expect(deleting[2]).toMatch(/kubectl delete --ignore-not-found -f 'rgd-\*\.yaml'$/);
});

test('the commands do not grow with the number of objects', async () => {
  const queues = (count) => ({
    'main.tf': `resource "aws_sqs_queue" "q" {\n count = ${count}\n name = "q\${count.index}"\n}`,
  });
  expect(await runbookOf(queues(200))).toEqual(await runbookOf(queues(1)));
});

test.skipIf(process.platform === 'win32').each([
  ['kubectl logs', 0, true],
  ['kubectl logs', 1, false],
  ['aws logs', 0, true],
  ['aws logs', 255, false],
])('when %s exits with %i, whether the saved log is closed is %s', async (fetch, status, isClosed) => {
  const commands = (await runbookOf(MODULES)).find((block) => block.includes(fetch));
  const program = `#!/bin/sh
case "$*" in
  logs*) echo '{"ts":1,"msg":"one"}'; echo '{"ts":2,"msg":"two"}'; exit ${status} ;;
  *custom-columns*) echo platform ;;
esac`;
  const cwd = project({ 'bin/kubectl': program, 'bin/aws': program, 'bin/ack-adopt': program });
  // Pasted into a shell, the commands go on after a failure.
  const env = { PATH: `${cwd}/bin:/usr/bin:/bin`, ACK_LOG_GROUP: 'ack' };
  spawnSync('sh', ['-c', `chmod +x bin/*\n${commands}`], { cwd, env });
  const { lines, closedAt, isDamaged } = parseLog(readFileSync(path.join(cwd, 'ack-cluster/controllers.log'), 'utf8'));
  expect([lines.length, closedAt !== undefined, isDamaged]).toEqual([2, isClosed, false]);
});
