import { expect, test } from 'vitest';
import { matchesScope, scopeSearch } from '../../src/model/scope.js';

const unit = { address: 'module.q["a.b"]', name: 'q', definition: 'queue', file: 'envs/prod/main.tf' };
const ALL = [
  {
    deployment: 'envs/prod',
    root: 'envs/prod',
    address: `${unit.address}.aws_sqs_queue.x[0]`,
    units: [unit],
    source: { file: '../queue/main.tf' },
  },
  {
    deployment: 'web',
    root: 'cdk.out/Web.json',
    stack: 'Web',
    address: 'Q1',
    aliases: ['Web/Worker/Q'],
    source: { file: 'cdk.out/Web.json' },
  },
  { deployment: 'a::b', root: '.', address: 'aws:sqs/queue:Queue::jobs', source: { file: 'index.ts' } },
];

test('the index of scopes finds whatever matches, and nothing else', () => {
  const texts = ALL.flatMap((one) =>
    JSON.stringify(one)
      .match(/"(\\.|[^"])*"/g)
      .map((quoted) => JSON.parse(quoted)),
  );
  const starts = texts.flatMap((text) => Array.from(text, (_, end) => text.slice(0, end + 1)));
  const scopes = starts.flatMap((start) => [
    start,
    `./${start}/`,
    ...ALL.map(({ deployment }) => `${deployment}::${start}`),
  ]);
  const search = scopeSearch(ALL);
  for (const wanted of ALL) {
    const matching = scopes.filter((scope) => matchesScope(scope, wanted));
    expect(matching.length).toBeGreaterThan(10);
    expect(scopes.filter((scope) => search(scope, (one) => one === wanted))).toEqual(matching);
  }
});
