import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';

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
