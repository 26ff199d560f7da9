import { expect, it } from 'vitest';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { fixture, planOf } from './support.js';

function service(ScalableTargets: object[]) {
  const tags = ACK_TAGS.map(({ Key, Value }) => ({ key: Key, value: Value }));
  const clusterArn = 'arn:aws:ecs:eu-west-1:123456789012:cluster/shop';
  return afterDiscovery('ecs', 'aws_ecs_service.web', {
    'ecs describe-services --cluster shop --services web --include TAGS': {
      services: [{ serviceName: 'web', clusterArn, status: 'ACTIVE', desiredCount: 7, taskDefinition: 'web:9', tags }],
    },
    'application-autoscaling describe-scalable-targets --service-namespace ecs --resource-ids service/shop/web': {
      ScalableTargets,
    },
  });
}

it("maps both dialects alike, without a container's environment", async () => {
  const { terraform } = await expectDialectsToAgree('ecs', {
    'aws_ecs_cluster.shop': 'Shop',
    'aws_ecs_task_definition.web': 'Task',
    'aws_ecs_service.web': 'Web',
  });
  expect(terraform.object('aws_ecs_task_definition.web').spec.containerDefinitions).toEqual([
    { name: 'web', image: 'nginx' },
  ]);
  expect(terraform.object('aws_ecs_service.web').spec.cluster).toBe('shop');
});

it("takes nothing on the source's word", async () => {
  const { plan } = await planOf(fixture('ecs', 'terraform'), { trustSource: true });
  expect(plan.objects.map(({ verdict }) => verdict)).toEqual(['observe', 'observe', 'observe']);
});

it("writes a service's deployed size and revision", async () => {
  expect(await service([])).toMatchObject({ verdict: 'ready', spec: { desiredCount: 7, taskDefinition: 'web:9' } });
});

it('holds a service that is scaled from outside the source', async () => {
  expect((await service([{ MinCapacity: 1 }])).reasons).toEqual([expect.stringContaining('Auto Scaling')]);
});

it('holds a task definition even after discovery', async () => {
  const containerDefinitions = [{ name: 'web', environment: [{ name: 'A', value: 'hunter2' }] }];
  const { reasons } = await afterDiscovery('ecs', 'aws_ecs_task_definition.web', {
    'ecs describe-task-definition --task-definition web --include TAGS': {
      taskDefinition: { family: 'web', containerDefinitions },
    },
  });
  expect(reasons).toEqual([expect.stringContaining('register a new one')]);
});
