import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { childrenOf } from '../../src/model/value.js';
import { evaluate, plain, read } from './support.js';

const YAML = `Resources:
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub jobs-é
      KmsMasterKeyId: !GetAtt Key.Arn
  Key:
    Type: AWS::KMS::Key
`;
const twin = (QueueName) => ({
  Resources: {
    Key: { Type: 'AWS::KMS::Key' },
    Jobs: { Type: 'AWS::SQS::Queue', Properties: { KmsMasterKeyId: { 'Fn::GetAtt': ['Key', 'Arn'] }, QueueName } },
  },
});
const TWIN = twin({ 'Fn::Sub': 'jobs-é' });

describe('ordinary files', () => {
  test.each([
    ['a.yaml', `\ufeff${YAML.replaceAll('\n', '\r\n')}`],
    ['é dir/A B.YML', Buffer.from(`\ufeff${YAML}`, 'utf16le')],
    ['a.template', `---\n${YAML}`],
    ['b.template', JSON.stringify(TWIN, null, '\t')],
    ['a.JSON', JSON.stringify(TWIN)],
  ])('%s', async (file, content) => {
    const estate = await read({ [file]: content });
    expect([estate.properties('Jobs'), estate.codes]).toEqual([
      { QueueName: 'jobs-é', KmsMasterKeyId: '<Key.Arn>' },
      [],
    ]);
  });

  test('scalars stay as written, and every value has a place', async () => {
    const { result } = await evaluate(
      '[012345678901, 5.10, Yes, N, "true", 2012-10-17, 1e999999, !Split [",", "a,b"]]',
    );
    expect(result.items.slice(0, 7).map((item) => item.spelling ?? item.value)).toEqual(
      '012345678901 5.10 Yes N true 2012-10-17 1e999999'.split(' '),
    );
    const lines = (value) => [value.at?.line, ...[...childrenOf(value)].flatMap(lines)];
    expect(new Set(lines(result))).toEqual(new Set([8]));
  });

  // The values are PyYAML's, with which the SAM CLI reads a template.
  test.each([
    ['|\n        a', 'a'],
    ['>\n        a\n        b', 'a b'],
    ['|+\n        a ', 'a '],
    ['|\n        a\n', 'a\n'],
    ['|\n        a\n  ', 'a\n'],
    ['|\n        a\n# end', 'a\n'],
  ])('a block at the end of the file: %j', async (block, value) => {
    const estate = await read(
      `Resources:\n  P:\n    Type: AWS::SSM::Parameter\n    Properties:\n      Value: ${block}`,
    );
    expect(estate.properties('P').Value).toBe(value);
  });

  test('anchors, merge keys and keys such as __proto__', async () => {
    const { result } = await evaluate(
      '{ constructor: own, <<: *base }',
      'Metadata: &base { __proto__: a, constructor: b }',
    );
    expect([...result.entries].map(([key, value]) => [key, plain(value)])).toEqual([
      ['constructor', 'own'],
      ['__proto__', 'a'],
    ]);
  });

  test('brackets and quotes that run on with too little indentation', async () => {
    const { result, codes } = await evaluate(
      `[\n  "it's", !Sub 'one ''[\n two'\n  ]`,
      "Description: |\n  it's [\n   kept",
    );
    expect([plain(result), codes]).toEqual([["it's", "one '[ two"], []]);
  });

  test('a comment straight after a quote or a bracket', async () => {
    const { result, codes } = await evaluate(`["a#b"#one\n  , 'c'#two\n  ,#three\n  [d]]#four`);
    expect([plain(result), codes]).toEqual([['a#b', 'c', ['d']], []]);
  });

  test('tabs around brackets, and in strings', async () => {
    const { result, codes } = await evaluate(`\t!Split\t[\t",",\t"a\tb,c"\t]\t# list`);
    expect([plain(result), codes]).toEqual([['a\tb', 'c'], []]);
  });

  test('a local AWS::Include is put in', async () => {
    const estate = await read({
      'a.yaml':
        'Resources:\n  Q:\n    Type: AWS::SQS::Queue\n    Properties:\n      Fn::Transform: { Name: AWS::Include, Parameters: { Location: q.yaml } }',
      'q.yaml': 'QueueName: jobs',
    });
    expect(estate.properties('Q')).toEqual({ QueueName: 'jobs' });
  });

  test('other YAML and JSON is not mistaken for a template', async () => {
    const estate = await read({
      'empty.yaml': '',
      'map.yaml': `kind: ConfigMap\ndata:\n  t: |\n${YAML.replace(/^/gm, '    ')}\n---\nkind: Secret`,
      'serverless.yml': `service: x\nresources:\n${YAML.replace(/^/gm, '  ')}`,
      'event.json': { Resources: ['arn:aws:s3:::b', 'AWS::S3::Bucket'] },
      'openapi.yaml': 'openapi: 3.0.0\ncomponents: { schemas: { Resources: { description: "AWS::S3::Bucket" } } }',
    });
    expect([estate.deployments, estate.diagnostics]).toEqual([[], []]);
  });

  test.each([
    ['an equal twin', { 'json/a.json': TWIN }, 1, ['note twin-template']],
    ['a twin that has drifted', { 'a.json': twin('other') }, 1, ['warning twin-template']],
    ['a namesake elsewhere that differs', { 'json/a.json': twin('other') }, 2, []],
  ])('%s', async (_what, files, roots, codes) => {
    const estate = await read({ 'a.yaml': YAML, ...files });
    expect([estate.deployments.length, estate.codes]).toEqual([roots, codes]);
  });
});

describe('a bad file is refused, without its text, and the rest is read', () => {
  const range = (length, item) => Array.from({ length }, (_, index) => item(index));
  const nested = (url) => ({ Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: url } });
  const chain = (length, width) =>
    Object.fromEntries(
      range(length, (level) => [
        `bad${level}.json`,
        { Resources: Object.fromEntries(range(width, (index) => [`N${index}`, nested(`bad${level + 1}.json`)])) },
      ]),
    );
  const queues = Object.fromEntries(range(500, (n) => [`Q${n}`, { Type: 'AWS::SQS::Queue' }]));
  const aliases = range(9, (n) => `a${n + 1}: &a${n + 1} [${range(9, () => `*a${n}`)}]`).join('\n');
  const loops = range(5, (n) => n).reduce(
    (body, n) => ({ [`Fn::ForEach::L${n}`]: [`V${n}`, range(30, String), body] }),
    { 'Q${V0}x${V1}x${V2}x${V3}x${V4}': { Type: 'AWS::SQS::Queue', Metadata: range(500, String) } },
  );
  const conditions = Object.fromEntries(range(20_000, (n) => [`C${n}`, { 'Fn::Not': [{ Condition: `C${n + 1}` }] }]));

  test.each([
    ['broken YAML', 'invalid-template', { 'bad.yaml': `${YAML}  X: "CANARY" y` }],
    ['a broken tag', 'invalid-template', { 'bad.yaml': `${YAML}  X: !CANARY!x y` }],
    ['two documents', 'invalid-template', { 'bad.yaml': `${YAML}---\n${YAML}` }],
    ['broken JSON', 'invalid-template', { 'bad.json': '{ "Resources": { "A": { "Type": "AWS::S3::Bucket" CANARY' }],
    ['a resource without a type', 'invalid-template', { 'bad.yaml': `${YAML}  X: {}` }],
    ['an alias inside its anchor', 'invalid-template', { 'bad.yaml': `${YAML}Metadata: &a [*a]` }],
    ['lost indentation', 'lost-indentation', { 'bad.yaml': YAML.replace(/^ +/gm, '') }],
    ['lost line ends', 'lost-indentation', { 'bad.yaml': YAML.replace(/\s+/g, ' ') }],
    ['deep YAML', 'limit-exceeded', { 'bad.yaml': `${YAML}Metadata: ${'['.repeat(9000)}${']'.repeat(9000)}` }],
    ['deep JSON', 'limit-exceeded', { 'bad.json': `{"AWSTemplateFormatVersion": ${'['.repeat(90_000)}` }],
    ['aliases that multiply', 'limit-exceeded', { 'bad.yaml': `${YAML}a0: &a0 x\n${aliases}` }],
    [
      'loops that multiply',
      'limit-exceeded',
      { 'bad.json': { Transform: 'AWS::LanguageExtensions', Resources: loops } },
    ],
    ['deep nesting of stacks', 'limit-exceeded', chain(40, 1)],
    ['stacks that multiply', 'limit-exceeded', { ...chain(2, 30), 'bad2.json': { Resources: queues } }],
    [
      'an endless chain of conditions',
      'limit-exceeded',
      { 'bad.json': { Conditions: conditions, Resources: { Q: { Type: 'AWS::SQS::Queue', Condition: 'C0' } } } },
    ],
  ])(
    '%s',
    async (_what, code, files) => {
      const estate = await read({ 'good.yaml': YAML, ...files });
      expect([estate.codes, estate.addresses]).toEqual([[`error ${code}`], ['Jobs', 'Key']]);
      expect(JSON.stringify(estate.diagnostics)).not.toContain('CANARY');
    },
    30_000,
  );

  test.each(['x', '!Ref A'])('a string that doubles from %s is refused', async (seed) => {
    const doubled = range(40, () => 0).reduce((inner) => `!Sub ["\${s}\${s}", { s: ${inner} }]`, seed);
    const { diagnostics } = await evaluate(`!Split [",", ${doubled}]`);
    expect(diagnostics[0].message).toContain('limit');
  });
});

describe('fuzzing', () => {
  const NAMES = ['A', 'B', 'P', 'Secret', 'C', 'M', '__proto__', 'A.Arn', 'B.Outputs.O', '${A}${P}${Secret}', ',', ''];
  const KEYS =
    `Ref Condition Fn::GetAtt Fn::Sub Fn::If Fn::Join Fn::Split Fn::Select Fn::FindInMap Fn::Equals Fn::And Fn::Not
    Fn::Cidr Fn::Base64 Fn::GetAZs Fn::ImportValue Fn::Length Fn::ToJsonString Fn::Transform Fn::ForEach::L Key`.split(
      /\s+/,
    );
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(...NAMES, 0, 1, -1, 1.5, true, null, '10.0.0.0/8', { Ref: 'Secret' }, { Ref: 'P' }),
      fc.array(tie('expression'), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom(...KEYS), tie('expression'), { minKeys: 1, maxKeys: 1 }),
    ),
  }));
  const EVENTS = ['SQS', 'S3', 'SNS', 'Api', 'HttpApi', 'Schedule', 'ScheduleV2', 'Cognito', 'Other'];

  test('no expression, anywhere, crashes the run or leaks a secret', async () => {
    const property = fc.asyncProperty(
      fc.array(expression, { minLength: 6, maxLength: 6 }),
      fc.constantFrom(...EVENTS),
      async ([a, b, c, d, e, f], Type) => {
        const Events = { E: { Type, Properties: { Bucket: a, Topic: b, Path: c, DeadLetterConfig: d } } };
        const estate = await read({
          'inner.json': {
            Parameters: { P: { Type: 'CommaDelimitedList' } },
            Resources: { A: { Type: 'X::Y', Properties: { a } } },
            Outputs: { O: { Value: f } },
          },
          'stack.json': {
            Transform: 'AWS::LanguageExtensions',
            Parameters: {
              P: { Type: 'List<Number>', Default: e },
              Secret: { Type: 'String', NoEcho: true, Default: 'CANARY' },
            },
            Mappings: { M: { A: { B: d } } },
            Conditions: { C: b },
            Resources: {
              A: { Type: 'AWS::S3::Bucket', Condition: 'C', DependsOn: c, Properties: d },
              B: {
                Type: 'AWS::CloudFormation::Stack',
                Properties: { TemplateURL: 'inner.json', Parameters: { P: e }, Tags: f },
              },
              U: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: a, Parameters: b } },
              F: {
                Type: 'AWS::Serverless::Function',
                Properties: { Role: a, Policies: b, Tags: c, AutoPublishAlias: e, Tracing: f, Events },
              },
              S: { Type: 'AWS::Serverless::StateMachine', Properties: { Definition: f, Events } },
            },
            Outputs: { O: { Value: a, Condition: c, Export: { Name: e } } },
          },
        });
        expect(estate.codes.filter((code) => code.startsWith('error'))).toEqual([]);
        expect(
          JSON.stringify([estate.diagnostics, estate.assumptions, estate.lookups, estate.addresses]),
        ).not.toContain('CANARY');
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 200 });
  }, 60_000);

  test('no damage to the text crashes the run', async () => {
    const edit = fc.tuple(fc.nat(300), fc.nat(3), fc.constantFrom(...' \n\t:-?[]{}"\'&*!|>#,%', '<<: ', '---\n'));
    const text = fc.constantFrom(YAML, JSON.stringify(TWIN, null, 1));
    const property = fc.asyncProperty(text, fc.array(edit, { maxLength: 4 }), async (original, edits) => {
      const damaged = edits.reduce((now, [at, cut, put]) => now.slice(0, at) + put + now.slice(at + cut), original);
      const { diagnostics } = await read(damaged);
      for (const { at } of diagnostics) expect(at.line).toBeLessThanOrEqual(damaged.split('\n').length);
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  }, 60_000);
});
