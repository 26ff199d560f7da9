import { byAdoptionFields, convert, defineKind, entryOf, type Input, type RuleResult } from '../../mapping/index.js';
import { API, partOfApi, terraformPart, UNTIL_DISCOVERED } from './common.js';

function requestParameters(blocks: Input): RuleResult {
  const entries = blocks.items().flatMap((block) => entryOf(block, 'request_parameter_key', 'required'));
  return new Map(entries.map(([key, required]) => [key, { required }]));
}

const UNMANAGED = "ACK neither reads nor changes a route's responses.";

export default defineKind('Route', {
  facts: { apiID: API, id: { status: 'routeID' } },
  identity: byAdoptionFields({ apiID: 'apiID', routeID: 'id' }),
  awsOwned: { live: 'ApiGatewayManaged' },
  fields: {
    apiID: { refersTo: 'apigatewayv2/API' },
    apiKeyRequired: 'rewritten',
    authorizationScopes: 'rewritten',
    authorizationType: 'rewritten',
    authorizerID: { ifOmitted: 'rewritten', refersTo: 'apigatewayv2/Authorizer' },
    modelSelectionExpression: 'rewritten',
    operationName: 'rewritten',
    requestModels: 'rewritten',
    requestParameters: 'rewritten',
    routeKey: 'rewritten',
    routeResponseSelectionExpression: 'rewritten',
    target: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],
  terraform: {
    sources: [
      terraformPart('aws_apigatewayv2_route', { request_parameter: convert('requestParameters', requestParameters) }),
    ],
    leavesAlone: { aws_apigatewayv2_route_response: UNMANAGED },
  },
  cloudformation: {
    sources: [{ type: 'AWS::ApiGatewayV2::Route', attributes: { Ref: 'id', RouteId: 'id' } }],
    leavesAlone: { 'AWS::ApiGatewayV2::RouteResponse': UNMANAGED },
  },
  live: partOfApi('get-routes', 'RouteId', ['routeKey']),
});
