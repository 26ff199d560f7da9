import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, template, twinPlans } from './support.js';

describe('Repository', () => {
  it('is the same in both dialects', async () => {
    const [spec, twin] = (await twinPlans('ecr')).specs('aws_ecr_repository.web', 'Web');
    expect(twin).toEqual(spec);
    expect(spec).toMatchObject({
      imageTagMutability: 'IMMUTABLE',
      imageScanningConfiguration: { scanOnPush: true },
      lifecyclePolicy: { rules: [{ selection: { countNumber: 30 } }] },
      policy: { Statement: [{ Action: 'ecr:BatchGetImage' }] },
    });
  });

  it('is ready from state only where state shows both policies', async () => {
    const { object } = await planOf(fixture('ecr', 'state'));
    expect(object('aws_ecr_repository.web').verdict).toBe('ready');
    expect(object('aws_ecr_repository.tools').findings[0].fields).toEqual(['lifecyclePolicy', 'policy']);
  });
});

describe('PullThroughCacheRule', () => {
  const URL = 'public.ecr.aws';
  const main = `resource "aws_ecr_pull_through_cache_rule" "r" {
    ecr_repository_prefix = "public"
    upstream_registry_url = "${URL}"
  }`;
  const properties = { EcrRepositoryPrefix: 'public', UpstreamRegistryUrl: URL };

  it.each([
    ['aws_ecr_pull_through_cache_rule.r', { 'main.tf': main }],
    ['R', template({ R: ['AWS::ECR::PullThroughCacheRule', properties] })],
  ])('%s is ready only with the upstream that ECR worked out', async (address, files) => {
    const spec = { ecrRepositoryPrefix: 'public', upstreamRegistryURL: URL, registryID: '123456789012' };
    expect((await planOf(files, { trustSource: true })).object(address)).toMatchObject({ verdict: 'observe', spec });

    const rule = { ecrRepositoryPrefix: 'public', upstreamRegistryUrl: URL, registryId: '123456789012' };
    const reply = { pullThroughCacheRules: [{ ...rule, upstreamRegistry: 'ecr-public' }] };
    const { object } = await planOf(files, {
      discovered: discovered({ 'ecr describe-pull-through-cache-rules': reply }),
    });
    expect(object(address)).toMatchObject({ verdict: 'ready', spec: { ...spec, upstreamRegistry: 'ecr-public' } });
  });
});
