import { expect, it } from 'vitest';
import { afterDiscovery } from './deployed.js';
import { planOf, READY, template, twinPlans } from './support.js';

const TYPE = 'aws_opensearchserverless_security_policy';

it('is the same in both dialects, and tells two policies of one name apart', async () => {
  const { specs, terraform } = await twinPlans('opensearchserverless');
  for (const [name, logicalId] of Object.entries({ encryption: 'Encryption', network: 'Network' })) {
    const [spec, twin] = specs(`${TYPE}.${name}`, logicalId);
    expect(spec).toMatchObject({ name: 'search', type: name });
    expect(twin).toEqual(spec);
    expect(terraform.entry(`${TYPE}.${name}`)).toMatchObject(READY);
  }
});

it('takes a network policy, which is a list, from discovery', async () => {
  const policy = [{ Rules: [{ ResourceType: 'collection', Resource: ['collection/*'] }], AllowFromPublic: false }];
  const { verdict, spec } = await afterDiscovery('opensearchserverless', `${TYPE}.network`, {
    'opensearchserverless get-security-policy --type network --name search': {
      securityPolicyDetail: { name: 'search', type: 'network', policy },
    },
  });
  expect([verdict, JSON.parse(spec.policy)]).toEqual(['ready', policy]);
});

it('says why a collection cannot be adopted', async () => {
  const { entry } = await planOf({
    'main.tf': 'resource "aws_opensearchserverless_collection" "search" { name = "search" }',
    ...template({ Search: ['AWS::OpenSearchServerless::Collection', { Name: 'search' }] }),
  });
  const skipped = { verdict: 'skipped', reasons: [expect.stringContaining('looks a collection up by id')] };
  expect([entry('aws_opensearchserverless_collection.search'), entry('Search')]).toMatchObject([skipped, skipped]);
});
