import { expect, test } from 'vitest';
import { checkPlan } from '../../src/decommission/check-plan.js';
import { UsageError } from '../../src/model/diagnostic.js';

const released = (address: string, more = {}) => ({ deployment: '.', address, type: 'aws_x', released: true, ...more });
const RECORD = { resources: [released('aws_x.a'), released('aws_x.b', { released: undefined })] };

const change = (address: string, actions: string, more = {}) => ({
  address,
  mode: 'managed',
  change: { actions: actions.split(',') },
  ...more,
});
const planWith = (changes, more = {}) => ({
  format_version: '1.2',
  planned_values: {},
  resource_changes: changes,
  ...more,
});
const FORGET = change('aws_x.a', 'forget');

test.each([
  ['only the released one is forgotten', [FORGET, change('aws_x.b', 'no-op')], []],
  ['it moves first', [change('aws_x.spare', 'forget', { previous_address: 'aws_x.a' })], []],
  ['a data source is read', [FORGET, change('data.aws_y.c', 'read', { mode: 'data' })], []],
  ['it is destroyed', [change('aws_x.a', 'delete')], ['destroyed']],
  ['it stays', [change('aws_x.a', 'no-op')], ['still-managed']],
  ['it is forgotten and made again', [change('aws_x.a', 'create,forget')], ['changed']],
  ['it is absent', [], ['not-in-plan']],
  ['another is forgotten', [FORGET, change('aws_x.b', 'forget')], ['not-released']],
  ['another is updated', [FORGET, change('aws_x.b', 'update')], ['changed']],
  ['another is replaced', [FORGET, change('aws_x.b', 'create,delete')], ['destroyed']],
  [
    'another is imported',
    [FORGET, change('aws_x.b', '', { change: { actions: ['no-op'], importing: {} } })],
    ['changed'],
  ],
])('a plan in which %s', (_, changes, codes) => {
  const { passed, problems } = checkPlan(RECORD, planWith(changes));
  expect([passed, problems.map(({ code }) => code)]).toEqual([codes.length === 0, codes]);
});

test.each([{ errored: true }, { complete: false }])('a plan with %o fails', (flag) => {
  expect(checkPlan(RECORD, planWith([FORGET], flag)).problems).toMatchObject([{ code: 'incomplete-plan' }]);
});

test('a read-only object and a changed output are warned of', () => {
  const record = { resources: [released('aws_x.a', { stage: 'observing', verdict: 'observe' })] };
  const { warnings } = checkPlan(record, planWith([FORGET], { output_changes: { id: { actions: ['delete'] } } }));
  expect(warnings.map(({ code }) => code)).toEqual(['not-ready', 'output-changes']);
});

test('in a gated folder a changed output fails, since another root may read it', () => {
  const codes = (action: string) => {
    const plan = planWith([FORGET], { output_changes: { id: { actions: [action] } } });
    return checkPlan({ ...RECORD, gated: true }, plan).problems.map(({ code }) => code);
  };
  expect(['no-op', 'update', 'delete'].map(codes)).toEqual([[], ['output-changes'], ['output-changes']]);
});

test('beside promoted objects, a read-only one may stay, and in a gated folder it must', () => {
  const resources = [
    released('aws_x.a', { stage: 'promoted' }),
    released('aws_x.b', { stage: 'observing', verdict: 'ready', name: 'b' }),
    released('aws_x.c', { verdict: 'folded', name: 'b', parents: ['aws_x.b'] }),
  ];
  const codes = (gated: boolean, a: string, b: string) => {
    const plan = planWith([change('aws_x.a', a), change('aws_x.b', b), change('aws_x.c', b)]);
    return checkPlan({ gated, resources }, plan).problems.map(({ code }) => code);
  };
  expect(codes(true, 'forget', 'no-op')).toEqual([]);
  expect(codes(true, 'no-op', 'no-op')).toEqual(['still-managed']);
  expect(codes(true, 'forget', 'delete')).toEqual(['destroyed', 'destroyed']);
  expect(codes(true, 'forget', 'forget')).toEqual(['not-ready']);
  expect(codes(false, 'forget', 'forget')).toEqual([]);
});

test('the root is told by its addresses, and never guessed', () => {
  const record = (second: string) => ({
    resources: [released(second, { deployment: 'dev' }), released('aws_x.a', { deployment: 'prod' })],
  });
  expect(checkPlan(record('aws_x.z'), planWith([FORGET])).root).toBe('prod');
  expect(() => checkPlan(record('aws_x.a'), planWith([FORGET]))).toThrow(/--root/);
  expect(checkPlan(record('aws_x.a'), planWith([FORGET]), 'dev').passed).toBe(true);
});

test.each([
  ['the same', 'jobs', 'eu-west-1:111111111111', []],
  ['another name', 'jobs-prod', 'eu-west-1:111111111111', ['other-resource']],
  ['another account', 'jobs', 'eu-west-1:222222222222', ['other-resource']],
  ['another region', 'jobs', 'us-east-1:111111111111', ['other-resource']],
])('a plan of another workspace has the same addresses, so its state is compared: %s', (_, name, place, codes) => {
  const ours = released('aws_x.a', { identifiers: { name: 'Jobs' }, region: 'eu-west-1', account: '111111111111' });
  const before = { id: `https://sqs/${name}`, name, arn: `arn:aws:sqs:${place}:${name}` };
  const plan = planWith([change('aws_x.a', '', { change: { actions: ['forget'], before } })]);
  expect(checkPlan({ resources: [ours] }, plan).problems.map(({ code }) => code)).toEqual(codes);
});

test('state is not taken for a plan', () => {
  expect(() => checkPlan(RECORD, { format_version: '1.0', values: {} })).toThrow(UsageError);
});

test('a plan answers for the waves that it starts to forget, and not for what has left the state', () => {
  const wave = (name: string, more = {}) =>
    ['x', 'y'].map((one) => released(`module.${name}.aws_x.${one}`, { only: [name], ...more }));
  const record = { resources: [...wave('gone', { stage: 'released' }), ...wave('now'), ...wave('later')] };
  const codes = (...actions: string[]) => {
    const changes = [...wave('now'), ...wave('later')].map(({ address }, index) =>
      change(address, actions[index] ?? 'no-op'),
    );
    return checkPlan(record, planWith(changes)).problems.map(({ code }) => code);
  };
  expect(codes('forget', 'forget')).toEqual([]);
  expect(codes('forget', 'forget', 'forget')).toEqual(['still-managed']);
  expect(codes()).toEqual(Array(4).fill('still-managed'));
});
