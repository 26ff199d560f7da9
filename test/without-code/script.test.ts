import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadAwsServiceSpecSync } from '@aws-cdk/aws-service-spec';
import { describe, expect, test } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';
import { arnPatterns, matchOf, patternsOfArn } from '../../src/live/patterns.js';
import { tagsPathOf } from '../../src/mapping/fields.js';
import { shellWord } from '../../src/text/shell.js';
import { project } from '../support/project.js';
import {
  ACCOUNT,
  EMPTY,
  folderWith,
  queue,
  queueArn,
  queueUrl,
  role,
  roleArn,
  roles,
  stackId,
  stackResources,
  tagged,
} from './support.js';

const FAKE_AWS = fileURLToPath(new URL('../discovery/fixtures/aws.cjs', import.meta.url));
const BASH = process.env.ACK_TEST_BASH ?? 'bash';
const at = (service: string, rest: string) => `arn:aws:${service}:eu-west-1:${ACCOUNT}:${rest}`;

/** The awkward ones: the Kind, and as much of its key as the ARN gives. */
const ARNS: [string, string | undefined, ...string[]][] = [
  ['arn:aws:s3:::a.b', 's3/Bucket', 'a.b'],
  ['arn:aws:s3:::a/key', undefined],
  [at('sns', 'news.fifo'), 'sns/Topic', at('sns', 'news.fifo')],
  [at('sns', 'news:8a21'), 'sns/Subscription', at('sns', 'news:8a21')],
  [roleArn('a/b/web'), 'iam/Role', 'web'],
  [roleArn('aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS'), 'iam/ServiceLinkedRole', 'AWSServiceRoleForECS'],
  [at('logs', 'log-group:/aws/lambda/a:*'), 'cloudwatchlogs/LogGroup', '/aws/lambda/a'],
  [at('cloudwatch', 'alarm:CPU: high / db'), 'cloudwatch/MetricAlarm', 'CPU: high / db'],
  [at('secretsmanager', 'secret:prod/db-a-Ab12Cd'), 'secretsmanager/Secret', 'prod/db-a'],
  [at('ssm', 'parameter/app/db/host'), 'ssm/Parameter', '/app/db/host'],
  [at('ssm', 'parameter/host'), 'ssm/Parameter', 'host'],
  [at('kms', 'key/1234'), 'kms/Key', '1234'],
  [at('kms', 'alias/a/b'), 'kms/Alias', 'alias/a/b'],
  [at('lambda', 'function:a'), 'lambda/Function', 'a'],
  [at('lambda', 'function:a:live'), 'lambda/Alias', 'a', 'live'],
  [at('dynamodb', 'table/a/backup/1'), undefined],
  [at('events', 'rule/a'), 'eventbridge/Rule', 'default', 'a'],
  [at('events', 'rule/aws.partner/x/a'), 'eventbridge/Rule', 'aws.partner/x', 'a'],
  [at('ecs', 'service/main/web'), 'ecs/Service', 'main', 'web'],
  [at('ecs', 'task-definition/web:7'), 'ecs/TaskDefinition', 'web'],
  [at('eks', `access-entry/prod/role/${ACCOUNT}/admin/1`), 'eks/AccessEntry', 'prod'],
  [at('elasticloadbalancing', 'loadbalancer/app/web/50dc'), 'elbv2/LoadBalancer', 'web'],
  [at('elasticloadbalancing', 'loadbalancer/classic'), undefined],
  [at('kafka', 'cluster/a/12-s2'), 'kafka/ServerlessCluster', at('kafka', 'cluster/a/12-s2')],
  [at('wafv2', 'global/webacl/a/1'), 'wafv2/WebACL', 'CLOUDFRONT', 'a', '1'],
  ['arn:aws-cn:apigateway:cn-north-1::/restapis/a/stages/prod', 'apigateway/Stage', 'a', 'prod'],
];

test.each(ARNS)('%s is a %s', (arn, kind, ...key) => {
  const match = matchOf(arnPatterns(KINDS), arn, new Map());
  expect([match?.kind.id, ...(match?.key.values() ?? [])]).toEqual([kind, ...key]);
});

/** Such an ARN is taken for RDS's. */
const SHARES_ARN = 'documentdb/DBSubnetGroup';

test('every Kind that can have tags is known by its ARN', () => {
  const known = new Set(arnPatterns(KINDS).map(({ kind }) => kind));
  expect(KINDS.filter((kind) => tagsPathOf(kind) && !known.has(kind)).map(({ id }) => id)).toEqual([SHARES_ARN]);
});

test("the ARN templates of AWS's service specification lead to their Kinds", { timeout: 120_000 }, () => {
  const specification = loadAwsServiceSpecSync();
  const checked = KINDS.flatMap((kind) => {
    const [type] = specification.lookup(
      'resource',
      'cloudFormationType',
      'equals',
      kind.cloudformation.sources[0].type,
    );
    const known = { Partition: 'aws', Region: 'eu-west-1', Account: ACCOUNT, SecretId: 'a-Ab12Cd' };
    const arn = type?.arnTemplate?.replace(/\$\{(\w+)\}/g, (_, name) => known[name] ?? 'x');
    return arn ? [[kind.id, patternsOfArn(KINDS, arn).some((pattern) => pattern.kind === kind)]] : [];
  });
  expect(checked.length).toBeGreaterThan(80);
  // Its ARN has none of its key, and AWS lists it only by a service.
  expect(checked.filter(([, fits]) => !fits)).toEqual([
    ['applicationautoscaling/ScalableTarget', false],
    [SHARES_ARN, false],
  ]);
});

describe.skipIf(process.platform === 'win32')('discover.sh', () => {
  test('bash reads each ARN as the planner does', () => {
    const cases = ARNS.flatMap(([arn]) => arnPatterns(KINDS).map(({ regex }) => [arn, regex]));
    const script = 'IFS="\t"; while read -r text regex; do [[ $text =~ $regex ]]; echo "${BASH_REMATCH[*]}"; done';
    const { stdout } = spawnSync(BASH, ['-c', script], {
      input: `${cases.map((one) => one.join('\t')).join('\n')}\n`,
      encoding: 'utf8',
    });
    expect(stdout.split('\n').slice(0, -1)).toEqual(
      cases.map(([arn, regex]) => new RegExp(regex).exec(arn)?.join('\t') ?? ''),
    );
  });

  async function roundTrip(options: object, replies: object) {
    const { generate, text } = folderWith();
    await generate(options);
    const identity = { 'sts get-caller-identity': { Arn: `arn:aws:sts::${ACCOUNT}:assumed-role/reader/me` } };
    const folder = project({
      'discover.sh': text('discover.sh'),
      'bin/aws': `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(FAKE_AWS)} "$@"\n`,
    });
    chmodSync(path.join(folder, 'bin/aws'), 0o755);
    writeFileSync(path.join(folder, 'replies.json'), JSON.stringify({ ...identity, ...EMPTY, ...replies }));
    const env = { PATH: `${folder}/bin:/usr/bin:/bin`, AWS_REGION: 'eu-west-1', DISCOVER_PYTHON: 'none' };
    const { status, stderr } = spawnSync(BASH, ['discover.sh', 'found'], { cwd: folder, env, encoding: 'utf8' });
    expect(status, stderr).toBe(0);
    const calls = path.join(folder, 'found/calls');
    const saved = readdirSync(calls).map((name) => readFileSync(path.join(calls, name), 'utf8'));
    return { ...(await generate({ ...options, discovered: path.join(folder, 'found') })), saved: saved.join('') };
  }

  test('one run is enough for tags, and reads no more of other roles than their tags', {
    timeout: 120_000,
  }, async () => {
    const { verdicts, saved } = await roundTrip(
      { tags: ['Team=shop'], types: ['sqs', 'iam/Role'] },
      {
        ...tagged([queueArn('jobs'), [at('ec2', 'volume/vol-1'), { Password: 'hunter2' }]]),
        ...queue('jobs'),
        ...roles('web', 'other'),
        ...role('web'),
        ...role('other', {}),
      },
    );
    expect(verdicts).toEqual({ [queueArn('jobs')]: 'ready', [roleArn('web')]: 'ready' });
    expect(saved).not.toMatch(/hunter2|list-role-policies", "--role-name", "other/);
  });

  test('one run is enough for a stack, even where a physical id is only part of a key', {
    timeout: 120_000,
  }, async () => {
    const { verdicts, row } = await roundTrip(
      { deployedStacks: ['shop'] },
      {
        ...stackResources('shop', {
          Inner: ['AWS::CloudFormation::Stack', stackId('inner')],
          Api: ['AWS::ApiGatewayV2::Deployment', 'd1'],
        }),
        ...stackResources(stackId('inner'), { Jobs: ['AWS::SQS::Queue', queueUrl('jobs')] }),
        ...queue('jobs'),
        'apigatewayv2 get-apis': { Items: [{ ApiId: 'a' }, { ApiId: 'b' }] },
        'apigatewayv2 get-deployments --api-id a': { Items: [] },
        'apigatewayv2 get-deployments --api-id b': { Items: [{ DeploymentId: 'd1' }] },
        'apigatewayv2 get-deployment --api-id a --deployment-id d1': 'NotFoundException',
        'apigatewayv2 get-deployment --api-id b --deployment-id d1': { DeploymentId: 'd1' },
      },
    );
    expect(verdicts['Inner/Jobs']).toBe('ready');
    expect(row('Api').identifiers).toEqual({ apiID: 'b', id: 'd1' });
  });
});
