import { expect, test } from 'vitest';
import { checkPlan } from '../../src/decommission/check-plan.js';
import { UsageError } from '../../src/model/diagnostic.js';

const released = (address: string, more = {}) => ({ root: '.', address, type: 'aws_x', released: true, ...more });
const LEDGER = { resources: [released('aws_x.a'), released('aws_x.b', { released: undefined })] };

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
  const { passed, problems } = checkPlan(LEDGER, planWith(changes));
  expect([passed, problems.map(({ code }) => code)]).toEqual([codes.length === 0, codes]);
});

test.each([{ errored: true }, { complete: false }])('a plan with %o fails', (flag) => {
  expect(checkPlan(LEDGER, planWith([FORGET], flag)).problems).toMatchObject([{ code: 'incomplete-plan' }]);
});

test('a read-only object and a changed output are warned of', () => {
  const ledger = { resources: [released('aws_x.a', { verdict: 'observe' })] };
  const { warnings } = checkPlan(ledger, planWith([FORGET], { output_changes: { id: { actions: ['delete'] } } }));
  expect(warnings.map(({ code }) => code)).toEqual(['not-ready', 'output-changes']);
});

test('the root is told by its addresses, and never guessed', () => {
  const ledger = (second: string) => ({
    resources: [released(second, { root: 'dev' }), released('aws_x.a', { root: 'prod' })],
  });
  expect(checkPlan(ledger('aws_x.z'), planWith([FORGET])).root).toBe('prod');
  expect(() => checkPlan(ledger('aws_x.a'), planWith([FORGET]))).toThrow(/--root/);
  expect(checkPlan(ledger('aws_x.a'), planWith([FORGET]), 'dev').passed).toBe(true);
});

test('state is not taken for a plan', () => {
  expect(() => checkPlan(LEDGER, { format_version: '1.0', values: {} })).toThrow(UsageError);
});
