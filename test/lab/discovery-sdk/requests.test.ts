import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { SEARCHES } from '../../../src/eval/data-sources/table.js';
import { KINDS } from '../../../src/kinds/index.js';
import { LIST_STACKS, taggedCall, tagsOfArnCall } from '../../../src/live/calls.js';
import { readCalls } from '../../../src/render/discover/words.js';
import { run } from '../support/index.js';

const at = (file: string) => fileURLToPath(new URL(file, import.meta.url));

async function requestsBy(engine: 'cli' | 'sdk', calls: string[][]) {
  const python = `${process.env.ACK_LAB_TOOLS}/${engine === 'cli' ? 'cli' : 'env'}/bin/python`;
  const args = [at('describe_requests.py'), engine, at('../../../data/discover.py')];
  const { status, stdout, stderr } = await run(python, args, { input: JSON.stringify(calls) });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("every call has the CLI's parameters and paging, and no member of its reply is lost", async () => {
  const templates = [
    ...KINDS.flatMap((kind) => [...kind.live.find.map(({ call }) => call), ...readCalls(kind)]),
    ...Object.values(SEARCHES).map(({ call }) => call),
    'cloudformation describe-stacks --stack-name a',
    'cloudformation list-stack-resources --stack-name a',
    'cloudformation list-exports',
    'cognito-idp list-user-pools --max-results 60 --next-token=x/y=',
    'wafv2 list-ip-sets --scope REGIONAL --next-marker=-a',
    'ec2 describe-availability-zones --all-availability-zones',
    'ec2 describe-subnets --filters Name=default-for-az,Values=true',
    'ssm describe-parameters --parameter-filters Key=Name,Values=/a/b-c.d,e',
  ];
  const calls = [
    ...Array.from(new Set(templates), (call) => call.replace(/\{\w+\}/g, (_, offset) => offset).split(' ')),
    [...LIST_STACKS],
    tagsOfArnCall('arn:aws:sqs:eu-west-1:123456789012:a'),
    taggedCall([{ key: 'a "b"', values: ['é', 'c,d=e'] }]),
  ];
  const [cli, sdk] = [await requestsBy('cli', calls), await requestsBy('sdk', calls)];
  expect([cli.length, sdk.length]).toEqual([calls.length, calls.length]);
  for (const [index, call] of calls.entries()) {
    expect.soft(sdk[index].request, call.join(' ')).toEqual(cli[index].request);
    const known = new Set(sdk[index].members);
    const lost = cli[index].members.filter((member) => !known.has(member));
    expect.soft(lost, call.join(' ')).toEqual([]);
  }
});

test('words that the CLI may read otherwise are left to it', async () => {
  const filters = ['Values=a b', 'Values="a,b"', 'Values=[a]', 'Values=a\\,b', 'Values=', 'Values=a,Key=b', 'No=a'];
  const calls = [
    ...filters.map((filter) => ['ssm', 'describe-parameters', '--parameter-filters', `Key=Name,${filter}`]),
    ['iam', 'list-roles', '--max-items', '1'],
    ['iam', 'list-roles', '--no-paginate'],
    ['iam', 'get-role', '--role', 'a'],
    ['iam', 'get-role', '--role-name', 'a', 'b'],
  ];
  expect((await requestsBy('sdk', calls)).map(({ request }) => request)).toEqual(calls.map(() => 'left to the CLI'));
});
