import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';

const TARGET = '--service-namespace ecs --resource-id service/shop/web --scalable-dimension ecs:service:DesiredCount';

it('maps both dialects alike, taking the key of a policy from its target', async () => {
  const { cloudformation } = await expectDialectsToAgree('applicationautoscaling', {
    'aws_appautoscaling_target.web': 'Web',
    'aws_appautoscaling_policy.cpu': 'Cpu',
  });
  expect(cloudformation.object('Cpu').spec).toMatchObject({ resourceID: 'service/shop/web', serviceNamespace: 'ecs' });
});

it.each([
  ['ready', []],
  ['observe', [{ ScheduledActionName: 'night' }]],
])('a target is %s with the scheduled actions %j', async (verdict, ScheduledActions) => {
  const found = await afterDiscovery('applicationautoscaling', 'aws_appautoscaling_target.web', {
    'application-autoscaling describe-scalable-targets --service-namespace ecs --resource-ids service/shop/web': {
      ScalableTargets: [{ ScalableDimension: 'ecs:service:DesiredCount', MinCapacity: 2, MaxCapacity: 8 }],
    },
    [`application-autoscaling describe-scheduled-actions ${TARGET}`]: { ScheduledActions },
  });
  expect(found).toMatchObject({ verdict, spec: { minCapacity: 2, maxCapacity: 8 } });
});
