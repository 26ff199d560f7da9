import { describe, expect, test } from 'vitest';
import { digestOf } from '../../src/model/digest.js';
import { discoverScript } from '../../src/render/discover/index.js';
import { discovered } from '../support/discovered.js';
import { fixture, heldFor, planOf, plansOf, READY, stateOf, template } from './support.js';

const SITE = 'aws_cloudfront_distribution.site';
const ARN = 'arn:aws:cloudfront::123456789012:distribution/E1';
const FILES = fixture('cloudfront', 'terraform');

function liveSite(HeaderValue, behavior = {}, arrange = (origins) => origins) {
  const CustomHeaders = { Quantity: 1, Items: [{ HeaderName: 'X-Site', HeaderValue }] };
  const Items = [
    { Id: 'files', DomainName: 'shop.s3.eu-west-1.amazonaws.com', OriginPath: '', CustomHeaders: { Quantity: 0 } },
    { Id: 'api', DomainName: 'api.example.com', CustomHeaders },
  ];
  const DistributionConfig = {
    CallerReference: 'terraform-1',
    Aliases: { Quantity: 1, Items: ['shop.example.com'] },
    Comment: 'The shop',
    Origins: { Quantity: 2, Items: arrange(Items) },
    OriginGroups: { Quantity: 0 },
    DefaultCacheBehavior: { TargetOriginId: 'files', GrpcConfig: { Enabled: false }, ...behavior },
    WebACLId: '',
  };
  return discovered({
    'cloudfront list-distributions': { DistributionList: { Items: [{ Id: 'E1' }] } },
    'cloudfront get-distribution --id E1': { Distribution: { Id: 'E1', ARN, DistributionConfig } },
    [`cloudfront list-tags-for-resource --resource ${ARN}`]: { Tags: { Items: [{ Key: 'team', Value: 'web' }] } },
  });
}

test('the fixture gives the same specs in both dialects', async () => {
  const access = (address) => ({ identifiers: { [address]: 'E2' } });
  const specs = ({ plan }) => Object.fromEntries(plan.objects.map(({ kind, spec }) => [kind.name, spec]));
  await plansOf('cloudfront');
  const terraform = specs(
    await planOf({ ...FILES, 'ack-adopt.yaml': access('aws_cloudfront_origin_access_control.site') }),
  );
  const cloudFormation = specs(
    await planOf({ ...fixture('cloudfront', 'cloudformation'), 'ack-adopt.yaml': access('Access') }),
  );
  expect(cloudFormation).toEqual(terraform);
  expect(terraform.Distribution.distributionConfig).toMatchObject({
    aliases: { items: ['shop.example.com'] },
    origins: {
      items: [
        { id: 'files', originAccessControlID: 'E2' },
        { id: 'api', customHeaders: { items: [{ headerName: 'X-Site', headerValue: 'shop' }] } },
      ],
    },
    cacheBehaviors: {
      items: [{ pathPattern: '/api/*', allowedMethods: { cachedMethods: { items: ['GET', 'HEAD'] } } }],
    },
    customErrorResponses: { items: [{ errorCode: 404, responseCode: '200' }] },
  });
  expect(atob(terraform.Function.functionCode)).toBe('function handler(event) { return event.request; }');
  expect(terraform.CachePolicy.cachePolicyConfig).toMatchObject({ name: 'api', minTTL: 0 });
});

describe('a distribution', () => {
  test('is never ready without discovery, and keeps the headers in state to itself', async () => {
    const origin = [{ origin_id: 'api', custom_header: [{ name: 'X-Site', value: 'canary' }] }];
    const state = stateOf({ [SITE]: { id: 'E1', arn: ARN, enabled: true, origin } });
    const { object, entry } = await planOf({ ...FILES, ...state }, { trustSource: true, writeEnvironment: true });
    expect(entry(SITE).reasons).toContainEqual(expect.stringMatching(/replaces the whole configuration/));
    expect(JSON.stringify([object(SITE).spec, object(SITE).drift, entry(SITE).reasons])).not.toContain('canary');
  });

  test("is found, and has AWS's empty members and the header that the source states", async () => {
    const site = (await planOf(FILES, { discovered: liveSite(digestOf('shop')) })).object(SITE);
    expect(site).toMatchObject({ verdict: 'ready', adoptionFields: { id: 'E1' } });
    expect(site.spec.distributionConfig).toMatchObject({
      originGroups: {},
      webACLID: '',
      origins: {
        items: [{ originPath: '', customHeaders: {} }, { customHeaders: { items: [{ headerValue: 'shop' }] } }],
      },
    });
  });

  test('is listed again by the next discovery if a listing found it', async () => {
    const [first, next] = [await planOf(FILES), await planOf(FILES, { discovered: liveSite(digestOf('shop')) })];
    expect(next.object(SITE).verdict).toBe('ready');
    expect(discoverScript(next.plan)).toContain('cloudfront list-distributions');
    expect(discoverScript(next.plan)).toBe(discoverScript(first.plan));
  });

  test('is found by all its origins, in any order', async () => {
    const siteWith = async (arrange) =>
      (await planOf(FILES, { discovered: liveSite(digestOf('shop'), {}, arrange) })).object(SITE);
    const reversed = await siteWith((origins) => origins.toReversed());
    expect(reversed).toMatchObject({ verdict: 'ready', adoptionFields: { id: 'E1' } });
    expect(reversed.spec.distributionConfig.origins.items.map(({ id }) => id)).toEqual(['api', 'files']);

    const other = await siteWith(([files, api]) => [files, { ...api, DomainName: 'api.example.org' }]);
    expect(other.verdict).toBe('needs-discovery');
  });

  test.each([
    ['a header that the source does not state', () => liveSite(digestOf('rotated')), /headerValue is not settled/],
    ['gRPC', () => liveSite(digestOf('shop'), { GrpcConfig: { Enabled: true } }), /cannot express gRPC/],
  ])('stays read-only with %s', async (_, replies, reason) => {
    const { entry } = await planOf(FILES, { discovered: replies() });
    expect(entry(SITE)).toMatchObject({ verdict: 'observe', reasons: [expect.stringMatching(reason)] });
  });
});

test('a policy is found by its name', async () => {
  const policy = (Id, Name) => ({
    [`cloudfront get-cache-policy --id ${Id}`]: {
      CachePolicy: { Id, CachePolicyConfig: { Name, Comment: '', MinTTL: 1 } },
    },
  });
  const Items = ['a', 'b'].map((Id) => ({ Type: 'custom', CachePolicy: { Id } }));
  const listing = { 'cloudfront list-cache-policies --type custom': { CachePolicyList: { Items } } };
  const replies = discovered({ ...listing, ...policy('a', 'other'), ...policy('b', 'api') });
  expect((await planOf(FILES, { discovered: replies })).object('aws_cloudfront_cache_policy.api')).toMatchObject({
    verdict: 'ready',
    adoptionFields: { id: 'b' },
    spec: { cachePolicyConfig: { name: 'api', comment: '', minTTL: 1 } },
  });
});

test("discovery cannot vouch for a function's code, but state can", async () => {
  const address = 'aws_cloudfront_function.rewrite';
  const FunctionSummary = { Name: 'rewrite', FunctionConfig: { Comment: '', Runtime: 'cloudfront-js-2.0' } };
  const options = { discovered: discovered({ 'cloudfront describe-function --name rewrite': { FunctionSummary } }) };
  expect((await planOf(FILES, options)).object(address).findings).toMatchObject([{ fields: ['functionCode'] }]);

  const state = stateOf({ [address]: { name: 'rewrite', code: 'deployed' } });
  const { verdict, spec } = (await planOf({ ...FILES, ...state }, options)).object(address);
  expect([verdict, atob(spec.functionCode)]).toEqual(['ready', 'deployed']);
});

describe('VPCOrigin', () => {
  const ORIGIN = 'aws_cloudfront_vpc_origin.api';
  const Arn = 'arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/api/0a';
  const settings = { Name: 'api', Arn, HTTPPort: 80, HTTPSPort: 443, OriginProtocolPolicy: 'https-only' };
  const SPEC = {
    vpcOriginEndpointConfig: {
      name: 'api',
      arn: Arn,
      httpPort: 80,
      httpsPort: 443,
      originProtocolPolicy: 'https-only',
      originSSLProtocols: { items: ['TLSv1.2'] },
    },
  };
  const trusted = { trustSource: true, identifiers: { Api: 'vo_1', [ORIGIN]: 'vo_1' } };
  const stack = (config) => template({ Api: ['AWS::CloudFront::VpcOrigin', { VpcOriginEndpointConfig: config }] });

  function found(config, AccountId = '123456789012', live = {}) {
    const VpcOriginEndpointConfig = { ...settings, ...live, OriginSslProtocols: { Quantity: 1, Items: ['TLSv1.2'] } };
    const replies = {
      'cloudfront list-vpc-origins': { VpcOriginList: { Items: [{ Id: 'vo_1' }] } },
      'cloudfront get-vpc-origin --id vo_1': { VpcOrigin: { Id: 'vo_1', AccountId, VpcOriginEndpointConfig } },
      'cloudfront list-tags-for-resource --resource arn:aws:cloudfront::123456789012:vpcorigin/vo_1': { Tags: {} },
    };
    return planOf(stack({ Name: 'api', Arn, ...config }), { discovered: discovered(replies) });
  }

  test('is the same in both dialects, and ready on the word of a source that says it all', async () => {
    const source = `resource "aws_cloudfront_vpc_origin" "api" {
      vpc_origin_endpoint_config {
        name                   = "api"
        arn                    = "${Arn}"
        http_port              = 80
        https_port             = 443
        origin_protocol_policy = "https-only"
        origin_ssl_protocols {
          items    = ["TLSv1.2"]
          quantity = 1
        }
      }
    }`;
    const objects = [
      (await planOf({ 'main.tf': source }, trusted)).object(ORIGIN),
      (await planOf(stack({ ...settings, OriginSSLProtocols: ['TLSv1.2'] }), trusted)).object('Api'),
    ];
    for (const { verdict, spec } of objects) expect([verdict, spec]).toEqual(['ready', SPEC]);
  });

  test('needs discovery for what the source leaves to AWS', async () => {
    expect((await planOf(stack(settings), trusted)).entry('Api')).toMatchObject(
      heldFor('filled in originSSLProtocols'),
    );
    expect((await found({ IpAddressType: 'ipv4' })).object('Api')).toMatchObject({ ...READY, spec: SPEC });
  });

  test('is held with IPv6, and skipped if another account owns it', async () => {
    expect((await found({ IpAddressType: 'dualstack' })).entry('Api')).toMatchObject(heldFor('address type dualstack'));
    const changed = await found({}, '123456789012', { IpAddressType: 'dualstack' });
    expect(changed.entry('Api')).toMatchObject(heldFor('address type dualstack'));
    expect((await found({}, '210987654321')).entry('Api').verdict).toBe('skipped');
  });
});
