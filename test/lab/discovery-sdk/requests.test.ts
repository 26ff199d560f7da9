import { readFileSync } from 'node:fs';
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

const OWN_CALLS = [
  ...KINDS.flatMap((kind) => [...kind.live.find.map(({ call }) => call), ...readCalls(kind)]),
  ...Object.values(SEARCHES).map(({ call }) => call),
];

function wordsOf(templates: string[]) {
  return Array.from(new Set(templates), (call) => call.replace(/\{\w+\}/g, (_, offset) => offset).split(' '));
}

test("every call has the CLI's parameters and paging, and no member of its reply is lost", async () => {
  const templates = [
    ...OWN_CALLS,
    'cloudformation describe-stacks --stack-name a',
    'cloudformation list-stack-resources --stack-name a',
    'cloudformation list-exports',
    'cognito-idp list-user-pools --max-results 60 --next-token=x/y=',
    'wafv2 list-ip-sets --scope REGIONAL --next-marker=-a',
    'cloudfront list-functions --stage DEVELOPMENT --marker=a',
    's3api list-bucket-metrics-configurations --bucket a --continuation-token=a',
    'ec2 describe-availability-zones --all-availability-zones',
    'ec2 describe-subnets --filters Name=default-for-az,Values=true',
    'ssm describe-parameters --parameter-filters Key=Name,Values=/a/b-c.d,e',
  ];
  const calls = [
    ...wordsOf(templates),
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

test('the script pages each listing that the CLI does not, and no other', async () => {
  const calls = wordsOf(OWN_CALLS);
  const expected = (await requestsBy('cli', calls)).map(({ request, members }) => {
    const next = members.find((member) => /^(\.\w+)?\.next\w*(token|marker)$/i.test(member))?.split('.');
    // The reply is saved as a member, with four spaces a level.
    return next && !request.paginator ? `${next.at(-1)} ${4 * next.length}` : '';
  });
  const ask = ([service, operation]: string[]) =>
    `member='' indent=8; paging_for '${service} ${operation}'; echo "\${member:+$member $indent}"`;
  const input = readFileSync(at('../../../data/discover.sh'), 'utf8').replace('main "$@"', () =>
    calls.map(ask).join('\n'),
  );
  const paged = (await run('bash', [], { input })).stdout.split('\n');

  const byCall = (answers: string[]) =>
    Object.fromEntries(calls.map((call, index) => [call.join(' '), answers[index]]));
  expect(byCall(paged)).toEqual(byCall(expected));
  expect(expected).toContain('NextMarker 12');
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
