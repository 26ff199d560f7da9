import { expect, test } from 'vitest';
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
  expect(deleting).toHaveLength(2);
  for (const commands of deleting) {
    expect(commands.split(' &&\n')).toHaveLength(commands.split('\n').length);
    expect(commands).toMatch(/ack-adopt verify .* --before \w+ &&\n {2}kubectl delete .*'instance-\*\.yaml'/);
  }
  expect(deleting[0]).not.toContain('rgd-');
  expect(deleting[1]).toMatch(/kubectl delete --ignore-not-found -f 'rgd-\*\.yaml'$/);
});

test('the commands do not grow with the number of objects', async () => {
  const queues = (count) => ({
    'main.tf': `resource "aws_sqs_queue" "q" {\n count = ${count}\n name = "q\${count.index}"\n}`,
  });
  expect(await runbookOf(queues(200))).toEqual(await runbookOf(queues(1)));
});
