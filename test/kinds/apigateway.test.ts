import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { heldFor, READY } from './support.js';

const METHOD = '--rest-api-id a1 --resource-id r1 --http-method GET';
const api = { id: 'a1', name: 'shop', rootResourceId: 'r0' };
const REPLIES = {
  'apigateway get-rest-apis': { items: [api] },
  'apigateway get-rest-api --rest-api-id a1': api,
  'apigateway get-resources --rest-api-id a1': {
    items: [
      { id: 'r0', path: '/' },
      { id: 'r1', parentId: 'r0', pathPart: 'orders' },
    ],
  },
  [`apigateway get-method ${METHOD}`]: { httpMethod: 'GET', authorizationType: 'NONE', apiKeyRequired: false },
  [`apigateway get-integration ${METHOD}`]: { type: 'HTTP', httpMethod: 'POST', uri: 'https://example.com/orders' },
  [`apigateway get-method-response ${METHOD} --status-code 200`]: { statusCode: '200' },
  [`apigateway get-integration-response ${METHOD} --status-code 200`]: {
    statusCode: '200',
    responseTemplates: { 'application/json': null },
  },
};

it("maps both dialects alike, with what is inside a method as objects of its own, and no key's value", async () => {
  const { cloudformation } = await expectDialectsToAgree('apigateway', {
    'aws_api_gateway_rest_api.shop': 'Shop',
    'aws_api_gateway_resource.orders': 'Orders',
    'aws_api_gateway_method.get': 'Get',
    'aws_api_gateway_integration.get': 'Get.Integration',
    'aws_api_gateway_method_response.ok': 'Get.MethodResponses[0]',
    'aws_api_gateway_integration_response.ok': 'Get.Integration.IntegrationResponses[0]',
    'aws_api_gateway_deployment.first': 'First',
    'aws_api_gateway_stage.live': 'Live',
    'aws_api_gateway_authorizer.token': 'Token',
    'aws_api_gateway_api_key.partner': 'Partner',
    'aws_api_gateway_vpc_link.inside': 'Inside',
  });
  expect(cloudformation.object('Get.Integration').spec).toMatchObject({
    httpMethod: 'GET',
    integrationHTTPMethod: 'POST',
    timeoutInMillis: 5000,
  });
  expect(cloudformation.object('First').spec).not.toHaveProperty('stageName');
});

it('finds a method through its API and resource', async () => {
  const { verdict, spec } = await afterDiscovery('apigateway', 'aws_api_gateway_method.get', REPLIES);
  expect(verdict).toBe('ready');
  expect(spec).toEqual({
    restAPIID: 'a1',
    resourceID: 'r1',
    httpMethod: 'GET',
    authorizationType: 'NONE',
    apiKeyRequired: false,
  });
});

it.each([
  ['aws_api_gateway_integration.get', 'would change it to GET'],
  ['aws_api_gateway_integration_response.ok', 'a mapping template with no text'],
])('holds %s, which the controller would change', async (address, reason) => {
  expect((await afterDiscovery('apigateway', address, REPLIES)).reasons).toEqual([expect.stringContaining(reason)]);
});

it('holds a stage whose canary overrides variables, and prints none of them', async () => {
  const canarySettings = { percentTraffic: 10, stageVariableOverrides: { password: 'hunter2' } };
  const stage = { stageName: 'live', deploymentId: 'd1', canarySettings };
  const replies = { ...REPLIES, 'apigateway get-stage --rest-api-id a1 --stage-name live': stage };
  const { reasons, spec } = await afterDiscovery('apigateway', 'aws_api_gateway_stage.live', replies);
  expect(spec.canarySettings).toEqual({ percentTraffic: 10 });
  expect(reasons).toContainEqual(expect.stringContaining('canary overrides'));
});

it('holds an API that has a resource policy, which API Gateway returns escaped', async () => {
  const shopWith = (more) =>
    afterDiscovery('apigateway', 'aws_api_gateway_rest_api.shop', {
      ...REPLIES,
      'apigateway get-rest-api --rest-api-id a1': { ...api, ...more },
    });
  const Statement = [{ Effect: 'Allow', Principal: '*', Action: 'execute-api:Invoke', Resource: 'execute-api:/*' }];
  const policy = JSON.stringify({ Version: '2012-10-17', Statement }).replace(/["/]/g, '\\$&');
  expect(await shopWith({ policy })).toMatchObject(heldFor('put the policy again'));
  expect(await shopWith({})).toMatchObject(READY);
});
