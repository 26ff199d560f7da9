import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { expectDialectsToAgree } from './deployed.js';
import { fixture, heldFor, planOf, READY, template } from './support.js';

const ARN = 'arn:aws:elasticloadbalancing:eu-west-1:123456789012';
const [BALANCER, GROUP] = [`${ARN}:loadbalancer/app/web/1`, `${ARN}:targetgroup/web/2`];
const [LISTENER, RULE] = [`${ARN}:listener/app/web/1/3`, `${ARN}:listener-rule/app/web/1/3/4`];

const balancers = {
  LoadBalancers: [{ LoadBalancerArn: BALANCER, LoadBalancerName: 'web', SecurityGroups: ['sg-0a', 'sg-0b'] }],
};
const forward = {
  Type: 'forward',
  TargetGroupArn: GROUP,
  ForwardConfig: { TargetGroups: [{ TargetGroupArn: GROUP, Weight: 1 }] },
};
const listeners = {
  Listeners: [
    { ListenerArn: LISTENER, LoadBalancerArn: BALANCER, Port: 80, Protocol: 'HTTP', DefaultActions: [forward] },
  ],
};
const path = { Field: 'path-pattern', Values: ['/old/*'], PathPatternConfig: { Values: ['/old/*'] } };
const rules = { Rules: [{ RuleArn: RULE, Priority: '10', Actions: [forward], Conditions: [path] }] };
const REPLIES = {
  'elbv2 describe-load-balancers': balancers,
  'elbv2 describe-load-balancers --names web': balancers,
  [`elbv2 describe-load-balancer-attributes --load-balancer-arn ${BALANCER}`]: {
    Attributes: [{ Key: 'access_logs.s3.prefix', Value: '' }],
  },
  'elbv2 describe-target-groups --names web': { TargetGroups: [{ TargetGroupArn: GROUP, TargetGroupName: 'web' }] },
  [`elbv2 describe-target-group-attributes --target-group-arn ${GROUP}`]: { Attributes: [] },
  [`elbv2 describe-target-health --target-group-arn ${GROUP}`]: {
    TargetHealthDescriptions: [{ Target: { Id: '10.0.0.5', Port: 80 } }],
  },
  [`elbv2 describe-listeners --load-balancer-arn ${BALANCER}`]: listeners,
  [`elbv2 describe-listeners --listener-arns ${LISTENER}`]: listeners,
  [`elbv2 describe-rules --listener-arn ${LISTENER}`]: rules,
  [`elbv2 describe-rules --rule-arns ${RULE}`]: rules,
  ...Object.fromEntries(
    [BALANCER, GROUP, LISTENER, RULE].map((arn) => [
      `elbv2 describe-tags --resource-arns ${arn}`,
      { TagDescriptions: [{ Tags: [] }] },
    ]),
  ),
};

it('maps both dialects alike', async () => {
  const { terraform } = await expectDialectsToAgree('elbv2', {
    'aws_lb.web': 'Web',
    'aws_alb_target_group.web': 'Group',
  });
  expect(terraform.object('aws_alb_target_group.web').spec).toMatchObject({
    matcher: { httpCode: '200-299' },
    targets: [{ id: '10.0.0.5' }],
  });
  expect(terraform.object('aws_lb_listener_rule.old').spec.conditions).toEqual([
    { field: 'path-pattern', pathPatternConfig: { values: ['/old/*'] } },
  ]);
});

it('finds a listener and a rule through their load balancer, and writes what ELB holds', async () => {
  const { plan, object } = await planOf(fixture('elbv2', 'terraform'), { discovered: discovered(REPLIES) });
  expect(plan.objects.flatMap(({ findings }) => findings)).toEqual([]);
  expect(object('aws_lb.web').spec).toMatchObject({ securityGroups: ['sg-0a', 'sg-0b'], attributes: [{ value: '' }] });
  expect(object('aws_lb_listener.http').spec.defaultActions[0].forwardConfig.targetGroups).toEqual([
    { targetGroupARN: GROUP, weight: 1 },
  ]);
  expect(object('aws_lb_listener_rule.old').spec).toMatchObject({ listenerARN: LISTENER, priority: 10 });
  expect(object('aws_lb_listener_rule.old').spec.conditions[0]).not.toHaveProperty('values');
});

it.each([
  [
    'ECS (Service) changes targets',
    { Service: ['AWS::ECS::Service', { LoadBalancers: [{ TargetGroupArn: { Ref: 'Group' } }] }] },
  ],
  ['The source lists no targets', {}],
])('holds a target group after discovery: %s', async (reason, others) => {
  const files = template({ Group: ['AWS::ElasticLoadBalancingV2::TargetGroup', { Name: 'web' }], ...others });
  const { object } = await planOf(files, { discovered: discovered(REPLIES) });
  expect(object('Group').findings.map(({ message }) => message)).toEqual([expect.stringContaining(reason)]);
});

it.each([
  ['eks:eks-cluster-name', 'observe'],
  ['eks:controller-version', 'ready'],
])("tells a cluster's tag on a target group from ACK's own: %s", async (Key, verdict) => {
  const tags = { TagDescriptions: [{ Tags: [{ Key, Value: 'a' }] }] };
  const replies = { ...REPLIES, [`elbv2 describe-tags --resource-arns ${GROUP}`]: tags };
  const { object } = await planOf(fixture('elbv2', 'terraform'), { discovered: discovered(replies) });
  expect(object('aws_alb_target_group.web').verdict).toBe(verdict);
});

it('never writes an OIDC client secret', async () => {
  const action = { Type: 'authenticate-oidc', AuthenticateOidcConfig: { ClientId: 'web', ClientSecret: 'hunter2' } };
  const { object } = await planOf(
    template({ Https: ['AWS::ElasticLoadBalancingV2::Listener', { DefaultActions: [action] }] }),
  );
  expect(object('Https').spec.defaultActions).toEqual([
    { type: 'authenticate-oidc', authenticateOIDCConfig: { clientID: 'web' } },
  ]);
  expect(JSON.stringify(object('Https').findings)).toContain('without the client secret');
});

describe('a rule', () => {
  async function ruleWith(changes) {
    const reply = { Rules: [{ ...rules.Rules[0], ...changes }] };
    const replies = { ...REPLIES, [`elbv2 describe-rules --rule-arns ${RULE}`]: reply };
    const { entry } = await planOf(fixture('elbv2', 'terraform'), { discovered: discovered(replies) });
    return entry('aws_lb_listener_rule.old');
  }

  it("is held by an OIDC action, but not by Cognito's, which has no secret", async () => {
    const behind = (action) =>
      ruleWith({
        Actions: [
          { ...action, Order: 1 },
          { ...forward, Order: 2 },
        ],
      });
    const AuthenticateOidcConfig = { Issuer: 'https://id.example.com', ClientId: 'web' };
    const AuthenticateCognitoConfig = { UserPoolClientId: 'web', UserPoolDomain: 'shop' };
    expect(await behind({ Type: 'authenticate-oidc', AuthenticateOidcConfig })).toMatchObject(heldFor('client secret'));
    expect(await behind({ Type: 'authenticate-cognito', AuthenticateCognitoConfig })).toMatchObject(READY);
  });

  it('is held by two conditions of one type', async () => {
    const header = (HttpHeaderName) => ({ Field: 'http-header', HttpHeaderConfig: { HttpHeaderName, Values: ['1'] } });
    const twoHeaders = await ruleWith({ Conditions: [header('X-Beta'), header('X-Staff')] });
    expect(twoHeaders).toMatchObject(heldFor('two conditions of one type'));
    expect(await ruleWith({ Conditions: [header('X-Beta'), path] })).toMatchObject(READY);
  });
});
