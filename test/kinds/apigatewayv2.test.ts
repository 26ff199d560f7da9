import { expect, it } from 'vitest';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { heldFor, READY } from './support.js';

const api = { ApiId: 'a1', Name: 'shop', ProtocolType: 'HTTP' };
const REPLIES = {
  'apigatewayv2 get-apis': { Items: [api] },
  'apigatewayv2 get-api --api-id a1': api,
  'apigatewayv2 get-routes --api-id a1': {
    Items: [
      { RouteId: 'r1', RouteKey: '$default' },
      { RouteId: 'r2', RouteKey: 'GET /orders', Target: 'integrations/i1' },
    ],
  },
};

it('maps both dialects alike, and never writes what would import the definition again', async () => {
  const { cloudformation } = await expectDialectsToAgree('apigatewayv2', {
    'aws_apigatewayv2_api.shop': 'Shop',
    'aws_apigatewayv2_integration.orders': 'Orders',
    'aws_apigatewayv2_route.get': 'Get',
    'aws_apigatewayv2_authorizer.jwt': 'Jwt',
    'aws_apigatewayv2_deployment.first': 'First',
    'aws_apigatewayv2_stage.live': 'Live',
    'aws_apigatewayv2_domain_name.api': 'Api',
    'aws_apigatewayv2_api_mapping.root': 'Root',
    'aws_apigatewayv2_vpc_link.inside': 'Inside',
  });
  expect(Object.keys(cloudformation.object('Shop').spec)).toEqual(['corsConfiguration', 'name', 'protocolType']);
  expect(cloudformation.object('Orders').spec.responseParameters).toEqual({ 500: { 'overwrite:statuscode': '503' } });
});

it('finds a route by its key', async () => {
  expect(await afterDiscovery('apigatewayv2', 'aws_apigatewayv2_route.get', REPLIES)).toMatchObject({
    verdict: 'ready',
    spec: { apiID: 'a1', target: 'integrations/i1' },
  });
});

it("holds an API until it has ACK's tags", async () => {
  const { reasons } = await afterDiscovery('apigatewayv2', 'aws_apigatewayv2_api.shop', REPLIES);
  expect(reasons).toEqual([expect.stringContaining('its own tags')]);
});

it("holds a domain name that carries AWS's own tags", async () => {
  const domainWith = (Tags) =>
    afterDiscovery('apigatewayv2', 'aws_apigatewayv2_domain_name.api', {
      'apigatewayv2 get-domain-name --domain-name api.example.com': {
        DomainName: 'api.example.com',
        DomainNameConfigurations: [{ EndpointType: 'REGIONAL', SecurityPolicy: 'TLS_1_2' }],
        Tags,
      },
    });
  expect(await domainWith({ 'aws:servicecatalog:applicationName': 'shop' })).toMatchObject(heldFor("AWS's own tags"));
  expect(await domainWith({ application: 'shop' })).toMatchObject(READY);
});

it('holds a stage that deploys automatically', async () => {
  const Tags = Object.fromEntries(ACK_TAGS.map(({ Key, Value }) => [Key, Value]));
  const stageWith = (AutoDeploy) =>
    afterDiscovery('apigatewayv2', 'aws_apigatewayv2_stage.live', {
      ...REPLIES,
      'apigatewayv2 get-stage --api-id a1 --stage-name live': {
        StageName: 'live',
        DeploymentId: 'd1',
        AutoDeploy,
        Tags,
      },
    });
  expect(await stageWith(true)).toMatchObject(heldFor('Each automatic deployment'));
  expect(await stageWith(false)).toMatchObject(READY);
});
