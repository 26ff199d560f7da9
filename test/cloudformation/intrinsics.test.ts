import { describe, expect, test } from 'vitest';
import { resolve } from '../../src/eval/resolve.js';
import { stringValue } from '../../src/model/value.js';
import { ACCOUNT, evaluate, plain, read, saved, variables } from './support.js';

const SECTIONS = `
Transform: AWS::LanguageExtensions
Parameters:
  Env: { Type: String, Default: prod }
  Zones: { Type: CommaDelimitedList, Default: "a, b,c" }
  Ports: { Type: List<Number>, Default: "80,443" }
  Missing: { Type: String }
Mappings:
  Sizes: { prod: { Disk: 100, Names: [x, y] } }
Conditions:
  IsProd: !Equals [!Ref Env, prod]
  IsTest: !Not [!Condition IsProd]
  Unsure: !Equals [!Ref Missing, x]
  Either: !Or [!Condition Unsure, !Condition IsProd]
  Both: !And [{ Condition: Unsure }, { Condition: IsTest }]
`;

describe('intrinsic functions', () => {
  test.each([
    ['!Ref Env', 'prod'],
    ['{ Ref: Zones }', ['a', 'b', 'c']],
    ['!Ref Ports', [80, 443]],
    ['!Ref Missing', '<input>'],
    ['!Ref A', '<A.Ref>'],
    ['!GetAtt A.Arn', '<A.Arn>'],
    ['{ "Fn::GetAtt": [A, QueueName] }', '<A.QueueName>'],
    ['!Sub "${A.Arn}"', '<A.Arn>'],
    ['!Sub "${Env}-${!Literal}-${AWS::AccountId}"', `prod-\${Literal}-${ACCOUNT}`],
    ['!Sub ["${Env}.${Host}", { Env: own, Host: !Ref Env }]', 'own.prod'],
    ['!Sub "${AWS::Partition} ${AWS::URLSuffix} ${AWS::StackName}"', 'aws-cn amazonaws.com.cn shop'],
    ['!Join [":", [a, "007", !Ref "AWS::NoValue", c]]', 'a:007:c'],
    ['!Join ["/", !Ref Zones]', 'a/b/c'],
    ['!Split ["|", "a||c|"]', ['a', '', 'c', '']],
    ['!Select ["1", [!Ref A, !Ref B]]', '<B.Ref>'],
    ['!Select [1, [!Ref "AWS::NoValue", kept]]', 'kept'],
    ['!Select [1, !Split [",", !Join [",", [!Ref A, !GetAtt B.Arn]]]]', '<B.Arn>'],
    ['!FindInMap [Sizes, !Ref Env, Disk]', 100],
    ['!FindInMap [Sizes, prod, Names]', ['x', 'y']],
    ['!FindInMap [Sizes, test, Disk, { DefaultValue: 8 }]', 8],
    ['!FindInMap [Sizes, !Ref Missing, Disk, { DefaultValue: 8 }]', '<input>'],
    ['!Base64 "AWS CloudFormation"', 'QVdTIENsb3VkRm9ybWF0aW9u'],
    ['!Cidr [192.168.0.0/24, 3, 5]', ['192.168.0.0/27', '192.168.0.32/27', '192.168.0.64/27']],
    ['!Cidr ["2001:db8::/56", 2, 64]', ['2001:db8::/64', '2001:db8:0:1::/64']],
    ['!If [IsTest, a, b]', 'b'],
    ['!If [Unsure, a, b]', '<input>'],
    ['!If [Either, a, b]', 'a'],
    ['!If [Both, a, b]', 'b'],
    ['!If [IsProd, a, !Ref Nowhere]', 'a'],
    ['!If [IsProd, !Ref "AWS::NoValue", b]', undefined],
    ['[a, !Ref "AWS::NoValue"]', ['a']],
    ['{ "Fn::Length": !Ref Zones }', 3],
    ['{ "Fn::ToJsonString": { env: !Ref Env } }', '{"env":"prod"}'],
    ['{ Ref: !Sub A }', '<A.Ref>'],
    ['{ Condition: IsProd }', { Condition: 'IsProd' }],
    ['!GetAZs ""', '<lookup>'],
  ])('%s', async (expression, expected) => {
    const { result, codes } = await evaluate(expression, SECTIONS, {
      region: 'cn-north-1',
      account: ACCOUNT,
      stack: 'shop',
    });
    expect(plain(result)).toEqual(expected);
    expect(codes).toEqual([]);
  });

  test.each([
    '!Ref Nowhere',
    '!Select [3, !Ref Zones]',
    '!FindInMap [Sizes, test, Disk]',
    '!If [Nowhere, a, b]',
    '!Join [a]',
    '!Cidr [10.0.0.0/24, 9, 5]',
    '!Sub "${Zones}"',
  ])('%s is reported and unknown', async (expression) => {
    const { result, codes } = await evaluate(expression, SECTIONS);
    expect(plain(result)).toBe('<error>');
    expect(codes).toEqual(['warning invalid-expression']);
  });

  test.each(['Region', 'AccountId', 'Partition', 'StackName', 'StackId'])('AWS::%s is never guessed', async (name) => {
    expect(plain((await evaluate(`!Ref AWS::${name}`)).result)).toBe('<environment>');
  });

  test('a computation finishes once its reference is known', async () => {
    const { result } = await evaluate('!Select [1, !Split [":", !Sub "${A.QueueName}:${B.QueueName}-x"]]');
    expect(plain(resolve(result, ({ resource }) => stringValue(resource.at(-1))))).toBe('B-x');
  });

  test('a default is an assumption only where it is relied on', async () => {
    const messages = async (...args) => (await evaluate(...args)).assumptions.map(({ message }) => message);
    expect(await messages('!If [IsProd, a, !Ref Zones]', SECTIONS)).toEqual([
      'The parameter Env has its default value, "prod".',
    ]);
    expect(await messages('!Ref Env', SECTIONS, variables({ Env: 'prod' }))).toEqual([]);
  });

  test('an unquoted Yes equals the true that CloudFormation makes of it; a quoted one does not', async () => {
    const sections = (yes) => `Parameters: { On: { Type: String } }\nConditions: { C: !Equals [!Ref On, ${yes}] }`;
    const given = variables({ On: 'true' });
    expect(plain((await evaluate('!If [C, a, b]', sections('Yes'), given)).result)).toBe('a');
    expect(plain((await evaluate('!If [C, a, b]', sections('"Yes"'), given)).result)).toBe('b');
  });
});

describe('conditions on resources', () => {
  test('false leaves the resource out with a note, and undecidable makes its existence unknown', async () => {
    const estate = await read(`${SECTIONS}
Resources:
  Kept: { Type: AWS::SQS::Queue, Condition: IsProd, DependsOn: [Gone, Maybe] }
  Gone: { Type: AWS::SQS::Queue, Condition: IsTest }
  Maybe: { Type: AWS::SQS::Queue, Condition: Unsure, DeletionPolicy: Retain, UpdateReplacePolicy: Retain }
`);
    expect(
      estate.resources.map(({ address, exists, stackEntry }) => [address, plain(exists), stackEntry.retained]),
    ).toEqual([
      ['Kept', true, false],
      ['Maybe', '<input>', true],
    ]);
    expect(estate.get('Kept').dependsOn).toEqual(['stack.yaml::Maybe']);
    expect(estate.codes).toEqual(['note condition-false']);
  });
});

describe('Fn::ForEach', () => {
  const loop = (collection) => `${SECTIONS}
Resources:
  Fn::ForEach::Zones:
    - Zone
    - ${collection}
    - Fn::ForEach::Blocks:
        - Block
        - [10.1, 10.2]
        - Queue\${Zone}&{Block}:
            Type: AWS::SQS::Queue
            Properties: { QueueName: !Sub "\${Env}-\${Zone}", KmsMasterKeyId: !Ref Block }
`;

  test('nests, and fills in keys, Ref and Fn::Sub', async () => {
    const estate = await read(loop('!Ref Zones'), variables({ Zones: 'x,y' }));
    expect(estate.addresses).toEqual(['Queuex101', 'Queuex102', 'Queuey101', 'Queuey102']);
    expect(estate.properties('Queuey102')).toEqual({ QueueName: 'prod-y', KmsMasterKeyId: '10.2' });
  });

  test('over an unknown collection makes the inventory incomplete', async () => {
    const estate = await read(loop('!Split [",", !Ref Missing]'));
    expect(estate.deployments[0].incomplete).toEqual([expect.stringContaining('Fn::ForEach::Zones')]);
  });
});

describe('look-ups', () => {
  const SSM = 'Parameters: { Image: { Type: "AWS::SSM::Parameter::Value<String>", Default: /ami } }';
  const EXPRESSION = '[!Ref Image, "x-{{resolve:ssm:/size:2}}", !GetAZs ""]';

  test('are unknown, and list the calls that settle them', async () => {
    const { result, lookups } = await evaluate(EXPRESSION, SSM, { region: 'eu-west-1' });
    expect(plain(result)).toEqual(['<lookup>', '<lookup>', '<lookup>']);
    expect(lookups.map(({ region, args }) => `${region} ${args.join(' ')}`).sort()).toEqual([
      'eu-west-1 ec2 describe-availability-zones',
      'eu-west-1 ec2 describe-subnets --filters Name=default-for-az,Values=true',
      'eu-west-1 ssm get-parameter --name /ami',
      'eu-west-1 ssm get-parameter --name /size:2',
    ]);
  });

  test('take their values from the replies', async () => {
    const discovery = saved({
      'ssm get-parameter --name /ami': { Parameter: { Type: 'String', Value: 'ami-1' } },
      'ssm get-parameter --name /size:2': { Parameter: { Type: 'String', Value: 'large' } },
      'ec2 describe-availability-zones': { AvailabilityZones: ['c', 'b', 'a'].map((ZoneName) => ({ ZoneName })) },
      'ec2 describe-subnets --filters Name=default-for-az,Values=true': {
        Subnets: [{ AvailabilityZone: 'c' }, { AvailabilityZone: 'a' }],
      },
    });
    expect(plain((await evaluate(EXPRESSION, SSM, {}, discovery)).result)).toEqual(['ami-1', 'x-large', ['a', 'c']]);
  });
});

describe('secrets', () => {
  const SECRET =
    'Parameters: { Key: { Type: String, NoEcho: "true", Default: CANARY } }\nMappings: { M: { a: { b: c } } }';

  test.each([
    '!Ref Key',
    '!Sub "x${Key}"',
    '{ "Fn::Base64": !Ref Key }',
    '!Select [0, !Split ["A", !Ref Key]]',
    '!ImportValue { Ref: Key }',
    '!Sub "{{resolve:ssm:${Key}}}"',
    '"{{resolve:ssm-secure:/db}}"',
    '!Sub "{{resolve:secretsmanager:${A}:SecretString:password}}"',
    '!Join ["", ["{{resolve:secretsmanager:", !Ref A, "}}"]]',
  ])('%s is secret, also once resolved, and is never looked up or quoted', async (expression) => {
    const { result, diagnostics, assumptions, lookups } = await evaluate(expression, SECRET);
    expect(resolve(result, () => stringValue('id')).secret).toBe(true);
    expect(lookups).toEqual([]);
    expect(JSON.stringify([diagnostics, assumptions, result.why])).not.toContain('CANARY');
  });

  test('an error does not quote one', async () => {
    const { result, diagnostics } = await evaluate('!FindInMap [M, !Ref Key, b]', SECRET);
    expect(diagnostics).toHaveLength(1);
    expect(JSON.stringify([diagnostics, result])).not.toContain('CANARY');
  });
});
