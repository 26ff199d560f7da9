import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { planOf, template } from './support.js';

const SKIPPED = { verdict: 'skipped', reasons: [expect.stringContaining('AWS manages this')] };

describe('a resource that AWS manages', () => {
  it.each([
    ['arn:aws:iam::aws:policy/AWSXrayWriteOnlyAccess', SKIPPED],
    ['arn:aws:iam::123456789012:policy/AWSXrayWriteOnlyAccess', { verdict: 'ready' }],
  ])('is told by the imported id %s', async (id, expected) => {
    const source = `
      import {
        to = aws_iam_policy.xray
        id = "${id}"
      }
      resource "aws_iam_policy" "xray" {
        name   = "AWSXrayWriteOnlyAccess"
        policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "xray:Put*", Resource = "*" }] })
      }`;
    expect((await planOf({ 'main.tf': source }, { trustSource: true })).entry('aws_iam_policy.xray')).toMatchObject(
      expected,
    );
  });

  it.each([
    ['aws_iam_role', 'name', 'AWSServiceRoleForECS', 'ServiceRoleForECS'],
    ['aws_iam_role', 'name', 'AWSReservedSSO_Admin_0123', 'SSO_Admin'],
    ['aws_kms_alias', 'name', 'alias/aws/s3', 'alias/awsome'],
    ['aws_db_parameter_group', 'name', 'default.mysql8.0', 'default-mysql'],
    ['aws_rds_cluster_parameter_group', 'name', 'default.aurora-mysql8.0', 'aurora'],
    ['aws_db_subnet_group', 'name', 'default', 'default-shop'],
    ['aws_elasticache_parameter_group', 'name', 'default.redis7', 'redis7'],
    ['aws_elasticache_subnet_group', 'name', 'default', 'shop'],
    ['aws_elasticache_user', 'user_id', 'default', 'shop-default'],
    ['aws_cloudfront_cache_policy', 'name', 'Managed-CachingOptimized', 'CachingOptimized'],
    ['aws_ssm_parameter', 'name', '/aws/service/ami', '/shop/aws/ami'],
    ['aws_secretsmanager_secret', 'name', 'rds!db-0123', 'rds/db'],
    ['aws_cloudwatch_metric_alarm', 'alarm_name', 'TargetTracking-table/orders-AlarmHigh-0123', 'TargetTracking-ours'],
  ])('is told by the %s whose %s is %s', async (type, argument, reserved, ours) => {
    const source = `resource "${type}" "theirs" { ${argument} = "${reserved}" }\nresource "${type}" "ours" { ${argument} = "${ours}" }`;
    const { entry } = await planOf({ 'main.tf': source });
    expect(entry(`${type}.theirs`)).toMatchObject(SKIPPED);
    expect(entry(`${type}.ours`).verdict).not.toBe('skipped');
  });

  it('is told by its path in CloudFormation', async () => {
    const { entry } = await planOf(
      template({ R: ['AWS::IAM::Role', { RoleName: 'x', Path: '/aws-reserved/sso.amazonaws.com/' }] }),
    );
    expect(entry('R')).toMatchObject(SKIPPED);
  });

  it.each([
    [{ ManagedBy: 'schemas.amazonaws.com' }, true],
    [{}, false],
  ])('is told by what discovery shows: %j', async (mark, isSkipped) => {
    const rule = { Name: 'r', EventBusName: 'default', State: 'ENABLED', ScheduleExpression: 'rate(1 day)', ...mark };
    const replies = { 'events describe-rule --name r --event-bus-name default': rule };
    const files = template({ R: ['AWS::Events::Rule', { Name: 'r', ScheduleExpression: 'rate(1 day)' }] });
    expect((await planOf(files, { discovered: discovered(replies) })).entry('R').verdict === 'skipped').toBe(isSkipped);
  });
});
