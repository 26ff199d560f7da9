import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';
import { terraformOf } from './deployed.js';
import { planOf } from './support.js';

const guarded = KINDS.filter(({ holds, skip }) => holds?.length || skip);

// What holds.setup.ts cannot see from inside a service's test file.
it.each(guarded.map(({ id, service }) => [id, `${service}.test.ts`]))(
  'the holds of %s are tested in %s',
  (id, name) => {
    const file = new URL(name, import.meta.url);
    expect(existsSync(file), `Add test/kinds/${name}, with a test that fires each hold of ${id}`).toBe(true);

    const skips = readFileSync(file, 'utf8').match(/\b(it|test|describe)\.(skip|skipIf|runIf|only)\b/g) ?? [];
    expect(skips, `Run every test in test/kinds/${name}, or the holds of ${id} go unchecked`).toEqual([]);
  },
);

// These holds fire whenever a fixture is planned, so holds.setup.ts would not notice that nothing expects them.
describe.each([
  ['acm', 'what ACM filled in', 'Certificate'],
  [
    'apigateway',
    'what API Gateway filled in',
    'RestAPI Resource Method Integration APIMethodResponse APIIntegrationResponse',
  ],
  ['apigateway', 'what API Gateway filled in', 'Deployment Stage Authorizer APIKey VPCLink'],
  [
    'apigatewayv2',
    'what API Gateway filled in',
    'API Route Integration Authorizer Deployment Stage DomainName APIMapping VPCLink',
  ],
  ['applicationautoscaling', 'what Application Auto Scaling filled in', 'ScalableTarget ScalingPolicy'],
  ['cloudfront', 'whole configuration', 'CachePolicy OriginRequestPolicy ResponseHeadersPolicy'],
  ['cloudtrail', 'what CloudTrail filled in', 'Trail'],
  ['ecs', 'what ECS filled in', 'Cluster Service'],
  ['efs', 'what EFS filled in', 'FileSystem MountTarget'],
  ['elbv2', 'what ELB filled in', 'LoadBalancer TargetGroup Listener Rule'],
  ['route53', 'ACK updates a check that lacks them', 'HealthCheck'],
  ['wafv2', 'what WAF filled in', 'IPSet RuleGroup'],
])("on the source's word, %s", (service, reason, names) => {
  it.each(names.split(' '))('%s waits for discovery', async (name) => {
    const { plan } = await planOf(terraformOf(service), { trustSource: true });
    const { verdict, findings } = plan.objects.find(({ kind }) => kind.id === `${service}/${name}`);
    expect(verdict).not.toBe('ready');
    expect(findings.map(({ message }) => message)).toContainEqual(expect.stringContaining(reason));
  });
});
