import { describe, expect, test } from 'vitest';
import { planOf } from '../kinds/support.js';
import { evaluate, plain, read, variables } from './support.js';

const UNKNOWN = '<unsupported>';
const resultOf = async (...args) => plain((await evaluate(...args)).result);

describe('Fn::ToJsonString', () => {
  // SAM CLI 1.170.0 gives these texts.
  test.each([
    ['{ retries: 3, host: db.example.com }', '{"retries":3,"host":"db.example.com"}'],
    ['{ "10": [{ b: 1.0, a: true }], "9": x }', '{"10":[{"b":1.0,"a":true}],"9":"x"}'],
  ])('keeps the order of %s', async (value, text) => {
    expect(await resultOf(`{ "Fn::ToJsonString": ${value} }`)).toBe(text);
  });

  test('does not guess whether an accent is escaped', async () => {
    expect(await resultOf('{ "Fn::ToJsonString": [María] }')).toBe(UNKNOWN);
  });
});

describe('an unquoted YAML value', () => {
  // The second column is what cfn-lint's YAML 1.1 parser reads, as text.
  test.each([
    ['0755', '493'],
    ['012345670123', '1402433619'],
    ['0x1F', '31'],
    ['0b11', '3'],
    ['1:30', '90'],
    ['1_200', '1200'],
    ['1.10', '1.1'],
    ['+5', '5'],
    ['07', '7'],
    ['Yes', 'true'],
    ['OFF', 'false'],
    ['012345678901', '012345678901'],
    ['01:30', '01:30'],
    ['10:61', '10:61'],
    ['1.0', '1.0'],
    ['1e3', '1e3'],
    ['yEs', 'yEs'],
    ['y', 'y'],
  ])('%s, which YAML 1.1 reads as %s, is known as text only if the two agree', async (written, other) => {
    const sections = `Parameters:\n  P:\n    Type: String\n    Default: ${written}`;
    expect(await resultOf('!Sub "=${P}"', sections)).toBe(written === other ? `=${written}` : UNKNOWN);
    expect(await resultOf('!Sub "=${P}"', sections.replace(/(Default: )(.*)/, '$1"$2"'))).toBe(`=${written}`);
  });

  test.each([
    ['Yes', 'Yes', 'a'],
    ['Yes', 'No', 'b'],
    ['Yes', '"no"', 'b'],
    ['Yes', '"Yes"', UNKNOWN],
    ['Yes', 'yes', UNKNOWN],
  ])('%s equals %s: %s', async (left, right, expected) => {
    expect(await resultOf('!If [C, a, b]', `Conditions: { C: !Equals [${left}, ${right}] }`)).toBe(expected);
  });

  test('is settled by the value that the user gives', async () => {
    const sections = 'Parameters: { P: { Type: String, Default: 0755 } }';
    expect(await resultOf('!Ref P', sections, variables({ P: '493' }))).toBe('493');
  });

  test.each([
    ['FifoQueue: Yes', undefined],
    ['Tags: [{ Key: Backup, Value: YES }]', 'tags'],
    ['Tags: [{ Key: On, Value: x }]', 'tags'],
    ['RedriveAllowPolicy: { redrivePermission: No }', 'redriveAllowPolicy'],
  ])('in %s holds %s', async (properties, field) => {
    const files = {
      't.yaml': `Resources: { Q: { Type: AWS::SQS::Queue, Properties: { QueueName: q.fifo, MaximumMessageSize: 1024, ${properties} } } }`,
    };
    const { reasons } = (await planOf(files, { trustSource: true })).entry('Q');
    expect(reasons).toEqual(field ? [expect.stringMatching(`: ${field} is not settled.*YAML 1.1`)] : []);
  });
});

test.each([
  [
    'a resource attribute',
    'Resources: { A: { Type: AWS::SNS::Topic, Enabled: false }, B: { Type: AWS::SNS::Topic } }',
    ['A'],
  ],
  ['a section', 'Overlays: {}\nResources: { A: { Type: AWS::SNS::Topic }, B: { Type: AWS::SNS::Topic } }', ['A', 'B']],
])('%s that is not known casts doubt on what it may affect', async (_, template, doubted) => {
  const { resources, codes } = await read(template);
  expect(resources.filter(({ doubts }) => doubts.length > 0).map(({ address }) => address)).toEqual(doubted);
  expect(codes).toEqual(['warning unknown-construct']);
});
